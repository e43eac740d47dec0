import type { Opcode } from '../../model';
import { bitField, flagNames, type Site } from './decoder';

const SCOPES = ['CU', 'SE', 'DEV', 'SYS'];
const HINTS = ['RT', 'NT', 'HT', undefined, 'NT_RT', 'RT_NT', 'NT_HT', 'NT_WB'];
const HINT_AND_SCOPE_BITS = 0x1f;
const AtomicHint = { Return: 1, NonTemporal: 2, Cascade: 4 } as const;

export function decodeCachePolicy(value: number, site: Site): string {
  const words = site.subtarget.generation >= 12 ? hintAndScope(value, site) : flagNames(value, flagsOf(site));
  return words.join(' ') || 'default caching';
}

function flagsOf({ opcode, subtarget }: Site): Record<string, number> {
  if (subtarget.has('gfx940-insts')) return { [opcode.is.SMRD ? 'glc' : 'sc0']: 1, nt: 2, sc1: 16 };
  if (subtarget.has('gfx90a-insts')) return { glc: 1, slc: 2, scc: 16 };
  return subtarget.generation >= 10 ? { glc: 1, slc: 2, dlc: 4 } : { glc: 1, slc: 2 };
}

function hintAndScope(value: number, { opcode, subtarget }: Site): string[] {
  const scope = SCOPES[bitField(value, 3, 2)];
  const hint = hintName(bitField(value, 0, 3), scope, opcode);
  const flags: Record<string, number> = subtarget.has('gfx1250-insts') ? { scale_offset: 2048, nv: 32 } : {};
  return [
    `th:${hint ?? bitField(value, 0, 3)}`,
    `scope:SCOPE_${scope}`,
    ...flagNames(value & ~HINT_AND_SCOPE_BITS, flags),
  ];
}

function hintName(hint: number, scope: string | undefined, { is }: Opcode): string | undefined {
  if (is.atomicReturn || is.atomicNoReturn) {
    const temporality = hint & AtomicHint.NonTemporal ? 'NT' : 'RT';
    if (hint & AtomicHint.Cascade)
      return !(hint & AtomicHint.Return) && (scope === 'DEV' || scope === 'SYS')
        ? `TH_ATOMIC_CASCADE_${temporality}`
        : undefined;
    if (hint === AtomicHint.Return) return 'TH_ATOMIC_RETURN';
    return `TH_ATOMIC_${temporality}${hint & AtomicHint.Return ? '_RETURN' : ''}`;
  }
  const stores = is.mayStore && !is.mayLoad;
  const name = HINTS[hint] ?? (scope === 'SYS' ? 'BYPASS' : stores ? 'WB' : 'LU');
  return name === 'NT_WB' && !stores ? undefined : `TH_${stores ? 'STORE' : 'LOAD'}_${name}`;
}
