// A VOP3 instruction takes its 4-byte form: VOP1, VOP2 or VOPC.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { copyOperand, isDef, type RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { vccRegister } from '../../target/amdgpu/registers';
import type { Opcode } from '../../target/model';
import type { Blocker } from '../blocker';
import { commuteSources } from '../common/commute';
import { buildE32, e32Opcode } from '../common/to-e32';
import { foldConstant } from './constant';
import { extraOperands, findModifier, isAllocated, isHighVgpr, isVgpr } from './facts';
import { isMultiplyAdd } from './mad';
import { blocked } from './reasons';
import { shrinker, shrunk, type Outcome } from './shrinker';

const MODIFIERS = ['src0_modifiers', 'src1_modifiers', 'clamp', 'omod', 'byte_sel', 'bound_ctrl', 'fi'];
const ACCUMULATING = /^V_(?:MAC_(?:F16|F32|LEGACY_F32)|FMAC_(?:F16(?:_t16|_fake16)?|F32|F64|LEGACY_F32))_e64$/;
const WITH_CARRY_IN = new Set(['V_ADDC_U32_e64', 'V_SUBB_U32_e64', 'V_SUBBREV_U32_e64']);
const SELECT = 'V_CNDMASK_B32_e64';

/** The end of the loop in llc's `SIShrinkInstructions::run`, with `canShrink` and `buildShrunkInst`. */
export const shrinkToE32 = shrinker((opcode) => opcode.is.VOP3 && !isMultiplyAdd(opcode), shrinkVop3);

function shrinkVop3(copy: WorkingCopy, instruction: Instruction): Outcome {
  const { subtarget, fn } = copy;
  discardUnusedMask(copy, instruction);
  if (e32Opcode(instruction.opcode, subtarget) === undefined) {
    return instruction.opcode.related('e32') && blocked('no-short-opcode', instruction);
  }
  const { operands, explicitCount } = instruction;
  const high = instruction.opcode.is.true16 ? operands.slice(0, explicitCount).find(isHighVgpr) : undefined;
  const misshapen = findShapeBlocker(instruction);
  if (misshapen && (!commuteSources(copy, instruction) || findShapeBlocker(instruction))) return misshapen;
  const opcode = e32Opcode(instruction.opcode, subtarget);
  if (opcode === undefined) return blocked('no-short-opcode', instruction);

  const mask = findMaskBlocker(copy, instruction);
  if (mask !== undefined) return mask;
  if (waitsForAllocation(fn, instruction.opcode)) return blocked('before-allocation', instruction);
  if (high !== undefined) return blocked('high-vgpr', high);
  // llc overlooks the clamp of an add with a carry in, and loses the saturation.
  const clamp = findModifier(instruction, ['clamp']);
  if (clamp !== undefined) return blocked('carry-clamp', clamp);
  // Debug info names a result by its operand number, and the short form has the mask elsewhere.
  if (instruction.note('debug-instr-number') && instruction.operand('sdst')) return blocked('labelled', instruction);

  const result = replace(copy, instruction, opcode);
  return shrunk(result, foldConstant(copy, result));
}

/** Where VOP3 takes literals, shrinking early gains nothing and ties the hands of later passes. */
function waitsForAllocation(fn: MachineFunction, opcode: Opcode): boolean {
  const { subtarget } = fn;
  if (!subtarget.has('vop3-literal') || isAllocated(fn)) return false;
  return opcode.is.true16 || !subtarget.has('64-bit-literals');
}

function discardUnusedMask(copy: WorkingCopy, instruction: Instruction): void {
  const { subtarget, target, fn } = copy;
  const mask = instruction.register('sdst');
  if (mask?.virtualRegister?.uses.count !== 0 || fn.isSnippet || !subtarget.has('gfx10-3-insts')) return;
  const register = target.register(subtarget.waveSize === 32 ? 'sgpr_null' : 'sgpr_null64');
  if (register === undefined || !mask.slot || subtarget.slotClass(mask.slot)?.contains(register) !== true) return;
  copy.updateOperand(mask, { register, subReg: null });
}

function findShapeBlocker(instruction: Instruction): Blocker | undefined {
  const { canonical } = instruction.opcode;
  const src1 = instruction.operand('src1');
  const src2 = instruction.operand('src2');
  if (!WITH_CARRY_IN.has(canonical)) {
    if (src2 !== undefined && canonical !== SELECT) {
      if (!ACCUMULATING.test(canonical)) return blocked('third-source', src2);
      if (!isVgpr(src2)) return blocked('source-not-vgpr', src2);
      const modifier = findModifier(instruction, ['src2_modifiers']);
      if (modifier !== undefined) return blocked('modifier', modifier);
    }
    const modifier = findModifier(instruction, MODIFIERS);
    if (modifier !== undefined) return blocked('modifier', modifier);
  }
  return src1 === undefined || isVgpr(src1) ? undefined : blocked('src1-not-vgpr', src1);
}

/** The short forms read and write lane masks only in VCC. A virtual mask is hinted there, for a later run. */
function findMaskBlocker(copy: WorkingCopy, instruction: Instruction): Blocker | undefined {
  const { opcode } = instruction;
  const vcc = vccRegister(copy.subtarget);
  const first = instruction.register(0);
  if (opcode.related('e32')?.is.VOPC && first?.isDef === false && first.register !== vcc) {
    return blocked('compare-without-result', instruction);
  }
  const carry = instruction.register('sdst');
  const input = carry !== undefined || opcode.canonical === SELECT ? instruction.operand('src2') : undefined;
  let blocker: Blocker | undefined;
  for (const mask of [carry, input]) {
    if (mask === undefined || (mask.kind === 'register' && mask.register === vcc)) continue;
    if (mask.kind === 'register' && mask.register.virtual) copy.setHint(mask.register, vcc);
    blocker ??= blocked('mask-not-vcc', mask);
  }
  return blocker;
}

function replace(copy: WorkingCopy, instruction: Instruction, opcode: Opcode): Instruction {
  const made = buildE32(copy, instruction, opcode);
  if (instruction.register('sdst')?.has(RegisterFlag.Dead) === true) {
    const vcc = made.operands.find((operand): operand is RegisterOperand => {
      return isDef(operand) && operand.register.name === 'vcc';
    });
    if (vcc !== undefined) vcc.flags |= RegisterFlag.Dead;
  }
  const extra = extraOperands(instruction);
  if (extra.length > 0) made.adopt(made.operands.concat(extra.map(copyOperand)));
  copy.insertBefore(instruction, made);
  copy.erase(instruction);
  return made;
}
