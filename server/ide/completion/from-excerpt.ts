import type { MachineFunction } from '../../ir/function';
import type { Steps } from '../../ir/steps';
import { registerNumberOf } from '../../syntax/body/registers';
import { indexAt } from '../../syntax/span';
import type { FunctionDocument } from '../../syntax/tree';
import { buildExcerpt, indicesBetween, namePattern, statementsNaming } from '../excerpt';
import type { FunctionModel } from '../function-model';
import type { Suggestions } from './body';
import { LONGEST_WORD, MAX_CANDIDATES } from './candidate';

/** How many statements before the cursor are searched for the nearest registers. */
const WINDOW = 1000;

/** Completes from a part of a long function. Nothing if the rest might add to the list. */
export function* fromExcerpt(
  model: FunctionModel,
  before: string,
  offset: number,
  suggestFrom: (fn: MachineFunction) => Suggestions,
): Steps<Suggestions | undefined> {
  const { document } = model;
  const own = indexAt(document.body.starts, offset);
  const name = /%([\w$-]+)[\w.:$-]*$/.exec(before.slice(-LONGEST_WORD))?.[1];
  const mentions = name === undefined ? undefined : statementsNaming(document, namePattern(name));
  const statements = indicesBetween(own - WINDOW, own + 1).concat(landmarks(document), mentions ?? []);
  const suggestions = suggestFrom(yield* buildExcerpt(model, statements));
  const { typed, candidates } = suggestions;
  const listsNoRegisters = typed !== '' && !typed.startsWith('%') && name === undefined;
  return mentions !== undefined || listsNoRegisters || candidates.length >= MAX_CANDIDATES ? suggestions : undefined;
}

/** Every label, and the statement with the highest register, after which a new one is numbered. */
function landmarks({ text, body }: FunctionDocument): number[] {
  const indices: number[] = [];
  let highest = { number: -1, index: -1 };
  body.statements.forEach((statement, index) => {
    if (statement.kind === 'label') indices.push(index);
    if (statement.kind !== 'instruction') return;
    for (const operand of statement.operands) {
      const number = operand.kind === 'register' ? registerNumberOf(operand, text, body.starts[index] as number) : -1;
      if (number > highest.number) highest = { number, index };
    }
  });
  return indices.concat(highest.index);
}
