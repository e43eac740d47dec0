import { readLitTest } from '../../syntax/lit/test';
import type { SourceFile } from '../../syntax/tree';
import { splitParts } from './parts';
import { commandsFor } from './requests';
import { readRunLines } from './run-lines';

/**
 * For each `split-file` part that holds MIR, or else for the whole file: whether the test has `XFAIL`, or runs every
 * llc command that reads the part under `not`. Never empty.
 */
export function partsMeantToFail(file: SourceFile): { readonly start: number; readonly fails: boolean }[] {
  const { commands } = readRunLines(file);
  const expected = readLitTest(file).xfail.length > 0;
  const verdicts = splitParts(file).flatMap(({ name, span, first, last }) => {
    const readers = commandsFor(commands, name);
    if (readers.length === 0 && file.documents.slice(first, last).every(({ kind }) => kind === 'trivia')) return [];
    const fails = readers.length > 0 && readers.every(({ expects }) => expects !== 'success');
    return { start: span.start, fails: expected || fails };
  });
  return verdicts.length > 0 ? verdicts : [{ start: 0, fails: expected }];
}
