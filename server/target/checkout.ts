// Reads the version of the LLVM checkout that holds a file. The front ends call it; the service gets only the result.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { Checkout } from './context/model';

/** From LLVM 18 on, the first has the version. */
const VERSION_FILES = ['cmake/Modules/LLVMVersion.cmake', 'llvm/CMakeLists.txt'];

/** The root of the nearest checkout around a file. */
export function findCheckoutRoot(file: string): string | undefined {
  const path = resolve(file);
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    if (readCheckout(folder) !== undefined && !isNeighbour(path, join(folder, 'llvm'))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

export function readCheckout(root: string): Checkout | undefined {
  for (const name of VERSION_FILES) {
    const text = textOf(join(root, name));
    const part = (which: string): string | undefined =>
      new RegExp(String.raw`^\s*set\s*\(\s*LLVM_VERSION_${which}\s+"?(\w+)"?\s*\)`, 'im').exec(text)?.[1];
    const release = text === '' ? NaN : Number(part('MAJOR'));
    if (Number.isInteger(release))
      return { release, unreleased: part('MINOR') === '0' && /^(?:git|svn)$/.test(part('SUFFIX') ?? '') };
  }
  return undefined;
}

/** Before the monorepo, `llvm` was a repository of its own, and what lies beside it has nothing to do with it. */
function isNeighbour(path: string, llvm: string): boolean {
  return !path.startsWith(llvm + sep) && existsSync(join(llvm, '.git'));
}

/** Empty for what cannot be read: a folder on the way up may be anyone's. */
function textOf(path: string): string {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
