// The accesses that may be outstanding at one point of a function.
import type { Instruction } from '../../ir/instruction';
import { NONE } from '../../syntax/lists';
import { COUNTERS, maximumOf, type Counter, type Counts } from '../../target/amdgpu/counters';
import type { Subtarget } from '../../target/model';
import { surelyCounts, UNKNOWN_ACCESSES, type Access } from './access';

/** As many as four full counters hold. Further accesses count as unknown, which keeps the analysis linear. */
const MOST_TRACKED = 256;
/** Stores that nothing waits for pile up at joins, and must leave room for accesses that guard a register. */
const MOST_TRACKED_STORES = 128;

export class InFlight {
  /** For each counter, the most that it may stand at. */
  readonly depths: Record<Counter, number>;
  /** For each access, the least number of later ones of its kind on any path. */
  readonly ages: Map<Access, number>;
  /** The accesses that an instruction has met too early on every path, and that are not reported again. */
  private readonly met: Set<Access>;
  /** A bit for each register unit that the other accesses write or hold. It is made when it is asked for. */
  private guarded: number[] | undefined = undefined;

  constructor(
    private readonly subtarget: Subtarget,
    original?: InFlight,
  ) {
    this.depths = { load: 0, ds: 0, exp: 0, store: 0, sample: 0, bvh: 0, km: 0, x: 0, ...original?.depths };
    this.ages = new Map(original?.ages);
    this.met = new Set(original?.met);
  }

  copy(): InFlight {
    return new InFlight(this.subtarget, this);
  }

  /** Says whether anything changed. Around a loop a growing depth goes straight to its end. */
  join(other: InFlight, closesLoop: boolean): boolean {
    let changed = false;
    this.guarded = undefined;
    other.ages.forEach((age, theirs) => {
      const access = this.ages.has(theirs) || this.hasRoomFor(theirs) ? theirs : UNKNOWN_ACCESSES[theirs.counter];
      const own = this.ages.get(access);
      const isMet = other.met.has(access);
      if (own === undefined && isMet) this.met.add(access);
      if (!isMet && this.met.delete(access)) changed = true;
      if (own !== undefined && own <= age) return;
      this.ages.set(access, age);
      changed = true;
    });
    for (const counter of COUNTERS) {
      if (other.depths[counter] <= this.depths[counter]) continue;
      this.depths[counter] = closesLoop ? Infinity : other.depths[counter];
      changed = true;
    }
    return changed;
  }

  on(counter: Counter): Access[] {
    return [...this.ages.keys()].filter((access) => access.counter === counter);
  }

  /** Those that no instruction has met yet. */
  unmet(): Access[] {
    return [...this.ages.keys()].filter((access) => !this.met.has(access));
  }

  /** A quick test of whether the instruction names a register of an unmet access. */
  touches({ operands }: Instruction): boolean {
    if (this.ages.size === 0) return false;
    const guarded = (this.guarded ??= this.unmet().reduce(addUnits, []));
    for (const operand of operands) {
      if (operand.kind !== 'register' || operand.register.virtual) continue;
      for (const unit of operand.register.units) {
        if (((guarded[unit >>> 5] ?? 0) & (1 << unit)) !== 0) return true;
      }
    }
    return false;
  }

  meet(access: Access): void {
    this.guarded = undefined;
    this.met.add(access);
  }

  /** The highest count that surely finishes it. */
  weakestCount(access: Access): number {
    const age = this.ages.get(access) ?? 0;
    const isDoubtful = (other: Access): boolean =>
      other.kind === access.kind && !surelyCounts(other) && (this.ages.get(other) as number) < age;
    return access.ordered && !this.on(access.counter).some(isDoubtful) ? age : 0;
  }

  issue(access: Access): void {
    const { counter, kind } = access;
    const maximum = maximumOf(this.subtarget, counter);
    // The hardware translates all addresses of one kind before it turns to the other.
    if (counter === 'x') this.finish((other) => other.counter === 'x' && other.kind !== kind);
    this.remove(access);
    if (access.ordered) {
      this.ages.forEach((age, other) => {
        if (other.counter !== counter || other.kind !== kind || !other.ordered) return;
        // An access that would overflow its counter stalls.
        if (age + 1 >= maximum) this.remove(other);
        else this.ages.set(other, age + 1);
      });
    }
    this.depths[counter]++;
    if (!this.hasRoomFor(access)) return this.addUnknown([counter]);
    this.ages.set(access, 0);
    if (this.guarded !== undefined) addUnits(this.guarded, access);
  }

  addUnknown(counters: readonly Counter[]): void {
    for (const counter of counters) {
      this.ages.set(UNKNOWN_ACCESSES[counter], 0);
      this.depths[counter] = Infinity;
    }
  }

  /** Gives the accesses that the wait finishes on every path. */
  wait(counts: Counts): readonly Access[] {
    for (const counter of COUNTERS) this.depths[counter] = Math.min(this.depths[counter], counts[counter] ?? Infinity);
    const reaches = (count: number | undefined, access: Access, age: number): boolean =>
      count === 0 || (count !== undefined && access.ordered && age >= count);
    const finished = this.finish((access, age) => reaches(counts[access.counter], access, age));
    if (this.depths.x === 0) return finished;

    // Addresses are translated in order, and before their access finishes. With no stores, a count of loads also holds for x.
    const done = new Set(finished.map(({ instruction }) => instruction));
    const translatedAges = [...this.ages].flatMap(([access, age]) =>
      access.counter === 'x' && access.ordered && done.has(access.instruction) ? age : [],
    );
    const onlyLoads = this.on('store').every(({ instruction }) => instruction === undefined);
    this.finish((access, age) => {
      if (access.counter !== 'x' || access.instruction === undefined) return false;
      if (done.has(access.instruction)) return true;
      if (access.kind === 'scalar') return counts.km === 0;
      return translatedAges.some((each) => age >= each) || (onlyLoads && reaches(counts.load, access, age));
    });
    return finished;
  }

  finish(test: (access: Access, age: number) => boolean): readonly Access[] {
    if (this.ages.size === 0) return NONE;
    const finished: Access[] = [];
    this.ages.forEach((age, access) => test(access, age) && finished.push(access));
    for (const access of finished) this.remove(access);
    return finished;
  }

  private hasRoomFor({ instruction, writes, holds }: Access): boolean {
    const isStore = writes.length + holds.length === 0 && instruction?.opcode.is.mayStore === true;
    return this.ages.size < (isStore ? MOST_TRACKED_STORES : MOST_TRACKED);
  }

  private remove(access: Access): void {
    if (this.ages.delete(access) && !this.met.delete(access)) this.guarded = undefined;
  }
}

function addUnits(bits: number[], { writes, holds }: Access): number[] {
  for (const { physicalRegister } of writes.length > 0 ? writes : holds) {
    for (const unit of physicalRegister?.units ?? NONE) bits[unit >>> 5] = (bits[unit >>> 5] ?? 0) | (1 << unit);
  }
  return bits;
}
