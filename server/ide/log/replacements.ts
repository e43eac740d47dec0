// Relates instructions that a pass has replaced by others: by the values that they define, or the memory they access.
import type { Gap } from './match';
import { isVirtual, unitsOf, type Row } from './rows';

/** These only put values together or take them apart. */
const GLUE = /^(?:COPY|REG_SEQUENCE|G_MERGE_VALUES|G_UNMERGE_VALUES|G_BUILD_VECTOR|G_CONCAT_VECTORS)$/;
/** The kind and direction of an access, which a merge or a split keeps: `DS_READ`, `GLOBAL_STORE`. */
const ACCESS = /^(?:\w+?_)?(?:LOAD|STORE|READ|WRITE)/;
const MOST_GLUED = 64;

type Renamed = (register: string) => ReadonlySet<string> | undefined;

/** Sets of old and new instructions that stand for each other. Each has some of both. */
export function replacements([old, now]: Gap, gaps: readonly Gap[], renamed: Renamed): Gap[] {
  const links = new Links();
  linkVirtualResults(links, old, now, renamed);
  for (const gap of gaps) linkPhysicalResults(links, gap);
  linkDualIssues(links, old, now);
  linkStores(links, old, now);
  return links.components(old);
}

/** A virtual register names its value wherever the instruction has gone. */
function linkVirtualResults(links: Links, old: readonly Row[], now: readonly Row[], renamed: Renamed): void {
  const definers = grouped(now, ({ facts }) => facts.defs.filter(isVirtual).flatMap((def) => [def, ...unitsOf(def)]));
  /** What a pass has made to compute the value that new glue only passes on. */
  const behind = (row: Row): Row[] => throughGlue(row, definers).filter(({ opcode }) => !GLUE.test(opcode));
  for (const row of old) {
    for (const def of row.facts.defs.filter(isVirtual)) {
      // A copy that is gone has left its name to its source, which it did not become.
      const names = definers.has(def) || row.opcode === 'COPY' ? [def] : [...(renamed(def) ?? [])];
      for (const definer of names.flatMap((name) => definers.get(name) ?? [])) {
        const makers = GLUE.test(row.opcode) || row.opcode === 'PHI' ? [] : behind(definer);
        for (const maker of makers.length > 0 ? makers : [definer]) links.add(row, maker);
      }
    }
  }
}

/** A physical register is written again and again, so it tells only close by, and with a source in common. */
function linkPhysicalResults(links: Links, [old, now]: Gap): void {
  const results = ({ opcode, facts }: Row): string[] =>
    opcode === 'BUNDLE' ? [] : facts.defs.filter((def) => !isVirtual(def)).flatMap(unitsOf);
  const definers = grouped(now, results);
  for (const row of old) {
    const sources = new Set(row.facts.uses.flatMap(unitsOf));
    for (const other of new Set(results(row).flatMap((unit) => definers.get(unit) ?? []))) {
      const theirs = other.facts.uses.flatMap(unitsOf);
      if (sources.size === 0 || theirs.some((unit) => sources.has(unit))) links.add(row, other);
    }
  }
}

/** The two halves of a VOPD instruction may have stood far apart. */
function linkDualIssues(links: Links, old: readonly Row[], now: readonly Row[]): void {
  const duals = now.filter(({ opcode }) => opcode.startsWith('V_DUAL_'));
  const halves = grouped(duals.length > 0 ? old : [], ({ block, facts }) => [`${block} ${facts.defs.join()}`]);
  for (const dual of duals) {
    for (const def of dual.facts.defs) {
      const half = halves
        .get(`${dual.block} ${def}`)
        ?.find((row) => !links.has(row) && row.facts.uses.every((use) => dual.facts.uses.includes(use)));
      if (half !== undefined) links.add(half, dual);
    }
  }
}

/** A store defines nothing, but what replaces it stores the same values. */
function linkStores(links: Links, old: readonly Row[], now: readonly Row[]): void {
  const isStore = ({ facts }: Row): boolean => facts.defs.length === 0 && facts.memory !== '';
  const glue = grouped(
    now.filter(({ opcode }) => GLUE.test(opcode)),
    ({ facts }) => facts.defs.filter(isVirtual).flatMap(unitsOf),
  );
  const inputs = (row: Row): string[] =>
    throughGlue(row, glue, true).flatMap(({ facts }) => facts.uses.flatMap(unitsOf));
  const kindOf = (row: Row): string => `${row.block} ${ACCESS.exec(row.opcode)?.[0]}`;
  const oldStores = old.filter(isStore);
  const users = grouped(oldStores, (row) => inputs(row).map((unit) => `${kindOf(row)} ${unit}`));
  const readers = grouped(now.filter(isStore), (row) => inputs(row).map((unit) => `${kindOf(row)} ${unit}`));
  // An address is shared by many stores, and a value by few: the rarest register in common tells.
  for (const row of oldStores) {
    const keys = inputs(row)
      .map((unit) => `${kindOf(row)} ${unit}`)
      .filter((key) => readers.has(key));
    const rarity = (key: string): number => (users.get(key) as Row[]).length;
    const [rarest] = keys.sort((a, b) => rarity(a) - rarity(b));
    const candidates = readers.get(rarest ?? '') ?? [];
    const samePointer = candidates.filter(({ facts }) =>
      facts.pointers.some((each) => row.facts.pointers.includes(each)),
    );
    for (const other of samePointer.length > 0 ? samePointer : candidates) links.add(row, other);
  }
}

/** A row and those that define its sources, as far as glue leads. Only with `always` is a row that is no glue followed. */
function throughGlue(first: Row, definers: ReadonlyMap<string, readonly Row[]>, always = false): Row[] {
  const found = new Set([first]);
  for (const row of found) {
    if (found.size > MOST_GLUED || !(always || GLUE.test(row.opcode))) continue;
    for (const unit of row.facts.uses.flatMap(unitsOf))
      for (const source of definers.get(unit) ?? []) found.add(source);
  }
  return [...found];
}

function grouped(rows: readonly Row[], keysOf: (row: Row) => readonly string[]): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    for (const key of new Set(keysOf(row))) {
      const group = groups.get(key);
      if (group === undefined) groups.set(key, [row]);
      else group.push(row);
    }
  }
  return groups;
}

/** A graph between old and new instructions. */
class Links {
  private readonly neighbours = new Map<Row, Set<Row>>();

  add(old: Row, now: Row): void {
    this.neighbours.set(old, (this.neighbours.get(old) ?? new Set<Row>()).add(now));
    this.neighbours.set(now, (this.neighbours.get(now) ?? new Set<Row>()).add(old));
  }

  has(row: Row): boolean {
    return this.neighbours.has(row);
  }

  components(old: readonly Row[]): Gap[] {
    const isOld = new Set(old);
    const seen = new Set<Row>();
    return old.flatMap((first): Gap[] => {
      if (seen.has(first) || !this.has(first)) return [];
      const members = new Set([first]);
      for (const member of members) {
        seen.add(member);
        for (const neighbour of this.neighbours.get(member) ?? []) members.add(neighbour);
      }
      return [[[...members].filter((row) => isOld.has(row)), [...members].filter((row) => !isOld.has(row))]];
    });
  }
}
