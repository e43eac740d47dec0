import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import { memoize } from '../syntax/memoize';
import type { Span } from '../syntax/span';
import { mayHaveNewSyntax } from '../target/context/file-context';
import type { FileContext } from '../target/context/model';
import type { Subtarget, Target } from '../target/model';
import { logFault } from './faults';
import type { Finding, FindingDetails, Rule, RuleContext } from './rule';
import type { Check } from './stage-plan';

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

export function createFinding(
  rule: Rule,
  file: FileContext,
  span: Span,
  message: string,
  details?: FindingDetails,
): Finding {
  const severity = details?.severity ?? rule.severity;
  const mayBeNew = rule.restsOnTables === true ? file.beyondTables : mayHaveNewSyntax(file);
  const novelty = mayBeNew ? details?.novelty : undefined;
  const blocking = novelty === undefined ? severity === 'error' : details?.stopsPasses === true;
  return {
    start: span.start,
    end: span.end,
    rule,
    severity: novelty !== undefined || (blocking && mayBeNew && rule.restsOnTables === true) ? 'warning' : severity,
    message,
    blocking,
    related: details?.related ?? NO_RELATED,
    fixes: novelty === undefined ? details?.fixes : undefined,
    acceptedBy: details?.acceptedBy ?? 0,
    novelty,
    mayChange: details?.mayChange === true,
  };
}

interface PendingFinding {
  readonly finding: Finding;
  readonly subtargets: Set<Subtarget>;
  readonly culprit: FindingDetails['culprit'];
}

/** Applies rules to one function, and gathers what they report. */
export class Run implements RuleContext {
  readonly findings: Finding[] = [];
  readonly derived = new Map<object, unknown>();
  readonly target: Target;
  subtarget: Subtarget;
  private readonly guessed: boolean;
  private readonly subtargets: readonly Subtarget[];
  private readonly faulty: Uint8Array;
  private readonly failedRules = new Set<Rule>();
  private rule = undefined as unknown as Rule;
  /** What the current rule has reported, with the subtargets that it did so for. */
  private readonly pending = new Map<string, PendingFinding>();

  constructor(readonly fn: MachineFunction) {
    this.guessed = fn.context.guessed;
    this.target = fn.target;
    this.subtarget = fn.subtarget;
    this.subtargets = fn.context.guessed ? probesFor(fn.subtarget) : fn.context.subtargets;
    this.faulty = new Uint8Array(fn.instructionCount);
  }

  report(span: Span, message: string, details?: FindingDetails): void {
    const finding = createFinding(this.rule, this.fn.context.file, span, message, details);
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

  /** Says whether the rule reported anything. */
  apply<Subject>(check: Check<Subject>, subject: Subject): boolean {
    this.rule = check.rule;
    try {
      if (!check.perSubtarget || this.subtargets.length === 1) check.run(this, subject);
      else for (let index = 0; this.enterSubtarget(check, index); index++) check.run(this, subject);
    } catch (thrown) {
      this.fail(thrown);
    }
    return this.pending.size > 0 && this.commit(check);
  }

  *applyInSteps(check: Check<undefined>): Steps {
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
      const instruction = finding.blocking ? this.fn.instructionAt(finding.start) : undefined;
      if (instruction !== undefined) this.faulty[instruction.id] = 1;
      if (finding.blocking) for (const { parent } of culprit?.mentions() ?? []) this.faulty[parent.id] = 1;
    }
    this.pending.clear();
    return true;
  }

  private fail(thrown: unknown): void {
    const { rule } = this;
    this.subtarget = this.fn.subtarget;
    this.pending.clear();
    if (!this.failedRules.has(rule)) logFault(`rule ${rule.code}`, thrown);
    this.failedRules.add(rule);
  }
}

const probesFor = memoize((guess: Subtarget): Subtarget[] => {
  const { target, triple } = guess;
  const known = target.architecture === 'amdgpu' ? target.processorNames() : [];
  const probes = PROBES.map((probe) => probe.split(' '))
    .filter(([cpu = '']) => known.includes(cpu))
    .map(([cpu = '', features = '']) => target.subtarget(triple, cpu, features));
  return [...new Set([guess, ...probes])];
});
