import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { SLICE, type Steps } from '../ir/steps';
import type { Finding, Rule } from './rule';
import { Run } from './run';
import { StagePlan } from './stage-plan';

const STAGES: readonly Rule['stage'][] = ['parser', 'verifier', 'lint', 'pass'];

/** A table of rules, with what it has learnt about which of them apply where. */
export class RuleSet {
  private readonly plans = new Map<string, readonly StagePlan[]>();

  constructor(readonly rules: readonly Rule[]) {}

  /** The findings of a function, in no particular order. */
  *check(fn: MachineFunction): Steps<Finding[]> {
    const { instructions, blocks } = fn;
    const run = new Run(fn);
    // A pause passes through every caller, which in a short function costs more than the checks between two.
    const isLong = instructions.length + blocks.length > SLICE;
    for (const plan of this.plansFor(fn)) {
      if (plan.stage === 'verifier' && fn.info.properties.failedISel === true) continue;
      const { blockChecks, functionChecks } = plan;
      for (let first = 0; plan.checksInstructions && first < instructions.length; first += SLICE) {
        checkInstructions(run, plan, instructions.slice(first, first + SLICE));
        if (isLong) yield;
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

  /** The stages that have a rule for the function. */
  private plansFor({ target: { architecture }, form }: MachineFunction): readonly StagePlan[] {
    const key = `${architecture} ${form}`;
    let plans = this.plans.get(key);
    if (plans !== undefined) return plans;
    const rules = this.rules.filter(
      (rule) =>
        (rule.architecture ?? architecture) === architecture &&
        (rule.restsOnTables !== true || architecture !== 'other') &&
        (form === 'mir' || rule.needs === undefined) &&
        (form !== 'snippet' || rule.local === true || rule.stage === 'pass' || rule.finishedOnly !== undefined),
    );
    const rulesOf = (stage: Rule['stage']): Rule[] => rules.filter((rule) => rule.stage === stage);
    plans = STAGES.map((stage) => new StagePlan(stage, rulesOf(stage))).filter((plan) => plan.rules.length > 0);
    this.plans.set(key, plans);
    return plans;
  }
}

/** After the parser's stage, an instruction's first error is its last. */
function checkInstructions(run: Run, plan: StagePlan, instructions: readonly Instruction[]): void {
  const skipsFaulty = plan.stage !== 'parser';
  for (const instruction of instructions) {
    if (skipsFaulty && run.isFaulty(instruction)) continue;
    for (const check of plan.instructionChecks(instruction.opcode)) {
      if (run.apply(check, instruction) && skipsFaulty && run.isFaulty(instruction)) break;
    }
  }
}
