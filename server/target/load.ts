import { readFileSync } from 'node:fs';
import { DESCRIBED_RELEASE, NEWEST_RELEASE, OLDEST_RELEASE, type Architecture, type Target } from './model';
import { DescribedTarget } from './release/described-target';
import { openBundled } from './table/bundled';
import { Container, TableError } from './table/container';
import { TableTarget } from './table/target';

const OLDEST_BUNDLED: Readonly<Record<Architecture, number>> = {
  amdgpu: OLDEST_RELEASE,
  other: OLDEST_RELEASE,
  x86: 21,
  aarch64: 21,
  riscv: 21,
};

const loaded = new Map<string, Target>();

export function bundledTarget(architecture: Architecture, release: number): Target | undefined {
  const name = `${architecture}-${release}`;
  if (!loaded.has(name) && bundledReleases(architecture).includes(release))
    loaded.set(name, new TableTarget(openBundled(name)));
  return loaded.get(name);
}

const described = new Map<Architecture, Target>();

/** As `bundledTarget`, but a release after the tables gets them with the changes that are known. */
export function targetOf(architecture: Architecture, release: number): Target | undefined {
  if (release < DESCRIBED_RELEASE) return bundledTarget(architecture, release);
  if (!described.has(architecture))
    described.set(architecture, new DescribedTarget(openBundled(`${architecture}-${NEWEST_RELEASE}`)));
  return described.get(architecture);
}

/** Ascending. */
export function bundledReleases(architecture: Architecture): number[] {
  const oldest = OLDEST_BUNDLED[architecture];
  return Array.from({ length: NEWEST_RELEASE - oldest + 1 }, (_, position) => oldest + position);
}

/** Reads a table made from the user's own LLVM. Throws if the file is unreadable, no table, or of another format. */
export function loadTargetFile(path: string): Target {
  try {
    const container = new Container(readFileSync(path), path);
    if (!container.has('head')) throw new TableError(`${path} is not the table of a target`);
    return new TableTarget(container);
  } catch (thrown) {
    if (thrown instanceof TableError) throw thrown;
    throw new TableError(`${path} cannot be read as a table: ${(thrown as Error).message}`);
  }
}
