// Checks the line of an error again as other releases would, which tells a slip from a file of another time.
import { buildFunction, buildSnippet } from '../../ir/build';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { finish, type Steps } from '../../ir/steps';
import { memoize } from '../../syntax/memoize';
import { indexAt } from '../../syntax/span';
import { inTarget } from '../../target/context/file-context';
import type { FunctionContext } from '../../target/context/model';
import { bundledReleases, targetOf } from '../../target/load';
import { DESCRIBED_RELEASE, NEWEST_RELEASE, OLDEST_RELEASE } from '../../target/model';
import {
  between,
  describeReleases,
  EVERY_RELEASE,
  includes,
  until,
  type Releases,
} from '../../target/release/releases';
import { releasesWithOpcode, shapesOf } from '../../target/release/shapes';
import type { Finding, Rule } from '../rule';
import { RuleSet } from '../rule-set';

/** A function with more errors than this is plainly for another release, or for none. */
const MAX_ERRORS = 50;
/** An error that is not its line's alone takes a check of the whole function for each release. */
const MAX_STATEMENTS = 400;
/** What these find is wrong in any release. */
const TIMELESS = new Set(['syntax-error', 'yaml-syntax', 'undefined-block', 'undefined-virtual-register']);

/** An opcode that is younger than these is still being worked on, so its past says little. */
const SETTLED = until(NEWEST_RELEASE - 2);

const alone = memoize((rule: Rule) => new RuleSet([rule]));

/** Says of each error which releases accept its line. On a release without tables, what none accepts is an error. */
export function* withOtherReleases(
  fn: MachineFunction,
  findings: readonly Finding[],
  checks: RuleSet,
): Steps<readonly Finding[]> {
  const doubtful = findings.filter(
    ({ blocking, acceptedBy, novelty, rule }) =>
      blocking && acceptedBy === 0 && novelty === undefined && !TIMELESS.has(rule.code),
  );
  if (doubtful.length === 0 || fn.context.file.releaseOrigin === 'custom tables') return findings;
  const comparison = new Comparison(fn, findings, checks);
  const judged = new Map<Finding, Finding>();
  for (const finding of doubtful.slice(0, MAX_ERRORS)) judged.set(finding, yield* comparison.judge(finding));
  return findings.map((finding) => judged.get(finding) ?? finding);
}

class Comparison {
  /** A processor that came after the tables is in no release, so none can be said to accept its code. */
  private readonly hasNewProcessor: boolean;
  private readonly wholeFindings = new Map<FunctionContext, Map<RuleSet, Finding[]>>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly findings: readonly Finding[],
    private readonly checks: RuleSet,
  ) {
    this.hasNewProcessor = fn.context.subtargets.some(({ relative }) => relative !== undefined);
  }

  *judge(finding: Finding): Steps<Finding> {
    const instruction = this.fn.instructionAt(finding.start);
    if (instruction?.syntax?.problem !== undefined) return finding;
    const acceptedBy = yield* this.releasesAccepting(finding, instruction);
    if (acceptedBy === 0) {
      const hasWitness = instruction === undefined || (this.releasesWith(instruction) & SETTLED) !== 0;
      return hasWitness && !finding.mayChange ? { ...finding, severity: 'error' } : finding;
    }
    // The first release's verifier looks at so little that its silence alone means nothing.
    const isOverlooked = acceptedBy === until(OLDEST_RELEASE) && finding.rule.restsOnTables !== true;
    if (this.hasNewProcessor || isOverlooked) return finding;
    // The message on an unknown opcode names its releases already.
    const remark = instruction?.opcode.known === false ? '' : `; ${describeReleases(acceptedBy)} accepts this line`;
    return { ...finding, acceptedBy, message: finding.message + remark };
  }

  /** The nearest release that accepts it, and those in a row beyond that one. */
  private *releasesAccepting(finding: Finding, instruction: Instruction | undefined): Steps<Releases> {
    const { target, document } = this.fn;
    const candidates = instruction === undefined ? EVERY_RELEASE : releasesFitting(instruction);
    if (candidates === 0) return 0;
    const line =
      finding.rule.local === true && instruction && this.showsAlone(finding, instruction) ? instruction : undefined;
    if (line === undefined && document.body.statements.length > MAX_STATEMENTS) return 0;
    const accepts = (release: number): boolean => {
      const context = includes(candidates, release) ? this.contextIn(release) : undefined;
      return context !== undefined && (line ? this.acceptsLine(context, line) : this.acceptsFunction(context, finding));
    };
    const others = [...bundledReleases(target.architecture), DESCRIBED_RELEASE]
      .filter((release) => release !== target.release)
      .sort((a, b) => Math.abs(a - target.release) - Math.abs(b - target.release));
    for (const nearest of others) {
      yield;
      if (!accepts(nearest)) continue;
      const step = Math.sign(nearest - target.release);
      let farthest = nearest;
      for (; others.includes(farthest + step) && accepts(farthest + step); farthest += step) yield;
      return between(Math.min(nearest, farthest), Math.max(nearest, farthest));
    }
    return 0;
  }

  private releasesWith({ opcode }: Instruction): Releases {
    return opcode.known ? releasesWithOpcode(this.fn.target.architecture, opcode.name) : EVERY_RELEASE;
  }

  private contextIn(release: number): FunctionContext | undefined {
    const { target, context, document } = this.fn;
    const other = targetOf(target.architecture, release);
    const found = other && inTarget(context.file, other)?.forFunction(document.name?.text);
    // The function names a processor of its own, which that release lacks.
    return found?.guessed === true && !context.guessed && !this.hasNewProcessor ? undefined : found;
  }

  /** If not, the fault lies between lines, and any release would accept this one alone. */
  private showsAlone({ rule }: Finding, instruction: Instruction): boolean {
    return finish(alone(rule).check(this.lineIn(this.fn.context, instruction))).some(({ blocking }) => blocking);
  }

  private acceptsLine(context: FunctionContext, instruction: Instruction): boolean {
    const line = this.lineIn(context, instruction);
    const hasClasses = line.registers.every(
      ({ className = '_', registerClass, bank }) => className === '_' || registerClass || bank,
    );
    return hasClasses && finish(this.checks.check(line)).every((finding) => !finding.blocking && !this.isNews(finding));
  }

  /** An error elsewhere could hide this one, so there must be no new one. */
  private acceptsFunction(context: FunctionContext, { rule, start }: Finding): boolean {
    const persists = (finding: Finding): boolean => finding.start === start && finding.rule.severity === 'error';
    if (this.findingsIn(context, alone(rule)).some(persists)) return false;
    return !this.findingsIn(context, this.checks).some((finding) => persists(finding) || this.isNews(finding));
  }

  /** A warning of such a rule counts too: it is a later release's spelling, or let through by an oversight. */
  private isNews({ rule, start }: Finding): boolean {
    return (
      rule.severity === 'error' &&
      !this.findings.some((own) => own.rule === rule && own.start === start && !own.novelty)
    );
  }

  private findingsIn(context: FunctionContext, rules: RuleSet): Finding[] {
    const byRules = this.wholeFindings.get(context) ?? new Map<RuleSet, Finding[]>();
    const findings = byRules.get(rules) ?? finish(rules.check(finish(buildFunction(this.fn.document, context))));
    this.wholeFindings.set(context, byRules.set(rules, findings));
    return findings;
  }

  /** The instruction as a snippet whose registers have the classes and types that the function gives them. */
  private lineIn(context: FunctionContext, { offset }: Instruction): MachineFunction {
    const { document, numberedRegisters, namedRegisters } = this.fn;
    const index = indexAt(document.body.starts, offset);
    const line = finish(buildSnippet(document, context, index, index + 1));
    for (const register of line.registers) {
      const { label } = register;
      const { className, type } =
        (typeof label === 'number' ? numberedRegisters[label] : namedRegisters.get(label)) ?? {};
      register.type = type;
      register.className = className;
      register.registerClass = line.target.registerClass(className ?? '');
      register.bank = register.registerClass ? undefined : line.target.bank(className ?? '');
    }
    return line;
  }
}

/** Those that have the opcode with as many operands, which spares opening the tables of the others. */
function releasesFitting({ opcode, explicitCount, block }: Instruction): Releases {
  const { architecture } = block.fn.target;
  if (architecture === 'other' && !opcode.known) return EVERY_RELEASE;
  return shapesOf(architecture, opcode.name)
    .filter(({ explicit, variadic, call }) => variadic || call || explicit === explicitCount)
    .reduce((all, { releases }) => all | releases, 0);
}
