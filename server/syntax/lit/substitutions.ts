// What lit replaces in a RUN line before a shell sees it.
import type { Name } from '../span';
import { joined, nameOf, sliced, trimmed, type Traced } from './traced';

/** What `DEFINE:` and `REDEFINE:` have set so far, oldest first. */
export type Definitions = ReadonlyMap<string, Traced>;

/** An expression over the features of lit's configuration, and the value that is assumed for it. */
export interface Assumption {
  readonly expression: string;
  readonly holds: boolean;
}

export interface Branch {
  readonly script: Traced;
  readonly assumptions: readonly Assumption[];
}

/** Definitions that use one another can double a line's length at each step. */
const LONGEST_SCRIPT = 16_384;
/** Each one doubles the readings of its line. */
const MOST_CONDITIONS = 4;

/** A `%{` that opens a branch counts only after its `%if` or `%else`. */
const CONDITIONAL = /%%|%if ((?:(?!%[{]).)*)%[{]|%[}](\s*%else\s*%[{])?/g;
const NEGATED_FEATURE = /^!\s*([\w.=+-]+)$/;
const PERCENT = /%(?:%|[/]?(?:s(?![a-z])|[Sp](?!\w)|t)|[{][/]?[sSpt]:real[}]|([{(][^\s})]*[})]?|[/:]?[a-zA-Z]\w*))/g;

/** The line for each outcome of its `%if`s, which depend on the build. Past a limit they stay as written. */
export function branchesOf(script: Traced): Branch[] {
  const marks = [...script.text.matchAll(CONDITIONAL)];
  const expressions = new Set(marks.flatMap(([, written]) => (written ? assumptionOf(written).expression : [])));
  if (expressions.size === 0 || expressions.size > MOST_CONDITIONS) return [{ script, assumptions: [] }];
  let outcomes: Assumption[][] = [[]];
  for (const expression of expressions) {
    outcomes = outcomes.flatMap((others) => [true, false].map((holds) => [...others, { expression, holds }]));
  }
  return outcomes.map((assumptions) => ({ script: chooseBranches(script, marks, assumptions), assumptions }));
}

/** Lit applies each definition once, the newest first, so one may use those above it. Nothing if it grows too long. */
export function withDefinitions(script: Traced, definitions: Definitions): Traced | undefined {
  let result = script;
  for (const [name, value] of [...definitions].reverse()) {
    if (!result.text.includes(name)) continue;
    const pieces: Traced[] = [];
    let copied = 0;
    for (const { index } of result.text.matchAll(/%%|%[{]/g)) {
      if (!result.text.startsWith(name, index)) continue;
      pieces.push(sliced(result, copied, index), value);
      copied = index + name.length;
    }
    pieces.push(sliced(result, copied));
    if (pieces.reduce((sum, { text }) => sum + text.length, 0) > LONGEST_SCRIPT) return undefined;
    result = joined(pieces);
  }
  return trimmed(result);
}

/** The substitutions that are left, other than the test's own paths. Only lit's configuration knows them. */
export function unknownSubstitutions(script: Traced): Name[] {
  return [...script.text.matchAll(PERCENT)].flatMap(({ 0: written, 1: unknown, index }) =>
    unknown === undefined ? [] : nameOf(sliced(script, index, index + written.length)),
  );
}

/** Writes each spelling of the test's file, folder and temporary file as `%s`, `%S` and `%t`. */
export function withPlainPaths(script: Traced): Traced {
  const pieces: Traced[] = [];
  let copied = 0;
  for (const { 0: written, 1: unknown, index } of script.text.matchAll(PERCENT)) {
    const letter = unknown === undefined ? /[sSpt]/.exec(written)?.[0].replace('p', 'S') : undefined;
    if (letter === undefined || written === `%${letter}`) continue;
    pieces.push(sliced(script, copied, index), { ...sliced(script, index, index + 2), text: `%${letter}` });
    copied = index + written.length;
  }
  return copied === 0 ? script : joined([...pieces, sliced(script, copied)]);
}

function assumptionOf(written: string): Assumption {
  const negated = NEGATED_FEATURE.exec(written.trim())?.[1];
  return { expression: negated ?? written.trim(), holds: negated === undefined };
}

function chooseBranches(script: Traced, marks: readonly RegExpExecArray[], assumed: readonly Assumption[]): Traced {
  const pieces: Traced[] = [];
  /** For each branch that is open, whether it is taken. */
  const open: boolean[] = [];
  let copied = 0;
  for (const { 0: mark, 1: condition, 2: otherwise, index } of marks) {
    if (mark === '%%' || (condition === undefined && open.length === 0)) continue;
    if (!open.includes(false)) pieces.push(sliced(script, copied, index));
    copied = index + mark.length;
    if (condition !== undefined) {
      const { expression, holds } = assumptionOf(condition);
      open.push(assumed.some((each) => each.expression === expression && each.holds === holds));
    } else if (otherwise !== undefined) open.push(open.pop() === false);
    else open.pop();
  }
  if (!open.includes(false)) pieces.push(sliced(script, copied));
  return joined(pieces);
}
