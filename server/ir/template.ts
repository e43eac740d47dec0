// What the instructions of one family have in common once their names are looked up.
import { familyOf } from '../syntax/body/forms';
import {
  RegisterFlag,
  type InstructionStatement,
  type LowLevelType,
  type NoteSyntax,
  type OperandSyntax,
  type RegisterSyntax,
} from '../syntax/body/nodes';
import { digitsOf } from '../syntax/body/registers';
import { compact, NONE } from '../syntax/lists';
import type { Span } from '../syntax/span';
import type { Opcode, PhysicalRegister, RegisterBank, RegisterClass, SubRegIndex, Target } from '../target/model';
import { unknownOpcode, unknownSubRegIndex } from '../target/stand-ins';
import { isInlineAsm, isPhi, type Details, type Note } from './instruction';
import { NO_SUFFIXES, type Suffixes } from './operands';
import { Pattern } from './twins';
import { roleOf, type Role } from './virtual-register';

export interface Template {
  /** One of the family's. */
  readonly statement: InstructionStatement;
  readonly target: Target;
  readonly opcode: Opcode;
  readonly details: Details;
  readonly explicitCount: number;
  /** Explicit operands come first: llc moves one that is written after an implicit one forward. */
  readonly operands: readonly OperandTemplate[];
  /** Those that are virtual registers, as written. */
  readonly mentions: readonly MentionTemplate[];
  readonly namesBlocks: boolean;
  readonly opensBundle: boolean;
  /** What the family's patterns grow from. What holds for a PHI or a bundle depends on the neighbours: they have none. */
  readonly pattern: Pattern | undefined;
}

export interface OperandTemplate {
  /** Its position in the statement. */
  readonly written: number;
  /** Its position in `mentions`, or -1. */
  readonly mention: number;
  /** Of a physical register that the target has. */
  readonly register: PhysicalRegister | undefined;
  /** The index after a register, or the one that the operand is. */
  readonly subReg: SubRegIndex | undefined;
  readonly suffixes: Suffixes;
}

export interface MentionTemplate {
  readonly syntax: RegisterSyntax;
  /** Where its number is written, unless it has a name. */
  readonly digits: Span | undefined;
  /** Its position in `operands`. */
  readonly index: number;
  readonly subReg: SubRegIndex | undefined;
  readonly suffixes: Suffixes;
  readonly role: Role;
  /** Whether it leaves its register regular, as far as the line alone shows. */
  readonly isPlain: boolean;
  /** Whether it has a class or a type. */
  readonly annotates: boolean;
  readonly className: string | undefined;
  readonly registerClass: RegisterClass | undefined;
  readonly bank: RegisterBank | undefined;
  readonly type: LowLevelType | undefined;
}

const templates = new WeakMap<object, Template>();

export function templateOf(statement: InstructionStatement, target: Target): Template {
  const family = familyOf(statement);
  let template = templates.get(family);
  if (template?.target !== target) templates.set(family, (template = resolve(statement, target)));
  return template;
}

function resolve(statement: InstructionStatement, target: Target): Template {
  const opcode = target.opcode(statement.opcode.text) ?? unknownOpcode(statement.opcode.text);
  const isExplicit = isInlineAsm(opcode) ? () => true : isWrittenExplicit;
  const explicitCount = statement.operands.filter(isExplicit).length;
  const opensBundle = statement.brace !== undefined;
  const readsInOrder = !isPhi(opcode) && !opensBundle;
  const operands = new Array<OperandTemplate>(statement.operands.length);
  const mentions: MentionTemplate[] = [];
  let namesBlocks = false;
  for (let written = 0, explicit = 0, implicit = explicitCount; written < operands.length; written++) {
    const syntax = statement.operands[written] as OperandSyntax;
    const index = isExplicit(syntax) ? explicit++ : implicit++;
    const operand = (operands[index] = operandTemplate(syntax, written, mentions.length, target));
    namesBlocks ||= syntax.kind === 'block';
    if (syntax.kind !== 'register' || !syntax.virtual) continue;
    const { subReg, suffixes } = operand;
    const { flags } = syntax;
    const role = roleOf(flags, opcode);
    const className = syntax.registerClass?.text;
    const registerClass = className === undefined ? undefined : target.registerClass(className);
    mentions.push({
      syntax,
      digits: digitsOf(syntax),
      index,
      subReg,
      suffixes,
      role,
      isPlain:
        role === 'def'
          ? flags === RegisterFlag.Def && subReg === undefined
          : readsInOrder && (flags & RegisterFlag.Killed) === 0,
      annotates: suffixes.showsClass || suffixes.showsType,
      className,
      registerClass,
      bank: className === undefined || registerClass !== undefined ? undefined : target.bank(className),
      type: syntax.type?.type,
    });
  }
  return {
    statement,
    target,
    opcode,
    details: detailsOf(statement, opcode),
    explicitCount,
    operands,
    mentions: compact(mentions),
    namesBlocks,
    opensBundle,
    pattern: readsInOrder ? new Pattern(undefined) : undefined,
  };
}

function isWrittenExplicit(syntax: OperandSyntax): boolean {
  return syntax.kind !== 'register' || (syntax.flags & RegisterFlag.Implicit) === 0;
}

function detailsOf({ text, flags, notes, memory, problem }: InstructionStatement, { known }: Opcode): Details {
  const noteOf = ({ keyword, start, end }: NoteSyntax): Note => ({
    keyword: keyword.text,
    text: text.slice(start, end),
  });
  return {
    flags: flags.length === 0 ? NONE : flags.map((flag) => flag.text),
    notes: notes.length === 0 ? NONE : notes.map(noteOf),
    memory,
    isBroken: !known || problem !== undefined,
  };
}

function operandTemplate(syntax: OperandSyntax, written: number, mention: number, target: Target): OperandTemplate {
  if (syntax.kind !== 'register') {
    const subReg = syntax.kind === 'subRegIndex' ? subRegIndexNamed(syntax.name.text, target) : undefined;
    return { written, mention: -1, register: undefined, subReg, suffixes: NO_SUFFIXES };
  }
  const register = syntax.virtual ? undefined : target.register(syntax.name.text);
  const subReg = syntax.subReg && subRegIndexNamed(syntax.subReg.text, target);
  return { written, mention: syntax.virtual ? mention : -1, register, subReg, suffixes: suffixesOf(syntax) };
}

function subRegIndexNamed(name: string, target: Target): SubRegIndex {
  return target.subRegIndex(name) ?? unknownSubRegIndex(name);
}

function suffixesOf({ tiedDef, registerClass, type }: RegisterSyntax): Suffixes {
  if ((tiedDef ?? registerClass ?? type) === undefined) return NO_SUFFIXES;
  return { tiedDef: tiedDef?.value ?? -1, showsClass: registerClass !== undefined, showsType: type !== undefined };
}
