import type { Block } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { perOpcode } from '../target/per-opcode';
import type { Rule, RuleContext } from './rule';

/** One check of a rule. Rules come in many shapes, and reading a field of many shapes is slow; checks have one. */
export interface Check<Subject> {
  readonly rule: Rule;
  readonly perSubtarget: boolean;
  /** Whether `run` gives steps. */
  readonly inSteps: boolean;
  readonly run: (context: RuleContext, subject: Subject) => unknown;
}

type InstructionChecks = readonly Check<Instruction>[];

/** The checks of one stage's rules, by what they look at. */
export class StagePlan {
  readonly checksInstructions: boolean;
  readonly blockChecks: readonly Check<Block>[];
  readonly functionChecks: readonly Check<undefined>[];
  readonly instructionChecks = perOpcode((opcode): InstructionChecks =>
    this.anyInstructionChecks.filter(({ rule }) => rule.appliesTo?.(opcode) !== false),
  );
  private readonly anyInstructionChecks: InstructionChecks;

  constructor(
    readonly stage: Rule['stage'],
    readonly rules: readonly Rule[],
  ) {
    this.anyInstructionChecks = rules.flatMap((rule) => checkOf(rule, rule.checkInstruction));
    this.checksInstructions = this.anyInstructionChecks.length > 0;
    this.blockChecks = rules.flatMap((rule) => checkOf(rule, rule.checkBlock));
    this.functionChecks = rules.flatMap((rule) =>
      checkOf<undefined>(rule, rule.checkFunction ?? rule.checkFunctionInSteps),
    );
  }
}

function checkOf<Subject>(rule: Rule, run: Check<Subject>['run'] | undefined): Check<Subject>[] {
  if (run === undefined) return [];
  const inSteps = run === rule.checkFunctionInSteps;
  return [{ rule, perSubtarget: rule.perSubtarget === true, inSteps, run }];
}
