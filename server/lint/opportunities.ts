import { perFunction } from '../ir/per-function';
import type { Opportunity } from '../passes/attempt';
import { findPlaceholder } from '../passes/placeholders';
import type { SteppedPass } from '../passes/stepped-pass';
import type { Rule } from '../verify/rule';

/** A pass may serve several rules, and surveys a function once for them all. */
const surveysOf = perFunction(() => new Map<SteppedPass, readonly Opportunity[]>());

/** A rule that reports the opportunities with its code. Their fixes come from the pass, at the cursor. */
export function opportunityRule(
  pass: SteppedPass,
  rule: Pick<Rule, 'code' | 'severity' | 'docs' | 'unnecessary'>,
): Rule {
  return {
    ...rule,
    stage: 'pass',
    architecture: 'amdgpu',
    *checkFunctionInSteps(context) {
      const { fn } = context;
      if (findPlaceholder(fn) !== undefined) return;
      const surveys = surveysOf(fn);
      const found = surveys.get(pass) ?? (yield* pass.survey(fn));
      surveys.set(pass, found);
      for (const opportunity of found) {
        if (opportunity.code === rule.code) context.report(opportunity.span, opportunity.message, opportunity);
      }
    },
  };
}
