import { accessSync, constants, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { inTemporaryFolder, runProgram } from './process';

/** An llc, and what it says of itself. */
export interface Llc {
  readonly program: string;
  /** Such as `22.1.8` or `23.0.0git`. */
  readonly version: string | undefined;
  readonly hasAssertions: boolean;
  /** Such as `amdgcn` and `x86-64`. */
  readonly targets: readonly string[];
}

/** With the settings for running it. */
export interface Toolchain extends Llc {
  readonly timeoutSeconds: number;
  readonly allowedFlags: readonly string[];
}

interface LlcSearch {
  /** The setting: a program's name, a path as `configuredPath` takes it, or empty. */
  readonly configured: string;
  readonly folder: string | undefined;
  /** The file's. */
  readonly release: number;
  readonly searchPath: string;
  readonly platform?: NodeJS.Platform;
}

const VERSION_TIMEOUT_SECONDS = 20;

/** The configured llc, or else the one on the search path that is nearest to the file's release. */
export async function findLlc(search: LlcSearch): Promise<Llc | undefined> {
  const { configured, folder, release, searchPath, platform } = search;
  if (configured !== '') {
    const path = /[\\/]/.test(configured) ? configuredPath(configured, folder) : undefined;
    const program = path ? executableAt(path, platform) : findProgram([configured], searchPath, platform);
    return program === undefined ? undefined : describeLlc(program);
  }
  const plainProgram = findProgram(['llc'], searchPath, platform);
  const plain = plainProgram === undefined ? undefined : await describeLlc(plainProgram);
  const candidates = numberedOn(searchPath).flatMap((own) => {
    const program = findProgram([`llc-${own}`], searchPath, platform);
    return program === undefined ? [] : { program, own };
  });
  if (plain !== undefined) candidates.unshift({ program: plain.program, own: parseInt(plain.version ?? '0') });
  // Of two that are equally near, the newer reads more of the other's files.
  const [best] = candidates.sort((a, b) => Math.abs(a.own - release) - Math.abs(b.own - release) || b.own - a.own);
  return best === undefined || best.program === plain?.program ? plain : describeLlc(best.program);
}

/** The FileCheck of llc's own build, or else any on the search path. */
export function findFileCheck({ program, version }: Llc, searchPath: string): string | undefined {
  const names = [`FileCheck-${parseInt(version ?? '')}`, 'FileCheck'];
  const others = numberedOn(searchPath, 'FileCheck').map((release) => `FileCheck-${release}`);
  return findProgram(names, dirname(realpathSync(program))) ?? findProgram([...names, ...others], searchPath);
}

/** A setting's path. It may start with `~` or `${workspaceFolder}`, and a relative one counts from that folder. */
export function configuredPath(setting: string, folder: string | undefined): string | undefined {
  const path = setting
    .replace(/^(?:~|[$][{]userHome[}])(?=[\\/])/, () => homedir())
    .replace(/^[$][{]workspaceFolder[}]/, '.');
  return isAbsolute(path) ? resolve(path) : folder && resolve(folder, path);
}

export function findProgram(
  names: readonly string[],
  searchPath: string,
  platform?: NodeJS.Platform,
): string | undefined {
  for (const name of names) {
    for (const folder of foldersOf(searchPath)) {
      const program = executableAt(join(folder, name), platform);
      if (program !== undefined) return program;
    }
  }
  return undefined;
}

async function describeLlc(program: string): Promise<Llc> {
  const { stdout } = await inTemporaryFolder((folder) =>
    runProgram({ program, arguments: ['--version'], folder, timeoutSeconds: VERSION_TIMEOUT_SECONDS }),
  );
  return {
    program,
    version: /LLVM version (\d[\w.-]*)/.exec(stdout)?.[1],
    hasAssertions: stdout.includes('with assertions'),
    targets: stdout.match(/(?<=^ {4})\S+(?= +- )/gm) ?? [],
  };
}

/** The N of each `llc-N` on the search path, the newest first. */
function numberedOn(searchPath: string, tool = 'llc'): number[] {
  const numbered = new RegExp(`^${tool}-(\\d+)(?:[.]exe)?$`, 'i');
  const found = foldersOf(searchPath).flatMap((folder) =>
    namesIn(folder).flatMap((name) => numbered.exec(name)?.[1] ?? []),
  );
  return [...new Set(found.map(Number))].sort((a, b) => b - a);
}

/** Windows allows quotes around an entry. A relative one would make the result depend on the folder that is open. */
function foldersOf(searchPath: string): string[] {
  return searchPath
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function executableAt(path: string, platform = process.platform): string | undefined {
  const program = platform === 'win32' && !/[.]exe$/i.test(path) ? `${path}.exe` : path;
  try {
    accessSync(program, constants.X_OK);
    return statSync(program).isFile() ? program : undefined;
  } catch {
    return undefined;
  }
}
