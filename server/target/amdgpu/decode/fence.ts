// `ATOMIC_FENCE` keeps the ordering and the scope of an IR `fence` as numbers.
const ORDERINGS: Readonly<Record<number, string>> = { 4: 'acquire', 5: 'release', 6: 'acq_rel', 7: 'seq_cst' };
/** Every module has these two first. The system scope has no name. */
const FIXED_SCOPES = ['singlethread', ''];
const TARGET_SCOPES = [
  ...['agent', 'workgroup', 'wavefront', 'cluster', 'one-as'],
  ...['agent-one-as', 'workgroup-one-as', 'wavefront-one-as', 'singlethread-one-as', 'cluster-one-as'],
];
const CLUSTERS_SINCE = 22;

export function decodeFenceOrdering(value: number): string | undefined {
  return ORDERINGS[value];
}

/** Only the fixed scopes: the others' numbers depend on the file. */
export function decodeFenceScope(value: number): string | undefined {
  return spellScope(FIXED_SCOPES[value]);
}

/** llc numbers scopes as it meets them in the file, and then those of the target that are left. */
export function scopeInFile(value: number, named: readonly string[], release: number): string | undefined {
  const rest = TARGET_SCOPES.filter((name) => release >= CLUSTERS_SINCE || !name.startsWith('cluster'));
  return spellScope([...new Set([...FIXED_SCOPES, ...named, ...rest])][value]);
}

function spellScope(name: string | undefined): string | undefined {
  return name === '' ? 'the system scope' : name && `syncscope("${name}")`;
}
