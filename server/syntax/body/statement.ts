import { compact, NONE } from '../lists';
import type { Span } from '../span';
import { isLineBreak, lineEnd, nextLineStart } from '../text';
import { readLabelTail, readLiveIns, readSuccessors } from './block-header';
import { braceAfterComment } from './dump';
import { parseInstruction } from './instruction';
import { attempt, Token, type Lexer } from './lexer';
import { takeNumberedName } from './literals';
import type { BlankStatement, BlockAttribute, LiveInSyntax, Statement, SuccessorSyntax } from './nodes';

const MAX_LINE_LENGTH = 1_000_000;
/** It does not count: llc lists every tuple of AMDGPU's in one, which is past the limit by itself. */
const WHOLE_MASK = /(?:<regmask|CustomRegMask\()[$\w, ]{0,2000000}/;

/** What llc's `-print-after` dumps add to MIR: slot indices before a line, and lines that describe the frame. */
const SLOT_INDEX = /(?:\d+B[\t ])?/y;
const DUMP_HEADER =
  /(?:Function Live Ins|Frame Objects|Jump Tables|Constant Pool|(?:fi|cp)#-?\d+|%jump-table\.\d+):|(?:save|restore|save\/restore) points?\b/y;

/** Taken for an instruction, such a line would join two blocks and put errors on both. A lone `b` may start an opcode. */
const MISSPELT_LABEL = /bb(?![\w.])|bb?\d|b[.:]|[A-Za-z]{1,4}\.\d|:[ \t]*(?:[;\r\n]|$)/y;

/** Half of a test's lines are FileCheck's, so a run of them is one statement. */
const LINES_WITHOUT_CODE = /(?:[ \t]*(?:;[^\r\n]*)?(?:\r\n?|\n))+/y;

/** Parses the statement that starts at `base`. It depends on nothing before that offset. */
export function parseStatement(lexer: Lexer, base: number, bare: boolean): Statement {
  const { text } = lexer;
  const skipped = parseLinesWithoutCode(lexer, base);
  if (skipped !== undefined) return skipped;
  SLOT_INDEX.lastIndex = base;
  const codeStart = lexer.skipSpaces(bare && SLOT_INDEX.test(text) ? SLOT_INDEX.lastIndex : base);
  DUMP_HEADER.lastIndex = codeStart;
  // Whether a `#` line is a comment depends on its indent, which the container judges.
  if (text[codeStart] === '#' || (bare && DUMP_HEADER.test(text))) return skipLine(lexer, base, codeStart);
  if (startsLongLine(text, base)) {
    const statement = skipLine(lexer, base, codeStart);
    const message = `this line is longer than the limit of ${MAX_LINE_LENGTH} characters`;
    return { ...statement, problem: { start: statement.start, end: statement.start + 1, message } };
  }
  if (text[codeStart] === ';') return skipLine(lexer, base, codeStart);
  lexer.begin(base, codeStart, bare);
  const start = lexer.here;
  if (lexer.at(Token.End)) return blank(lexer, start);
  if (lexer.at(Token.Label)) return parseLabel(lexer, start);
  if (lexer.accept(Token.RightBrace)) return { ...blank(lexer, start), kind: 'bundleEnd' };
  if (lexer.atWord('liveins')) {
    const items: LiveInSyntax[] = [];
    if (!attempt(readLiveIns, lexer, items)) skipTokens(lexer);
    return { ...blank(lexer, start), kind: 'liveins', items };
  }
  if (lexer.atWord('successors')) {
    const items: SuccessorSyntax[] = [];
    if (!attempt(readSuccessors, lexer, items)) skipTokens(lexer);
    return { ...blank(lexer, start), kind: 'successors', items };
  }
  MISSPELT_LABEL.lastIndex = lexer.start;
  if (!MISSPELT_LABEL.test(text)) return parseInstructionStatement(lexer, start);
  lexer.reportExpected('a label such as `bb.0:`');
  return parseLabel(lexer, start);
}

function parseLinesWithoutCode(lexer: Lexer, base: number): Statement | undefined {
  LINES_WITHOUT_CODE.lastIndex = base;
  return LINES_WITHOUT_CODE.test(lexer.text) ? skipTo(base, base, LINES_WITHOUT_CODE.lastIndex) : undefined;
}

/** A line is measured once, however many statements it holds. */
function startsLongLine(text: string, offset: number): boolean {
  if (text.length - offset <= MAX_LINE_LENGTH || (offset > 0 && !isLineBreak(text.charCodeAt(offset - 1))))
    return false;
  const line = text.slice(offset, lineEnd(text, offset));
  return line.length > MAX_LINE_LENGTH && line.replace(WHOLE_MASK, '').length > MAX_LINE_LENGTH;
}

function parseInstructionStatement(lexer: Lexer, start: number): Statement {
  const { operands, defCount, flags, opcode, notes, memory } = parseInstruction(lexer);
  const end = Math.max(start, lexer.consumed);
  const opens = lexer.at(Token.LeftBrace);
  const brace = opens ? lexer.span() : braceAfterComment(lexer);
  if (opens) lexer.advance();
  return {
    kind: 'instruction',
    start,
    end,
    length: statementLength(lexer),
    problem: lexer.problem,
    marks: lexer.marks,
    operands: compact(operands),
    defCount,
    flags,
    opcode: opcode ?? { start: end, end, text: '' },
    notes,
    memory: compact(memory),
    comment: trailingComment(lexer),
    brace,
  };
}

function parseLabel(lexer: Lexer, start: number): Statement {
  const id = lexer.at(Token.Label) && lexer.numberEnd > lexer.valueStart ? takeNumberedName(lexer) : undefined;
  const attributes: BlockAttribute[] = [];
  if (id === undefined || !attempt(readLabelTail, lexer, attributes)) skipTokens(lexer);
  return { ...blank(lexer, start), kind: 'label', id, attributes };
}

function blank(lexer: Lexer, start: number): BlankStatement {
  const { problem, marks } = lexer;
  const end = Math.max(start, lexer.consumed);
  return { kind: 'blank', start, end, length: statementLength(lexer), problem, marks };
}

function skipLine(lexer: Lexer, base: number, codeStart: number): BlankStatement {
  return skipTo(base, codeStart, nextLineStart(lexer.text, codeStart));
}

function skipTo(base: number, codeStart: number, end: number): BlankStatement {
  const start = codeStart - base;
  return { kind: 'blank', start, end: start, length: end - base, problem: undefined, marks: NONE };
}

function skipTokens(lexer: Lexer): void {
  while (!lexer.at(Token.End)) lexer.advance();
}

/** If more code follows on the line, it is the next statement's. */
function statementLength(lexer: Lexer): number {
  return (lexer.at(Token.End) ? nextLineStart(lexer.text, lexer.start) : lexer.start) - lexer.base;
}

function trailingComment(lexer: Lexer): Span | undefined {
  if (lexer.text[lexer.start] !== ';') return undefined;
  return { start: lexer.here, end: lineEnd(lexer.text, lexer.start) - lexer.base };
}
