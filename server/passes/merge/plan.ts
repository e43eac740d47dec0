// Decides, in llc's order, which accesses of a section merge. Nothing is rewritten here.
import { AliasAnalysis } from '../../analysis/memory/alias';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { SLICE, type Steps } from '../../ir/steps';
import { NEWEST_RELEASE } from '../../target/model';
import type { Blocker } from './blockers';
import { byOffset, type Candidate } from './candidate';
import { Motion } from './motion';
import { pair } from './pairing';
import { NOTHING_PROMOTED, type Promoted } from './promotion';
import { Section } from './sections';

/**
 * In a `cumulative` plan each merge sees the earlier ones, as in llc. In a `separate` one, each result is right even
 * if it is the only one that is written.
 */
type PlanMode = 'cumulative' | 'separate';

export type Extent = 'block' | 'section';

const FULL_SCALAR_WIDTH = 8;
const FULL_VECTOR_WIDTH = 4;

export class Planner {
  private readonly alias: AliasAnalysis;
  private work = 0;

  constructor(
    private readonly fn: MachineFunction,
    private readonly mode: PlanMode,
  ) {
    this.alias = new AliasAnalysis(fn, NEWEST_RELEASE);
  }

  /** The results of the merges from `first` to the end of its block, or only to the end of its section. */
  *plan(first: Instruction | undefined, extent: Extent, promoted = NOTHING_PROMOTED): Steps<Candidate[]> {
    const results: Candidate[] = [];
    for (let next = first; next !== undefined;) {
      const section = new Section(next, this.fn.subtarget, promoted);
      while (!section.read(SLICE)) yield;
      let motion: Motion | undefined;
      for (const group of section.groups) {
        if (group.length === 1) continue;
        motion ??= this.motionIn(section, promoted);
        // Most groups are pairs, which need neither a sweep nor a pause.
        const lefts = group.length === 2 ? this.planPair(group, motion) : yield* this.planGroup(group, motion);
        for (const left of lefts) if (left.merge !== undefined) results.push(left);
      }
      if (this.isPauseDue(section.instructions.length + 1)) yield;
      next = extent === 'block' ? section.next : undefined;
    }
    return results;
  }

  motionIn(section: Section, promoted: Promoted): Motion {
    return new Motion(section.instructions, this.alias, promoted);
  }

  /** What is left of a group, merged or not, in the order in which partners are tried. */
  *planGroup(group: readonly Candidate[], motion: Motion): Steps<readonly Candidate[]> {
    const { kind } = (group[0] as Candidate).shape;
    const fullWidth = kind === 'scalar' ? FULL_SCALAR_WIDTH : FULL_VECTOR_WIDTH;
    let list = kind === 'image' ? group : byOffset(group);
    for (let again = true; again;) {
      again = false;
      const swept: Candidate[] = [];
      for (const candidate of list) {
        const previous = swept.at(-1);
        const spent = kind === 'ds' && previous?.merge !== undefined;
        const outcome = previous === undefined || spent ? undefined : this.attempt(previous, candidate, motion);
        if (outcome === undefined || 'reason' in outcome) {
          swept.push(candidate);
        } else {
          swept[swept.length - 1] = outcome;
          again ||= kind !== 'ds' && outcome.width < fullWidth;
        }
        if (this.isPauseDue(1)) yield;
      }
      list = swept;
    }
    return list;
  }

  private planPair(pair: readonly Candidate[], motion: Motion): readonly Candidate[] {
    const outcome = this.attempt(pair[0] as Candidate, pair[1] as Candidate, motion);
    return 'reason' in outcome ? pair : [outcome];
  }

  /** One step: the merge of two candidates of a group, or what stops it. */
  attempt(a: Candidate, b: Candidate, motion: Motion): Candidate | Blocker {
    const earlier = a.position < b.position ? a : b;
    const later = earlier === a ? b : a;
    const result = pair(earlier, later, this.fn);
    if ('reason' in result) return result;
    const obstacle = motion.findObstacle(earlier, later);
    if (obstacle !== undefined) return obstacle;
    if (this.mode === 'cumulative') motion.commit(result, earlier, later);
    return result;
  }

  private isPauseDue(work: number): boolean {
    this.work += work;
    if (this.work < SLICE) return false;
    this.work = 0;
    return true;
  }
}
