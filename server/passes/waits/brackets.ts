// llc's WaitcntBrackets: for each counter, the events that may be outstanding and the registers that they guard.
import type { EventKind } from '../../analysis/waits/events';
import type { Instruction } from '../../ir/instruction';
import { COUNTERS, maximumOf, type Counter, type Counts } from '../../target/amdgpu/counters';
import type { Subtarget } from '../../target/model';

/** A register unit, or the latest flat access, GDS access or copy into LDS. */
export type Mark = number | 'flat' | 'gds' | 'dma';

/** Events are numbered as they issue. Those above `lower` may be outstanding. */
class Bracket {
  lower = 0;
  upper = 0;
  kinds = new Set<EventKind>();
  scores = new Map<Mark, number>();

  get depth(): number {
    return this.upper - this.lower;
  }

  get isUnordered(): boolean {
    return this.kinds.has('scalar') || this.kinds.size - Number(this.kinds.has('invalidate')) > 1;
  }

  /** How many events have followed the mark's own; nothing once that has finished. */
  ageOf(mark: Mark): number | undefined {
    const score = this.scores.get(mark) ?? 0;
    return score > this.lower ? this.upper - score : undefined;
  }

  /** Says whether a kind or an age has changed. A greater depth alone does not count. */
  merge(other: Bracket): boolean {
    const upper = this.lower + Math.max(this.depth, other.depth);
    const scores = new Map<Mark, number>();
    for (const [mark, score] of this.scores) if (score > this.lower) scores.set(mark, score + upper - this.upper);
    const kindCount = this.kinds.size;
    for (const kind of other.kinds) this.kinds.add(kind);
    let changed = this.kinds.size > kindCount;
    for (const [mark, score] of other.scores) {
      const moved = score + upper - other.upper;
      if (score <= other.lower || moved <= (scores.get(mark) ?? 0)) continue;
      scores.set(mark, moved);
      changed = true;
    }
    this.upper = upper;
    this.scores = scores;
    return changed;
  }
}

export class Brackets {
  readonly of = Object.fromEntries(COUNTERS.map((counter) => [counter, new Bracket()])) as Record<Counter, Bracket>;
  /** By unit, a bit for each class of vector memory that may still write it. */
  readonly writers = new Map<number, number>();
  /** The one instruction that the pending `barrier` event comes from. */
  barrier: Instruction | undefined = undefined;

  constructor(private readonly subtarget: Subtarget) {}

  get hasPending(): boolean {
    return COUNTERS.some((counter) => this.of[counter].kinds.size > 0);
  }

  has(counter: Counter, kind: EventKind): boolean {
    return this.of[counter].kinds.has(kind);
  }

  copy(): Brackets {
    const copy = new Brackets(this.subtarget);
    for (const counter of COUNTERS) copy.of[counter].lower = copy.of[counter].upper = this.of[counter].lower;
    copy.merge(this);
    return copy;
  }

  /** Says whether the block that it enters has to be visited again. */
  merge(other: Brackets): boolean {
    if (other.has('km', 'barrier'))
      this.barrier = !this.has('km', 'barrier') || this.barrier === other.barrier ? other.barrier : undefined;
    let changed = false;
    for (const counter of COUNTERS) changed = this.of[counter].merge(other.of[counter]) || changed;
    for (const [unit, classes] of other.writers) {
      const own = this.writers.get(unit) ?? 0;
      this.writers.set(unit, own | classes);
      changed ||= (own | classes) !== own;
    }
    return changed;
  }

  raise(counter: Counter, kind: EventKind, marks: readonly Mark[]): void {
    const bracket = this.of[counter];
    if (counter === 'x' && bracket.kinds.has(kind === 'scalar' ? 'vector' : 'scalar')) this.apply('x', 0);
    bracket.upper++;
    bracket.kinds.add(kind);
    for (const mark of marks) bracket.scores.set(mark, bracket.upper);
    if (counter === 'exp') bracket.lower = Math.max(bracket.lower, bracket.upper - maximumOf(this.subtarget, counter));
  }

  /** A caller or a callee may leave any stores outstanding. */
  assumeStores(): void {
    this.of.store.upper += maximumOf(this.subtarget, 'store');
    this.of.store.kinds.add('write').add('scratch');
  }

  /** Adds to `counts` the wait that finishes a mark. */
  need(counts: Counts, counter: Counter, mark: Mark): void {
    const age = this.of[counter].ageOf(mark);
    if (age === undefined) return;
    const inOrder = !this.of[counter].isUnordered && !this.isUpsetByFlat(counter);
    const count = inOrder ? Math.min(age, maximumOf(this.subtarget, counter) - 1) : 0;
    counts[counter] = Math.min(count, counts[counter] ?? count);
  }

  /** Drops the counts that are met already, or that `wanted` will meet. */
  simplify(counts: Counts, wanted: Counts = counts): Counts {
    for (const counter of COUNTERS) if ((counts[counter] ?? 0) >= this.of[counter].depth) counts[counter] = undefined;
    const byScalarLoads = wanted.km === 0 && this.has('x', 'scalar');
    const byVectorLoads = this.tracksTranslationByLoads() && (counts.x ?? 0) >= (wanted.load ?? Infinity);
    if (byScalarLoads || byVectorLoads) delete counts.x;
    return counts;
  }

  applyAll(counts: Counts): void {
    for (const counter of COUNTERS) this.apply(counter, counts[counter]);
  }

  apply(counter: Counter, count: number | undefined): void {
    const bracket = this.of[counter];
    if (count === undefined || count >= bracket.upper || (count > 0 && bracket.isUnordered)) return;
    bracket.lower = Math.max(bracket.lower, bracket.upper - count);
    if (count === 0) bracket.kinds.clear();
    if (counter === 'km' && count === 0 && this.has('x', 'scalar')) this.applyToTranslation('scalar', 0);
    if (counter === 'load' && this.tracksTranslationByLoads()) this.applyToTranslation('vector', count);
  }

  private applyToTranslation(kind: EventKind, count: number): void {
    const { kinds } = this.of.x;
    if (kinds.size === 1) this.apply('x', count);
    else if (count === 0) kinds.delete(kind);
  }

  private tracksTranslationByLoads(): boolean {
    return this.has('x', 'vector') && this.of.store.kinds.size === 0;
  }

  /** Before gfx10, a flat access lowers the counter that it does not need at once, out of turn. */
  private isUpsetByFlat(counter: Counter): boolean {
    if (this.subtarget.generation >= 10 || (counter !== 'load' && counter !== 'ds')) return false;
    return this.of.load.ageOf('flat') !== undefined || this.of.ds.ageOf('flat') !== undefined;
  }
}
