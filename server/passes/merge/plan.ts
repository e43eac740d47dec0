// Decides, in llc's order, which accesses of a block merge. Nothing is rewritten here.
import { AliasAnalysis } from '../../analysis/memory/alias';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { SLICE, type Steps } from '../../ir/steps';
import { NEWEST_RELEASE } from '../../target/model';
import { isBlocker, type Blocker } from '../blocker';
import { blocked } from './blockers';
import { byOffset, type Candidate } from './candidate';
import { Motion } from './motion';
import { pair } from './pairing';
import { NOTHING_PROMOTED, type Promoted } from './promotion';
import { Section, type Group } from './sections';

/**
 * In a `cumulative` plan each merge sees the earlier ones, as in llc. In a `separate` one, each result is right even
 * if it is the only one that is written.
 */
type PlanMode = 'cumulative' | 'separate';

const FULL_SCALAR_WIDTH = 8;
const FULL_VECTOR_WIDTH = 4;

export class Planner {
  readonly alias: AliasAnalysis;

  constructor(
    readonly fn: MachineFunction,
    readonly mode: PlanMode,
  ) {
    this.alias = new AliasAnalysis(fn, NEWEST_RELEASE);
  }

  plan(block: Block, promoted = NOTHING_PROMOTED): Steps<Plan> {
    return new Plan(this, promoted).make(block);
  }
}

export class Plan {
  readonly merges: Candidate[] = [];
  private readonly sections: Section[] = [];
  private readonly motions = new Map<Section, Motion>();
  private places: Map<Instruction, Group | Blocker> | undefined;
  private work = 0;

  constructor(
    private readonly planner: Planner,
    readonly promoted: Promoted,
  ) {}

  *make(block: Block): Steps<this> {
    for (let next = block.first; next !== undefined;) {
      const section = new Section(next, block.fn.subtarget, this.promoted);
      while (!section.read(SLICE)) yield;
      for (const group of section.groups.values()) {
        if (group.candidates.length === 1) continue;
        yield* this.sweep(group);
        for (const left of group.candidates) if (left.merge !== undefined) this.merges.push(left);
      }
      this.sections.push(section);
      if (this.isPauseDue(section.instructions.length + 1)) yield;
      next = section.next;
    }
    return this;
  }

  /** The group that an access of the block went to, or why it went to none. */
  placeOf(access: Instruction): Group | Blocker {
    this.places ??= new Map(
      this.sections.flatMap(({ groups, excluded }): (readonly [Instruction, Group | Blocker])[] => [
        ...excluded,
        ...[...groups.values()].flatMap((group) =>
          group.candidates.flatMap(({ members }) => members.map((member) => [member, group] as const)),
        ),
      ]),
    );
    return this.places.get(access) ?? blocked('opcode', access);
  }

  /** The merge of two candidates of a group, or what stops it. */
  attempt(a: Candidate, b: Candidate, section: Section): Candidate | Blocker {
    const { fn, alias, mode } = this.planner;
    const earlier = a.position < b.position ? a : b;
    const later = earlier === a ? b : a;
    const result = pair(earlier, later, fn);
    if (isBlocker(result)) return result;
    let motion = this.motions.get(section);
    if (motion === undefined)
      this.motions.set(section, (motion = new Motion(section.instructions, alias, this.promoted)));
    const obstacle = motion.findObstacle(earlier, later);
    if (obstacle !== undefined) return obstacle;
    if (mode === 'cumulative') motion.commit(result, earlier, later);
    return result;
  }

  /** Merges neighbours until no result can grow. */
  private *sweep(group: Group): Steps {
    const { kind } = (group.candidates[0] as Candidate).shape;
    const fullWidth = kind === 'scalar' ? FULL_SCALAR_WIDTH : FULL_VECTOR_WIDTH;
    if (kind !== 'image') group.candidates = byOffset(group.candidates);
    for (let again = true; again;) {
      again = false;
      const swept: Candidate[] = [];
      for (const candidate of group.candidates) {
        const previous = swept.at(-1);
        const spent = kind === 'ds' && previous?.merge !== undefined;
        const outcome = previous === undefined || spent ? undefined : this.attempt(previous, candidate, group.section);
        if (outcome === undefined || isBlocker(outcome)) {
          swept.push(candidate);
        } else {
          swept[swept.length - 1] = outcome;
          again ||= kind !== 'ds' && outcome.width < fullWidth;
        }
        if (this.isPauseDue(1)) yield;
      }
      group.candidates = swept;
    }
  }

  private isPauseDue(work: number): boolean {
    this.work += work;
    if (this.work < SLICE) return false;
    this.work = 0;
    return true;
  }
}
