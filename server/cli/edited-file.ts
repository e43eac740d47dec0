// What the commands that rewrite a file share: where the result goes, and which functions are meant.
import type { PlacedFunction } from '../ide/snapshot';
import { LineIndex } from '../syntax/lines';
import { applyEdits, shiftedEdits, type TextEdit } from '../syntax/span';
import { CommandError, noSuchFunction } from './arguments';
import { STANDARD_INPUT, type Input } from './files';
import { print } from './output';
import { replaceFile } from './replace-file';
import { unifiedDiff } from './unified-diff';

export const OUTPUT_FLAGS = { diff: { type: 'boolean' }, write: { type: 'boolean' } } as const;

export type Output = 'print' | 'diff' | 'write';

export function outputOf({ diff, write }: { diff?: boolean; write?: boolean }, paths: readonly string[]): Output {
  if (diff === true && write === true) throw new CommandError('give --diff or --write, not both');
  if (write === true && paths.includes(STANDARD_INPUT)) throw new CommandError('--write needs a file');
  return write === true ? 'write' : diff === true ? 'diff' : 'print';
}

/** The edits are those of the input's snapshot, in order. */
export async function deliver(input: Input, changes: readonly TextEdit[], output: Output): Promise<void> {
  const { name, snapshot, byteOrderMark } = input;
  const text = byteOrderMark + snapshot.text;
  const edits = shiftedEdits(changes, byteOrderMark.length);
  if (output === 'diff') await print(unifiedDiff(name, text, new LineIndex(text), edits));
  else if (output === 'print') await print(applyEdits(text, edits));
  else if (edits.length > 0) replaceFile(name, applyEdits(text, edits));
}

export function selectFunctions({ name, snapshot }: Input, wanted: string | undefined): PlacedFunction[] {
  const functions = snapshot.functions();
  if (wanted === undefined) return functions;
  const names = functions.map(({ model }) => model.document.name?.text ?? '');
  if (!names.includes(wanted)) throw noSuchFunction(name, wanted, names);
  return functions.filter((_, index) => names[index] === wanted);
}
