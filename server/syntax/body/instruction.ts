import { NONE } from '../lists';
import type { Name, Span } from '../span';
import { atDumpFlags, parseDumpNode, parseDumpOperand } from './dump';
import { INSTRUCTION_FLAGS, NOTE_KEYWORDS } from './keywords';
import { appended, attempt, Token, type Lexer } from './lexer';
import { expectIrName, takeInteger64, takeQuotable } from './literals';
import { parseMemoryOperand } from './memory';
import { parseMetadata } from './metadata';
import { RegisterFlag, type NoteSyntax, type OperandSyntax, type ParsedMemoryOperand, type ValueSyntax } from './nodes';
import { atRegister, parseRegister } from './registers';
import { parseValue } from './values';

const COMMA_OPTIONAL_AFTER = new Set(['cfi-type', 'debug-instr-number']);
/** After a fault, these still tell what the line refers to. */
const SALVAGED_VALUES = new Set([Token.Block, Token.Stack, Token.FixedStack, Token.SubRegIndex, Token.Global]);

/** An instruction as far as it has been read. */
class InstructionDraft {
  operands: OperandSyntax[] = [];
  defCount = 0;
  flags: readonly Name[] = NONE;
  opcode: Name | undefined;
  notes: readonly NoteSyntax[] = NONE;
  memory: readonly ParsedMemoryOperand[] = NONE;
}

/** Reads up to the line's end or a bundle's `{`. */
export function parseInstruction(lexer: Lexer): InstructionDraft {
  const draft = new InstructionDraft();
  if (!attempt(readInstruction, lexer, draft)) salvage(lexer, draft);
  return draft;
}

function readInstruction(lexer: Lexer, draft: InstructionDraft): void {
  while (atRegister(lexer)) {
    draft.operands.push(parseRegister(lexer, RegisterFlag.Def));
    draft.defCount++;
    if (!lexer.accept(Token.Comma)) break;
  }
  if (draft.defCount > 0) lexer.expect(Token.Equal, '`=` after the defined registers');
  while (lexer.at(Token.Word) && INSTRUCTION_FLAGS.has(lexer.value()))
    draft.flags = appended(draft.flags, lexer.takeName());
  draft.opcode = lexer.expectName(Token.Word, 'an opcode');

  while (!atOperandsEnd(lexer)) {
    const dumped = lexer.bare ? parseDumpOperand(lexer) : undefined;
    if (dumped !== undefined) draft.operands.push(dumped);
    else if (atRegister(lexer)) draft.operands.push(parseRegister(lexer, 0));
    else if (noteRank(lexer) >= 0) readNotes(lexer, draft);
    else draft.operands.push(parseValue(lexer, draft.opcode.text));
    if (!atOperandsEnd(lexer) && !lexer.accept(Token.Comma) && !atDumpFlags(lexer)) reportMissingComma(lexer);
  }
  if (lexer.accept(Token.DoubleColon)) readMemoryOperands(lexer, draft);
}

function atOperandsEnd(lexer: Lexer): boolean {
  return lexer.token === Token.End || lexer.token === Token.DoubleColon || lexer.token === Token.LeftBrace;
}

function reportMissingComma(lexer: Lexer): void {
  const startsOperand = lexer.token > Token.Invalid && lexer.token < Token.Comma;
  // After an earlier fault, this is more likely prose than a list.
  if (lexer.problem !== undefined || (!startsOperand && !lexer.at(Token.LeftParen)))
    lexer.fail('`,` or the end of the instruction');
  lexer.reportMissingComma('operand');
}

function noteRank(lexer: Lexer): number {
  return lexer.at(Token.Word) ? NOTE_KEYWORDS.indexOf(lexer.value()) : -1;
}

function readNotes(lexer: Lexer, draft: InstructionDraft): void {
  for (let last = -1; !atOperandsEnd(lexer);) {
    const rank = noteRank(lexer);
    if (rank <= last) lexer.fail(`the end of the operands after \`${NOTE_KEYWORDS[last]}\``);
    last = rank;
    const keyword = lexer.takeName();
    const value = parseNoteValue(lexer, keyword.text);
    const text = lexer.written(keyword.start, value.end);
    draft.notes = draft.notes.concat({ start: keyword.start, end: value.end, text, keyword, value });
    if (keyword.text === 'debug-location' || atOperandsEnd(lexer)) continue;
    if (!lexer.accept(Token.Comma) && !COMMA_OPTIONAL_AFTER.has(keyword.text)) reportMissingComma(lexer);
  }
}

function parseNoteValue(lexer: Lexer, keyword: string): ValueSyntax {
  const span: Span = lexer.span();
  switch (keyword) {
    case 'pre-instr-symbol':
    case 'post-instr-symbol':
      if (!lexer.at(Token.Symbol)) lexer.fail('a symbol such as `<mcsymbol name>`');
      return { kind: 'mcSymbol', ...span, name: takeQuotable(lexer) };
    case 'cfi-type':
    case 'debug-instr-number':
      return { kind: 'immediate', ...span, value: takeInteger64(lexer, 'a number') };
    case 'deactivation-symbol':
      return { kind: 'global', ...span, name: expectIrName(lexer, Token.Global, 'a global') };
    default:
      return parseDumpNode(lexer) ?? parseMetadata(lexer, keyword === 'debug-location' ? 'location' : 'reference');
  }
}

function readMemoryOperands(lexer: Lexer, draft: InstructionDraft): void {
  const memory: ParsedMemoryOperand[] = [];
  draft.memory = memory;
  while (!lexer.at(Token.End) && !lexer.at(Token.LeftBrace)) {
    memory.push(parseMemoryOperand(lexer));
    if (!lexer.at(Token.End) && !lexer.at(Token.LeftBrace) && !lexer.accept(Token.Comma)) reportMissingComma(lexer);
  }
}

/** Collects what the rest of a faulty line names, so that its registers stay defined and findable. */
function salvage(lexer: Lexer, draft: InstructionDraft): void {
  while (!lexer.at(Token.End) && !lexer.at(Token.LeftBrace)) {
    const before = lexer.start;
    attempt(salvageOne, lexer, draft);
    if (lexer.start === before) lexer.advance();
  }
}

function salvageOne(lexer: Lexer, draft: InstructionDraft): void {
  const inDefs = draft.opcode === undefined;
  if (atRegister(lexer)) {
    draft.operands.push(parseRegister(lexer, inDefs ? RegisterFlag.Def : 0));
    if (inDefs) draft.defCount++;
  } else if (inDefs) {
    if (lexer.at(Token.Word) && /^[A-Z]/.test(lexer.value())) draft.opcode = lexer.takeName();
  } else if (SALVAGED_VALUES.has(lexer.token)) {
    draft.operands.push(parseValue(lexer, ''));
  }
}
