// Decides which target, release and subtargets a file is for.
import { indexAt } from '../../syntax/span';
import type { Document, SourceFile } from '../../syntax/tree';
import { Census } from '../release/census';
import { detectRelease, type Detection } from '../release/detect';
import { reorderedOpcodes } from '../release/reordered';
import { reshapedOpcodes } from '../release/reshaped';
import { surroundings } from '../release/surroundings';
import { chooseRelease } from './choose-release';
import { readDirectives, type NamedRelease } from './directives';
import { fileContext } from './file-context';
import { guessArchitecture } from './guess';
import type { ContextNote, ContextOptions, FileContext, FilePart } from './model';
import { contextNotes } from './notes';
import { splitParts, type PartRange } from './parts';
import { commandsFor, subtargetRequests, type SubtargetRequest } from './requests';
import { readRunLines, type LlcCommand } from './run-lines';
import { chooseSubtargets } from './subtargets';
import { architectureOf } from './triples';

interface FileFacts {
  readonly file: SourceFile;
  readonly options: ContextOptions;
  readonly commands: readonly LlcCommand[];
  readonly placeholders: readonly string[];
  readonly directives: ReadonlyMap<PartRange, PartDirectives>;
}

interface PartDirectives {
  release: NamedRelease | undefined;
  readonly faults: ContextNote[];
}

/** The Rust compiler's header, or an item with the first line of its body. */
const RUST_MIR =
  /^\/\/ (?:WARNING: This output format is intended for human|MIR for `)|^(?:fn|const|static) .*\{\s*[\r\n]\s*(?:debug |let |scope |bb0: )/m;
const RUST_HEAD_LENGTH = 4096;

/** Handed from each version of a part to the next, so that an edit recounts only what it changed. */
const censusOf = new WeakMap<FilePart, Census>();

/** Never empty. With the parts of an earlier version, it keeps each context that did not change. */
export function resolveParts(file: SourceFile, options: ContextOptions, previous?: readonly FilePart[]): FilePart[] {
  const { commands, placeholders } = readRunLines(file);
  const ranges = splitParts(file);
  const facts = { file, options, commands, placeholders, directives: directivesByPart(file, ranges) };
  const added = ranges.length - (previous?.length ?? 0);
  return ranges.map((range, index) => {
    const before = previous?.[index];
    const census = (before && censusOf.get(before)) ?? new Census();
    const candidates = [before, previous?.[index - added]].flatMap((part) => part?.context ?? []);
    const part = resolvePart(facts, range, census, candidates);
    censusOf.set(part, census);
    return part;
  });
}

function directivesByPart(file: SourceFile, ranges: readonly PartRange[]): Map<PartRange, PartDirectives> {
  const { releases, faults } = readDirectives(file);
  const starts = ranges.map(({ span }) => span.start);
  const general = releases.findLast(({ scope }) => scope.start < (starts[0] ?? 0))?.release;
  const parts = ranges.map((): PartDirectives => ({ release: general, faults: [] }));
  for (const { release, scope } of releases) {
    const part = parts[indexAt(starts, scope.start)];
    if (part !== undefined) part.release = release;
  }
  for (const fault of faults) parts[Math.max(0, indexAt(starts, fault.start))]?.faults.push(fault);
  return new Map(ranges.map((range, index) => [range, parts[index] as PartDirectives]));
}

function resolvePart(facts: FileFacts, range: PartRange, counted: Census, previous: readonly FileContext[]): FilePart {
  const { file, options } = facts;
  const { release: comment, faults } = facts.directives.get(range) as PartDirectives;
  const { first, last } = range;
  const documents = file.documents.slice(first, last);
  const moduleDocument = documents.find((document) => document.kind === 'module');
  const module = moduleDocument?.outline;
  const foreign = isRustMir(documents);
  let current = false;
  const census = (): Census => {
    if (!current) counted.update(foreign ? [] : documents);
    current = true;
    return counted;
  };

  const all = subtargetRequests(commandsFor(facts.commands, range.name), options, module?.triple);
  const ranked = all.toSorted((a, b) => rank(a) - rank(b));
  const leading = ranked[0] ?? all[0];
  const architecture = leading.triple ? architectureOf(leading.triple) : guessArchitecture(census(), leading.cpu);
  const others = ranked.slice(1).filter(({ triple }) => triple === '' || architectureOf(triple) === architecture);
  const requests = [leading, ...others] as const;

  const detect = (): Detection =>
    detectRelease(architecture, census(), surroundings(architecture, moduleDocument, requests, options.clues));
  const { alternatives, ...release } = chooseRelease(architecture, options, comment, detect);
  const { subtargetIndex } = options;
  const subtargets = chooseSubtargets(release.target, { requests, module, subtargetIndex, census });
  const reshaped = release.beyondTables
    ? reshapedOpcodes(release.target, census()).concat(reorderedOpcodes(subtargets.subtargets[0], documents))
    : [];
  const picked = options.picked === true && !subtargets.assumed;
  const context = fileContext(
    { ...release, ...subtargets, picked, reshaped, module, foreign, placeholders: facts.placeholders },
    previous,
  );
  return { first, last, context, alternatives, notes: contextNotes(file, range, context, requests).concat(faults) };
}

/** A command that names its target and is meant to succeed says most about the file. */
function rank(request: SubtargetRequest): number {
  return (request.triple === '' ? 2 : 0) + (request.expectsFailure ? 1 : 0);
}

function isRustMir([document]: readonly Document[]): boolean {
  return document !== undefined && RUST_MIR.test(document.text.slice(0, RUST_HEAD_LENGTH));
}
