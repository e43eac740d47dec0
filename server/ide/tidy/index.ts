// Turns what llc has printed into a test: the steps, in order.
import type { Steps } from '../../ir/steps';
import { atTop, releaseComment } from '../../rewrite/test-head';
import { followRegisters } from '../../rewrite/tidy/check-registers';
import { neededEntries, shortenHeader } from '../../rewrite/tidy/header';
import type { PassNeeds } from '../../rewrite/tidy/pass-needs';
import { unpadded } from '../../rewrite/tidy/prune-yaml';
import { creationOrder, entriesOf } from '../../rewrite/tidy/registers';
import { labelFor, runLineFor } from '../../rewrite/tidy/run-line';
import { keepOnly, whyChecksNeedOthers } from '../../rewrite/tidy/select';
import { allDirectives } from '../../syntax/filecheck/checks';
import { readLitTest } from '../../syntax/lit/test';
import { matchesIn, shiftedEdits, type TextEdit } from '../../syntax/span';
import type { FunctionDocument } from '../../syntax/tree';
import type { FileContext, FilePart } from '../../target/context/model';
import { headerReference } from '../../verify/header/header-reference';
import { implicitVccLo } from '../../verify/machine/operands/implicit-vcc-lo';
import type { Finding } from '../../verify/rule';
import { fileFindings } from '../diagnostics';
import { safeFixOf } from '../fixes';
import { renumber } from '../navigation/renumber';
import { needsOfPasses } from '../passes';
import { Snapshot, type Options, type PlacedFunction } from '../snapshot';
import { faultsOf } from './behaviour';
import { withLeastIr } from './ir';
import { nameOf, Revision } from './revision';

export interface TidyRequest {
  /** The one function to keep; by default all stay. */
  readonly only?: PlacedFunction;
  readonly keepIr?: boolean;
}

export interface Tidied {
  readonly edits: readonly TextEdit[];
  /** What was kept or lost that the user may not expect, and why. */
  readonly notes: readonly string[];
}

const BLANK_LINE = /^[ \t]+$/gm;

export function* whyNotTidy(snapshot: Snapshot, { only }: TidyRequest): Steps<string | undefined> {
  const { file, parts } = snapshot;
  const line = (offset: number): string => `line ${snapshot.lines.lineOf(offset) + 1}`;
  const functions = snapshot.functions();
  if (functions.length === 0) return 'it has no machine function';
  if (functions.some(({ model }) => model.document.form !== 'mir'))
    return "it is code from llc's log, without the header of a .mir file";
  if (parts.length > 1) return 'it is made of `split-file` parts';
  if (contextOf(snapshot).placeholders.length > 0) return "a RUN line's sed changes it before llc reads it";

  const general = fileFindings(snapshot).find(({ severity }) => severity === 'error');
  if (general !== undefined) return `${line(general.start)} has an error: ${general.message}`;
  for (const { model, start } of only === undefined ? functions : [only]) {
    // What only the verifier rejects may be what the test is for.
    const error = (yield* model.faults()).find(
      (finding) => finding.severity === 'error' && finding.rule.stage === 'parser' && mendOf(finding).length === 0,
    );
    if (error !== undefined) return `${line(start + error.start)} has an error: ${error.message}`;
  }
  const stuck = only !== undefined && functions.length > 1 ? whyChecksNeedOthers(file, only.model.document) : undefined;
  return stuck && `${line(stuck.offset)} ${stuck.fault}`;
}

/** For a file that `whyNotTidy` has passed. */
export function* tidy(original: Snapshot, { only, keepIr = false }: TidyRequest): Steps<Tidied> {
  const notes: string[] = [];
  const note = (message: string): void => void notes.push(message);
  const functions = only === undefined ? original.functions() : [only];
  const names = new Set(functions.map(nameOf));
  const removed = new Set(
    original
      .functions()
      .map(nameOf)
      .filter((name) => !names.has(name)),
  );

  const mends: TextEdit[][] = [];
  for (const { model, start } of functions) mends.push(shiftedEdits((yield* model.faults()).flatMap(mendOf), start));
  const isTest = readLitTest(original.file).runs.length > 0;
  const runLine = isTest ? [] : [atTop(original.text, runLineFor(functions.map(({ model }) => model.context)), '')];
  if (!isTest && functions.some(({ model }) => model.context.guessed))
    note('the processor in the RUN line is a guess from the opcodes');
  let revision = new Revision(original).with(mends.flat().concat(runLine), pinnedOptions(original));

  if (removed.size > 0) {
    const kept = revision.snapshot.functions().find((placed) => names.has(nameOf(placed))) as PlacedFunction;
    revision = revision.with(keepOnly(revision.snapshot.file, kept.model.document));
  }
  if (!isTest && allDirectives(revision.snapshot.file).length === 0)
    revision = yield* revision.withEach(({ model }) => labelFor(model.document));

  const needs = needsOfPasses(revision.snapshot, contextOf(revision.snapshot));
  revision = yield* withLeastIr(revision, { needs, keepIr, removed, note });
  revision = yield* withShortHeaders(revision, needs, note);
  const { snapshot } = revision;
  revision = revision.with(
    snapshot.functions().flatMap((placed) => renumber(snapshot, placed, fixedOrder(placed, needs))),
  );
  revision = yield* revision.withEach(({ model }) => withoutPadding(model.document));
  revision = revision.with(yield* namingRelease(revision.snapshot, original.options));
  return { edits: revision.snapshot.text === original.text ? [] : revision.edits, notes: [...new Set(notes)] };
}

/** The fix of something that llc prints but cannot read. */
function mendOf(finding: Finding): readonly TextEdit[] {
  const isMisprint = finding.rule === implicitVccLo || finding.rule === headerReference;
  return isMisprint ? (safeFixOf(finding)?.edits ?? []) : [];
}

function* withShortHeaders(revision: Revision, needs: PassNeeds, note: (message: string) => void): Steps<Revision> {
  const { snapshot } = revision;
  const edits: TextEdit[][] = [];
  for (const placed of snapshot.functions()) {
    const { document } = placed.model;
    let kept = neededEntries(document, needs.registerOrder !== undefined);
    if (needs.registerOrder !== undefined && kept.length > neededEntries(document, false).length)
      note(`kept \`registers:\`, since ${needs.registerOrder} may depend on its order`);
    const reordering = { before: creationOrder(document), after: creationOrder(document, kept) };
    const checks = followRegisters(snapshot.file, document, reordering);
    if ('stuck' in checks) {
      kept = entriesOf(document);
      note(`kept \`registers:\` in \`${nameOf(placed)}\`: a CHECK line could not follow the new numbers`);
    } else edits.push(checks.edits);
    edits.push(shiftedEdits(shortenHeader(yield* placed.model.build(), kept), placed.start));
  }
  return revision.with(edits.flat());
}

/** Where `registers:` stays for its order, the registers get the numbers that llc will print. */
function fixedOrder({ model: { document } }: PlacedFunction, needs: PassNeeds): string[] {
  return needs.registerOrder !== undefined && entriesOf(document).length > 0 ? creationOrder(document) : [];
}

function withoutPadding({ text, header, body }: FunctionDocument): TextEdit[] {
  const blanks = matchesIn({ start: body.start, text: text.slice(body.start, body.end) }, BLANK_LINE);
  return unpadded(text, header).concat(blanks.map((blank) => ({ ...blank, text: '' })));
}

/** The target is then the RUN lines' alone, as it is for llc. The release must not drift as its signs are dropped. */
function pinnedOptions(snapshot: Snapshot): Options {
  const { trunk, target, releaseOrigin } = contextOf(snapshot);
  const { customTargets, stage, llvm } = snapshot.options;
  return {
    customTargets,
    stage,
    llvm: releaseOrigin === 'custom tables' ? llvm : trunk ? 'trunk' : String(target.release),
  };
}

/** Names the release, if the keys that showed it are gone and the file would have faults in another. */
function* namingRelease(pinned: Snapshot, { llvm }: Options): Steps<TextEdit[]> {
  const free = new Snapshot(pinned.text, { ...pinned.options, llvm }, pinned);
  const [wanted, detected] = [contextOf(pinned), contextOf(free)];
  if (wanted.target === detected.target && wanted.trunk === detected.trunk) return [];
  const count = function* (snapshot: Snapshot): Steps<number> {
    let sum = 0;
    for (const placed of snapshot.functions()) sum += (yield* faultsOf(snapshot, placed)).length;
    return sum;
  };
  const isLost = wanted.trunk || (yield* count(free)) > (yield* count(pinned));
  return isLost ? [atTop(pinned.text, releaseComment(wanted.trunk ? 'trunk' : wanted.target.release))] : [];
}

function contextOf({ parts }: Snapshot): FileContext {
  return (parts[0] as FilePart).context;
}
