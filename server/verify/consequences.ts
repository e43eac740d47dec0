// A misspelt key or a deleted label makes much else look wrong. Only the slip itself is shown.
import type { MachineFunction } from '../ir/function';
import { hasMisspeltKey } from './header/unknown-key';
import { hasLostLabel, labelFixesAt } from './parser/lost-labels';
import type { Finding } from './rule';

/** These hold whatever the other keys say. */
const KEY_FAULTS = new Set(['unknown-key', 'duplicate-key', 'missing-key', 'invalid-value', 'undefined-block']);
/** What is reported on the line that has lost the label above it. */
const SEAM_FAULTS = new Set(['misplaced-line', 'misplaced-phi', 'code-after-terminator']);

export function withoutConsequences(fn: MachineFunction, findings: readonly Finding[]): readonly Finding[] {
  const errors = findings.filter(({ blocking }) => blocking);
  if (errors.some(({ rule }) => rule.code === 'unknown-key') && hasMisspeltKey(fn)) {
    return findings.filter(({ rule, blocking }) => !blocking || rule.local === true || KEY_FAULTS.has(rule.code));
  }
  const showsLoss = ({ rule }: Finding): boolean => SEAM_FAULTS.has(rule.code) || rule.code === 'undefined-block';
  if (!errors.some(showsLoss) || !hasLostLabel(fn)) return findings;
  const seamFaults = errors.filter(({ rule }) => SEAM_FAULTS.has(rule.code));
  const onePerPlace = new Map(seamFaults.map((finding) => [finding.start, finding]));
  const atSeams = [...onePerPlace.values()].filter(({ start }) => labelFixesAt(fn, start).length > 0);
  if (atSeams.length === 0 && !errors.some(({ rule }) => rule.code === 'undefined-block')) return findings;
  // With two blocks run together, nothing is known of control flow and liveness.
  const follows = ({ rule, blocking }: Finding): boolean =>
    blocking &&
    (SEAM_FAULTS.has(rule.code) || rule.code === 'duplicate-successor' || (rule.stage === 'verifier' && !rule.local));
  return findings
    .filter((finding) => !follows(finding))
    .concat(atSeams.map((finding) => ({ ...finding, fixes: () => labelFixesAt(fn, finding.start) })));
}
