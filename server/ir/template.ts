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
import { compact, NONE } from '../syntax/lists';
import type { Opcode, PhysicalRegister, RegisterClass, SubRegIndex, Target } from '../target/model';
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

export interface MentionTemplate extends OperandTemplate {
  readonly syntax: RegisterSyntax;
  /** Its position in `operands`. */
  readonly index: number;
  readonly role: Role;
  /** Whether it leaves its register regular, as far as the line alone shows. */
  readonly isPlain: boolean;
  /** Where its number stands in the statement; -1 if it has a name. */
  readonly digitsStart: number;
  readonly digitsEnd: number;
  /** What is written after it. */
  readonly className: string | undefined;
  readonly registerClass: RegisterClass | undefined;
  readonly type: LowLevelType | undefined;
}

const CLASS_SUFFIX: Suffixes = { ...NO_SUFFIXES, showsClass: true };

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
    namesBlocks ||= syntax.kind === 'block';
    if (syntax.kind !== 'register' || !syntax.virtual) {
      operands[index] = operandTemplate(syntax, written, target);
      continue;
    }
    const role = roleOf(syntax.flags, opcode);
    const mention: MentionTemplate = {
      written,
      mention: mentions.length,
      register: undefined,
      subReg: syntax.subReg && subRegIndexNamed(syntax.subReg.text, target),
      suffixes: suffixesOf(syntax),
      syntax,
      index,
      role,
      isPlain: role === 'def' ? isPlainDef(syntax) : readsInOrder && (syntax.flags & RegisterFlag.Killed) === 0,
      digitsStart: syntax.name.text === '' ? syntax.name.start + 1 : -1,
      digitsEnd: syntax.name.end,
      className: syntax.registerClass?.text,
      registerClass: syntax.registerClass && target.registerClass(syntax.registerClass.text),
      type: syntax.type?.type,
    };
    mentions.push((operands[index] = mention));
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

function isPlainDef({ flags, subReg }: RegisterSyntax): boolean {
  return flags === RegisterFlag.Def && subReg === undefined;
}

function isWrittenExplicit(syntax: OperandSyntax): boolean {
  return syntax.kind !== 'register' || (syntax.flags & RegisterFlag.Implicit) === 0;
}

function detailsOf({ flags, notes, memory, problem }: InstructionStatement, { known }: Opcode): Details {
  const noteOf = ({ keyword, text }: NoteSyntax): Note => ({ keyword: keyword.text, text });
  return {
    flags: flags.length === 0 ? NONE : flags.map((flag) => flag.text),
    notes: notes.length === 0 ? NONE : notes.map(noteOf),
    memory,
    isBroken: !known || problem !== undefined,
  };
}

function operandTemplate(syntax: OperandSyntax, written: number, target: Target): OperandTemplate {
  if (syntax.kind !== 'register') {
    const subReg = syntax.kind === 'subRegIndex' ? subRegIndexNamed(syntax.name.text, target) : undefined;
    return { written, mention: -1, register: undefined, subReg, suffixes: NO_SUFFIXES };
  }
  const register = target.register(syntax.name.text);
  const subReg = syntax.subReg && subRegIndexNamed(syntax.subReg.text, target);
  return { written, mention: -1, register, subReg, suffixes: suffixesOf(syntax) };
}

function subRegIndexNamed(name: string, target: Target): SubRegIndex {
  return target.subRegIndex(name) ?? unknownSubRegIndex(name);
}

function suffixesOf({ tiedDef, registerClass, type }: RegisterSyntax): Suffixes {
  if ((tiedDef ?? registerClass ?? type) === undefined) return NO_SUFFIXES;
  if (tiedDef === undefined && type === undefined) return CLASS_SUFFIX;
  return { tiedDef: tiedDef?.value ?? -1, showsClass: registerClass !== undefined, showsType: type !== undefined };
}
