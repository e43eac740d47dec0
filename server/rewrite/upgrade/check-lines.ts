// Finds the CHECK lines that spell something which the upgrade changes.
import { printDefs } from '../../ir/print';
import { Lexer } from '../../syntax/body/lexer';
import type { InstructionStatement } from '../../syntax/body/nodes';
import { parseStatement } from '../../syntax/body/statement';
import { directivesIn, readChecks } from '../../syntax/filecheck/checks';
import { patternStart, type Directive } from '../../syntax/filecheck/directives';
import { piecesOf } from '../../syntax/filecheck/pattern';
import { applyEdits, shifted, shiftedEdits, type Name } from '../../syntax/span';
import type { Document, SourceFile } from '../../syntax/tree';
import type { Target } from '../../target/model';
import type { Setting } from './function';
import { isRetiredKey } from './header';
import { InstructionSite } from './instruction';
import { fixedSite, left, MISFIT, UNCHANGED, type Reading, type Site } from './model';
import { counterpartOf, counterpartOn } from './opcodes';
import { operandPlan } from './operand-plan';
import { respell } from './spellings';

const ONLY_SPACE = /^\{\{(?:\^|\$|\^? [*+]?)\}\}$/;
/** Whether a hole can match more than one operand. */
const WIDE = /(?<!\\)[.,]|\[\^| /;
const OPCODE = /(?<![\w.@%$&])[A-Z][A-Z0-9]*(?:_\w+|[A-Z]{2})(?!\w)/;
const DEFS = /^(?:[a-z-]+ +)*[%$][^=]*= *(?:[a-z-]+ +)*$/;
/** What follows the operands: memory operands, or the end of a remark. */
const AFTER_OPERANDS = / ::| \(in function|$/;
/** The sizes and alignments that are no longer printed so, and that no respelling has caught. */
const OLD_SIZE = /\((?:[a-z-]+ )*(?:load|store) \d+(?![\d ,)])/;
const UNCERTAIN = left('it needs regenerating');
const LONGEST_WORD = 40;

/** `offset` is the document's. Only the prefixes that a RUN line uses count: any other such line is a comment. */
export function* checkSites(file: SourceFile, document: Document, offset: number, setting: Setting): Generator<Site> {
  for (const directive of directivesIn(document, readChecks(file))) yield checkSite(directive, offset, setting);
}

function checkSite(directive: Directive, base: number, setting: Setting): Site {
  const text = directive.pattern;
  const column = patternStart(directive);
  const offset = base + column;
  const pattern = { start: offset, end: base + directive.end };
  const holes = piecesOf(directive)
    .filter(({ kind }) => kind !== 'text')
    .map(({ start, end }) => ({
      start: start - column,
      end: end - column,
      text: text.slice(start - column, end - column),
    }));
  const { to, era } = setting;
  const code = withoutHoles(text, holes);
  const respellings = respell(code, { ...setting, classOf: (name) => setting.classOf?.(name) });
  const key = /^\s*([\w-]+):/.exec(code)?.[1];
  const printedOtherwise =
    respellings.some((edit) => edit.text === 'basealign') ||
    (setting.sizes && OLD_SIZE.test(code)) ||
    (code.match(/(?<=:)\w+/g) ?? []).some((name) => setting.narrowedFrom?.has(name));
  if (printedOtherwise || (key !== undefined && isRetiredKey(key, to))) return fixedSite(pattern, UNCERTAIN);

  const plain: Site = {
    ...pattern,
    fitsTarget: true,
    respellings: shiftedEdits(respellings, offset),
    read: () => UNCHANGED,
  };
  const { 0: name, index } = OPCODE.exec(code) ?? {};
  if (name === undefined || index === undefined) return plain;
  const opcode = { start: index, end: index + name.length, text: name };
  const end = opcode.end + code.slice(opcode.end).search(AFTER_OPERANDS);
  const isNarrow = !holes.some(
    (hole) => opcode.end <= hole.start && hole.start < end && !ONLY_SPACE.test(hole.text) && WIDE.test(hole.text),
  );
  // A pattern that does not spell the results gets stand-ins for them, in place of whatever precedes the opcode.
  const cut = DEFS.test(code.slice(0, index)) ? 0 : index;
  const standIns = cut === 0 && index > 0 ? '' : printDefs(Array<string>(era.opcode(name)?.defCount ?? 0).fill('%0'));
  const shift = standIns.length - cut;
  const parsed = parseStatement(new Lexer(standIns + code.slice(cut, end)), 0, false);
  const statement = isNarrow && parsed.kind === 'instruction' && parsed.problem === undefined ? parsed : undefined;
  const line = {
    text: standIns + text.slice(cut),
    offset: offset - shift,
    respellings: shiftedEdits(
      respellings.filter(({ start }) => start >= cut),
      shift,
    ),
    isPattern: true,
  };
  const whole = statement && new InstructionSite({ ...line, statement }, setting);
  const leading = plain.respellings.filter(({ start }) => start < offset + cut);
  const partial = { opcode, statement, rest: code.slice(opcode.end, end), plain };
  return {
    ...plain,
    fitsTarget: whole?.fitsTarget === true || (to.opcode(name) !== undefined && !isComplete(statement)),
    read(from) {
      const reading = whole?.read(from) ?? MISFIT;
      if (reading.kind === 'rewritten') return { ...reading, edits: leading.concat(reading.edits) };
      return reading.kind !== 'misfit' || (cut === 0 && isComplete(statement))
        ? reading
        : readPartly(partial, from, setting);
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
  from: Target,
  { to, subtargets }: Setting,
): Reading {
  const old = from.opcode(opcode.text);
  if (old === undefined) {
    const longer = from.opcode(`${opcode.text}_e32`) ?? from.opcode(`${opcode.text}_e64`);
    return longer === undefined || counterpartOf(longer, to)?.name.startsWith(opcode.text) ? UNCHANGED : UNCERTAIN;
  }
  const next = counterpartOn(subtargets, old, from, to);
  const plan = next && operandPlan(old, next, { from, to });
  if (
    next === undefined ||
    typeof plan !== 'object' ||
    (/^(?:INLINEASM|SI_PC_ADD_REL_OFFSET)$/.test(old.name) && /\d{6}|[+] \d/.test(rest))
  )
    return UNCERTAIN;
  const spelled = statement && old.defCount + statement.operands.length - statement.defCount;
  const onlyHoles = /^[\s%0]*$/.test(rest) && (statement === undefined || spelled === old.defCount);
  const operandsHold = plan.isIdentity || onlyHoles || (spelled !== undefined && spelled <= plan.keptPrefix);
  if (!operandsHold || (plan.newImplicit.length > 0 && rest.includes('implicit'))) return UNCERTAIN;
  if (next.name === old.name) return UNCHANGED;
  return { kind: 'rewritten', edits: [...plain.respellings, { ...shifted(opcode, plain.start), text: next.name }] };
}

/** The pattern as MIR of the same length, in which each hole is a register, or digits where it continues a word. */
function withoutHoles(pattern: string, holes: readonly Name[]): string {
  const filled = holes.map(({ start, end, text }) => {
    const continuesWord = /(?:[%$][\w.]*|[}\]])$/.test(pattern.slice(Math.max(0, start - LONGEST_WORD), start));
    const filling = ONLY_SPACE.test(text)
      ? ' '.repeat(text.length)
      : (continuesWord ? '0' : '%').padEnd(text.length, '0');
    return { start, end, text: filling };
  });
  return applyEdits(pattern, filled);
}
