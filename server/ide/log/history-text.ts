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

const WORDS: Readonly<Record<Exclude<Change, 'merged' | 'split'>, string>> = {
  present: 'there from the first dump',
  made: 'made',
  opcode: 'new opcode',
  operands: 'new operands',
  registers: 'new registers',
  flags: 'new flags or classes',
  moved: 'moved to another block',
  removed: 'removed',
  uncertain: 'uncertain',
};

/** Such as "merged from 2 instructions, where the trail ends". */
export function describeStep(step: HistoryStep): string {
  return whatHappened(step) + remarksOn(step);
}

function whatHappened({ change, others, dump }: HistoryStep): string {
  const isOrigin = others[0]?.dump !== dump;
  const count = counted(others.length, 'instruction');
  if (change === 'merged') return isOrigin ? `merged from ${count}` : 'merged with others';
  if (change === 'split') return isOrigin ? 'split from another instruction' : `split into ${count}`;
  return WORDS[change];
}

function remarksOn({ change, uncertain, others, dump }: HistoryStep): string {
  if (change !== 'uncertain') {
    const ending = change === 'merged' || change === 'split' ? ', where the trail ends' : '';
    return uncertain ? `${ending} (uncertain)` : ending;
  }
  const [first] = others;
  if (first === undefined) return '';
  const which = others.length === 1 ? `line ${first.line + 1}` : 'one of several';
  return first.dump === dump ? `: it may have become ${which}` : `: it may come from ${which}`;
}

/** One line for a hover, without the steps that only set flags. */
export function historyLine(steps: readonly HistoryStep[]): string {
  const told = steps
    .filter(({ change }) => change !== 'flags')
    .map((step) => {
      const { banner } = step.dump;
      const moment = banner && ` ${banner.when} ${code(passOf(step.dump))}`;
      return `${whatHappened(step)}${moment ?? ''} (line ${step.line + 1})${remarksOn(step)}`;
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
