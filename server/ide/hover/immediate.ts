import type { ImmediateOperand } from '../../ir/operands';
import type { ConstantSyntax } from '../../syntax/body/nodes';
import { decodeImmediate, decodeInlineAsmOperand } from '../../target/amdgpu/decode/index';
import { isInlineConstant, type FloatFormat } from '../../target/amdgpu/inline-constants';
import type { Subtarget, ValueType } from '../../target/model';
import { fenceScopeSection } from './fence';
import { code } from './markdown';
import type { Scene } from './scene';

const FORMATS: Readonly<Record<FloatFormat, { exponent: number; fraction: number; digits: number }>> = {
  f16: { exponent: 5, fraction: 10, digits: 5 },
  bf16: { exponent: 8, fraction: 7, digits: 4 },
  f32: { exponent: 8, fraction: 23, digits: 8 },
  f64: { exponent: 11, fraction: 52, digits: 17 },
};

const WIDEST_CONSTANT = 128;
const LONGEST_CONSTANT = 40;

export function immediateHover(scene: Scene, operand: ImmediateOperand): string[] {
  const { fn } = scene;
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
  if (type === undefined || fn.target.architecture !== 'amdgpu')
    return paragraphs.concat(fenceScopeSection(scene, operand));

  const inline = slot?.kind !== 'literal' && isInlineConstant(value, type, fn.subtarget);
  const encoding = inline ? 'An inline constant' : 'A literal, which takes an extra dword';
  const float = floatReading(value, type);
  return paragraphs.concat(`${encoding}${float === undefined ? '' : `; ${float}`}.`);
}

/** `i32 7` in hexadecimal, and a float that is written as bits in decimal. */
export function constantHover({ kind, typeName, literal }: ConstantSyntax): string[] {
  const say = (value: string): string[] => [`${code(typeName.text)} constant: ${value}`];
  if (literal.text.length > LONGEST_CONSTANT) return [];
  if (kind === 'typedInteger') {
    const bits = Number(typeName.text.slice(1));
    if (!/^-?\d+$/.test(literal.text) || bits > WIDEST_CONSTANT) return [];
    return say(`**${literal.text}**, ${code(`0x${BigInt.asUintN(bits, BigInt(literal.text)).toString(16)}`)}`);
  }
  const [, letter, digits] = /^0x([HR]?)([\da-f]+)$/i.exec(literal.text) ?? [];
  if (digits === undefined) return [];
  const format = letter === '' ? 'f64' : letter === 'H' ? 'f16' : 'bf16';
  // A `float` is written as the bits of the double that equals it.
  const shown = FORMATS[typeName.text === 'float' ? 'f32' : format].digits;
  return say(`**${floatOf(BigInt(`0x${digits}`), format, shown)}**`);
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
  // An integer operand may well hold a float's bits, but hardly those of a subnormal or a NaN.
  const { exponent, fraction } = FORMATS[format];
  const biased = Number(BigInt.asUintN(exponent, value >> BigInt(fraction)));
  if (type.includes('i') && (biased === 0 || biased === 2 ** exponent - 1)) return undefined;
  return `as ${format}, ${floatOf(value, format)}`;
}

function floatOf(bits: bigint, format: FloatFormat, digits = FORMATS[format].digits): string {
  const { exponent, fraction } = FORMATS[format];
  const mantissa = Number(BigInt.asUintN(fraction, bits)) / 2 ** fraction;
  const biased = Number(BigInt.asUintN(exponent, bits >> BigInt(fraction)));
  const sign = (bits >> BigInt(exponent + fraction)) & 1n ? '-' : '';
  if (biased === 2 ** exponent - 1) return mantissa === 0 ? `${sign}infinity` : 'NaN';
  const magnitude = (mantissa + (biased === 0 ? 0 : 1)) * 2 ** (Math.max(1, biased) - 2 ** (exponent - 1) + 1);
  const text = String(Number(magnitude.toPrecision(digits)));
  return sign + (/^\d+$/.test(text) ? `${text}.0` : text);
}
