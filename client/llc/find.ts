import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';

interface LlcSearch {
  /** The setting: a program's name, an absolute path, a path from `folder`, or empty. */
  readonly configured: string;
  readonly folder: string | undefined;
  /** The releases to try as suffixes, the best first. */
  readonly releases: readonly number[];
  readonly searchPath: string;
}

/** The configured llc, or else the one on the search path that is nearest to the file's release. */
export function findLlc({ configured, folder, releases, searchPath }: LlcSearch): string | undefined {
  if (configured === '') {
    const [best, ...others] = releases.map((release) => `llc-${release}`);
    return findProgram([best ?? 'llc', 'llc', ...others], searchPath);
  }
  if (!/[\\/]/.test(configured)) return findProgram([configured], searchPath);
  const path = resolve(folder ?? '', configured);
  return isExecutable(path) ? path : undefined;
}

export function findProgram(names: readonly string[], searchPath: string): string | undefined {
  // A relative entry would make the result depend on the folder that is open.
  const folders = searchPath.split(delimiter).filter((folder) => isAbsolute(folder));
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
