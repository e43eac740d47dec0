import { readdirSync, statSync, type BigIntStats, type Dirent } from 'node:fs';
import { join, sep } from 'node:path';
import { CommandError } from './arguments';
import { onPath, STANDARD_INPUT } from './files';

export interface Source {
  /** For messages. */
  readonly name: string;
  /** In bytes, since a name on disk need not be UTF-8. */
  readonly path: Uint8Array;
  readonly size: number;
}

/** What `stat` says of a link that leads nowhere. */
const BROKEN_LINK = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);

/** The files that paths stand for: a folder for the `.mir` files under it, each once however they are linked. */
export function expandPaths(
  paths: readonly string[],
  onError: (error: CommandError) => void,
  excludes: (name: string) => boolean = () => false,
): Source[] {
  const sources: Source[] = [];
  const seenFolders = new Set<string>();
  /** `entry` is absent for a path that the user gave. */
  const visit = (name: string, path: Buffer, entry?: Dirent<Buffer>): void => {
    const wanted = entry === undefined || name.endsWith('.mir');
    if ((!wanted && entry.isFile()) || excludes(name)) return;
    try {
      const stats = onPath(name, () => (wanted ? statSync(path, { bigint: true }) : statUnlessBroken(path)));
      if (stats?.isDirectory() === true) visitFolder(name, path, `${stats.dev} ${stats.ino}`);
      else if (entry === undefined || (wanted && stats?.isFile() === true))
        sources.push({ name, path: Uint8Array.from(path), size: Number(stats?.size) });
    } catch (thrown) {
      if (!(thrown instanceof CommandError)) throw thrown;
      onError(thrown);
    }
  };
  const visitFolder = (name: string, path: Buffer, identity: string): void => {
    if (seenFolders.has(identity)) return;
    seenFolders.add(identity);
    const entries = onPath(name, () => readdirSync(path, { encoding: 'buffer', withFileTypes: true }));
    for (const entry of entries.sort((a, b) => a.name.compare(b.name))) {
      const own = entry.name.toString();
      if (!own.startsWith('.')) visit(join(name, own), Buffer.concat([path, Buffer.from(sep), entry.name]), entry);
    }
  };
  for (const name of paths) {
    if (name === STANDARD_INPUT) sources.push({ name, path: new Uint8Array(), size: 0 });
    else visit(name, Buffer.from(name));
  }
  return sources;
}

/** A broken link matters only if it would have been checked. */
function statUnlessBroken(path: Buffer): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch (thrown) {
    if (BROKEN_LINK.has((thrown as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw thrown;
  }
}
