// How the operands of an opcode become those of its counterpart. Operands are matched by name.
import { CACHE_POLICY_BITS } from '../../ir/cache-policy';
import { implicitOperands } from '../../ir/edit/operand-lists';
import type { RegisterOperand } from '../../ir/operands';
import { memoize } from '../../syntax/memoize';
import { PLAIN_TRIPLES } from '../../target/context/triples';
import type { Opcode, OperandSlot, Target } from '../../target/model';
import { namesOf, type Migration } from './model';

/** Where a new operand comes from. An index counts the old explicit operands. */
export type Origin =
  | { readonly kind: 'kept'; readonly index: number }
  | { readonly kind: 'constant'; readonly value: number }
  /** Old flags as bits of one operand, with those bits that the old opcode implied. */
  | { readonly kind: 'packed'; readonly bits: readonly (readonly [index: number, bit: number])[]; readonly set: number }
  /** The register of a def, which the instruction has always read too. */
  | { readonly kind: 'tied'; readonly index: number }
  /** An immediate whose neutral value only the user knows. */
  | { readonly kind: 'unknown'; readonly name: string | undefined };

export interface OperandPlan {
  readonly origins: readonly Origin[];
  /** The old operands that must be 0, since the counterpart cannot say anything else. */
  readonly mustBeZero: readonly number[];
  /** How many leading operands stay as they are. */
  readonly keptPrefix: number;
  /** Whether all do. */
  readonly isIdentity: boolean;
  /** The implicit operands that only the counterpart declares. */
  readonly newImplicit: readonly RegisterOperand[];
}

/** Operands that do nothing at 0. */
const OFF_AT_ZERO =
  /^(?:clamp|omod|op_sel|neg_lo|neg_hi|byte_sel|src\d_modifiers|glc|slc|dlc|cpol|tfe|swz|a16|fi|async)$/;

/** Operands that went because no value of theirs made a difference any more. */
const OBSOLETE: readonly (readonly [opcode: RegExp, operand: string])[] = [
  [/^DS_GWS_/, 'gds'],
  [/^SI_ELSE$/, 'execfix'],
  [/^SI_SPILL_[AV]\d+_(?:SAVE|RESTORE)$/, 'srsrc'],
  [/^SUBREG_TO_REG$/, 'implsrc'],
];

/** Narrower classes are lane masks, whose size the wave decides. */
const SMALLEST_REGISTER_BITS = 16;

const plansFrom = memoize<Opcode, WeakMap<Opcode, OperandPlan | string>>(() => new WeakMap());
const plainSubtarget = memoize((target: Target) => target.subtarget(PLAIN_TRIPLES[target.architecture], '', ''));

/** The plan, or why there is none. */
export function operandPlan(old: Opcode, next: Opcode, migration: Migration): OperandPlan | string {
  const plans = plansFrom(old);
  if (!plans.has(next)) plans.set(next, makePlan(old, next, migration));
  return plans.get(next) as OperandPlan | string;
}

/** For messages. */
export function slotLabel({ slots }: Opcode, index: number): string {
  const name = slots[index]?.name;
  return name === undefined ? `operand ${index}` : `\`${name}\``;
}

function makePlan(old: Opcode, next: Opcode, migration: Migration): OperandPlan | string {
  const { target } = namesOf(migration);
  const [oldKeys, nextKeys] = keysOf(old, next);
  if (old.slots.some(({ name }, index) => name === undefined && !nextKeys.includes(oldKeys[index] as string)))
    return `the operands of ${next.name} differ in ${target}, and have no names to match them by`;
  const origins: Origin[] = [];
  for (const [position, slot] of next.slots.entries()) {
    const index = oldKeys.indexOf(nextKeys[position] as string);
    const origin: Origin | undefined = index >= 0 ? { kind: 'kept', index } : originOfNew(slot, old, next);
    const subject = `${slotLabel(next, position)} of ${next.name}`;
    if (origin === undefined) return `${subject} is new in ${target}, and needs a register`;
    const change = index < 0 ? undefined : changeOfSlot(old, index, next, position, migration);
    if (change !== undefined) return `${subject} ${change} in ${target}`;
    origins.push(origin);
  }

  const used = new Set(origins.flatMap(indicesOf));
  const dropped = [...old.slots.keys()].filter((index) => !used.has(index) && !isObsolete(old, index));
  const lost = dropped.find((index) => !isSwitch(old.slots[index] as OperandSlot));
  if (lost !== undefined) return `${next.name} has no ${slotLabel(old, lost)} in ${target}`;
  // On gfx10, `r128` had to stand in for `a16` until that came.
  if (old.slotIndex('a16') < 0 && next.slotIndex('a16') >= 0 && old.slotIndex('r128') >= 0)
    dropped.push(old.slotIndex('r128'));

  const firstChange = origins.findIndex((origin, position) => origin.kind !== 'kept' || origin.index !== position);
  const declared = implicitOperands(old);
  return {
    origins,
    mustBeZero: dropped,
    keptPrefix: firstChange < 0 ? origins.length : firstChange,
    isIdentity: firstChange < 0 && origins.length === old.slots.length,
    newImplicit: implicitOperands(next).filter(
      ({ register, isDef }) => !declared.some((each) => each.register.name === register.name && each.isDef === isDef),
    ),
  };
}

/** What to match each operand by. One without a name goes by its place, if its run of such is as long in both. */
function keysOf(old: Opcode, next: Opcode): [string[], string[]] {
  const lacksNames = ({ slots }: Opcode): boolean => slots.every(({ name }) => name === undefined);
  const byPlace = old.slots.length === next.slots.length && (lacksNames(old) || lacksNames(next));
  const keys = ({ slots }: Opcode): string[] =>
    slots.map(({ name }, index) => {
      if (byPlace) return String(index);
      if (name !== undefined) return name;
      const before = slots.findLastIndex((slot, at) => at < index && slot.name !== undefined);
      const after = slots.findIndex((slot, at) => at > index && slot.name !== undefined);
      return `${index - before} of ${(after < 0 ? slots.length : after) - before} after ${slots[before]?.name}`;
    });
  return [keys(old), keys(next)];
}

function originOfNew(slot: OperandSlot, old: Opcode, next: Opcode): Origin | undefined {
  const { name = '' } = slot;
  const constant = (value: boolean): Origin => ({ kind: 'constant', value: Number(value) });
  // An atomic returns its result by setting `glc`, which once went without saying.
  const impliesGlc = /_ATOMIC_.*_RTN$/.test(old.canonical) && old.slotIndex('glc') < 0;
  if (name === 'cpol') {
    const bits = Object.entries(CACHE_POLICY_BITS).map(([flag, bit]) => [old.slotIndex(flag), bit] as const);
    return { kind: 'packed', bits: bits.filter(([index]) => index >= 0), set: Number(impliesGlc) };
  }
  if (name === 'glc') return constant(impliesGlc);
  if (name === 'a16') return constant(old.name.includes('_a16_'));
  if (slot.tiedTo >= 0 && slot.tiedTo < old.defCount) return { kind: 'tied', index: slot.tiedTo };
  if (!isImmediateSlot(slot) && slot.kind !== 'other') return undefined;
  // In a packed instruction, modifiers of 0 would take the low half twice.
  const isOff = OFF_AT_ZERO.test(name) && !(next.is.packed && name.endsWith('_modifiers'));
  return isOff || next.canonical === 'S_ENDPGM' ? constant(false) : { kind: 'unknown', name: slot.name };
}

/** How an operand that kept its name has come to mean something else. */
function changeOfSlot(
  old: Opcode,
  index: number,
  next: Opcode,
  position: number,
  { from, to }: Migration,
): string | undefined {
  const isDef = position < next.defCount;
  if (isDef !== index < old.defCount && !old.is.variadic) return `is ${isDef ? 'a result' : 'no result'}`;
  if (to.architecture !== 'amdgpu') return undefined;
  const before = plainSubtarget(from).slotClass(old.slots[index] as OperandSlot)?.bits ?? 0;
  const after = plainSubtarget(to).slotClass(next.slots[position] as OperandSlot)?.bits ?? 0;
  const resized = before !== after && Math.min(before, after) >= SMALLEST_REGISTER_BITS;
  return resized ? `has ${after} bits rather than ${before}` : undefined;
}

function indicesOf(origin: Origin): number[] {
  if (origin.kind === 'packed') return origin.bits.map(([index]) => index);
  return origin.kind === 'kept' ? [origin.index] : [];
}

function isObsolete({ canonical, slots }: Opcode, index: number): boolean {
  return OBSOLETE.some(([opcode, operand]) => slots[index]?.name === operand && opcode.test(canonical));
}

/** Whether the operand can go where it is 0. The two with `op_sel` in their names only mirrored the modifiers. */
function isSwitch({ name = '' }: OperandSlot): boolean {
  return OFF_AT_ZERO.test(name) || /^(?:op_sel_hi|scale_op_sel(?:_hi)?)$/.test(name);
}

export function isImmediateSlot({ kind }: OperandSlot): boolean {
  return kind === 'immediate' || kind === 'modifiers';
}
