// REG_SEQUENCE, and those whose elements are all one constant.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { immediate, type ImmediateOperand, type RegisterOperand } from '../../ir/operands';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { RegisterClass, SubRegIndex, Target, ValueType } from '../../target/model';
import { findOperandBlocker, isSourceSlot } from '../common/legality';
import { isCopy, originOf, soleResult } from './moves';

/** As a function and a folder both have them. */
export type Targets = Pick<MachineFunction, 'target' | 'subtarget'>;

export interface Element {
  readonly input: RegisterOperand;
  readonly index: SubRegIndex;
}

export interface Splat {
  readonly value: ImmediateOperand;
  readonly elementClass: RegisterClass;
}

/** The types of operand that repeat an inline constant over a tuple, with the size of what is repeated. */
const REPEATED_BITS: Partial<Record<ValueType, number>> = { i32: 32, f32: 32, i64: 64, f64: 64 };

export function elementsOf({ target }: Targets, sequence: Instruction): Element[] {
  const elements: Element[] = [];
  for (let position = 1; position < sequence.explicitCount; position += 2) {
    const input = sequence.register(position);
    const index = input && indexOf(target, input);

    if (input === undefined || index === undefined) return [];
    elements.push({ input, index });
  }
  return elements;
}

/** The part of its sequence that an input fills. Old tests give LLVM's number for it, which counts from 1. */
export function indexOf(target: Target, input: RegisterOperand): SubRegIndex | undefined {
  const next = input.parent.operand(input.index + 1);
  if (next?.kind === 'immediate') return target.subRegIndices()[Number(next.value) - 1];
  return next?.kind === 'subRegIndex' ? next.subRegIndex : undefined;
}

/** The class of the part that an operand names. */
export function partClass({ registerClass, subReg }: RegisterOperand): RegisterClass | undefined {
  return subReg === undefined ? registerClass : registerClass?.subRegClass(subReg);
}

/** The class of the inputs, if they all have members in common with the first. */
export function uniformClass(elements: readonly Element[]): RegisterClass | undefined {
  const first = elements[0] && partClass(elements[0].input);
  const overlapsFirst = ({ input }: Element): boolean =>
    first && partClass(input)?.commonSubclass(first) ? true : false;
  return elements.every(overlapsFirst) ? first : undefined;
}

export function splatOf(targets: Targets, sequence: Instruction): Splat | undefined {
  const values: bigint[] = [];
  for (let position = 1; position < sequence.explicitCount; position += 2) {
    const input = sequence.register(position);
    const origin = input && originOf(input);
    if (origin?.kind !== 'immediate') return undefined;
    values.push(origin.value);
  }
  const elements = elementsOf(targets, sequence);
  const elementClass = uniformClass(elements);
  const [low, high] = values;
  if (elementClass === undefined || low === undefined) return undefined;
  if (values.every((value) => value === low)) return { value: immediate(low), elementClass };

  if (high === undefined || high === low || elementClass.bits !== DWORD_BITS || values.length % 2 !== 0)
    return undefined;
  const inPairs = elements.every(({ index }, position) =>
    position % 2 === 0
      ? values[position] === low && index.offset % 64 === 0
      : values[position] === high && index.offset === (elements[position - 1] as Element).index.offset + DWORD_BITS,
  );
  const pair = targets.target.subRegIndexAt(0, 64);
  const pairClass = pair && sequence.register(0)?.registerClass?.subRegClass(pair);
  if (!inPairs || pairClass === undefined) return undefined;
  return { value: immediate(BigInt.asIntN(64, (high << 32n) | BigInt.asUintN(32, low))), elementClass: pairClass };
}

/** Whether a use of a splat, or of any part of it, may read the one constant instead. */
export function takesSplat(targets: Targets, use: RegisterOperand, splat: Splat): boolean {
  const { subtarget, target } = targets;
  const { slot } = use;
  const operandClass = isSourceSlot(slot) ? subtarget.slotClass(slot) : undefined;
  if (slot?.valueType === undefined || operandClass === undefined) return false;
  // These two read the same at any element size.
  if (splat.value.value !== 0n && splat.value.value !== -1n) {
    const bits = slot.kind === 'source' ? undefined : REPEATED_BITS[slot.valueType];
    const first = bits === undefined ? undefined : target.subRegIndexAt(0, bits);
    const fits = first && operandClass.subRegClass(first)?.commonSubclass(splat.elementClass);
    if (fits === undefined || !startsAtElement(use, splat)) return false;
  }
  return findOperandBlocker(subtarget, use.parent, use.index, splat.value) === undefined;
}

/** Whether `use` is the input of a copy whose result is the same splat. */
export function copiesSplat(use: RegisterOperand, splat: Splat): boolean {
  const { parent } = use;
  return isCopy(parent) && !use.isImplicit && soleResult(parent) !== undefined && startsAtElement(use, splat);
}

function startsAtElement({ subReg }: RegisterOperand, { elementClass }: Splat): boolean {
  return subReg === undefined || subReg.offset % elementClass.bits === 0;
}
