import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MAX_FILE_LENGTH, NOT_TEXT, TOO_LARGE } from '../ide/limits';
import { Snapshot, type Options } from '../ide/snapshot';
import { findCheckoutRoot, readCheckout } from '../target/checkout';
import { knowsProcessor } from '../target/context/file-context';
import type { Checkout } from '../target/context/model';
import { didYouMean } from '../verify/suggest';
import { CommandError } from './arguments';

export const STANDARD_INPUT = '-';
const BYTE_ORDER_MARK = '\uFEFF';

export interface Input {
  /** For messages. */
  readonly name: string;
  /** Of the text after any byte order mark, which has no column. */
  readonly snapshot: Snapshot;
  readonly byteOrderMark: string;
  /** Why the file is not checked; the snapshot then holds nothing. */
  readonly refusal: string | undefined;
}

/** `onDisk` is for a path whose bytes no string spells. */
export function readInput(path: string, options: Options, onDisk?: Uint8Array): Input {
  const name = path === STANDARD_INPUT ? '<stdin>' : path;
  const refused = (refusal: string): Input => ({ name, snapshot: new Snapshot(''), byteOrderMark: '', refusal });
  const file = onDisk === undefined ? path : Buffer.from(onDisk);
  if (path !== STANDARD_INPUT && onPath(path, () => statSync(file)).size > MAX_FILE_LENGTH) return refused(TOO_LARGE);
  const bytes = onPath(name, () => readFileSync(path === STANDARD_INPUT ? 0 : file));
  if (bytes.length > MAX_FILE_LENGTH) return refused(TOO_LARGE);
  if (!isUtf8(bytes)) return refused(NOT_TEXT);
  const text = bytes.toString();
  const byteOrderMark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const snapshot = new Snapshot(text.slice(byteOrderMark.length), { ...options, checkout: checkoutAround(path) });
  rejectUnknownProcessor(snapshot);
  return snapshot.refusal === undefined
    ? { name, snapshot, byteOrderMark, refusal: undefined }
    : refused(snapshot.refusal);
}

const checkouts = new Map<string, Checkout | undefined>();

function checkoutAround(path: string): Checkout | undefined {
  if (path === STANDARD_INPUT) return undefined;
  const folder = dirname(path);
  if (!checkouts.has(folder)) {
    const root = findCheckoutRoot(path);
    checkouts.set(folder, root === undefined ? undefined : readCheckout(root));
  }
  return checkouts.get(folder);
}

/** In a RUN line an unknown processor is the file's fault, and gets a warning; in a flag it is a wrong call. */
function rejectUnknownProcessor({ options: { mcpu }, parts }: Snapshot): void {
  for (const target of new Set(parts.map(({ context }) => context.target))) {
    if (mcpu === undefined || knowsProcessor(target, mcpu)) continue;
    throw new CommandError(
      `LLVM ${target.release} has no processor '${mcpu}'${didYouMean(mcpu, target.processorNames())}`,
    );
  }
}

/** Turns a failure of the file system into a message that names the path. */
export function onPath<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    const { errno = 0, message } = thrown as NodeJS.ErrnoException;
    throw new CommandError(`${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}
