// What a target triple says: its architecture, its pointer sizes and, on trunk, its processor.
import type { Architecture } from '../model';

const ARCHITECTURES: readonly (readonly [RegExp, Architecture])[] = [
  [/^(?:amdgcn|amdgpu[\w.]*)(?:-|$)/, 'amdgpu'],
  [/^(?:x86_64h?|amd64|i[3-9]86)(?:-|$)/, 'x86'],
  [/^(?:aarch64(?:_be|_32)?|arm64(?:e|ec|_32)?)(?:-|$)/, 'aarch64'],
  [/^riscv(?:32|64)(?:be)?(?:-|$)/, 'riscv'],
];
const MARCH_SPELLINGS = new Map([
  ['x86-64', 'x86_64'],
  ['x86', 'i386'],
]);
const AMDGPU_SYSTEM = /^(?:amdhsa|amdpal|mesa3d)/;
const NARROW_ABI = /x32$|ilp32$/;
const TRUNK_TRIPLE = /^amdgpu(\d*)(?:\.(\w+))?(?=-|$)/;
/** The families whose oldest member stands for them, since they have no generic processor. */
const LAST_FAMILY_WITHOUT_GENERIC = 8;

/** The triple to assume when only the architecture is known. */
export const PLAIN_TRIPLES: Readonly<Record<Architecture, string>> = {
  amdgpu: 'amdgcn',
  x86: 'x86_64',
  aarch64: 'aarch64',
  riscv: 'riscv64',
  other: '',
};

export function architectureOf(triple: string): Architecture {
  return ARCHITECTURES.find(([pattern]) => pattern.test(triple))?.[1] ?? 'other';
}

/** llc sorts the components of `-mtriple`. What matters here is that the architecture leads and the ABI ends it. */
export function normalisedTriple(triple: string): string {
  const components = triple.split('-');
  const architecture = components.findIndex((component) => architectureOf(component) !== 'other');
  if (architecture >= 0) components.unshift(...components.splice(architecture, 1));
  else if (AMDGPU_SYSTEM.test(triple)) components.unshift('unknown');
  const abi = components.findIndex((component) => NARROW_ABI.test(component));
  if (abi > 0) components.push(...components.splice(abi, 1));
  return components.join('-');
}

/** The triple after `-march`, which replaces its first component. */
export function withMarch(triple: string, march: string): string {
  return triple.replace(/^[^-]*/, () => MARCH_SPELLINGS.get(march) ?? march);
}

/** Trunk names the processor in the triple: `amdgpu9.0a-amd-amdhsa` is `amdgcn-amd-amdhsa` with gfx90a. */
export function readTrunkTriple(triple: string): { triple: string; cpu: string } | undefined {
  const [written, major = '', minor] = TRUNK_TRIPLE.exec(triple) ?? [];
  if (written === undefined) return undefined;
  return { triple: `amdgcn${triple.slice(written.length)}`, cpu: major === '' ? '' : trunkProcessor(major, minor) };
}

/** The pointer sizes of each address space. llc replaces a module's data layout with the target's own. */
export function pointerSizes(triple: string, release: number, moduleLayout?: string): (addressSpace: number) => number {
  const sizes = new Map<number, number>();
  for (const item of pointerLayout(triple, release, moduleLayout).split('-')) {
    const [, addressSpace, bits] = /^p(\d*):(\d+)/.exec(item) ?? [];
    if (bits !== undefined) sizes.set(Number(addressSpace), Number(bits));
  }
  const fallback = sizes.get(0) ?? 64;
  return (addressSpace) => sizes.get(addressSpace) ?? fallback;
}

function trunkProcessor(major: string, minor: string | undefined): string {
  if (minor !== undefined) return minor.length > 1 ? `gfx${major}${minor}` : `gfx${major}-${minor}-generic`;
  if (Number(major) <= LAST_FAMILY_WITHOUT_GENERIC) return major === '8' ? 'gfx801' : `gfx${major}00`;
  return major === '10' ? 'gfx10-1-generic' : `gfx${major}-generic`;
}

function pointerLayout(triple: string, release: number, moduleLayout: string | undefined): string {
  const mixedPointers = 'p270:32-p271:32-p272:64';
  switch (architectureOf(triple)) {
    case 'amdgpu':
      return `p2:32-p3:32-p5:32-p6:32${release >= 17 ? '-p7:160-p8:128' : ''}${release >= 18 ? '-p9:192' : ''}`;
    case 'x86':
      return /^i|x32$/.test(triple) ? `p:32-${mixedPointers}` : mixedPointers;
    case 'aarch64':
      return /^\w+_32|ilp32$/.test(triple) ? `p:32-${mixedPointers}` : mixedPointers;
    case 'riscv':
      return triple.startsWith('riscv32') ? 'p:32' : '';
    case 'other':
      if (/^(?:avr|msp430)/.test(triple)) return 'p:16';
      return moduleLayout ?? (/^(?:\w*64|s390x|systemz|sparcv9|bpf|ve\b|$)/.test(triple) ? '' : 'p:32');
  }
}
