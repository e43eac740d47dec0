import { WorkingCopy } from '../ir/edit/working-copy';
import type { MachineFunction } from '../ir/function';
import type { Pass, Sighting } from '../passes/pass';
import type { Rule } from '../verify/rule';

/** A pass may serve several rules, and surveys a function once for them all. */
const surveys = new WeakMap<MachineFunction, Map<Pass, readonly Sighting[]>>();

/** A rule that reports the opportunities with its code. Their fixes come from the pass, at the cursor. */
export function opportunityRule(pass: Pass, rule: Pick<Rule, 'code' | 'severity' | 'docs' | 'unnecessary'>): Rule {
  return {
    ...rule,
    stage: 'pass',
    architecture: 'amdgpu',
    *checkFunctionInSteps(context) {
      const { fn } = context;
      const byPass = surveys.get(fn) ?? new Map<Pass, readonly Sighting[]>();
      const found = byPass.get(pass) ?? (yield* pass.survey(new WorkingCopy(fn)));
      surveys.set(fn, byPass.set(pass, found));
      for (const sighting of found) {
        if (sighting.code === rule.code) context.report(sighting.span, sighting.message, sighting);
      }
    },
  };
}
