import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { SLICE, type Steps } from '../ir/steps';
import type { Span } from '../syntax/span';
import type { FileContext } from '../target/context/model';
import type { Subtarget, Target } from '../target/model';
import { logFault } from './faults';
import type { Finding, FindingDetails, Rule, RuleContext } from './rule';
import { StagePlan, type Check } from './stage-plan';

const STAGES: readonly Rule['stage'][] = ['parser', 'verifier', 'lint', 'pass'];
const NO_RELATED: Finding['related'] = [];
/** Where the file names no processor, a finding must hold on all of these, which differ in every way that matters. */
const PROBES = [
  'tahiti',
  'fiji',
  'gfx900',
  'gfx90a',
  'gfx1010',
  'gfx1010 +wavefrontsize64',
  'gfx1100',
  'gfx1200',
  'gfx1250',
];

/** A table of rules, with what it has learnt about which of them apply where. */
export class RuleSet {
  private readonly plans = new Map<string, StagePlan>();

  constructor(readonly rules: readonly Rule[]) {}

  /** The findings of a function, in no particular order. */
  *check(fn: MachineFunction): Steps<Finding[]> {
    const run = new Run(fn);
    for (const stage of STAGES) {
      if (stage === 'verifier' && fn.property('failedISel') === true) continue;
      const plan = this.plan(stage, fn);
      if (plan.rules.length > 0) yield* run.stage(plan);
    }
    return run.findings;
  }

  private plan(stage: Rule['stage'], { target: { architecture }, partial }: MachineFunction): StagePlan {
    const key = `${stage} ${architecture} ${partial}`;
    const applies = (rule: Rule): boolean =>
      rule.stage === stage &&
      (rule.architecture ?? architecture) === architecture &&
      (rule.restsOnTables !== true || architecture !== 'other') &&
      (!partial || rule.local === true || stage === 'pass');
    const plan = this.plans.get(key) ?? new StagePlan(stage, this.rules.filter(applies));
    this.plans.set(key, plan);
    return plan;
  }
}

export function createFinding(
  rule: Rule,
  file: FileContext,
  span: Span,
  message: string,
  details?: FindingDetails,
): Finding {
  const severity = details?.severity ?? rule.severity;
  const blocking = severity === 'error';
  return {
    start: span.start,
    end: span.end,
    rule,
    severity: blocking && file.trunk && rule.restsOnTables === true ? 'warning' : severity,
    message,
    blocking,
    related: details?.related ?? NO_RELATED,
    fixes: details?.fixes,
  };
}

interface PendingFinding {
  readonly finding: Finding;
  readonly subtargets: Set<Subtarget>;
  readonly culprit: FindingDetails['culprit'];
}

class Run implements RuleContext {
  readonly findings: Finding[] = [];
  readonly target: Target;
  subtarget: Subtarget;
  private readonly subtargets: readonly Subtarget[];
  private readonly faulty: Uint8Array;
  private readonly failedRules = new Set<Rule>();
  private reports = 0;
  private hasError = false;
  private rule = undefined as unknown as Rule;
  /** What the current rule has reported, with the subtargets that it did so for. */
  private readonly pending = new Map<string, PendingFinding>();

  constructor(readonly fn: MachineFunction) {
    this.target = fn.target;
    this.subtarget = fn.subtarget;
    this.subtargets = fn.context.guessed ? probesFor(fn.subtarget) : fn.context.subtargets;
    this.faulty = new Uint8Array(fn.instructions.length);
  }

  report(span: Span, message: string, details?: FindingDetails): void {
    const finding = createFinding(this.rule, this.fn.context.file, span, message, details);
    this.reports++;
    if (this.rule.stage === 'pass') return void this.findings.push(finding);
    const key = `${span.start} ${span.end}`;
    const entry = this.pending.get(key);
    if (entry === undefined || (finding.blocking && !entry.finding.blocking))
      this.pending.set(key, { finding, subtargets: new Set([this.subtarget]), culprit: details?.culprit });
    else entry.subtargets.add(this.subtarget);
  }

  isFaulty(instruction: Instruction): boolean {
    return this.faulty[instruction.id] === 1 || instruction.isBroken;
  }

  *stage(plan: StagePlan): Steps {
    const { instructions, blocks } = this.fn;
    const checkAll = plan.stage === 'parser';
    const clean = new Uint8Array(plan.checksInstructions ? instructions.length : 0);
    for (let first = 0; first < clean.length; first += SLICE) {
      for (let id = first; id < first + SLICE && id < clean.length; id++) {
        const instruction = instructions[id] as Instruction;
        const { twin } = instruction;
        const isKnownClean = twin !== undefined && clean[twin.id] === 1;
        const checks = plan.instructionChecks(instruction.opcode);
        if (isKnownClean && checks.wider.length === 0) continue;
        const reports = this.reports;
        this.checkInstruction(isKnownClean ? checks.wider : checks.all, instruction, checkAll);
        // Once there is an error, rules start to hold back, and an instruction may be clean only for that.
        if (this.reports === reports && !this.hasError) clean[id] = 1;
      }
      yield;
    }
    // A pause passes through every caller, which in a short function costs more than the checks between two.
    const isLong = instructions.length + blocks.length > SLICE;
    for (const block of plan.blockChecks.length > 0 ? blocks : []) {
      for (const check of plan.blockChecks) this.apply(check, block);
      if (isLong) yield;
    }
    for (const check of plan.functionChecks) {
      if (check.inSteps) yield* this.applyInSteps(check);
      else this.apply(check, undefined);
      if (isLong) yield;
    }
  }

  private checkInstruction(checks: readonly Check<Instruction>[], instruction: Instruction, checkAll: boolean): void {
    if (!checkAll && this.isFaulty(instruction)) return;
    for (const check of checks) {
      if (this.apply(check, instruction) && !checkAll && this.isFaulty(instruction)) break;
    }
  }

  /** Says whether the rule reported anything. */
  private apply<Subject>({ rule, perSubtarget, run }: Check<Subject>, subject: Subject): boolean {
    const count = perSubtarget ? this.subtargets.length : 1;
    this.rule = rule;
    try {
      for (let index = 0; index === 0 || (index < count && !this.isSettled()); index++) {
        this.subtarget = this.subtargets[index] as Subtarget;
        run(this, subject);
      }
    } catch (thrown) {
      this.fail(rule, thrown);
    }
    return this.pending.size > 0 && this.commit(count);
  }

  private *applyInSteps({ rule, perSubtarget, run }: Check<undefined>): Steps {
    const count = perSubtarget ? this.subtargets.length : 1;
    this.rule = rule;
    try {
      for (let index = 0; index === 0 || (index < count && !this.isSettled()); index++) {
        this.subtarget = this.subtargets[index] as Subtarget;
        yield* run(this, undefined) as Steps;
      }
    } catch (thrown) {
      this.fail(rule, thrown);
    }
    if (this.pending.size > 0) this.commit(count);
  }

  /** What the first probe does not show cannot hold on all of them. */
  private isSettled(): boolean {
    return this.fn.context.guessed && this.pending.size === 0;
  }

  private commit(subtargetCount: number): boolean {
    for (const { finding, subtargets, culprit } of this.pending.values()) {
      const everywhere = subtargets.size === subtargetCount;
      if (!everywhere && this.fn.context.guessed) continue;
      const labels = [...subtargets].map((subtarget) => subtarget.label).join(', ');
      this.findings.push(everywhere ? finding : { ...finding, message: `${finding.message} (for ${labels})` });
      this.hasError ||= finding.blocking;
      const instruction = finding.blocking ? this.fn.instructionAt(finding.start) : undefined;
      if (instruction !== undefined) this.faulty[instruction.id] = 1;
      if (finding.blocking) for (const { parent } of culprit?.mentions() ?? []) this.faulty[parent.id] = 1;
    }
    this.pending.clear();
    return true;
  }

  private fail(rule: Rule, thrown: unknown): void {
    this.pending.clear();
    if (!this.failedRules.has(rule)) logFault(`rule ${rule.code}`, thrown);
    this.failedRules.add(rule);
  }
}

function probesFor(guess: Subtarget): Subtarget[] {
  const { target, triple } = guess;
  const known = target.architecture === 'amdgpu' ? target.processorNames() : [];
  const probes = PROBES.map((probe) => probe.split(' '))
    .filter(([cpu = '']) => known.includes(cpu))
    .map(([cpu = '', features = '']) => target.subtarget(triple, cpu, features));
  return [...new Set([guess, ...probes])];
}
