import {
  chmodSync,
  chownSync,
  closeSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { onPath } from './files';

const PERMISSION_BITS = 0o7777;
/** The folder takes no new file, a new file cannot be given the owner, or the file is a mount point. */
const NO_RENAME = new Set(['EACCES', 'EPERM', 'EROFS', 'EBUSY']);

/** Replaces a file's content, keeping its owner, its mode and every link to it. If that fails, the content stays. */
export function replaceFile(path: string, text: string | Buffer): void {
  onPath(path, () => {
    // Renaming would replace even a file that is protected against writing.
    const descriptor = openSync(path, 'r+');
    let stats: Stats;
    try {
      stats = fstatSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (!stats.isFile()) throw new Error('not a regular file');
    if (stats.nlink > 1 || !replaceInOneStep(realpathSync(path), text, stats)) overwrite(path, Buffer.from(text));
  });
}

function replaceInOneStep(path: string, text: string | Buffer, { uid, gid, mode }: Stats): boolean {
  const temporary = join(dirname(path), `.mir-lsp-${process.pid}-${Date.now()}.tmp`);
  try {
    writeFileSync(temporary, text, { flag: 'wx', flush: true, mode: mode & PERMISSION_BITS });
    chownSync(temporary, uid, gid);
    chmodSync(temporary, mode & PERMISSION_BITS);
    renameSync(temporary, path);
    return true;
  } catch (thrown) {
    rmSync(temporary, { force: true });
    if (NO_RENAME.has((thrown as NodeJS.ErrnoException).code ?? '')) return false;
    throw thrown;
  }
}

/** The file is cut only at the end, so that on a full disk the old content still has its room. */
function overwrite(path: string, content: Buffer): void {
  const old = readFileSync(path);
  const descriptor = openSync(path, 'r+');
  const write = (bytes: Buffer): void => {
    for (let at = 0; at < bytes.length;) at += writeSync(descriptor, bytes, at, bytes.length - at, at);
    fsyncSync(descriptor);
    ftruncateSync(descriptor, bytes.length);
  };
  try {
    write(content);
  } catch (thrown) {
    write(old);
    throw thrown;
  } finally {
    closeSync(descriptor);
  }
}
