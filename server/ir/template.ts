// What the instructions of one family have in common once their names are looked up.
import { familyOf } from '../syntax/body/forms';
import {
  RegisterFlag,
  type InstructionStatement,
  type NoteSyntax,
  type OperandSyntax,
  type RegisterSyntax,
} from '../syntax/body/nodes';
import { compact } from '../syntax/lists';
import type { Opcode, PhysicalRegister, SubRegIndex, Target } from '../target/model';
import { unknownOpcode, unknownSubRegIndex } from '../target/stand-ins';
import { isInlineAsm, isPhi, type Details, type Note } from './instruction';
import { NO_SUFFIXES, type Suffixes } from './operands';
import { Pattern } from './twins';

export interface Template {
  readonly target: Target;
  readonly opcode: Opcode;
  readonly details: Details;
  readonly explicitCount: number;
  /** Those that are plain immediates or known physical registers, and the others, which depend on the function. */
  readonly fixed: readonly OperandTemplate[];
  readonly open: readonly OperandTemplate[];
  /** The indices of the virtual registers. */
  readonly virtualIndices: readonly number[];
  /** What the family's patterns grow from. What holds for a PHI or a bundle depends on the neighbours: they have none. */
  readonly pattern: Pattern | undefined;
}

export interface OperandTemplate {
  /** Its position in the statement. */
  readonly written: number;
  /** Explicit operands come first: llc moves one that is written after an implicit one forward. */
  readonly index: number;
  /** Of a physical register that the target has. */
  readonly register: PhysicalRegister | undefined;
  readonly subReg: SubRegIndex | undefined;
  readonly suffixes: Suffixes;
}

const templates = new WeakMap<object, Template>();

export function templateOf(statement: InstructionStatement, target: Target): Template {
  const family = familyOf(statement);
  let template = templates.get(family);
  if (template?.target !== target) templates.set(family, (template = resolve(statement, target)));
  return template;
}

export function subRegIndexNamed(name: string, target: Target): SubRegIndex {
  return target.subRegIndex(name) ?? unknownSubRegIndex(name);
}

function resolve(statement: InstructionStatement, target: Target): Template {
  const opcode = target.opcode(statement.opcode.text) ?? unknownOpcode(statement.opcode.text);
  const { operands } = statement;
  const isExplicit = isInlineAsm(opcode) ? () => true : isWrittenExplicit;
  const explicitCount = operands.filter(isExplicit).length;
  const fixed: OperandTemplate[] = [];
  const open: OperandTemplate[] = [];
  const virtualIndices: number[] = [];
  for (let written = 0, explicit = 0, implicit = explicitCount; written < operands.length; written++) {
    const syntax = operands[written] as OperandSyntax;
    const operand = operandTemplate(syntax, written, isExplicit(syntax) ? explicit++ : implicit++, target);
    const isPlainNumber = syntax.kind === 'immediate' && syntax.targetFlags === undefined;
    (isPlainNumber || operand.register !== undefined ? fixed : open).push(operand);
    if (syntax.kind === 'register' && syntax.virtual) virtualIndices.push(operand.index);
  }
  return {
    target,
    opcode,
    details: detailsOf(statement, opcode),
    explicitCount,
    fixed: compact(fixed),
    open: compact(open),
    virtualIndices: compact(virtualIndices),
    pattern: isPhi(opcode) || statement.brace !== undefined ? undefined : new Pattern(undefined),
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
    flags: compact(flags.map((flag) => flag.text)),
    notes: compact(notes.map(noteOf)),
    memory,
    isBroken: !known || problem !== undefined,
  };
}

function operandTemplate(syntax: OperandSyntax, written: number, index: number, target: Target): OperandTemplate {
  if (syntax.kind !== 'register')
    return { written, index, register: undefined, subReg: undefined, suffixes: NO_SUFFIXES };
  const register = syntax.virtual ? undefined : target.register(syntax.name.text);
  const subReg = syntax.subReg && subRegIndexNamed(syntax.subReg.text, target);
  return { written, index, register, subReg, suffixes: suffixesOf(syntax) };
}

function suffixesOf({ tiedDef, registerClass, type }: RegisterSyntax): Suffixes {
  if ((tiedDef ?? registerClass ?? type) === undefined) return NO_SUFFIXES;
  return { tiedDef: tiedDef?.value ?? -1, showsClass: registerClass !== undefined, showsType: type !== undefined };
}
