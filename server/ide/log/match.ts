// Finds which instruction of a dump became which of the next. A log gives instructions no identity, so this goes from
// the strongest evidence to the weakest, and each match narrows the choice for those around it.
import type { Change } from '../../../shared/logs';
import { SLICE, type Steps } from '../../ir/steps';
import { blockHeirs, changesOf, pairsOf } from './changes';
import { replacements } from './replacements';
import { haveSameBlocks, isVirtual, unitsOf, type Row } from './rows';
import { byKey, longestRising } from './sequences';

/** Instructions that are related, but not one to one beyond doubt. */
export interface Group {
  readonly kind: 'merge' | 'split' | 'uncertain';
  readonly old: readonly number[];
  readonly now: readonly number[];
}

/** In terms of `Row.index`. */
export interface Matching {
  /** For each old instruction the new one, and the reverse; -1 if there is none. */
  readonly forward: Int32Array;
  readonly backward: Int32Array;
  readonly groups: readonly Group[];
  /** How each matched new instruction differs from its old one, if it does. */
  readonly changes: ReadonlyMap<number, Change>;
}

/** The unmatched instructions that stand between the same two matched ones. */
export type Gap = readonly [old: readonly Row[], now: readonly Row[]];

type Key = (row: Row, isOld: boolean) => string | undefined;

/** A round splits the gaps for the next. Few are ever needed, and each costs a pass over the function. */
const MAX_ROUNDS = 6;
const MOST_COMPARED = 10_000;

export function matchRows(old: readonly Row[], now: readonly Row[]): Steps<Matching> {
  return new Matcher(old, now).run();
}

/**
 * The row of `others` that is plainly the same as one of `own`: no other on either side reads like it, and it stands in
 * the same block. `matchRows` pairs the two without a change, at a far higher cost.
 */
export function untouched(row: Row, own: readonly Row[], others: readonly Row[]): Row | undefined {
  const alike = (rows: readonly Row[]): Row[] => rows.filter(({ text }) => text === row.text);
  const [twin, ...more] = alike(others);
  const isOnly = twin?.block === row.block && more.length === 0 && alike(own).length === 1;
  return isOnly && haveSameBlocks(own, others) ? twin : undefined;
}

const exact: Key = (row) => `${row.shape} ${row.registers.join()}`;
const shape: Key = (row) => row.shape;
const operation: Key = (row) => `${row.family} ${row.facts.defs.join()} ${row.facts.uses.join()}`;

class Matcher {
  private readonly forward: Int32Array;
  private readonly backward: Int32Array;
  private readonly groups: Group[] = [];
  private readonly grouped = new Set<Row>();
  /** What has become of each old virtual register, as the matched instructions show. */
  private readonly renamed = new Map<string, Set<string>>();
  private readonly unstudied: [Row, Row][] = [];
  private surviving: Set<string> | undefined;
  private left: Gap;

  constructor(
    private readonly old: readonly Row[],
    private readonly now: readonly Row[],
  ) {
    this.forward = new Int32Array(old.length).fill(-1);
    this.backward = new Int32Array(now.length).fill(-1);
    this.left = [old, now];
  }

  *run(): Steps<Matching> {
    for (const step of this.steps()) {
      if (this.left[0].length === 0 || this.left[1].length === 0) break;
      const work = step();
      if (work) yield* work;
      this.left = [
        this.left[0].filter((row) => this.isLeft(row, true)),
        this.left[1].filter((row) => this.isLeft(row, false)),
      ];
      yield;
    }
    return {
      forward: this.forward,
      backward: this.backward,
      groups: this.groups,
      changes: changesOf(this.old, this.now, this.forward),
    };
  }

  private steps(): ((() => Steps) | (() => void))[] {
    const afterRenaming: Key = (row, isOld) =>
      `${row.shape} ${row.registers.map((register) => (isOld ? this.newNameOf(register) : register)).join()}`;
    const virtualResult: Key = ({ family, facts: { defs } }) =>
      defs.some(isVirtual) ? `${family} ${defs[0]}` : undefined;
    // Where blocks have been renumbered, a branch that reads the same may be another.
    const renumbered = !haveSameBlocks(this.old, this.now);
    const text: Key = (row) => (renumbered && isBranch(row) ? undefined : row.text);
    const incomingCopy: Key = (row) =>
      isCopy(row) && row.facts.defs.some(isVirtual) && !row.facts.uses.some(isVirtual)
        ? `${row.block} ${row.facts.uses.join()}`
        : undefined;
    return [
      () => this.matchUnique(text),
      () => this.matchInGaps(text),
      // Equal instructions depend on each other or are interchangeable, so no scheduler changes their order.
      () => void this.matchInOrder(this.left, (row, isOld) => text(row, isOld) && `${row.block} ${row.text}`),
      () => this.matchBranches(),
      () => this.parseLeft(),
      () => this.matchUnique(exact),
      () => this.matchUnique(virtualResult),
      () => this.matchInGaps(exact),
      () => this.matchSingular((row) => row.opcode),
      () =>
        this.matchUnique(
          (row) => (row.facts.pointers.length > 0 ? `${row.family} ${row.facts.memory}` : undefined),
          this.isPlausible,
        ),
      () => this.matchInGaps((row) => (isCopy(row) ? undefined : row.shape), this.isPlausible),
      () => this.matchUnique(afterRenaming),
      () => this.matchInGaps(afterRenaming),
      () => this.matchInGaps(operation),
      () => this.matchUnique(operation),
      () => this.matchUnique(incomingCopy),
      () => this.matchInGaps(shape, this.isPlausible),
      () => this.matchReplacements(),
      () => this.matchInGaps((row) => row.family, this.isPlausible),
      () => this.matchReplacements(),
      () => this.matchInGaps(({ facts }) => facts.memory || undefined, this.isPlausible),
      () => this.groupDoubts(),
    ];
  }

  /** The steps after this one need the operands, and would stall while so many are parsed. */
  private *parseLeft(): Steps {
    for (const [count, row] of this.left.flat().entries()) {
      void row.facts;
      if (count % SLICE === 0) yield;
    }
  }

  private matchUnique(key: Key, accepts?: (old: Row, now: Row) => boolean): void {
    this.study();
    for (const [[old, ...moreOld], [now, ...moreNew]] of byKey(...this.left, key)) {
      if (old && now && moreOld.length + moreNew.length === 0 && accepts?.(old, now) !== false) this.pair(old, now);
    }
  }

  /** For a key that only one instruction of each whole dump has. */
  private matchSingular(key: Key): void {
    for (const [[old, ...moreOld], [now, ...moreNew]] of byKey(this.old, this.now, key)) {
      if (!old || !now || moreOld.length + moreNew.length > 0 || isCopy(old)) continue;
      if (!this.isLeft(old, true) || !this.isLeft(now, false)) continue;
      if (this.isPlausible(old, now) || old.shape === now.shape) this.pair(old, now);
    }
  }

  /** Pairs equally many instructions of a key in their order. Says whether there were any. */
  private matchInOrder(gap: Gap, key: Key, accepts?: (old: Row, now: Row) => boolean): boolean {
    const groups = byKey(...gap, key).filter(([old, now]) => old.length === now.length);
    const pairs = groups.flatMap(([old, now]) =>
      old.map((row, index) => ({ old: row, now: now[index] as Row, isAlone: old.length === 1 })),
    );
    pairs.sort((a, b) => a.old.index - b.old.index);
    // Where the pass has reordered the instructions, their order says nothing about those that only look alike.
    const keepsOrder = accepts === undefined || longestRising(pairs, ({ now }) => now.index).length === pairs.length;
    const taken = pairs.filter(({ old, now, isAlone }) => (isAlone || keepsOrder) && accepts?.(old, now) !== false);
    for (const { old, now } of taken) this.pair(old, now);
    return taken.length > 0;
  }

  private *matchInGaps(key: Key, accepts?: (old: Row, now: Row) => boolean): Steps {
    for (let round = 0, found = true; found && round < MAX_ROUNDS; round++, yield) {
      this.study();
      found = false;
      for (const gap of this.gaps()) found = this.matchInOrder(gap, key, accepts) || found;
    }
  }

  /** A block ends in few branches, so its other instructions tell which is which. */
  private matchBranches(): void {
    const heirs = blockHeirs(pairsOf(this.old, this.now, this.forward));
    this.matchUnique((row, isOld) => {
      const block = isOld ? heirs.get(row.block) : row.block;
      return isBranch(row) && block !== undefined ? `${block} ${row.opcode}` : undefined;
    });
  }

  private matchReplacements(): void {
    this.study();
    for (const [old, now] of replacements(this.left, this.gaps(), (register) => this.renamed.get(register))) {
      if (old.length === 1 && now.length === 1) this.pair(old[0] as Row, now[0] as Row);
      else this.group(old.length === 1 ? 'split' : now.length === 1 ? 'merge' : 'uncertain', old, now);
    }
  }

  /** What is left may still be related to one of several like it nearby, or to a like one that has moved. */
  private groupDoubts(): void {
    const doubt = (gap: Gap, key: Key): void => {
      for (const [old, now] of byKey(...gap, key)) {
        const [olds, news] = [
          old.filter((row) => this.isLeft(row, true)),
          now.filter((row) => this.isLeft(row, false)),
        ];
        const isLarge = olds.length * news.length > MOST_COMPARED;
        const sources = isLarge ? olds : olds.filter((row) => news.some((other) => this.isPlausible(row, other)));
        const results = isLarge ? news : news.filter((row) => olds.some((other) => this.isPlausible(other, row)));
        if (sources.length > 0) this.group('uncertain', sources, results);
      }
    };
    doubt(this.left, exact);
    for (const gap of this.gaps()) doubt(gap, (row) => row.family);
    doubt(this.left, (row) => (isCopy(row) ? undefined : row.shape));
  }

  /** Whether the registers allow that one became the other: none contradicts it, or one speaks for it. */
  private readonly isPlausible = (old: Row, now: Row): boolean => {
    const [before, after] = [old.facts, now.facts];
    const fits = (from: readonly string[], to: readonly string[]): boolean =>
      from.some((register) => to.some((other) => this.mayBecome(register, other)));
    const [keepsResult, keepsSource] = [fits(before.defs, after.defs), fits(before.uses, after.uses)];
    if (before.defs.length === 0) return keepsSource || before.uses.every((register) => register === '$noreg');
    if (isCopy(old)) return keepsResult && (keepsSource || before.defs.join() === after.defs.join());
    return keepsResult || (keepsSource && !before.defs.some((register) => this.survives(register)));
  };

  private mayBecome(register: string, other: string): boolean {
    if (register === other || this.renamed.get(register)?.has(other) === true) return true;
    return isVirtual(register) && !this.survives(register) && !this.renamed.has(register);
  }

  /** Whether the new dump still has this virtual register. */
  private survives(register: string): boolean {
    this.surviving ??= new Set(this.now.flatMap(({ text }) => text.match(/%\d+/g) ?? []));
    return isVirtual(register) && this.surviving.has(unitsOf(register)[0] as string);
  }

  private newNameOf(register: string): string {
    const [name, ...others] = this.renamed.get(register) ?? [];
    return name !== undefined && others.length === 0 && !this.survives(register) ? name : register;
  }

  /** Learns from the new matches what their registers have become. */
  private study(): void {
    for (const [old, now] of this.unstudied.splice(0)) {
      for (const part of ['defs', 'uses'] as const) {
        const [before, after] = [old.facts[part], now.facts[part]];
        // Sources that have only changed places say nothing.
        for (const [index, register] of before.length === after.length ? before.entries() : []) {
          const name = after[index] as string;
          if (!isVirtual(register) || after.includes(register) || before.includes(name)) continue;
          this.renamed.set(register, (this.renamed.get(register) ?? new Set<string>()).add(name));
        }
      }
    }
  }

  private gaps(): Gap[] {
    const { old, now, forward } = this;
    const matched = old.filter(({ index }) => forward[index] !== -1);
    const gaps: Gap[] = [];
    let [oldStart, newStart] = [0, 0];
    const closeAt = (oldEnd: number, newEnd: number): void => {
      if (oldStart < oldEnd && newStart < newEnd) {
        gaps.push([
          old.slice(oldStart, oldEnd).filter((row) => this.isLeft(row, true)),
          now.slice(newStart, newEnd).filter((row) => this.isLeft(row, false)),
        ]);
      }
      [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
    };
    for (const { index } of longestRising(matched, (row) => forward[row.index] as number))
      closeAt(index, forward[index] as number);
    closeAt(old.length, now.length);
    return gaps;
  }

  private isLeft(row: Row, isOld: boolean): boolean {
    return (isOld ? this.forward : this.backward)[row.index] === -1 && !this.grouped.has(row);
  }

  private pair(old: Row, now: Row): void {
    this.forward[old.index] = now.index;
    this.backward[now.index] = old.index;
    if (old.text !== now.text) this.unstudied.push([old, now]);
  }

  private group(kind: Group['kind'], old: readonly Row[], now: readonly Row[]): void {
    for (const row of old.concat(now)) this.grouped.add(row);
    const indices = (rows: readonly Row[]): number[] => rows.map(({ index }) => index).sort((a, b) => a - b);
    this.groups.push({ kind, old: indices(old), now: indices(now) });
  }
}

/** A PHI names blocks too, but has a result. */
function isBranch({ text }: Row): boolean {
  return text.includes('%bb.') && !text.includes(' = ');
}

/** Copies all look alike, so only their registers tell them apart. */
function isCopy({ opcode }: Row): boolean {
  return opcode === 'COPY';
}
