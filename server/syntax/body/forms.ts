// A file says the same few things over and over. Lines that differ only in the numbers of their virtual registers have
// one form, and are one statement. Forms that differ only in their immediates are of one family, which is parsed once.
import { isLineBreak } from '../text';
import type { Lexer } from './lexer';
import { DIGITS_THAT_FIT_64_BITS } from './literals';
import type { InstructionStatement, OperandSyntax, Statement } from './nodes';
import { parseLinesWithoutCode, parseStatement } from './statement';

/** Here what is blanked may be part of a name or of a comment that a node holds, or a number may be too large. */
const NOT_A_FORM = /["`]|%\d{10}|\/\*.*(?:%\d|\xff)/;
const IMMEDIATE_DIGIT = /\d(?<=[ -]\d{1,18})/g;
const BEYOND_LATIN_1 = /[\u0100-\uffff]/g;
const HAS_CODE = /^\s*[^\s;]/;
const NUMBER = /^-?\d+$/;
const LONGEST_FORM = 1000;
const ZERO = 0x30;

/** The same object for all lines of one family, which share all their nodes but the immediates. */
export function familyOf(statement: Statement): object {
  return statement.kind === 'instruction' ? statement.opcode : statement;
}

/** Works out once what is the same for all statements of a family. */
export function perFamily<Fact>(compute: (statement: Statement) => Fact): (statement: Statement) => Fact {
  const facts = new WeakMap<object, Fact>();
  return (statement) => {
    const family = familyOf(statement);
    let fact = facts.get(family);
    if (fact === undefined) facts.set(family, (fact = compute(statement)));
    return fact;
  };
}

interface Family {
  readonly first: InstructionStatement;
  /** Its line, with the registers blanked. */
  readonly key: string;
}

/** Parses bodies, and remembers their forms. Bare text must have a parser of its own. */
export class FormParser {
  private readonly forms = new Map<string, Statement>();
  private readonly families = new Map<string, Family>();
  /** The last to get a new form, which is often the next too. */
  private latest: Family | undefined = undefined;

  parseAll(lexer: Lexer, bare: boolean): Statement[] {
    const { text } = lexer;
    // A test's body often begins with as many CHECK lines as it has lines of code.
    const leading = parseLinesWithoutCode(lexer, 0);
    const statements = leading === undefined ? [] : [leading];
    const first = leading?.length ?? 0;
    const blanked = blankRegisters(text.slice(first));
    for (let offset = first, end = 0; offset < text.length;) {
      // Only the first statement after a line feed can have a form.
      const startsLine = offset >= end;
      if (startsLine) end = text.indexOf('\n', offset) + 1 || text.length;
      const key = startsLine && end - offset <= LONGEST_FORM ? blanked.slice(offset - first, end - first) : '';
      const statement = this.forms.get(key) ?? this.parseNew(lexer, offset, key, bare);
      statements.push(statement);
      offset += statement.length;
    }
    return statements;
  }

  private parseNew(lexer: Lexer, offset: number, key: string, bare: boolean): Statement {
    const guessed = this.relative(this.latest, key);
    if (guessed !== undefined) return guessed;
    if (!HAS_CODE.test(key)) return parseStatement(lexer, offset, bare);
    const familyKey = key.replace(IMMEDIATE_DIGIT, '0');
    const found = this.relative(this.families.get(familyKey), key);
    if (found !== undefined) return found;
    const statement = parseStatement(lexer, offset, bare);
    const isOneLine = statement.length === key.length && isLineBreak(key.charCodeAt(key.length - 1));
    if (statement.problem !== undefined || !isOneLine || NOT_A_FORM.test(key)) return statement;
    if (statement.kind === 'instruction') this.families.set(familyKey, { first: statement, key });
    this.forms.set(key, statement);
    return statement;
  }

  /** The line as a new form of a family, if it is one. */
  private relative(family: Family | undefined, key: string): Statement | undefined {
    const operands = family?.key.length === key.length ? operandsIn(key, family) : undefined;
    if (family === undefined || operands === undefined) return undefined;
    const statement = withOperands(family.first, operands);
    this.forms.set(key, statement);
    this.latest = family;
    return statement;
  }
}

/** The text with a zero for each digit of a register's number, and one character for all beyond Latin-1. */
function blankRegisters(text: string): string {
  // A regular expression takes five times as long. Outside quotes and comments, all characters past ASCII are faults.
  const bytes = Buffer.from(text.replace(BEYOND_LATIN_1, '\xff'), 'latin1');
  for (let at = text.indexOf('%'); at >= 0; at = text.indexOf('%', at)) {
    while (((bytes[++at] as number) ^ ZERO) < 10) bytes[at] = ZERO;
  }
  return bytes.toString('latin1');
}

/** The operands of a line as long as the family's, if it differs from those only in immediates. */
function operandsIn(key: string, family: Family): OperandSyntax[] | undefined {
  const operands = family.first.operands.slice();
  let compared = 0;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index] as OperandSyntax;
    if (operand.kind !== 'immediate' || operand.targetFlags !== undefined) continue;
    const { kind, start, end } = operand;
    const number = key.slice(start, end);
    if (!NUMBER.test(number) || number.length > DIGITS_THAT_FIT_64_BITS) continue;
    if (key.slice(compared, start) !== family.key.slice(compared, start)) return undefined;
    operands[index] = { kind, start, end, value: BigInt(number) };
    compared = end;
  }
  return key.slice(compared) === family.key.slice(compared) ? operands : undefined;
}

// Spelled out, since a spread makes an object of another hidden class, and every reader would pay for that.
function withOperands(first: InstructionStatement, operands: readonly OperandSyntax[]): InstructionStatement {
  const { kind, start, end, length, problem, marks, defCount, flags, opcode, notes, memory, comment, brace } = first;
  return { kind, start, end, length, problem, marks, operands, defCount, flags, opcode, notes, memory, comment, brace };
}
