import type { StageStatus } from '../../shared/requests';
import { stageEvidence, type StageEvidence } from '../analysis/stage';
import { buildFunction } from '../ir/build';
import type { MachineFunction } from '../ir/function';
import { finish, SharedSteps, type Steps } from '../ir/steps';
import { RULES } from '../lint/rules';
import type { FunctionDocument } from '../syntax/tree';
import type { FunctionContext } from '../target/context/model';
import { withoutConsequences } from '../verify/consequences';
import { withOtherReleases } from '../verify/dialect/other-releases';
import type { Finding } from '../verify/rule';
import { RuleSet } from '../verify/rule-set';

const QUICK_STATEMENTS = 2000;

export const CHECKS = new RuleSet(RULES.filter((rule) => rule.stage !== 'pass' && rule.finishedOnly === undefined));
const SURVEYS = new RuleSet(RULES.filter((rule) => rule.stage === 'pass'));
const WAIT_CHECKS = new RuleSet(RULES.filter((rule) => rule.finishedOnly === 'waits'));
const FINISHED_CHECKS = new RuleSet(RULES.filter((rule) => rule.finishedOnly === true));

/** What is known of one function's text in one context. It is worked out on demand, once, and outlives snapshots. */
export class FunctionModel {
  /** What `findings` gave, once it has finished. */
  finished: readonly Finding[] | undefined;
  private built = this.building();
  private evidence: StageEvidence | undefined;
  private readonly checked = new SharedSteps(() => this.runRules(CHECKS));
  private readonly shown = new SharedSteps(() => this.faultsToShow());
  private readonly surveyed = new SharedSteps(() => this.runRules(SURVEYS));
  private readonly waitsChecked = new SharedSteps(() => this.runRules(WAIT_CHECKS));
  private readonly finishedChecked = new SharedSteps(() => this.runRules(FINISHED_CHECKS));

  constructor(
    readonly document: FunctionDocument,
    readonly context: FunctionContext,
  ) {}

  get fn(): MachineFunction {
    return finish(this.build());
  }

  /** Whether `firstError` answers within a keystroke's time. */
  get isQuickToCheck(): boolean {
    return this.checked.isDone || this.document.body.statements.length <= QUICK_STATEMENTS;
  }

  build(): Steps<MachineFunction> {
    return this.built.get();
  }

  /** What the rules other than the passes find, even where it only follows from another finding. */
  faults(): Steps<readonly Finding[]> {
    return this.checked.get();
  }

  /** The first fault for which llc rejects the function. No pass runs on a function that has one. */
  *firstError(): Steps<Pick<Finding, 'start' | 'end' | 'message'> | undefined> {
    const errors = withoutConsequences(yield* this.build(), yield* this.faults()).filter(({ blocking }) => blocking);
    return [...this.document.problems, ...errors].sort((a, b) => a.start - b.start)[0];
  }

  *findings(): Steps<readonly Finding[]> {
    const surveyed = (yield* this.firstError()) === undefined ? yield* this.surveyed.get() : [];
    return (this.finished ??= (yield* this.shown.get()).concat(surveyed));
  }

  *stageEvidence(): Steps<StageEvidence> {
    return (this.evidence ??= yield* stageEvidence(yield* this.build()));
  }

  /** What the rules for finished code add to `findings`. The stage rests on other functions too, so it is given. */
  *findingsAt(stage: StageStatus['stage']): Steps<readonly Finding[]> {
    if (stage === 'unfinished') return [];
    const waits = yield* this.waitsChecked.get();
    return stage === 'waits' ? waits : waits.concat(yield* this.finishedChecked.get());
  }

  /** Frees its instructions. What has been found stays. */
  release(): void {
    this.built = this.building();
  }

  private building(): SharedSteps<MachineFunction> {
    return new SharedSteps(() => buildFunction(this.document, this.context));
  }

  private *faultsToShow(): Steps<readonly Finding[]> {
    const fn = yield* this.build();
    return yield* withOtherReleases(fn, withoutConsequences(fn, yield* this.faults()), CHECKS);
  }

  private *runRules(rules: RuleSet): Steps<Finding[]> {
    return yield* rules.check(yield* this.build());
  }
}
