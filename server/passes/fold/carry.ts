// An add with a carry out takes a literal only in its short form, which writes the carry to `$vcc`.
import { tracksLiveness } from '../../analysis/properties';
import { maskClobbers } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand, type Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { RegisterFlag } from '../../syntax/body/nodes';
import { specialRegister, vccRegister } from '../../target/amdgpu/registers';
import type { PhysicalRegister } from '../../target/model';
import { commuteSources } from '../common/commute';
import { buildE32, e32Opcode } from '../common/to-e32';
import type { Folder } from './folder';
import { blocker, type Blocker } from '../blocker';
import { findLabel } from '../common/labels';

const CARRY_OUT: ReadonlySet<string> = new Set(['V_ADD_CO_U32_e64', 'V_SUB_CO_U32_e64', 'V_SUBREV_CO_U32_e64']);
/** How many instructions llc looks at, each way, to learn whether `$vcc` is live. */
const NEIGHBOURHOOD = 16;

export function hasCarryOut({ opcode }: Pick<Instruction, 'opcode'>): boolean {
  return CARRY_OUT.has(opcode.canonical);
}

/** `use` is one source, and the other is a VGPR. In a sweep, as in llc, the constant is left for a second run. */
export function shrinkCarryOut(folder: Folder, use: RegisterOperand, value: Operand): Blocker | undefined {
  const { copy, subtarget } = folder;
  const user = use.parent;
  const refuse = (culprit: Blocker['culprit'], why: string): Blocker =>
    blocker('short-carry', culprit, () => `only the short form takes the literal ${operandName(value)}, and ${why}`);
  const [result, carry] = [user.register(0), user.register(1)];
  const resultClass = result?.virtualRegister?.registerClass;
  if (resultClass === undefined || carry === undefined || user.isBundled) {
    return refuse(result, 'it is made only outside a bundle, for a virtual result');
  }
  if (user.field('clamp') !== 0) return refuse(user.operand('clamp'), 'it has no clamp');
  const label = findLabel(user);
  if (label !== undefined) return label;
  const live = findLiveVcc(folder, user);
  if (live !== undefined) return refuse(live, 'it would write $vcc, which may be live');

  // A sweep undoes the swap where the short form allows that. A step needs the constant first.
  const isFirst = use.slot?.name === 'src0';
  if (!isFirst || (folder.purpose === 'run' && use.file === 'vgpr')) commuteSources(copy, user);
  const short = e32Opcode(user.opcode, subtarget);
  const copyOpcode = folder.opcode('COPY');
  if (short === undefined) return refuse(user, `${subtarget.label} lacks it`);
  const shrunk = copy.insertBefore(user, buildE32(copy, user, short));
  if (needsCarryCopy(folder, carry)) {
    const vcc = new RegisterOperand(vccRegister(subtarget), undefined, RegisterFlag.Killed);
    copy.insertBefore(user, copy.create(copyOpcode, [carry, vcc], { notes: debugLocationOf(user) }));
  }
  if (folder.purpose === 'run') {
    folder.recast(user, folder.opcode('IMPLICIT_DEF'), [registerDef(copy.createRegister(resultClass))]);
  } else {
    copy.replaceOperand(shrunk.operand('src0') as Operand, value);
    copy.erase(user);
  }
  return undefined;
}

function needsCarryCopy({ copy, subtarget }: Folder, carry: RegisterOperand): boolean {
  const { register } = carry;
  if (register.virtual) return register.uses.count > 0 || copy.fn.isSnippet;
  return register !== vccRegister(subtarget) && !carry.has(RegisterFlag.Dead);
}

/** What shows that `$vcc` is live before `at`, or `at` itself if nothing shows that it is dead. */
export function findLiveVcc({ copy, target }: Folder, at: Instruction): Operand | Instruction | undefined {
  const vcc = specialRegister(target, 'vcc');
  const mentions = ({ operands }: Instruction): RegisterOperand[] =>
    operands
      .filter((operand) => operand.kind === 'register')
      .filter((operand) => operand.physicalRegister?.overlaps(vcc));
  const clobbers = ({ operands }: Instruction): boolean =>
    operands.some((operand) => maskClobbers(operand, vcc, target));
  const isWhole = ({ register }: RegisterOperand): boolean => register === vcc;
  const knowsLiveIns = !copy.fn.isSnippet && tracksLiveness(copy.fn);

  let next: Instruction | undefined = at;
  for (let left = NEIGHBOURHOOD; next !== undefined && left > 0; next = next.next) {
    if (next.opcode.is.debug) continue;
    left--;
    const found = mentions(next);
    const read = found.find((operand) => operand.reads);
    if (read !== undefined) return read;
    if (clobbers(next) || found.some((operand) => operand.isDef && isWhole(operand))) return undefined;
  }
  if (next === undefined) {
    const { successors } = at.block;
    const mayBeRead = knowsLiveIns ? successors.some((block) => isLiveIn(block, vcc)) : successors.length > 0;
    return mayBeRead || copy.fn.isSnippet ? at : undefined;
  }

  let previous = at.previous;
  for (let left = NEIGHBOURHOOD; previous !== undefined; previous = previous.previous) {
    if (previous.opcode.is.debug) continue;
    if (left-- === 0) return at;
    const found = mentions(previous);
    const defs = found.filter((operand) => operand.isDef);
    if (defs.length > 0)
      return defs.every((def) => def.has(RegisterFlag.Dead)) && defs.some(isWhole) ? undefined : defs[0];
    if (clobbers(previous) || found.some((use) => use.has(RegisterFlag.Killed) && isWhole(use))) return undefined;
    const read = found.find((operand) => operand.reads);
    if (read !== undefined) return read;
  }
  return isLiveIn(at.block, vcc) || (!knowsLiveIns && at.block.predecessors.length > 0) ? at : undefined;
}

function isLiveIn(block: Block, register: PhysicalRegister): boolean {
  return block.liveIns.some((liveIn) => liveIn.register.overlaps(register));
}
