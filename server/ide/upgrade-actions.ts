// The editor's ways to upgrade: a whole file, or one line that was written for an earlier release.
import { counted } from '../../shared/counted';
import type { Steps } from '../ir/steps';
import { upgradesOfLine } from '../rewrite/upgrade/index';
import { applyEdits } from '../syntax/span';
import { DESCRIBED_RELEASE, NEWEST_RELEASE, type Target } from '../target/model';
import { describeReleases } from '../target/release/releases';
import type { Fix } from '../verify/rule';
import type { SourceAction } from './actions';
import type { Diagnostic } from './diagnostics';
import { offerFor, type Offer } from './fixes';
import { Snapshot } from './snapshot';
import { upgradeFile } from './upgrade';

export function upgradeActions(snapshot: Snapshot, offset: number): Omit<SourceAction, 'kind'>[] {
  const context = snapshot.partAt(offset)?.context;
  if (context === undefined || context.trunk || context.foreign) return [];
  const { target, releaseOrigin } = context;
  const action = (name: string, to: number | Target, source: () => Snapshot): Omit<SourceAction, 'kind'> => ({
    title: `Upgrade this file to ${name}`,
    *edits(warn) {
      const { edits, leftovers, staleChecks } = yield* upgradeFile(source(), { to, marksLeftovers: true });
      const remarks = [
        ...leftovers.slice(0, 1).map(({ reason }) => `${counted(leftovers.length, 'line')} left (${reason})`),
        ...(staleChecks.length > 0 ? [`${counted(staleChecks.length, 'CHECK line')} to regenerate`] : []),
      ];
      if (remarks.length > 0) warn?.(`The upgrade is not complete: ${remarks.join('; ')}.`);
      return edits;
    },
  });
  if (releaseOrigin === 'custom tables')
    return [
      action('your own tables', target, () => new Snapshot(snapshot.text, { ...snapshot.options, customTargets: [] })),
    ];
  return [NEWEST_RELEASE, DESCRIBED_RELEASE]
    .filter((release) => release > target.release || (release === target.release && releaseOrigin === 'checkout'))
    .map((release) => action(`LLVM ${release}`, release, () => snapshot));
}

/** Puts the upgrades of the finding's line, tried like any fix, before those of its rule that do something else. */
export function* withUpgrades(snapshot: Snapshot, diagnostic: Diagnostic, own: Offer): Steps<Offer> {
  const resultOf = ({ edits }: Fix): string => applyEdits(snapshot.text, edits);
  const candidates = upgradeFixes(snapshot, diagnostic).filter(
    (fix) => !own.fixes.map(resultOf).includes(resultOf(fix)),
  );
  if (candidates.length === 0) return own;
  const { fixes, preferred } = yield* offerFor(snapshot, { ...diagnostic, fixes: () => candidates });
  if (fixes.length === 0) return own;
  const isCertain = preferred && own.fixes.length === 0 && !isOneOperandOff(snapshot, diagnostic);
  return { fixes: fixes.concat(own.fixes), preferred: isCertain };
}

/** An operand that is doubled or left out can make a line that some earlier release reads. */
function isOneOperandOff(snapshot: Snapshot, { start }: Diagnostic): boolean {
  const placed = snapshot.functionAt(start);
  const instruction = placed?.model.fn.instructionAt(start - placed.start);
  return (
    instruction?.opcode.known === true && Math.abs(instruction.explicitCount - instruction.opcode.slots.length) === 1
  );
}

/** The candidates for an error on a line that an earlier release would have read. */
function upgradeFixes(snapshot: Snapshot, diagnostic: Diagnostic): Fix[] {
  const placed = snapshot.functionAt(diagnostic.start);
  if (placed === undefined || diagnostic.severity !== 'error') return [];
  const { document, context } = placed.model;
  return upgradesOfLine(document, placed.start, diagnostic, context.file.target).map(({ edits, releases }) => ({
    title: `Upgrade this line${releases === 0 ? '' : ` from ${describeReleases(releases)}`}`,
    safety: 'unsafe',
    restores: true,
    edits,
  }));
}
