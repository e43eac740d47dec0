// Finds what the newest release calls the opcodes of an older one.
import type { Target } from '../target/model';
import { RENAMED_OPCODES } from '../target/release/llvm23';
import type { Dump } from './dump';

type Rename = readonly [lastRelease: number, former: RegExp, canonical: string];

/** Names that were given to other opcodes afterwards, so that finding one in the newest release proves nothing. */
const REUSED: readonly Rename[] = [[11, /^V_(ADD|SUB|SUBREV)_I32_(e32|e64|sdwa|dpp)$/, 'V_$1_CO_U32_$2']];

/** Tried in order for a name that the newest release lacks; the first result that it has wins. */
const RENAMED: readonly Rename[] = [
  [9, /^G_GEP$/, 'G_PTR_ADD'],
  [11, /^V_(ADD|SUB)_I32_gfx9$/, 'V_$1_I32_e64'],
  [11, /^([SV]_INDIRECT_REG_WRITE)_/, '$1_MOVREL_'],
  [11, /^V_.*/, '$&_e64'],
  [12, /^WWM$/, 'STRICT_WWM'],
  [12, /^(ENTER|EXIT)_WWM$/, '$1_STRICT_WWM'],
  [20, /^G_AMDGPU_INTRIN_BVH_/, 'G_AMDGPU_BVH_'],
];

export function findRenames(dump: Dump, newest: Target): Record<string, string> {
  const { release, opcodes } = dump;
  const own = new Set(opcodes.map(({ name }) => name));
  const newestNames = new Set(newest.opcodeNames());
  const results = (renames: readonly Rename[], name: string): string[] =>
    renames
      .filter(([lastRelease, former]) => release <= lastRelease && former.test(name))
      .map(([, former, canonical]) => name.replace(former, canonical));

  const renames: Record<string, string> = {};
  for (const name of own) {
    const [reused] = results(REUSED, name);
    if (reused !== undefined) renames[name] = reused;
  }
  for (const name of wideTrue16Opcodes(dump)) {
    const fake = name.replace('_t16', '_fake16');
    if (!own.has(fake) && newestNames.has(fake)) renames[name] = fake;
  }
  for (const name of own) {
    if (newestNames.has(name) || name in renames) continue;
    const isFree = (canonical: string): boolean => !own.has(canonical) || canonical in renames;
    const canonical = results(RENAMED, name).find((result) => newestNames.has(result) && isFree(result));
    if (canonical !== undefined) renames[name] = canonical;
  }
  return renames;
}

/** The canonical names of what a later release has renamed. */
export function laterRenames({ opcodes }: Dump): Record<string, string> {
  return Object.fromEntries([...RENAMED_OPCODES].filter(([renamed]) => opcodes.some(({ name }) => name === renamed)));
}

/** LLVM 16 to 20 have `_t16` opcodes that work on 32-bit registers, which later became the `_fake16` ones. */
function wideTrue16Opcodes({ opcodes, classes, operandClasses: [operandClasses = []] }: Dump): string[] {
  let end = 0;
  return opcodes.flatMap(({ name, operands }) => {
    end += operands.length;
    if (!name.includes('_t16')) return [];
    return operandClasses.slice(end - operands.length, end).some((id) => classes[id]?.bits === 16) ? [] : [name];
  });
}
