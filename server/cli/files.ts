import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  constants,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MAX_FILE_LENGTH, NOT_TEXT, TOO_LARGE } from '../ide/limits';
import { Snapshot, type Options } from '../ide/snapshot';
import { knowsProcessor } from '../target/context/file-context';
import { CommandError, didYouMean } from './arguments';

export const STANDARD_INPUT = '-';
const BYTE_ORDER_MARK = '\uFEFF';
const PERMISSION_BITS = 0o7777;

export interface Input {
  /** For messages. */
  readonly name: string;
  /** Of the text after any byte order mark, which has no column. */
  readonly snapshot: Snapshot;
  readonly byteOrderMark: string;
  /** Why the file is not checked; the snapshot then holds nothing. */
  readonly refusal: string | undefined;
}

export function readInput(path: string, options: Options): Input {
  const name = path === STANDARD_INPUT ? '<stdin>' : path;
  const refused = (refusal: string): Input => ({ name, snapshot: new Snapshot(''), byteOrderMark: '', refusal });
  if (path !== STANDARD_INPUT && onPath(path, () => statSync(path)).size > MAX_FILE_LENGTH) return refused(TOO_LARGE);
  const bytes = onPath(name, () => readFileSync(path === STANDARD_INPUT ? 0 : path));
  if (bytes.length > MAX_FILE_LENGTH) return refused(TOO_LARGE);
  if (!isUtf8(bytes)) return refused(NOT_TEXT);
  const text = bytes.toString();
  const byteOrderMark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const snapshot = new Snapshot(text.slice(byteOrderMark.length), options);
  rejectUnknownProcessor(snapshot);
  return snapshot.refusal === undefined
    ? { name, snapshot, byteOrderMark, refusal: undefined }
    : refused(snapshot.refusal);
}

/** The files that paths stand for: a folder for the `.mir` files under it, each once however they are linked. */
export function expandPaths(paths: readonly string[], onError: (error: CommandError) => void): string[] {
  const seenFolders = new Set<string>();
  const expand = (path: string, named: boolean): string[] => {
    try {
      if (path === STANDARD_INPUT) return [path];
      const wanted = named || path.endsWith('.mir');
      // A broken link matters only if it would have been checked.
      const stats = wanted ? onPath(path, () => statSync(path)) : statOrNothing(path);
      if (stats?.isDirectory() !== true) return named || (wanted && stats?.isFile() === true) ? [path] : [];
      const real = realpathSync(path);
      if (seenFolders.has(real)) return [];
      seenFolders.add(real);
      const entries = onPath(path, () => readdirSync(path)).filter((entry) => !entry.startsWith('.'));
      return entries.sort().flatMap((entry) => expand(join(path, entry), false));
    } catch (thrown) {
      if (!(thrown instanceof CommandError)) throw thrown;
      onError(thrown);
      return [];
    }
  };
  return paths.flatMap((path) => expand(path, true));
}

/** Replaces a file's content in one step, keeping its mode and any link to it. */
export function replaceFile(path: string, text: string): void {
  onPath(path, () => {
    const real = realpathSync(path);
    const temporary = `${real}.${process.pid}.tmp`;
    try {
      const mode = statSync(real).mode & PERMISSION_BITS;
      // Renaming would replace even a file that is protected against writing.
      accessSync(real, constants.W_OK);
      writeFileSync(temporary, text, { flag: 'wx', flush: true, mode });
      chmodSync(temporary, mode);
      renameSync(temporary, real);
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}

/** In a RUN line an unknown processor is the file's fault, and gets a warning; in a flag it is a wrong call. */
function rejectUnknownProcessor({ options: { mcpu }, parts }: Snapshot): void {
  for (const { target } of parts.map(({ context }) => context)) {
    if (mcpu === undefined || knowsProcessor(target, mcpu)) continue;
    throw new CommandError(
      `LLVM ${target.release} has no processor '${mcpu}'${didYouMean(mcpu, target.processorNames())}`,
    );
  }
}

function statOrNothing(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function onPath<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    const { errno = 0, message } = thrown as NodeJS.ErrnoException;
    throw new CommandError(`${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}
