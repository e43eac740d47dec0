// The fixes for an instruction with too few or too many operands: one for each place where the slip may be.
import { editsOf } from '../../../ir/edit/diff';
import { implicitOperands } from '../../../ir/edit/operand-lists';
import type { MachineFunction } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import { immediate, type Operand } from '../../../ir/operands';
import { operandName } from '../../../ir/print';
import { bundledReleases, bundledTarget } from '../../../target/load';
import type { OperandSlot } from '../../../target/model';
import { opcodeShapes } from '../../../target/release-index';
import { includes } from '../../../target/release/releases';
import type { Fix } from '../../rule';
import { replaceText } from '../../suggest';

/** With more ways than these, the signature in the message helps more than a list. */
const MAX_CHOICES = 6;
const MAX_ALIGNMENTS = 200;
/** The largest value of the fields whose range no rule needs to check. */
const FIELD_LIMITS: Readonly<Record<string, bigint>> = { clamp: 1n, gds: 1n, swz: 1n, tfe: 1n, omod: 3n };

/** None is ever preferred: even where one place fits, the value that is gone need not have been 0. */
export function missingOperandFixes(fn: MachineFunction, instruction: Instruction): Fix[] {
  const { opcode, operands, explicitCount } = instruction;
  const { is, slots, defCount } = opcode;
  if (is.preISel || is.targetIndependent || is.branch) return [];
  const written = operands.slice(0, explicitCount);
  const otherLayouts = layoutsInOtherReleases(fn, instruction, written);
  const keepsNames = otherLayouts.every((layout) => layout.every(({ name }, index) => name === slots[index]?.name));
  const isAllowed = (gaps: readonly number[]): boolean =>
    gaps.every((gap) => gap >= defCount && (isField(slots[gap]) || (gaps.length === 1 && isSource(slots[gap])))) &&
    (otherLayouts.length === 0 || (keepsNames && gaps[0] === explicitCount));
  const ways = gapsBetween(slots, written, suits).filter(isAllowed);
  const implicit = operands.length > explicitCount ? operands.slice(explicitCount) : implicitOperands(opcode);
  const fill = (gaps: readonly number[]): Operand[] =>
    gaps.reduce((filled, gap) => filled.toSpliced(gap, 0, immediate(0)), written);

  // A source is named beside a field that may be missing, but 0 alone is no likely source.
  const choices = ways.some((gaps) => gaps.every((gap) => isField(slots[gap]))) ? choicesAmong(ways, fill) : [];
  const nameOf = (gap: number): string => slotName(slots, gap);
  const fixes = choices.map(([gaps, ...alike]): Fix => {
    const names =
      gaps.length > 1 ? gaps.map(nameOf).join(', ') : [gaps, ...alike].flat().reverse().map(nameOf).join(' or ');
    const edits = editsOf(fn, (copy) => copy.setOperands(instruction, [...fill(gaps), ...implicit]));
    return { title: `Add 0 for ${names}`, safety: 'unsafe', edits };
  });
  return [...fixes, ...encodingFixes(instruction, written)];
}

/** `count` is the number of operands up to the last that is too many. */
export function extraOperandFixes(fn: MachineFunction, instruction: Instruction, count: number): Fix[] {
  const { opcode, operands } = instruction;
  const written = operands.slice(0, count);
  if (layoutsInOtherReleases(fn, instruction, written).length > 0) return encodingFixes(instruction, written);
  const ways = gapsBetween(written, opcode.slots, (slot, operand) => suits(operand, slot));
  const without = (gaps: readonly number[]): Operand[] => operands.filter((_, index) => !gaps.includes(index));
  const fixes = choicesAmong(ways, without).map(([gaps, ...alike]): Fix => {
    const texts = gaps.map((gap) => `\`${operandName(written[gap] as Operand)}\``).join(', ');
    const slot = (gaps[0] as number) - 1;
    const place = slot < opcode.defCount ? 'at the start' : `after ${slotName(opcode.slots, slot)}`;
    return {
      title: `Remove the ${gaps.length === 1 ? 'operand' : 'operands'} ${texts}${ways.length > alike.length + 1 ? ` ${place}` : ''}`,
      safety: 'unsafe',
      // Only an operand that is written twice in a row is sure to hold nothing that was meant.
      restores: gaps.length === 1 && alike.length > 0,
      edits: editsOf(fn, (copy) => copy.setOperands(instruction, without(gaps))),
    };
  });
  return [...fixes, ...encodingFixes(instruction, written)];
}

export function mayFill({ kind }: Operand, slot: OperandSlot | undefined): boolean {
  if (kind === 'register') return slot?.kind !== 'immediate' && slot?.kind !== 'modifiers';
  return kind !== 'immediate' || slot?.kind !== 'register';
}

function suits(operand: Operand, slot: OperandSlot): boolean {
  const limit = FIELD_LIMITS[slot.name ?? ''];
  if (limit === undefined) return mayFill(operand, slot);
  // llc prints a set bit as -1 too.
  return operand.kind === 'immediate' && operand.value >= -1n && operand.value <= limit;
}

/** The operands may be right, and meant for the opcode's other encoding. */
function encodingFixes({ opcode, opcodeSpan }: Instruction, written: readonly Operand[]): Fix[] {
  return [opcode.related('e32'), opcode.related('e64')].flatMap((other) =>
    other?.slots.length === written.length ? replaceText(opcodeSpan, other.name) : [],
  );
}

/** The opcode's slots in the releases that would read these operands, to which they may mean something else. */
function layoutsInOtherReleases(
  { target: { architecture, release } }: MachineFunction,
  { opcode }: Instruction,
  written: readonly Operand[],
): (readonly OperandSlot[])[] {
  return opcodeShapes(architecture, opcode.name)
    .filter(({ explicit, releases }) => explicit === written.length && !includes(releases, release))
    .flatMap(({ releases }) => bundledReleases(architecture).findLast((each) => includes(releases, each)) ?? [])
    .map((other) => bundledTarget(architecture, other)?.opcode(opcode.name)?.slots ?? [])
    .filter((slots) => written.every((operand, index) => mayFill(operand, slots[index])));
}

/** Each set of positions of `long` without which it matches `short`, the latest first. None if there are too many. */
function gapsBetween<Long, Short>(
  long: readonly Long[],
  short: readonly Short[],
  matches: (short: Short, long: Long) => boolean,
): number[][] {
  const ways: number[][] = [];
  const deadEnds = new Set<string>();
  const extend = (position: number, gaps: number[]): void => {
    const matched = position - gaps.length;
    const [state, found] = [`${position} ${matched}`, ways.length];
    if (found > MAX_ALIGNMENTS || deadEnds.has(state)) return;
    if (position === long.length) return void ways.push(gaps);
    if (matched < short.length && matches(short[matched] as Short, long[position] as Long)) extend(position + 1, gaps);
    if (gaps.length < long.length - short.length) extend(position + 1, [...gaps, position]);
    if (ways.length === found) deadEnds.add(state);
  };
  if (long.length <= MAX_ALIGNMENTS) extend(0, []);
  return ways.length > MAX_ALIGNMENTS ? [] : ways;
}

/** Groups the ways that give the same operands. None if there are too many to choose from. */
function choicesAmong(
  ways: readonly number[][],
  result: (gaps: readonly number[]) => readonly Operand[],
): [number[], ...number[][]][] {
  const choices = new Map<string, [number[], ...number[][]]>();
  for (const gaps of ways) {
    const key = result(gaps).map(operandName).join();
    const choice = choices.get(key);
    if (choice === undefined) choices.set(key, [gaps]);
    else choice.push(gaps);
  }
  return choices.size > MAX_CHOICES ? [] : [...choices.values()];
}

function slotName(slots: readonly OperandSlot[], index: number): string {
  const name = slots[index]?.name;
  if (name !== undefined) return `\`${name}\``;
  return index === slots.length - 1 ? 'the last operand' : `operand ${index}`;
}

function isField(slot: OperandSlot | undefined): boolean {
  return slot?.kind === 'immediate' || slot?.kind === 'modifiers' || slot?.kind === 'other';
}

function isSource(slot: OperandSlot | undefined): boolean {
  return slot?.kind === 'source' || slot?.kind === 'inline';
}
