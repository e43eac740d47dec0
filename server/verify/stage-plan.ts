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

interface InstructionChecks {
  readonly all: readonly Check<Instruction>[];
  /** Those that are not `local`, and so may fault an instruction whose twin is clean. */
  readonly wider: readonly Check<Instruction>[];
}

/** The checks of one stage's rules, by what they look at. */
export class StagePlan {
  readonly checksInstructions: boolean;
  readonly blockChecks: readonly Check<Block>[];
  readonly functionChecks: readonly Check<undefined>[];
  readonly instructionChecks = perOpcode((opcode): InstructionChecks => {
    const all = this.rules.flatMap((rule) =>
      rule.appliesTo?.(opcode) === false ? [] : checkOf(rule, rule.checkInstruction),
    );
    return { all, wider: all.filter(({ rule }) => rule.local !== true) };
  });

  constructor(
    readonly stage: Rule['stage'],
    readonly rules: readonly Rule[],
  ) {
    this.checksInstructions = rules.some((rule) => rule.checkInstruction !== undefined);
    this.blockChecks = rules.flatMap((rule) => checkOf(rule, rule.checkBlock));
    this.functionChecks = rules.flatMap((rule) =>
      checkOf<undefined>(rule, rule.checkFunction ?? rule.checkFunctionInSteps),
    );
  }
}

function checkOf<Subject>(rule: Rule, run: Check<Subject>['run'] | undefined): Check<Subject>[] {
  if (run === undefined) return [];
  return [{ rule, perSubtarget: rule.perSubtarget === true, inSteps: run === rule.checkFunctionInSteps, run }];
}
