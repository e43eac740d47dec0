import type { ImmediateOperand } from '../../ir/operands';
import { decodeImmediate, decodeInlineAsmOperand } from '../../target/amdgpu/decode/index';
import { isInlineConstant, isInlineInteger, type FloatFormat } from '../../target/amdgpu/inline-constants';
import type { Subtarget, ValueType } from '../../target/model';
import { code } from './markdown';
import type { Scene } from './scene';

const FORMATS: Readonly<Record<FloatFormat, { exponent: number; fraction: number; digits: number }>> = {
  f16: { exponent: 5, fraction: 10, digits: 5 },
  bf16: { exponent: 8, fraction: 7, digits: 4 },
  f32: { exponent: 8, fraction: 23, digits: 8 },
  f64: { exponent: 11, fraction: 52, digits: 17 },
};

export function immediateHover({ fn }: Scene, operand: ImmediateOperand): string[] {
  const { value, slot, parent } = operand;
  const type = slot?.valueType;
  const fits32 = value >= -(2n ** 31n) && value < 2n ** 32n;
  const width = !fits32 || type?.endsWith('64') === true ? 64 : 32;
  const named = slot?.name === undefined ? '' : `${code(slot.name)} of ${code(parent.opcode.name)}: `;
  const paragraphs = [`${named}**${value}**, ${code(`0x${BigInt.asUintN(width, value).toString(16)}`)}`];
  const meaning = meaningOf(operand, fn.subtarget);
  if (meaning !== undefined) {
    const assumed = fn.context.guessed && !parent.isInlineAsm;
    return paragraphs.concat(code(meaning) + (assumed ? `, assuming ${code(fn.subtarget.label)}` : ''));
  }
  if (type === undefined || fn.target.architecture !== 'amdgpu') return paragraphs;

  const inline = slot?.kind !== 'literal' && isInlineConstant(value, type, fn.subtarget);
  const encoding = inline ? 'An inline constant' : 'A literal, which takes an extra dword';
  const float = isInlineInteger(value) && value !== 0n && type.includes('i') ? undefined : floatReading(value, type);
  return paragraphs.concat(`${encoding}${float === undefined ? '' : `; ${float}`}.`);
}

function meaningOf({ parent, index, value }: ImmediateOperand, subtarget: Subtarget): string | undefined {
  if (!parent.isInlineAsm) return decodeImmediate(parent.opcode, index, value, subtarget);
  const values = parent.operands.map((operand) => (operand.kind === 'immediate' ? operand.value : undefined));
  return decodeInlineAsmOperand(values, index, subtarget.target);
}

function floatReading(value: bigint, type: ValueType): string | undefined {
  const half = /b?f16/.exec(type)?.[0] as 'f16' | 'bf16' | undefined;
  if (half !== undefined && type.startsWith('v2'))
    return `as two ${half}, ${floatOf(value, half)} and ${floatOf(value >> 16n, half)}`;
  if (type.endsWith('i16') || value === 0n) return undefined;
  const format = half ?? (type.endsWith('64') ? 'f64' : 'f32');
  return `as ${format}, ${floatOf(value, format)}`;
}

function floatOf(bits: bigint, format: FloatFormat): string {
  const { exponent, fraction, digits } = FORMATS[format];
  const mantissa = Number(BigInt.asUintN(fraction, bits)) / 2 ** fraction;
  const biased = Number(BigInt.asUintN(exponent, bits >> BigInt(fraction)));
  const sign = (bits >> BigInt(exponent + fraction)) & 1n ? '-' : '';
  if (biased === 2 ** exponent - 1) return mantissa === 0 ? `${sign}infinity` : 'NaN';
  const magnitude = (mantissa + (biased === 0 ? 0 : 1)) * 2 ** (Math.max(1, biased) - 2 ** (exponent - 1) + 1);
  const text = String(Number(magnitude.toPrecision(digits)));
  return sign + (/^\d+$/.test(text) ? `${text}.0` : text);
}
