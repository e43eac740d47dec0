import { setImmediate as nextTurn } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import type { Steps } from '../ir/steps';

/** A message takes several turns of the event loop to arrive and to be answered, and waits for a slice in each. */
const SLICE_MS = 1;

/** Advances `steps` for about `milliseconds`. */
export function advance<Result>(steps: Steps<Result>, milliseconds: number): IteratorResult<undefined, Result> {
  const deadline = performance.now() + milliseconds;
  let step = steps.next();
  while (step.done !== true && performance.now() < deadline) step = steps.next();
  return step;
}

/** Runs `steps` between the client's messages. Gives nothing if they are no longer wanted before they end. */
export async function inSlices<Result>(
  steps: Steps<Result>,
  isWanted: () => boolean,
): Promise<{ value: Result } | undefined> {
  while (isWanted()) {
    const step = advance(steps, SLICE_MS);
    if (step.done === true) return step;
    await nextTurn();
  }
  return undefined;
}

/** The answer to a request. It fails if the request is cancelled, or its subject changes, before `steps` end. */
export async function answerOf<Result>(
  steps: Steps<Result | undefined>,
  token: CancellationToken,
  subject: 'document' | 'log',
  isCurrent: () => boolean,
): Promise<Result | null> {
  const result = await inSlices(steps, () => !token.isCancellationRequested && isCurrent());
  if (result !== undefined) return result.value ?? null;
  throw token.isCancellationRequested
    ? new ResponseError(LSPErrorCodes.RequestCancelled, 'cancelled')
    : new ResponseError(LSPErrorCodes.ContentModified, `the ${subject} has changed`);
}
