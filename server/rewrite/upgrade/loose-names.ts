// CHECK patterns that give an opcode in part, or by a regular expression: `V_ADD_I32`, `V_{{ADD|SUB}}_I32_e64`.
import { regexProblem } from '../../syntax/filecheck/regex';
import { memoize } from '../../syntax/memoize';
import { matchesIn, type Span } from '../../syntax/span';
import type { Opcode, Target } from '../../target/model';
import type { Migration } from './model';
import { counterpartOf } from './opcodes';
import { operandPlan } from './operand-plan';

export interface LooseName extends Span {
  readonly hasRegex: boolean;
  readonly expression: RegExp;
}

/** Letters, and regular expressions that only choose among some. One that repeats ends the name. */
const NAME = /(?<![\w.:@%$&])(?:\w|\{\{(?:[\w|()?]|\[[\w-]+\])+\}\})+/g;
const LIKE_AN_OPCODE = /[A-Z]_|_[A-Z]/;

/** Operands of a pattern that are all holes, which take any. */
export const ONLY_HOLES = /^[\s%0]*$/;

const matchesByTarget = memoize<Target, Map<string, Opcode[]>>(() => new Map());

/** The pattern must be without its variables. */
export function looseNamesIn(pattern: string): LooseName[] {
  return matchesIn({ text: pattern, start: 0 }, NAME).flatMap(({ start, end, text }) => {
    const source = text.replaceAll('{{', '(').replaceAll('}}', ')');
    if (!LIKE_AN_OPCODE.test(text) || regexProblem(source) !== undefined) return [];
    return {
      start,
      end,
      hasRegex: source !== text,
      expression: new RegExp(pattern[end] === ' ' ? `${source}$` : source),
    };
  });
}

export function opcodesMatching({ expression }: LooseName, target: Target): readonly Opcode[] {
  const known = matchesByTarget(target);
  const opcodes =
    known.get(expression.source) ??
    target.opcodeNames().flatMap((name) => (expression.test(name) ? (target.opcode(name) ?? []) : []));
  known.set(expression.source, opcodes);
  return opcodes;
}

/** Whether it will match what it did, but for opcodes that are gone while others remain. */
export function stillMatches(name: LooseName, { from, to }: Migration): boolean {
  const matched = opcodesMatching(name, from);
  const successors = matched.flatMap((old) => counterpartOf(old, to) ?? []);
  return successors.length === 0 ? matched.length === 0 : successors.every((next) => name.expression.test(next.name));
}

/** Whether a pattern for some of the operands of these opcodes will match what it did. */
export function operandsHold(name: LooseName, operands: string, migration: Migration): boolean {
  if (ONLY_HOLES.test(operands)) return true;
  return opcodesMatching(name, migration.from).every((old) => {
    const next = counterpartOf(old, migration.to);
    if (next === undefined) return true;
    const plan = operandPlan(old, next, migration);
    return (
      typeof plan === 'object' && plan.isIdentity && (plan.newImplicit.length === 0 || !operands.includes('implicit'))
    );
  });
}
