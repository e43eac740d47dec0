// Keeps values that go round a loop in AGPRs.
import type { Block } from '../../ir/function';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { DWORD_BITS, vectorClass } from '../../target/amdgpu/registers';
import type { Opcode, RegisterClass } from '../../target/model';
import type { Step } from '../stepped-pass';
import type { Folder } from './folder';
import { copiedRegister, isCopy, producerOf, soleResult } from './moves';
import { peephole, type Rewrite } from './peephole';
import { partClass } from './sequences';

/** llc's `tryFoldPhiAGPR`, and after each block its `tryOptimizeAGPRPhis`. */
export const foldPhiAgpr: Step<Folder> = {
  ...peephole({ appliesTo: ({ canonical }) => canonical === 'PHI', find: movePhiToAgprs }),
  runOnBlock: shareAgprPhiInputs,
};

/** A VGPR PHI of a copied AGPR becomes an AGPR PHI, and its result is copied instead. */
function movePhiToAgprs(folder: Folder, phi: Instruction): Rewrite | undefined {
  const { copy } = folder;
  const result = soleResult(phi);
  if (result?.registerClass?.file !== 'vgpr' || copy.fn.isSnippet) return undefined;
  const inputs = inputsOf(phi);
  let agprClass: RegisterClass | undefined;
  for (const input of inputs) {
    const agpr = copiedAgpr(input);
    const inputClass = agpr && partClass(agpr);
    if (inputClass !== undefined && agprClass?.hasSubclass(inputClass) === false) return undefined;
    agprClass = inputClass ?? agprClass;
  }
  const phiClass = agprClass;
  if (phiClass?.allocatable !== true || phiClass.bits !== result.registerClass.bits) return undefined;
  if (!inputs.every(canBeCopied)) return undefined;
  return {
    subject: 'the AGPR copies into the PHI',
    message: 'the PHI can merge AGPRs without copying them to VGPRs first',
    perform() {
      for (const input of inputs) {
        const { register, subReg = null } = copiedAgpr(input) ?? copyToAgpr(folder, input, phiClass);
        folder.extendLife(input.register);
        folder.extendLife(register);
        copy.updateOperand(input, { register, subReg });
      }
      const merged = copy.createRegister(phiClass);
      const def = phi.operands[0] as RegisterOperand;
      const operands = [registerDef(result), new RegisterOperand(merged)];
      copy.replaceOperand(def, registerDef(merged));
      insertAfterPhis(folder, phi, copy.create(folder.opcode('COPY'), operands, { notes: debugLocationOf(phi) }));
    },
  };
}

/** Before gfx90a a copy between AGPRs goes through a VGPR, so a part that several PHIs read is fetched once. */
function shareAgprPhiInputs(folder: Folder, block: Block): void {
  const { copy, subtarget, target } = folder;
  if (block.first?.isPhi !== true || subtarget.has('gfx90a-insts')) return;
  const readers = new Map<string, RegisterOperand[]>();
  for (let phi: Instruction | undefined = block.first; phi?.isPhi === true; phi = phi.next) {
    if (phi.register(0)?.file !== 'agpr') continue;
    for (const input of inputsOf(phi)) {
      if (input.file !== 'agpr' || input.subReg?.bits !== DWORD_BITS) continue;
      const alike = readers.get(operandName(input)) ?? [];
      alike.push(input);
      readers.set(operandName(input), alike);
    }
  }
  for (const inputs of readers.values()) {
    const [first, second] = inputs;
    const definition = first && producerOf(first.register);
    const read = target.canonicalOpcode('V_ACCVGPR_READ_B32_e64');
    const [vgprClass, agprClass] = [vectorClass(subtarget, 'vgpr', DWORD_BITS), first && partClass(first)];
    if (!first || !second || !definition || !read || !vgprClass || !agprClass) continue;
    const [vgpr, agpr] = [copy.createRegister(vgprClass), copy.createRegister(agprClass)];
    const fetch = copy.create(read, [registerDef(vgpr), first.with({ flags: 0 })]);
    insertAfterPhis(folder, definition, fetch);
    copy.insertAfter(fetch, copy.create(folder.opcode('COPY'), [registerDef(agpr), new RegisterOperand(vgpr)]));
    for (const input of inputs) copy.updateOperand(input, { register: agpr, subReg: null });
    folder.extendLife(agpr);
  }
}

function inputsOf(phi: Instruction): RegisterOperand[] {
  return phi.operands.slice(1, phi.explicitCount).filter((operand) => operand.kind === 'register');
}

/** The AGPR of which a whole register is a copy, directly or through one more whole copy. */
function copiedAgpr(input: RegisterOperand): RegisterOperand | undefined {
  const first = input.subReg === undefined ? copiedRegister(input) : undefined;
  if (first === undefined || first.file === 'agpr') return first;
  const second = copiedRegister(first);
  const isWholeAgpr = second?.file === 'agpr' && second.subReg === undefined;
  return isWholeAgpr ? second.with({ subReg: first.subReg }) : undefined;
}

/** Whether there is one place, after its def, where a copy of the input can go. */
function canBeCopied({ virtualRegister, parent, index }: RegisterOperand): boolean {
  const def = virtualRegister?.defs.first?.parent;
  if (def === undefined) return virtualRegister !== undefined && parent.operand(index + 1)?.kind === 'block';
  return virtualRegister?.defs.count === 1 && !def.opcode.is.terminator && def.bundle === undefined;
}

function copyToAgpr(folder: Folder, input: RegisterOperand, agprClass: RegisterClass): RegisterOperand {
  const { copy } = folder;
  const phi = input.parent;
  const definition = input.virtualRegister?.definition;
  const register = copy.createRegister(agprClass);
  const operands = [registerDef(register), input.with()];
  const made = copy.create(agprWrite(folder, input, agprClass), operands, { notes: debugLocationOf(phi) });
  const edge = phi.operand(input.index + 1);
  if (definition !== undefined) insertAfterPhis(folder, definition, made);
  else if (edge?.kind === 'block' && edge.block !== undefined) insertBeforeTerminators(folder, edge.block, made);
  return new RegisterOperand(register);
}

/** A plain copy of a shared SGPR copy would be folded back to the SGPR, which gfx908 cannot copy to an AGPR cheaply. */
function agprWrite(folder: Folder, input: RegisterOperand, agprClass: RegisterClass): Opcode {
  const producer = producerOf(input.register);
  const isSharedScalar =
    isCopy(producer) && producer?.register(1)?.file === 'sgpr' && input.virtualRegister?.uses.count !== 1;
  const writes = isSharedScalar && agprClass.bits === DWORD_BITS && !folder.subtarget.has('gfx90a-insts');
  return (writes ? folder.target.canonicalOpcode('V_ACCVGPR_WRITE_B32_e64') : undefined) ?? folder.opcode('COPY');
}

function insertAfterPhis({ copy }: Folder, first: Instruction, made: Instruction): void {
  let anchor = first;
  while (anchor.next?.isPhi === true) anchor = anchor.next;
  copy.insertAfter(anchor, made);
}

function insertBeforeTerminators({ copy }: Folder, block: Block, made: Instruction): void {
  let anchor: Instruction | undefined;
  for (let last = block.last; last?.opcode.is.terminator === true; last = last.previous) anchor = last;
  copy.insertAt(block, anchor, made);
}
