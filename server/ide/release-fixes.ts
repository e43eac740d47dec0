// Quick fixes that leave a line as it is, and name the release that it is written for.
import type { Steps } from '../ir/steps';
import { atTop, releaseComment } from '../rewrite/test-head';
import { offsetMap } from '../syntax/compose';
import type { TextEdit } from '../syntax/span';
import { readDirectives } from '../target/context/directives';
import type { FilePart } from '../target/context/model';
import { NEWEST_RELEASE } from '../target/model';
import { includes, newestOf, oldestOf, TRUNK } from '../target/release/releases';
import type { Fix } from '../verify/rule';
import { NameRank } from '../verify/suggest';
import type { QuickFix } from './actions';
import type { Diagnostic } from './diagnostics';
import type { Snapshot } from './snapshot';

/** A setting and the user's own tables outrank a comment. */
const FIXED_ORIGINS = new Set(['option', 'custom tables']);

/** `offered` are the fixes of the line itself. */
export function* releaseFixes(snapshot: Snapshot, finding: Diagnostic, offered: readonly Fix[]): Steps<QuickFix[]> {
  const part = snapshot.partAt(finding.start);
  if (part === undefined || FIXED_ORIGINS.has(part.context.releaseOrigin)) return [];
  const release = releaseFor(finding, part, offered);
  if (release === undefined) return [];
  const name = release === TRUNK ? 'trunk' : String(release);
  const edit = naming(snapshot, part, name);
  if (!(yield* helps(snapshot, edit, finding.start))) return [];
  return [{ title: `Treat this file as LLVM ${name}`, finding, edits: [edit] }];
}

function releaseFor(
  { acceptedBy = 0, code, rule, severity }: Diagnostic,
  { context, alternatives }: FilePart,
  offered: readonly Fix[],
): number | undefined {
  const likely = acceptedBy & alternatives || acceptedBy;
  if (likely !== 0 && !includes(likely, context.target.release))
    return oldestOf(likely) > context.target.release ? oldestOf(likely) : newestOf(likely);
  const mayBeNew = code === 'unknown-key' || (code.startsWith('unknown-') && rule?.restsOnTables === true);
  // Trunk would only hide a name that has lost its suffix, or one in a file that is known to be older.
  const isSlip = offered.some(({ rank = NameRank.Spelling }) => rank < NameRank.Spelling);
  return mayBeNew && !isSlip && severity === 'error' && context.target.release === NEWEST_RELEASE ? TRUNK : undefined;
}

/** Changes the comment that holds for the part, or else writes one at the top. */
function naming({ text, file }: Snapshot, { first }: FilePart, name: string): TextEdit {
  const offset = file.starts[first] ?? 0;
  const holding = readDirectives(file).releases.filter(({ scope }) => scope.start <= offset && offset < scope.end);
  const written = holding.at(-1)?.value;
  if (written !== undefined) return { start: written.start, end: written.end, text: name };
  return atTop(text, releaseComment(name));
}

/** One old line among new ones wants upgrading, not another release for them all. */
function* helps(snapshot: Snapshot, edit: TextEdit, offset: number): Steps<boolean> {
  const edited = snapshot.edited([edit]);
  return (yield* countFaults(edited, offsetMap([edit])(offset))) < (yield* countFaults(snapshot, offset));
}

function* countFaults(snapshot: Snapshot, offset: number): Steps<number> {
  const model = snapshot.functionAt(offset)?.model;
  const faults = model === undefined ? [] : yield* model.faults();
  return faults.filter(({ rule, novelty }) => rule.severity === 'error' && novelty === undefined).length;
}
