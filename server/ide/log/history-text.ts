// An instruction's history in words.
import { counted } from '../../../shared/counted';
import type { Change } from '../../../shared/logs';
import type { Instruction } from '../../ir/instruction';
import type { Steps } from '../../ir/steps';
import { passOf } from '../../syntax/log/model';
import { code } from '../hover/markdown';
import type { Scene } from '../hover/scene';
import { historyAt, type HistoryStep } from './history';

/** The first history in a function compares all its dumps, and the rest of the hover would wait for that. */
const MOST_HOVERED_INSTRUCTIONS = 3000;

const WORDS: Readonly<Record<Change, string>> = {
  present: 'there from the first dump',
  made: 'made',
  opcode: 'new opcode',
  operands: 'new operands',
  registers: 'new registers',
  flags: 'new flags or classes',
  moved: 'moved to another block',
  merged: 'merged',
  split: 'split',
  removed: 'removed',
  uncertain: 'uncertain',
};

/** Such as "merged from 2 instructions, where the trail ends". */
export function describeStep({ change, uncertain, others, dump }: HistoryStep): string {
  const [first] = others;
  const isOrigin = first?.dump !== dump;
  let words = WORDS[change];
  if (change === 'merged')
    words = isOrigin ? `merged from ${counted(others.length, 'instruction')}` : 'merged with others';
  if (change === 'split')
    words = isOrigin ? 'split from another instruction' : `split into ${counted(others.length, 'instruction')}`;
  if (change === 'merged' || change === 'split') words += ', where the trail ends';
  if (change === 'uncertain' && first !== undefined) {
    const which = others.length === 1 ? `line ${first.line + 1}` : 'one of several';
    words += isOrigin ? `: it may come from ${which}` : `: it may have become ${which}`;
  }
  return uncertain && change !== 'uncertain' ? `${words} (uncertain)` : words;
}

/** One line for a hover, without the steps that only set flags. */
export function historyLine(steps: readonly HistoryStep[]): string {
  const told = steps
    .filter(({ change }) => change !== 'flags')
    .map((step) => {
      const { banner } = step.dump;
      const moment = banner && ` ${banner.when} ${code(passOf(step.dump))}`;
      const [what, rest = ''] = describeStep(step).split(/(?=[,:] | \(uncertain)/, 2);
      return `${what}${moment ?? ''} (line ${step.line + 1})${rest}`;
    });
  return `**History:** ${told.join('; ')}.`;
}

export function* historySection({ snapshot, placed }: Scene, instruction: Instruction): Steps<string[]> {
  const { log, lines } = snapshot;
  if (log === undefined) return [];
  const line = lines.lineOf(placed.start + instruction.span.start);
  if (placed.model.fn.instructions.length > MOST_HOVERED_INSTRUCTIONS)
    return [
      `**History:** too slow for a hover in so long a function. Its command lists it, as does ${code(`mir-lsp log --history ${line + 1}`)}.`,
    ];
  const steps = yield* historyAt(log, lines, line);
  return steps === undefined ? [] : [historyLine(steps)];
}
