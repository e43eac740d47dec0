// A log too large to hold is read from disk. One that comes through a pipe is put there first.
import { closeSync, fstatSync, mkdtempSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_LENGTH } from '../ide/limits';

const BLOCK_BYTES = 1024 * 1024;

/** All of a file, or if it is past the limit for one that is held, somewhat more than that. */
export function readHead(descriptor: number): Buffer {
  const stats = fstatSync(descriptor);
  if (stats.isFile() && stats.size <= MAX_FILE_LENGTH) return readFileSync(descriptor);
  const blocks: Buffer[] = [];
  let length = 0;
  for (const block of blocksOf(descriptor)) {
    blocks.push(Buffer.from(block));
    if ((length += block.length) > MAX_FILE_LENGTH) break;
  }
  return Buffer.concat(blocks);
}

/** A file with `head` and the rest of a pipe. It has no name, so it goes when it is closed. */
export function spooled(head: Buffer, pipe: number): number {
  const folder = mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'mir-lsp-'));
  const descriptor = openSync(join(folder, 'log'), 'w+');
  try {
    rmSync(folder, { recursive: true });
    writeFileSync(descriptor, head);
    for (const block of blocksOf(pipe)) writeFileSync(descriptor, block);
    return descriptor;
  } catch (thrown) {
    closeSync(descriptor);
    throw thrown;
  }
}

/** Each is valid until the next. */
function* blocksOf(descriptor: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  for (let length; (length = readSync(descriptor, buffer)) > 0;) yield buffer.subarray(0, length);
}
