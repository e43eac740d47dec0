// Rewrites a file for a later release, or for other tables. What is not certain is left and named.
import { stageEvidence } from '../../analysis/stage';
import { buildFunction } from '../../ir/build';
import { SLICE, type Steps } from '../../ir/steps';
import { indexAt, meets, type Span, type TextEdit } from '../../syntax/span';
import type { Document, FunctionDocument, SourceFile } from '../../syntax/tree';
import { readDirectives } from '../../target/context/directives';
import { partsMeantToFail } from '../../target/context/meant-to-fail';
import type { FileContext, FilePart } from '../../target/context/model';
import type { Target } from '../../target/model';
import { BYTE_SIZE_ERA } from '../../target/release/spellings';
import { includes, type Releases } from '../../target/release/releases';
import { checkSites, implicitCheckSites } from './check-lines';
import { narrowedClasses, successorOfClass } from './classes';
import { functionSites, statementSite, type Setting } from './function';
import { headerSites } from './header';
import type { Fills } from './instruction';
import { UNCHANGED, type Leftover, type Reading, type Site } from './model';
import { agreedReading, isLenient, opinionsOn } from './readings';
import { runLineSites } from './run-lines';
import { earlierTargets, sourcesOf, type Sources } from './sources';

export interface Upgrade {
  readonly edits: TextEdit[];
  readonly leftovers: Leftover[];
  /** Where the CHECK lines start that spell something changed, and could not follow. */
  readonly staleChecks: number[];
  /** Whether some text was rewritten that the target would also have read, as something else. */
  ambiguous: boolean;
}

interface Goal {
  readonly to: Target;
  readonly fills: Fills;
}

export interface LineUpgrade {
  readonly edits: readonly TextEdit[];
  /** Those that it takes the line to be for; none if that does not matter. */
  readonly releases: Releases;
}

interface ReadSite {
  readonly site: Site;
  readonly reading: Reading;
  readonly isCheck: boolean;
}

/** Undefined if the part is for a later release than the target. `withRunLines` is for one part of a file. */
export function* upgradePart(
  file: SourceFile,
  part: FilePart,
  goal: Goal,
  withRunLines: boolean,
): Steps<Upgrade | undefined> {
  const { to } = goal;
  const sources = sourcesOf(file, part, to);
  if (sources === undefined) return undefined;
  const read: ReadSite[] = [];
  function* readAll(sites: Iterable<Site>, isCheck: boolean): Steps {
    let count = 0;
    for (const site of sites) {
      if (++count % SLICE === 0) yield;
      const reading = readSite(site, sources as Sources, part.context.target);
      if (reading.kind !== 'unchanged' || site.respellings.length > 0) read.push({ site, reading, isCheck });
    }
  }
  const documents = file.documents.slice(part.first, part.last);
  const hasBlockAddresses = documents.some(({ text }) => text.includes('blockaddress('));
  // In a test that is meant to fail, a class that does not fit may be the point.
  const isMeantToFail = partsMeantToFail(file).some(({ fails }) => fails);
  const classSources = sources.targets.filter((source) => !isMeantToFail || source === part.context.target);
  for (const [index, document] of documents.entries()) {
    const start = file.starts[part.first + index] as number;
    const setting = yield* settingOf(document, part.context, goal, classSources, hasBlockAddresses);
    if (document.kind === 'function') yield* readAll(functionSites(document, start, setting), false);
    yield* readAll(checkSites(file, document, start, setting), true);
    if (withRunLines && index === 0) yield* readAll(implicitCheckSites(file, setting), true);
  }
  if (withRunLines) yield* readAll(runLineSites(file, to), false);

  // Text that only the target reads shows that the file has been ported, in whole or in part.
  const code = read.filter(({ isCheck }) => !isCheck);
  const hasNew = code.some(({ site, reading }) => site.fitsTarget && (reading.kind === 'misfit' || isLenient(reading)));
  const hasOld = code.some(({ site, reading }) => !site.fitsTarget && reading.kind === 'rewritten');
  const isMarked =
    part.context.target.release < to.release &&
    readDirectives(file).releases.some(({ release }) => release === to.release);
  return decide(read, sources.settled || isMarked || (hasNew && !hasOld) ? 'ported' : hasNew ? 'mixed' : 'old');
}

/** The ways to upgrade the line at `span` of a function, for each earlier release that it can have been written for. */
export function upgradesOfLine(document: FunctionDocument, offset: number, span: Span, to: Target): LineUpgrade[] {
  const setting = { to, era: to, sizes: true, hasBlockAddresses: true, fills: new Map(), subtargets: [] };
  const site =
    span.start < offset + document.body.start
      ? headerSites(document, offset, setting, to.release).find((each) => meets(each, span))
      : statementSite(document, offset, indexAt(document.body.starts, span.start - offset), setting);
  if (site === undefined) return [];
  const opinions = site.fitsTarget ? [] : opinionsOn(site, earlierTargets(to));
  const rewrites = opinions.flatMap(({ reading, releases }) =>
    reading.kind === 'rewritten' && !isLenient(reading) ? { edits: reading.edits, releases } : [],
  );
  const edits = site.respellings.filter((edit) => meets(edit, span));
  return rewrites.length > 0 || edits.length === 0 ? rewrites : [{ edits, releases: 0 }];
}

function* settingOf(
  document: Document,
  file: FileContext,
  goal: Goal,
  classSources: readonly Target[],
  hasBlockAddresses: boolean,
): Steps<Setting> {
  const { to } = goal;
  const era = file.target;
  const context = file.forFunction(document.kind === 'function' ? document.name?.text : undefined);
  const fn = document.kind === 'function' ? yield* buildFunction(document, context) : undefined;
  const hasMarks = fn !== undefined && fn.hasOpcode(({ name }) => name === 'SI_MASK_BRANCH');
  const narrowed = fn && narrowedClasses(fn, to, classSources);
  return {
    ...goal,
    era,
    hasBlockAddresses,
    subtargets: context.guessed ? [] : context.subtargets,
    isUnfinished: hasMarks && (yield* stageEvidence(fn)).isEarly === true,
    sizes: includes(BYTE_SIZE_ERA, era.release) && !includes(BYTE_SIZE_ERA, to.release),
    classOf: (name, register = '') => narrowed?.get(register) ?? successorOfClass(name, to, context),
    narrowedFrom: new Set([...(narrowed?.keys() ?? [])].flatMap((name) => fn?.register(name)?.className ?? [])),
  };
}

function readSite(site: Site, { targets, settled }: Sources, own: Target): Reading {
  if (!settled) return agreedReading(opinionsOn(site, targets));
  if (site.fitsTarget) return UNCHANGED;
  return agreedReading(opinionsOn(site, targets.length > 0 ? targets : [own]));
}

/** In a file that is partly ported, a line that both releases read cannot be told old or new. */
function decide(read: readonly ReadSite[], state: 'old' | 'mixed' | 'ported'): Upgrade {
  const upgrade: Upgrade = { edits: [], leftovers: [], staleChecks: [], ambiguous: false };
  for (const { site, reading, isCheck } of read) {
    const stays =
      (site.fitsTarget && state !== 'old') || (isLenient(reading) && (site.fitsTarget || state === 'ported'));
    if (reading.kind === 'rewritten' && !stays) {
      upgrade.edits.push(...reading.edits);
      upgrade.ambiguous ||= site.fitsTarget;
      continue;
    }
    upgrade.edits.push(...site.respellings);
    const reason =
      state === 'ported' && (site.fitsTarget || reading.kind !== 'left') ? undefined : whyLeft(site, reading);
    if (reason !== undefined && isCheck) upgrade.staleChecks.push(site.start);
    else if (reason !== undefined) upgrade.leftovers.push({ offset: site.start, reason });
  }
  return upgrade;
}

function whyLeft({ fitsTarget }: Site, reading: Reading): string | undefined {
  if (reading.kind === 'left') return reading.reason;
  if (reading.kind === 'misfit') return fitsTarget ? undefined : reading.reason;
  if (reading.kind === 'unchanged' || isLenient(reading)) return undefined;
  return 'the file is partly upgraded, and this line may be old or new';
}
