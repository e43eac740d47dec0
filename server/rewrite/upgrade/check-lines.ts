// Finds the CHECK lines that spell something which the upgrade changes.
import { printDefs } from '../../ir/print';
import { Lexer } from '../../syntax/body/lexer';
import type { InstructionStatement } from '../../syntax/body/nodes';
import { parseStatement } from '../../syntax/body/statement';
import { directivesIn, readChecks } from '../../syntax/filecheck/checks';
import { matchesIn, shifted, shiftedEdits, type Name } from '../../syntax/span';
import type { Document, SourceFile } from '../../syntax/tree';
import type { Opcode, Target } from '../../target/model';
import type { Setting } from './function';
import { isRetiredKey } from './header';
import { InstructionSite } from './instruction';
import { ONLY_HOLES, opcodesMatching, operandsHold, stillMatches, type LooseName } from './loose-names';
import {
  crosses,
  fixedSite,
  left,
  MISFIT,
  plainSite,
  UNCHANGED,
  type Migration,
  type Reading,
  type Site,
} from './model';
import { counterpartOn } from './opcodes';
import { operandPlan } from './operand-plan';
import { hasOnlyNarrowHoles, operandsFrom, patternOf, type Pattern } from './pattern';
import { respell } from './spellings';

const OPCODE = /(?<![\w.@%$&])[A-Z][A-Z0-9]*(?:_\w+|[A-Z]{2})(?!\w)/g;
const DEFS = /^(?:[a-z-]+ +)*[%$][^=]*= *(?:[a-z-]+ +)*$/;
/** The sizes and alignments that are no longer printed so, and that no respelling has caught. */
const OLD_SIZE = /\((?:[a-z-]+ )*(?:load|store) \d+(?![\d ,)])/;
/** What llc no longer prints, from a release on: typed pointers, labels without `.L`, and a resource as a pointer. */
const NO_LONGER_PRINTED: readonly (readonly [RegExp, release: number])[] = [
  [/(?:from|into|on) `[^`]*\* /, 17],
  [/ BB\d+_\d/, 14],
  [/\bcustom "?(?:BufferResource|ImageResource|TargetCustom)/, 16],
];
const UNCERTAIN = left('it needs regenerating');

/** `offset` is the document's. Only the prefixes that a RUN line uses count: any other such line is a comment. */
export function* checkSites(file: SourceFile, document: Document, offset: number, setting: Setting): Generator<Site> {
  /** The opcode of the line that a `-SAME` would continue. */
  let continued: LooseName | undefined;
  for (const directive of directivesIn(document, readChecks(file))) {
    const pattern = patternOf(directive, offset);
    const site = checkSite(pattern, setting);
    const name = directive.kind === 'SAME' && pattern.names.length === 0 ? continued : undefined;
    continued = name ?? pattern.names[0];
    yield name === undefined
      ? site
      : provided(site, setting.to, (migration) => operandsHold(name, operandsFrom(pattern, 0), migration));
  }
}

/** The patterns that RUN lines give to `--implicit-check-not`. */
export function implicitCheckSites(file: SourceFile, setting: Setting): Site[] {
  const values = readChecks(file).commands.flatMap(({ implicitNots }) => implicitNots);
  return [...new Map(values.map((value) => [value.start, value])).values()].map(({ start, end, text }) => {
    const site = checkSite(patternOf({ pattern: text, end: text.length, literal: false }, start), setting);
    if (end - start === text.length) return site;
    // Quotes or escapes stand inside it, so edits would miss their places.
    const read = (from: Target): Reading => (site.read(from).kind === 'unchanged' ? UNCHANGED : UNCERTAIN);
    return site.respellings.length > 0 ? fixedSite(site, UNCERTAIN) : { ...site, read };
  });
}

function checkSite(pattern: Pattern, setting: Setting): Site {
  const { text, offset, code, names } = pattern;
  const span = { start: offset, end: offset + text.length };
  // A pattern's register numbers are not the function's, so no class follows by them.
  const respellings = respell(code, { ...setting, classOf: (name) => setting.classOf?.(name) });
  if (respellings.some((edit) => edit.text === 'basealign') || isPrintedOtherwise(code, setting))
    return fixedSite(span, UNCERTAIN);
  const plain = plainSite(span, shiftedEdits(respellings, offset));
  const [opcode] = matchesIn({ start: 0, text: code }, OPCODE);
  const isLoose = opcode === undefined || names.some(({ start, hasRegex }) => hasRegex && start < opcode.end);
  const site = isLoose ? looseSite(pattern, plain, setting.to) : instructionSite(pattern, opcode, plain, setting);
  const others = isLoose ? names.slice(1) : names.filter(({ start }) => start >= opcode.end);
  return provided(site, setting.to, (migration) => others.every((name) => holds(pattern, name, migration)));
}

/** The site, which needs regenerating unless the condition holds. */
function provided(site: Site, to: Target, condition: (migration: Migration) => boolean): Site {
  return { ...site, read: (from) => (condition({ from, to }) ? site.read(from) : UNCERTAIN) };
}

function holds(pattern: Pattern, name: LooseName, migration: Migration): boolean {
  const operands = operandsFrom(pattern, name.end).replace(/^[\w%]*/, '');
  return stillMatches(name, migration) && operandsHold(name, operands, migration);
}

function isPrintedOtherwise(code: string, { era, to, sizes, narrowedFrom }: Setting): boolean {
  const key = /^\s*([\w-]+):/.exec(code)?.[1];
  return (
    (sizes && OLD_SIZE.test(code)) ||
    NO_LONGER_PRINTED.some(([old, release]) => crosses({ from: era, to }, release) && old.test(code)) ||
    (code.match(/(?<=:)\w+/g) ?? []).some((name) => narrowedFrom?.has(name)) ||
    (key !== undefined && isRetiredKey(key, to))
  );
}

/** For a pattern that gives no opcode by its whole name. It never follows, but it must not stop matching unseen. */
function looseSite(pattern: Pattern, plain: Site, to: Target): Site {
  const [name] = pattern.names;
  if (name === undefined) return plain;
  const fitsTarget = opcodesMatching(name, to).length > 0;
  return provided({ ...plain, fitsTarget }, to, (migration) => holds(pattern, name, migration));
}

function instructionSite(pattern: Pattern, opcode: Name, plain: Site, setting: Setting): Site {
  const { text, offset, code } = pattern;
  const { to, era } = setting;
  const rest = operandsFrom(pattern, opcode.end);
  const end = opcode.end + rest.length;
  const isNarrow = hasOnlyNarrowHoles(pattern, { start: opcode.end, end });
  // A pattern that does not spell the results gets stand-ins for them, in place of whatever precedes the opcode.
  const spellsDefs = DEFS.test(code.slice(0, opcode.start));
  const cut = spellsDefs ? 0 : opcode.start;
  const standIns = spellsDefs ? '' : printDefs(Array<string>(era.opcode(opcode.text)?.defCount ?? 0).fill('%0'));
  const parsed = parseStatement(new Lexer(standIns + code.slice(cut, end)), 0, false);
  const statement = isNarrow && parsed.kind === 'instruction' && parsed.problem === undefined ? parsed : undefined;
  const lineStart = offset + cut - standIns.length;
  const leading = plain.respellings.filter(({ start }) => start < offset + cut);
  const respellings = shiftedEdits(
    plain.respellings.filter((edit) => !leading.includes(edit)),
    -lineStart,
  );
  const line = { text: standIns + text.slice(cut), offset: lineStart, respellings, isPattern: true };
  const whole = statement && new InstructionSite({ ...line, statement }, setting);
  const partial = { opcode, statement, rest, plain };
  const loose = (): Site => looseSite(pattern, plain, to);
  const isKnown = to.opcode(opcode.text) !== undefined;
  return {
    ...plain,
    fitsTarget: whole?.fitsTarget === true || (isKnown ? !isComplete(statement) : loose().fitsTarget),
    read(from) {
      const old = from.opcode(opcode.text);
      if (old === undefined) return cut === 0 && isComplete(statement) ? MISFIT : loose().read(from);
      const reading = whole?.read(from) ?? MISFIT;
      if (reading.kind === 'rewritten') return { ...reading, edits: leading.concat(reading.edits) };
      return reading.kind !== 'misfit' || (cut === 0 && isComplete(statement))
        ? reading
        : readPartly(partial, old, from, setting);
    },
  };
}

/** Whether a pattern goes on past its explicit operands, so that it lists them all. */
function isComplete(statement: InstructionStatement | undefined): boolean {
  return statement?.operands.some((operand) => operand.kind === 'register' && operand.name.text === 'exec') === true;
}

interface PartialPattern {
  readonly opcode: Name;
  /** Present if it is known how many operands it spells. */
  readonly statement: InstructionStatement | undefined;
  /** What follows the opcode. */
  readonly rest: string;
  readonly plain: Site;
}

/** A pattern that spells only part of an instruction can follow a new name, if it stops before anything else changes. */
function readPartly(
  { opcode, statement, rest, plain }: PartialPattern,
  old: Opcode,
  from: Target,
  { to, subtargets }: Setting,
): Reading {
  const next = counterpartOn(subtargets, old, from, to);
  const plan = next && operandPlan(old, next, { from, to });
  if (
    next === undefined ||
    typeof plan !== 'object' ||
    (/^(?:INLINEASM|SI_PC_ADD_REL_OFFSET)$/.test(old.name) && /\d{6}|[+] \d/.test(rest))
  )
    return UNCERTAIN;
  const spelled = statement && old.defCount + statement.operands.length - statement.defCount;
  const onlyHoles = ONLY_HOLES.test(rest) && (statement === undefined || spelled === old.defCount);
  const staysBefore = plan.isIdentity || onlyHoles || (spelled !== undefined && spelled <= plan.keptPrefix);
  if (!staysBefore || (plan.newImplicit.length > 0 && rest.includes('implicit'))) return UNCERTAIN;
  if (next.name === old.name) return UNCHANGED;
  return { kind: 'rewritten', edits: [...plain.respellings, { ...shifted(opcode, plain.start), text: next.name }] };
}
