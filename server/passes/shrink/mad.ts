// A multiply-add with a literal takes the form that has the literal built in, as addend (AK) or as factor (MK).
import { implicitOperands } from '../../ir/edit/operand-lists';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { isDef } from '../../ir/operands';
import type { Opcode } from '../../target/model';
import { extraOperands, findModifier, isAllocated, isHighVgpr, isVgpr, literalAt } from './facts';
import { blocked } from './reasons';
import { shrinker, shrunk, type Outcome } from './shrinker';

/** The short opcodes, with `*` for `AK` or `MK`. */
const FAMILIES: Readonly<Record<string, string>> = {
  V_MAD_F32_e64: 'V_MAD*_F32',
  V_MAD_F16_e64: 'V_MAD*_F16',
  V_FMA_F32_e64: 'V_FMA*_F32',
  V_FMA_F16_e64: 'V_FMA*_F16',
  V_FMA_F16_gfx9_e64: 'V_FMA*_F16',
  V_FMA_F16_gfx9_t16_e64: 'V_FMA*_F16_t16',
  V_FMA_F16_gfx9_fake16_e64: 'V_FMA*_F16_fake16',
  V_FMA_F64_e64: 'V_FMA*_F64',
};
const MODIFIERS = ['src0_modifiers', 'src1_modifiers', 'src2_modifiers', 'clamp', 'omod', 'op_sel'];

/** llc's `shrinkMadFma`. */
export const shrinkMadFma = shrinker(isMultiplyAdd, shrinkMultiplyAdd);

export function isMultiplyAdd(opcode: Opcode): boolean {
  return opcode.canonical in FAMILIES;
}

function shrinkMultiplyAdd(copy: WorkingCopy, instruction: Instruction): Outcome {
  const { subtarget, target } = copy;
  const [result, src0, src1, src2] = ['vdst', 'src0', 'src1', 'src2'].map((name) => instruction.operand(name));
  const addend = literalAt(subtarget, instruction, 'src2');
  const literal = addend ?? literalAt(subtarget, instruction, 'src1') ?? literalAt(subtarget, instruction, 'src0');
  if (!literal || !result || !src0 || !src1 || !src2 || !subtarget.has('vop3-literal')) return undefined;

  const old = instruction.opcode;
  const opcode = target.canonicalOpcode(FAMILIES[old.canonical]?.replace('*', addend ? 'AK' : 'MK') ?? '');
  if (opcode === undefined || (old.canonical === 'V_FMA_F64_e64' && !subtarget.has('gfx1250-insts'))) {
    return blocked('no-short-opcode', instruction);
  }
  const modifier = findModifier(instruction, MODIFIERS);
  if (modifier !== undefined) return blocked('modifier', modifier);
  const exchanged = addend ? !isVgpr(src1) : literal === src0;
  const vector = addend ? (exchanged ? src0 : src1) : src2;
  if (!isVgpr(vector)) return blocked('source-not-vgpr', addend ? src1 : src2);
  if (!isAllocated(copy.fn)) return blocked('before-allocation', instruction);
  const high = old.is.true16 ? [result, src0, src1, src2].find(isHighVgpr) : undefined;
  if (high !== undefined) return blocked('high-vgpr', high);

  const extra = extraOperands(instruction);
  if (!exchanged) {
    copy.setOperands(instruction, [result, src0, src1, src2, ...instruction.operands.slice(old.slots.length)]);
    copy.update(instruction, { opcode });
    return shrunk(instruction);
  }
  const made = copy.create(opcode, [result, src1, src0, src2], {
    implicit: [...implicitOperands(opcode), ...(extra.some(isDef) ? extra : [])],
    flags: instruction.flags,
    notes: instruction.notes,
  });
  copy.insertBefore(instruction, made);
  copy.erase(instruction);
  return shrunk(made);
}
