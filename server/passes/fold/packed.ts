// Constants for operands of two 16-bit halves, which the source modifiers can rearrange into an inline one.
import type { Operand, RegisterOperand } from '../../ir/operands';
import { isAcceptedInline } from '../../target/amdgpu/literals';
import { SourceModifier } from '../../target/amdgpu/modifiers';
import { isInlineInUpperHalf, isVgprOnlyDppSource } from '../../target/amdgpu/operand-limits';
import type { Subtarget, ValueType } from '../../target/model';
import type { Folder } from './folder';

/** The bits of a source's modifiers that make the low and the high lane read the upper half. */
const LOW_READS_UPPER = BigInt(SourceModifier.OpSel);
export const HIGH_READS_UPPER = BigInt(SourceModifier.OpSelHi);

const OPPOSITES: Readonly<Record<string, string | undefined>> = {
  V_PK_ADD_U16: 'V_PK_SUB_U16',
  V_PK_SUB_U16: 'V_PK_ADD_U16',
};

interface Encoding {
  readonly constant: bigint;
  readonly selectors: bigint;
}

/** Whether `value` is an immediate for an operand that picks its halves by modifiers. */
export function selectsHalves(subtarget: Subtarget, use: RegisterOperand, value: Operand): boolean {
  const { is } = use.parent.opcode;
  if (!is.packed || value.kind !== 'immediate' || is.MAI || is.WMMA || is.SWMMAC) return false;
  if (isVgprOnlyDppSource(use.parent.opcode, use.index, subtarget)) return false;
  if (is.DOT && (subtarget.has('gfx940-insts') || subtarget.generation >= 11)) return false;
  const type = use.slot?.valueType;
  if (type !== 'v2i16' && type !== 'v2f16' && type !== 'v2bf16') return false;
  return is.VOP3P || !is.VOP3 || half(value.value, false) === half(value.value, true);
}

/** Writes the value as an inline constant. Says whether there is one. */
export function foldPacked(folder: Folder, use: RegisterOperand, value: bigint): boolean {
  const { copy, subtarget, target } = folder;
  const { parent: user, slot } = use;
  if (slot?.valueType === undefined) return false;
  if (isInlineAsWritten(value, slot.valueType, subtarget)) {
    copy.replaceOperand(use, value);
    return true;
  }
  const modifiers = user.operand(`${slot.name}_modifiers`);
  if (modifiers?.kind !== 'immediate') return false;
  const low = half(value, (modifiers.value & LOW_READS_UPPER) !== 0n);
  const high = half(value, (modifiers.value & HIGH_READS_UPPER) !== 0n);
  const takesLiteral = slot.kind === 'source';
  let encoding = inlineEncoding(subtarget, low, high, slot.valueType, takesLiteral);
  if (encoding === undefined) {
    const name = slot.name === 'src1' && user.field('clamp') === 0 ? OPPOSITES[user.opcode.canonical] : undefined;
    const opcode = name === undefined ? undefined : target.canonicalOpcode(name);
    if (opcode === undefined) return false;
    encoding = inlineEncoding(subtarget, half(-low, false), half(-high, false), slot.valueType, takesLiteral);
    if (encoding === undefined) return false;
    copy.update(user, { opcode });
  }
  copy.replaceOperand(modifiers, (modifiers.value & ~(LOW_READS_UPPER | HIGH_READS_UPPER)) | encoding.selectors);
  copy.replaceOperand(use, encoding.constant);
  return true;
}

function inlineEncoding(
  subtarget: Subtarget,
  low: bigint,
  high: bigint,
  type: ValueType,
  takesLiteral: boolean,
): Encoding | undefined {
  const candidates: Encoding[] = [{ constant: (high << 16n) | low, selectors: HIGH_READS_UPPER }];
  if (low === high) {
    candidates.push({ constant: low, selectors: 0n }, { constant: BigInt.asIntN(16, low), selectors: 0n });
    if (type === 'v2i16' && takesLiteral) {
      candidates.push({ constant: low << 16n, selectors: LOW_READS_UPPER | HIGH_READS_UPPER });
    }
  } else {
    candidates.push({ constant: (low << 16n) | high, selectors: LOW_READS_UPPER });
  }
  return candidates.find(({ constant }) => isInlineAsWritten(constant, type, subtarget));
}

function isInlineAsWritten(value: bigint, type: ValueType, subtarget: Subtarget): boolean {
  return isAcceptedInline(value, type, subtarget) && !isInlineInUpperHalf(value, type, subtarget);
}

function half(value: bigint, upper: boolean): bigint {
  return BigInt.asUintN(16, upper ? value >> 16n : value);
}
