// Modifiers of the sources and the result of a vector ALU instruction.
import type { Opcode } from '../../model';
import { SDWA_SELECTORS, SDWA_UNUSED, signExtendBit, SourceModifier } from '../modifiers';
import { bitFields, flagNames, type Site } from './decoder';

const { Neg, Abs, NegHi, OpSel, OpSelHi, DestinationOpSel } = SourceModifier;
const OUTPUT_MODIFIERS = ['no scaling', 'mul:2', 'mul:4', 'div:2'];
const SOURCES = ['src0', 'src1', 'src2'];
const MIXED_PRECISION = /^V_(?:MAD|FMA)_MIX/;
const LANE_PERMUTE = /^V_PERMLANEX?16_(?:VAR_)?B32/;

export function decodeSourceModifiers(value: number, site: Site): string {
  return flagNames(value, modifierBits(site)).join(' ') || 'no modifiers';
}

export function decodeOutputModifier(value: number): string | undefined {
  return OUTPUT_MODIFIERS[value];
}

/** `op_sel` and its like. Only the assembler fills them: code generation uses the bits of the source modifiers. */
export function decodeSourceBits(value: number, { opcode, name }: Site): string {
  const count = SOURCES.filter((source) => opcode.slotIndex(source) >= 0).length;
  const bits = bitFields(value, count + Number(name === 'op_sel' && !opcode.is.VOP3P), 1);
  return `${name}:[${bits.join(',')}], unused: the bits that count are in the source modifiers`;
}

export function decodeSdwaSelector(value: number, { name }: Site): string | undefined {
  return SDWA_SELECTORS[value] && `${name}:${SDWA_SELECTORS[value]}`;
}

export function decodeSdwaUnused(value: number): string | undefined {
  return SDWA_UNUSED[value] && `dst_unused:${SDWA_UNUSED[value]}`;
}

function modifierBits({ opcode, slotIndex, name, subtarget }: Site): Record<string, number> {
  const isFirst = name === 'src0_modifiers';
  if (LANE_PERMUTE.test(opcode.canonical)) return { [isFirst ? 'fi' : 'bound_ctrl']: OpSel };
  if (MIXED_PRECISION.test(opcode.canonical)) return { neg: Neg, abs: Abs, op_sel: OpSel, op_sel_hi: OpSelHi };
  if (opcode.is.VOP3P) return { neg_lo: Neg, neg_hi: NegHi, op_sel: OpSel, op_sel_hi: OpSelHi };
  const sext = signExtendBit(subtarget.target.release);
  if (opcode.is.SDWA) return isIntegerSource(opcode, slotIndex + 1) ? { sext } : { neg: Neg, abs: Abs };
  return { neg: Neg, abs: Abs, op_sel: OpSel, ...(isFirst ? { dst_op_sel: DestinationOpSel } : {}) };
}

function isIntegerSource(opcode: Opcode, index: number): boolean {
  return opcode.slots[index]?.valueType?.startsWith('i') === true;
}
