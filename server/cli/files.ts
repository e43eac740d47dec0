import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { LOG_NOT_REWRITTEN, MAX_FILE_LENGTH, NOT_TEXT, TOO_LARGE } from '../ide/limits';
import { Snapshot, type Options } from '../ide/snapshot';
import { LogFile } from '../syntax/log/file';
import { startsLog } from '../syntax/log/recognise';
import { findCheckoutRoot, readCheckout } from '../target/checkout';
import { knowsProcessor } from '../target/context/file-context';
import type { Checkout } from '../target/context/model';
import { didYouMean } from '../verify/suggest';
import { CommandError } from './arguments';
import { readHead, spooled } from './log-input';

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

interface Reading {
  /** For a path whose bytes no string spells. */
  readonly onDisk?: Uint8Array;
  /** Takes the input for a log, whatever it starts with. */
  readonly wantsLog?: boolean;
}

/** For a command that rewrites its input, and so refuses a log. */
export function readInput(path: string, options: Options, onDisk?: Uint8Array): Input {
  const input = readFileOrLog(path, options, { onDisk });
  input.close();
  return input.snapshot.log === undefined ? input : refused(input.name, LOG_NOT_REWRITTEN);
}

/** A large log stays on disk, and is read from there until `close`. */
export function readFileOrLog(path: string, options: Options, reading: Reading = {}): Input & { close(): void } {
  const name = path === STANDARD_INPUT ? '<stdin>' : path;
  const file = reading.onDisk === undefined ? path : Buffer.from(reading.onDisk);
  const opened: number[] = [];
  const close = (): void => opened.splice(0).forEach((descriptor) => closeSync(descriptor));
  const owned = (open: () => number): number => (opened[opened.length] = onPath(name, open));
  try {
    const descriptor = path === STANDARD_INPUT ? 0 : owned(() => openSync(file, 'r'));
    const head = reading.wantsLog === true ? Buffer.alloc(0) : onPath(name, () => readHead(descriptor));
    if (reading.wantsLog !== true && head.length <= MAX_FILE_LENGTH)
      return { ...inMemory(name, head, { ...options, checkout: checkoutAround(path) }), close };
    if (reading.wantsLog !== true && startsLog(head.toString()) !== true) return { ...refused(name, TOO_LARGE), close };
    const seekable = fstatSync(descriptor).isFile() ? descriptor : owned(() => spooled(head, descriptor));
    return { ...accepted(name, new Snapshot(new LogFile(seekable), options), ''), close };
  } catch (thrown) {
    close();
    throw thrown;
  }
}

function inMemory(name: string, bytes: Buffer, options: Options): Input {
  const text = bytes.toString();
  // Whatever else wrote to the same stream is no fault of a log's.
  if (!isUtf8(bytes) && startsLog(text) !== true) return refused(name, NOT_TEXT);
  const byteOrderMark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return accepted(name, new Snapshot(text.slice(byteOrderMark.length), options), byteOrderMark);
}

function accepted(name: string, snapshot: Snapshot, byteOrderMark: string): Input {
  rejectUnknownProcessor(snapshot);
  const { refusal } = snapshot;
  return refusal === undefined ? { name, snapshot, byteOrderMark, refusal } : refused(name, refusal);
}

function refused(name: string, refusal: string): Input {
  return { name, snapshot: new Snapshot(''), byteOrderMark: '', refusal };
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
