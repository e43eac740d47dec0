import type { MachineFunction } from '../ir/function';
import { SLICE, type Steps } from '../ir/steps';
import { InstructionSweep, Verdicts } from './instruction-sweep';
import type { Finding, Rule } from './rule';
import { Run } from './run';
import { StagePlan } from './stage-plan';

const STAGES: readonly Rule['stage'][] = ['parser', 'verifier', 'lint', 'pass'];

interface Plan {
  /** Those that have a rule. */
  readonly stages: readonly StagePlan[];
  readonly verdicts: WeakMap<object, Verdicts>;
}

/** A table of rules, with what it has learnt about which of them apply where. */
export class RuleSet {
  private readonly plans = { whole: new Map<string, Plan>(), partial: new Map<string, Plan>() };

  constructor(readonly rules: readonly Rule[]) {}

  /** The findings of a function, in no particular order. */
  *check(fn: MachineFunction): Steps<Finding[]> {
    const { instructions, blocks, context } = fn;
    const { stages, verdicts } = this.planFor(fn);
    const run = new Run(fn);
    let sweep: InstructionSweep | undefined;
    // A pause passes through every caller, which in a short function costs more than the checks between two.
    const isLong = instructions.length + blocks.length > SLICE;
    for (const stage of stages) {
      if (stage.stage === 'verifier' && fn.property('failedISel') === true) continue;
      const { blockChecks, functionChecks } = stage;
      if (stage.checksInstructions) {
        if (!verdicts.has(context.subtargets)) verdicts.set(context.subtargets, new Verdicts(stages));
        yield* (sweep ??= new InstructionSweep(run, verdicts.get(context.subtargets) as Verdicts)).check(stage);
      }
      for (const block of blockChecks.length > 0 ? blocks : []) {
        for (const check of blockChecks) run.apply(check, block);
        if (isLong) yield;
      }
      for (const check of functionChecks) {
        if (check.inSteps) yield* run.applyInSteps(check);
        else run.apply(check, undefined);
        if (isLong) yield;
      }
    }
    return run.findings;
  }

  private planFor({ target: { architecture }, partial }: MachineFunction): Plan {
    const plans = partial ? this.plans.partial : this.plans.whole;
    let plan = plans.get(architecture);
    if (plan !== undefined) return plan;
    const rules = this.rules.filter(
      (rule) =>
        (rule.architecture ?? architecture) === architecture &&
        (rule.restsOnTables !== true || architecture !== 'other') &&
        (!partial || rule.local === true || rule.stage === 'pass'),
    );
    const stages = STAGES.map(
      (stage) =>
        new StagePlan(
          stage,
          rules.filter((rule) => rule.stage === stage),
        ),
    );
    plan = { stages: stages.filter(({ rules }) => rules.length > 0), verdicts: new WeakMap() };
    plans.set(architecture, plan);
    return plan;
  }
}
