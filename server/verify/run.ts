import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { immediateReads } from '../ir/operands';
import { SLICE, type Steps } from '../ir/steps';
import type { Pattern } from '../ir/twins';
import { memoize } from '../syntax/memoize';
import type { Span } from '../syntax/span';
import type { FileContext } from '../target/context/model';
import type { Subtarget, Target } from '../target/model';
import { logFault } from './faults';
import type { Finding, FindingDetails, Rule, RuleContext } from './rule';
import { StagePlan, type Check, type InstructionChecks } from './stage-plan';

const STAGES: readonly Rule['stage'][] = ['parser', 'verifier', 'lint', 'pass'];
const NO_CHECKS: InstructionChecks = [];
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

interface OpenChecks {
  readonly pattern: Check<Instruction>[];
  readonly wider: Check<Instruction>[];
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
  private readonly function: MachineFunction;
  private functionReads = 0;
  private readonly guessed: boolean;
  private readonly subtargets: readonly Subtarget[];
  private readonly faulty: Uint8Array;
  private readonly failedRules = new Set<Rule>();
  private reports = 0;
  private hasError = false;
  private rule = undefined as unknown as Rule;
  /** What the current rule has reported, with the subtargets that it did so for. */
  private readonly pending = new Map<string, PendingFinding>();

  constructor(fn: MachineFunction) {
    this.function = fn;
    this.guessed = fn.context.guessed;
    this.target = fn.target;
    this.subtarget = fn.subtarget;
    this.subtargets = fn.context.guessed ? probesFor(fn.subtarget) : fn.context.subtargets;
    this.faulty = new Uint8Array(fn.instructions.length);
  }

  get fn(): MachineFunction {
    this.functionReads++;
    return this.function;
  }

  report(span: Span, message: string, details?: FindingDetails): void {
    const finding = createFinding(this.rule, this.function.context.file, span, message, details);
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
    const { instructions, blocks } = this.function;
    if (plan.checksInstructions) yield* this.checkInstructions(plan);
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

  private *checkInstructions(plan: StagePlan): Steps {
    const { instructions, context } = this.function;
    const openChecks = plan.openChecks(context.subtargets);
    /** For each instruction without a twin, the checks that its twins need. */
    const left = new Array<InstructionChecks>(instructions.length).fill(NO_CHECKS);
    let work = 0;
    for (let id = nextToCheck(instructions, left, 0); id >= 0; id = nextToCheck(instructions, left, id + 1)) {
      const instruction = instructions[id] as Instruction;
      const { twin } = instruction;
      if (twin === undefined) left[id] = this.checkOriginal(plan, instruction, openChecks);
      else this.checkInstruction(plan, left[twin.id] as InstructionChecks, instruction);
      if (++work % SLICE === 0) yield;
    }
  }

  /** Gives the checks that its twins need. */
  private checkOriginal(
    plan: StagePlan,
    instruction: Instruction,
    openChecks: WeakMap<Pattern, InstructionChecks>,
  ): InstructionChecks {
    const { pattern } = instruction;
    const wider = pattern?.wider;
    const ofPattern = pattern && openChecks.get(pattern);
    if (ofPattern === NO_CHECKS) return NO_CHECKS;
    const ofWider = ofPattern ?? (wider && openChecks.get(wider));
    const checks = ofWider ?? plan.instructionChecks(instruction.opcode);
    // Most patterns of most files occur once, and are not worth a record.
    const recordsWider = ofWider === undefined && wider !== undefined && wider.uses > 1;
    const records = ofPattern === undefined && pattern !== undefined && pattern.uses > 1;
    const open: OpenChecks | undefined = records || recordsWider ? { pattern: [], wider: [] } : undefined;
    if (!this.checkInstruction(plan, checks, instruction, open)) return checks;
    if (open !== undefined && records) openChecks.set(pattern, orNone(open.pattern));
    if (open !== undefined && recordsWider) openChecks.set(wider, orNone(open.wider));
    return checks.some(isNotLocal) ? checks.filter(isNotLocal) : NO_CHECKS;
  }

  /** Says whether it is clean. `open` gets the checks whose verdict rested on more than each kind of pattern. */
  private checkInstruction(
    { stage }: StagePlan,
    checks: InstructionChecks,
    instruction: Instruction,
    open?: OpenChecks,
  ): boolean {
    const skipsFaulty = stage !== 'parser';
    if (skipsFaulty && this.isFaulty(instruction)) return false;
    const { reports } = this;
    for (let index = 0; index < checks.length; index++) {
      const check = checks[index] as Check<Instruction>;
      const reported = open === undefined ? this.apply(check, instruction) : this.observe(check, instruction, open);
      if (reported && skipsFaulty && this.isFaulty(instruction)) break;
    }
    // Once there is an error, rules start to hold back, and an instruction may be clean only for that.
    return this.reports === reports && !this.hasError && this.failedRules.size === 0;
  }

  private observe(check: Check<Instruction>, instruction: Instruction, open: OpenChecks): boolean {
    const { functionReads } = this;
    const valueReads = immediateReads();
    const reported = this.apply(check, instruction);
    const restsOnFunction = !check.local || this.functionReads !== functionReads;
    if (restsOnFunction) open.pattern.push(check);
    if (restsOnFunction || immediateReads() !== valueReads) open.wider.push(check);
    return reported;
  }

  /** Says whether the rule reported anything. */
  private apply<Subject>(check: Check<Subject>, subject: Subject): boolean {
    const { reports } = this;
    this.rule = check.rule;
    try {
      if (!check.perSubtarget || this.subtargets.length === 1) check.run(this, subject);
      else for (let index = 0; this.enterSubtarget(check, index); index++) check.run(this, subject);
    } catch (thrown) {
      this.fail(thrown);
    }
    return this.reports !== reports && this.commit(check);
  }

  private *applyInSteps(check: Check<undefined>): Steps {
    this.rule = check.rule;
    try {
      for (let index = 0; this.enterSubtarget(check, index); index++) yield* check.run(this, undefined) as Steps;
    } catch (thrown) {
      this.fail(thrown);
    }
    if (this.pending.size > 0) this.commit(check);
  }

  /** Says whether the check has to run for this subtarget. If not, it is done, and the first is current again. */
  private enterSubtarget({ perSubtarget }: Check<never>, index: number): boolean {
    if (index === 0) return true;
    // What the first probe does not show cannot hold on all of them.
    const goesOn = perSubtarget && index < this.subtargets.length && !(this.guessed && this.pending.size === 0);
    this.subtarget = this.subtargets[goesOn ? index : 0] as Subtarget;
    return goesOn;
  }

  private commit({ perSubtarget }: Check<never>): boolean {
    const subtargetCount = perSubtarget ? this.subtargets.length : 1;
    for (const { finding, subtargets, culprit } of this.pending.values()) {
      const everywhere = subtargets.size === subtargetCount;
      if (!everywhere && this.guessed) continue;
      const labels = [...subtargets].map((subtarget) => subtarget.label).join(', ');
      this.findings.push(everywhere ? finding : { ...finding, message: `${finding.message} (for ${labels})` });
      this.hasError ||= finding.blocking;
      const instruction = finding.blocking ? this.function.instructionAt(finding.start) : undefined;
      if (instruction !== undefined) this.faulty[instruction.id] = 1;
      if (finding.blocking) for (const { parent } of culprit?.mentions() ?? []) this.faulty[parent.id] = 1;
    }
    this.pending.clear();
    return true;
  }

  private fail(thrown: unknown): void {
    const { rule } = this;
    this.subtarget = this.function.subtarget;
    this.pending.clear();
    if (!this.failedRules.has(rule)) logFault(`rule ${rule.code}`, thrown);
    this.failedRules.add(rule);
  }
}

/** The next instruction that has no twin, or whose twin has left checks for it; else -1. */
function nextToCheck(instructions: readonly Instruction[], left: readonly InstructionChecks[], from: number): number {
  for (let id = from, count = instructions.length; id < count; id++) {
    const { twin } = instructions[id] as Instruction;
    if (twin === undefined || left[twin.id] !== NO_CHECKS) return id;
  }
  return -1;
}

function orNone(checks: InstructionChecks): InstructionChecks {
  return checks.length === 0 ? NO_CHECKS : checks;
}

function isNotLocal({ local }: Check<Instruction>): boolean {
  return !local;
}

const probesFor = memoize((guess: Subtarget): Subtarget[] => {
  const { target, triple } = guess;
  const known = target.architecture === 'amdgpu' ? target.processorNames() : [];
  const probes = PROBES.map((probe) => probe.split(' '))
    .filter(([cpu = '']) => known.includes(cpu))
    .map(([cpu = '', features = '']) => target.subtarget(triple, cpu, features));
  return [...new Set([guess, ...probes])];
});
