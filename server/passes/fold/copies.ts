// Folds into a COPY, and into a read of one lane, which is a copy if all lanes are alike.
import type { Instruction } from '../../ir/instruction';
import { isDef, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { RegisterFlag } from '../../syntax/body/nodes';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { Opcode, SubRegIndex } from '../../target/model';
import { findConstantBlocker, findRegisterBlocker } from '../common/legality';
import { copyToAgprSequence } from './agpr-sequences';
import type { Folder } from './folder';
import { findExecHazard } from './hazards';
import { blocker, type Blocker } from '../blocker';
import { blaming } from './peephole';
import { place } from './placement';
import type { FoldQueue } from './queue';
import { partialRead, type Site } from './sites';

/** The first that can write the copy's destination replaces it. */
const MOVE_CHOICES = [
  ...['S_MOV_B32', 'V_MOV_B32_e32', 'S_MOV_B64', 'V_MOV_B64_PSEUDO', 'V_MOV_B16_t16_e64'],
  ...['V_ACCVGPR_WRITE_B32_e64', 'AV_MOV_B32_IMM_PSEUDO', 'AV_MOV_B64_IMM_PSEUDO'],
];

export function foldIntoCopy(folder: Folder, queue: FoldQueue, site: Site): Blocker | undefined {
  const destination = site.use.parent.register(0);
  if (destination === undefined || destination.registerClass === undefined) {
    return blocker('copy-stays', destination, () => "the copy's destination has no register class");
  }
  return site.value?.kind === 'register'
    ? forwardRegister(folder, queue, site, site.value, destination)
    : turnIntoMove(folder, queue, site, destination);
}

export function isLaneRead({ parent, index }: RegisterOperand): boolean {
  const { canonical } = parent.opcode;
  return index === 1 && (canonical === 'V_READFIRSTLANE_B32' || canonical === 'V_READLANE_B32');
}

/** `value` is a constant or an SGPR. */
export function foldIntoLaneRead(folder: Folder, { source, use }: Site, value: Operand): Blocker | undefined {
  const user = use.parent;
  const hazard = findExecHazard(folder, source.move, user);
  if (hazard !== undefined) return hazard;
  const isRegister = value.kind === 'register';
  const input = isRegister ? value.with({ flags: value.flags & RegisterFlag.Undef }) : value;
  // The third operand is the lane or `$exec`. A convergence token means nothing on a move.
  const extra = user.operands.slice(3).filter((operand) => operand.kind === 'register' && !operand.register.virtual);
  folder.recast(user, folder.opcode(isRegister ? 'COPY' : 'S_MOV_B32'), [user.operands[0] as Operand, input], extra);
  if (isRegister) folder.extendLife(value.register);
  return undefined;
}

function forwardRegister(
  folder: Folder,
  queue: FoldQueue,
  { source: { move, result }, use }: Site,
  value: RegisterOperand,
  destination: RegisterOperand,
): Blocker | undefined {
  if (!destination.register.virtual) {
    return blocker('copy-stays', destination, () => 'a copy to a physical register keeps its input');
  }
  if (use.subReg !== undefined) {
    return blocker('partial-read', use, () => `the copy reads only a part of ${operandName(value)}`);
  }
  const implicit = move.operands[move.explicitCount];
  if (implicit !== undefined) {
    return blocker('copy-stays', implicit, () => `the move depends on ${operandName(implicit)}, and a copy does not`);
  }
  const type = value.virtualRegister?.type;
  if (type !== undefined && type !== result.type) {
    return blocker('copy-stays', value, () => `${operandName(value)} has another type`);
  }
  const isScalarHalf = use.bits === 16 && destination.file === 'vgpr' && value.file === 'sgpr';
  const subReg = (isScalarHalf ? enclosingDword(folder, value) : value.subReg) ?? null;
  const flags = (use.flags & ~RegisterFlag.Killed) | (value.flags & RegisterFlag.Undef);
  folder.copy.updateOperand(use, { register: value.register, subReg, flags });
  folder.extendLife(value.register);
  queue.changedCopy = true;
  if (folder.purpose === 'run') copyToAgprSequence(folder, use.parent)?.perform();
  return undefined;
}

/** A 16-bit copy reads the low half of a whole SGPR. */
function enclosingDword({ target }: Folder, { subReg, registerClass }: RegisterOperand): SubRegIndex | undefined {
  if (subReg === undefined || subReg.offset % DWORD_BITS !== 0) return subReg;
  return registerClass?.bits === DWORD_BITS ? undefined : target.subRegIndexAt(subReg.offset, DWORD_BITS);
}

function turnIntoMove(folder: Folder, queue: FoldQueue, site: Site, destination: RegisterOperand): Blocker | undefined {
  const { use, value } = site;
  const copy = use.parent;
  const { physicalRegister } = destination;
  if (physicalRegister !== undefined && use.registerClass?.contains(physicalRegister) === true) {
    return blocker(
      'copy-stays',
      destination,
      () => `${operandName(destination)} is in the class of ${operandName(use)}, so the copy is left to be coalesced`,
    );
  }
  const opcode = moveFor(folder, destination);
  if (opcode === undefined) {
    return blocker('copy-stays', destination, () => `no move of a constant writes ${operandName(destination)}`);
  }
  const index = opcode.slots.length > 2 ? opcode.slotIndex('src0') : 1;
  const refusal = findMoveBlocker(folder, opcode, index, site);
  if (refusal !== undefined) return refusal;

  const explicit = opcode.slots.map((_, position) => (position === 0 ? destination : position === index ? use : 0));
  const checkpoint = folder.copy.checkpoint();
  folder.recast(copy, opcode, explicit, implicitDefsOf(copy));
  queue.changedCopy = true;
  const failure = value === undefined ? partialRead(site) : place(folder, queue, site, value);
  // As in llc, the move stays and reads the register, but only if it may.
  if (failure !== undefined && findRegisterBlocker(folder.subtarget, copy, index, use)) {
    folder.copy.rollback(checkpoint);
  }
  return failure;
}

function moveFor({ target, subtarget }: Folder, { register, subReg }: RegisterOperand): Opcode | undefined {
  if (subReg !== undefined) return undefined;
  for (const name of MOVE_CHOICES) {
    const opcode = target.canonicalOpcode(name);
    const written = opcode?.slots[0] && subtarget.slotClass(opcode.slots[0]);
    if (written === undefined) continue;
    const fits = register.virtual
      ? register.registerClass !== undefined && written.hasSubclass(register.registerClass)
      : written.contains(register);
    if (fits) return opcode;
  }
  return undefined;
}

/** Also narrows the copied register to what the move can read. */
function findMoveBlocker(folder: Folder, opcode: Opcode, index: number, site: Site): Blocker | undefined {
  const { subtarget } = folder;
  const { source, use, value } = site;
  if (opcode.canonical.startsWith('AV_MOV')) {
    const halves = opcode.canonical.includes('B64') ? [0n, 32n] : [0n];
    const isInline =
      value?.kind === 'immediate' &&
      halves.every((shift) => isInlineConstant(BigInt.asIntN(DWORD_BITS, value.value >> shift), 'i32', subtarget));
    if (!isInline) return blocker('inline-only', source.value, () => `${opcode.name} takes only inline constants`);
    const obstacle = findConstantBlocker(subtarget, opcode, index, value);
    if (obstacle !== undefined) return blaming(obstacle, source.value);
  }
  const slot = opcode.slots[index];
  const wanted = slot && subtarget.slotClass(slot);
  if (wanted === undefined || folder.narrow(use, wanted)) return undefined;
  return blocker(
    'copy-stays',
    use,
    () => `${opcode.name}, which would replace the copy, cannot read ${operandName(use)}`,
  );
}

/** llc drops these with the other implicit operands, which leaves what they define undefined. */
function implicitDefsOf({ operands, explicitCount }: Instruction): Operand[] {
  return operands.slice(explicitCount).filter(isDef);
}
