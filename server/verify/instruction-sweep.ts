// Runs the checks of single instructions. One is skipped where all that it read was the same on a clean instruction.
import type { Instruction } from '../ir/instruction';
import { immediateReads } from '../ir/operands';
import { SLICE, type Steps } from '../ir/steps';
import type { Pattern } from '../ir/twins';
import type { Run } from './run';
import type { Check, InstructionChecks, StagePlan } from './stage-plan';

const NO_CHECKS: InstructionChecks = [];

/** What instructions that were clean have shown about their patterns, for one list of subtargets. */
export class Verdicts {
  /** For each stage, the checks that an instruction of a pattern still needs. */
  readonly open: ReadonlyMap<StagePlan, WeakMap<Pattern, InstructionChecks>>;
  /** The patterns that need none in any stage. */
  readonly settled = new WeakSet<Pattern>();
  private readonly everyOpen: readonly WeakMap<Pattern, InstructionChecks>[];

  constructor(stages: readonly StagePlan[]) {
    const checking = stages.filter(({ checksInstructions }) => checksInstructions);
    this.open = new Map(checking.map((stage) => [stage, new WeakMap()]));
    this.everyOpen = [...this.open.values()];
  }

  record(stage: StagePlan, pattern: Pattern, checks: InstructionChecks): void {
    this.open.get(stage)?.set(pattern, checks.length === 0 ? NO_CHECKS : checks);
    if (checks.length === 0 && this.everyOpen.every((open) => open.get(pattern) === NO_CHECKS))
      this.settled.add(pattern);
  }
}

/** The checks whose verdict rested on more than an instruction's pattern, and on more than its wider one. */
interface Observed {
  readonly pattern: Check<Instruction>[];
  readonly wider: Check<Instruction>[];
}

export class InstructionSweep {
  private readonly instructions: readonly Instruction[];
  /** Those that have no twin before them, and whose pattern is not settled. */
  private readonly originals: readonly Instruction[];

  constructor(
    private readonly run: Run,
    private readonly verdicts: Verdicts,
  ) {
    const { settled } = verdicts;
    this.instructions = run.fn.instructions;
    this.originals = run.fn.originals.filter(({ pattern }) => pattern === undefined || !settled.has(pattern));
  }

  /** In order, since an error may silence the checks that follow. */
  *check(stage: StagePlan): Steps {
    const { instructions, originals } = this;
    const open = this.verdicts.open.get(stage) as WeakMap<Pattern, InstructionChecks>;
    const forTwins = new Map<Instruction, InstructionChecks>();
    let work = 0;
    for (let index = 0; index < originals.length; index++) {
      const original = originals[index] as Instruction;
      const left = this.checkOriginal(stage, original, open);
      if (left !== NO_CHECKS && original.hasTwins) forTwins.set(original, left);
      const end = forTwins.size === 0 ? 0 : (originals[index + 1]?.id ?? instructions.length);
      for (let id = original.id + 1; id < end; id++) {
        const instruction = instructions[id] as Instruction;
        const checks = instruction.twin && forTwins.get(instruction.twin);
        if (checks !== undefined) this.apply(stage, checks, instruction, undefined);
        if (++work % SLICE === 0) yield;
      }
      if (++work % SLICE === 0) yield;
    }
  }

  /** Gives the checks that its twins need. */
  private checkOriginal(
    stage: StagePlan,
    instruction: Instruction,
    open: WeakMap<Pattern, InstructionChecks>,
  ): InstructionChecks {
    const { pattern } = instruction;
    const wider = pattern?.wider;
    const ofPattern = pattern && open.get(pattern);
    const known = ofPattern ?? (wider && open.get(wider));
    const checks = known ?? stage.instructionChecks(instruction.opcode);
    // Most patterns of most files occur once, and are not worth a record.
    const recordsWider = known === undefined && wider !== undefined && wider.uses > 1;
    const records = ofPattern === undefined && pattern !== undefined && pattern.uses > 1;
    const observed: Observed | undefined = records || recordsWider ? { pattern: [], wider: [] } : undefined;
    if (checks !== NO_CHECKS && !this.apply(stage, checks, instruction, observed)) return checks;
    if (observed !== undefined && records) this.verdicts.record(stage, pattern, observed.pattern);
    if (observed !== undefined && recordsWider) this.verdicts.record(stage, wider, observed.wider);
    return instruction.hasTwins && checks.some(isNotLocal) ? checks.filter(isNotLocal) : NO_CHECKS;
  }

  /** Says whether the instruction is clean. */
  private apply(
    { stage }: StagePlan,
    checks: InstructionChecks,
    instruction: Instruction,
    observed: Observed | undefined,
  ): boolean {
    const { run } = this;
    const skipsFaulty = stage !== 'parser';
    if (skipsFaulty && run.isFaulty(instruction)) return false;
    const { reports } = run;
    for (const check of checks) {
      const reported = observed ? this.observe(check, instruction, observed) : run.apply(check, instruction);
      if (reported && skipsFaulty && run.isFaulty(instruction)) break;
    }
    return run.reports === reports && !run.holdsBack;
  }

  private observe(check: Check<Instruction>, instruction: Instruction, observed: Observed): boolean {
    const { run } = this;
    const { functionReads } = run;
    const valueReads = immediateReads();
    const reported = run.apply(check, instruction);
    const restsOnFunction = !check.local || run.functionReads !== functionReads;
    if (restsOnFunction) observed.pattern.push(check);
    if (restsOnFunction || immediateReads() !== valueReads) observed.wider.push(check);
    return reported;
  }
}

function isNotLocal({ local }: Check<Instruction>): boolean {
  return !local;
}
