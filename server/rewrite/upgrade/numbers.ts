// Immediates that mean something else in another release, because they count in one of LLVM's own lists.
import { operandName } from '../../ir/print';
import { immediate, SubRegIndexOperand } from '../../ir/operands';
import type { OperandSyntax } from '../../syntax/body/nodes';
import { memoize } from '../../syntax/memoize';
import {
  FIRST_GROUP,
  groupOf,
  hasMemoryConstraint,
  memoryConstraints,
  wordOf,
  type Group,
} from '../../target/inline-asm';
import type { Target } from '../../target/model';
import { crosses, left, namesOf, type Migration, type Reading } from './model';

/** An instruction's explicit operands, with the text that their spans are in. */
export interface Written {
  readonly opcode: string;
  readonly operands: readonly OperandSyntax[];
  readonly text: string;
}

type Renumbered = Map<OperandSyntax, string>;

const CLASS_COMMENT = /\s*\/\*\s*(?:reguse|regdef|regdef-ec|clobber):(\w+)/y;
const DEBUG_INSTR_REF_REORDERED = 16;

const classNames = memoize((target: Target) => new Map(target.registerClasses().map(({ id, name }) => [id, name])));

/** The new text of each operand that needs one, or else why the instruction cannot have it. */
export function renumber(written: Written, migration: Migration): Renumbered | Reading {
  const { opcode, operands } = written;
  switch (opcode) {
    case 'INLINEASM':
    case 'INLINEASM_BR':
      return inlineAsm(written, migration);
    case 'REG_SEQUENCE':
      return subRegIndices(
        operands.filter((_, index) => index % 2 === 0),
        migration,
      );
    case 'EXTRACT_SUBREG':
    case 'INSERT_SUBREG':
    case 'SUBREG_TO_REG':
      return subRegIndices(operands.slice(-1), migration);
    case 'SI_PC_ADD_REL_OFFSET':
      return relocations(written, migration);
    case 'DBG_INSTR_REF':
      if (!crosses(migration, DEBUG_INSTR_REF_REORDERED) || operands[0]?.kind !== 'immediate') return new Map();
      return left('DBG_INSTR_REF needs `dbg-instr-ref` operands, and an expression that names them');
    default:
      return new Map();
  }
}

/** Whether the class that llc printed in a comment after a number is the one that the number means in `target`. */
export function commentsAgree(written: Written, target: Target): boolean {
  if (!written.opcode.startsWith('INLINEASM')) return true;
  return groupsOf(written).every(({ operand, group }) => {
    CLASS_COMMENT.lastIndex = operand.end;
    const named = CLASS_COMMENT.exec(written.text)?.[1]?.toLowerCase();
    return named === undefined || hasMemoryConstraint(group) || named === classNames(target).get(group.data - 1);
  });
}

/** The operands that describe a group with a class or a memory constraint, whose number is `data - 1`. */
function groupsOf({ operands }: Written): { operand: OperandSyntax; group: Group }[] {
  const groups = [];
  for (let index = FIRST_GROUP, operand; (operand = operands[index])?.kind === 'immediate';) {
    const group = groupOf(operand.value);
    if (!group.isTied && group.data > 0 && group.kind !== 'imm') groups.push({ operand, group });
    index += 1 + group.count;
  }
  return groups;
}

function inlineAsm(written: Written, migration: Migration): Renumbered | Reading {
  const { from, to } = migration;
  const { source, target } = namesOf(migration);
  if (!commentsAgree(written, from))
    return { kind: 'misfit', reason: `a number of this INLINEASM does not mean the class in its comment in ${source}` };
  const renumbered: Renumbered = new Map();
  for (const { operand, group } of groupsOf(written)) {
    const word = wordOf(group);
    let id: number | undefined = group.data - 1;
    if (hasMemoryConstraint(group)) {
      id = memoryConstraints(to).indexOf(memoryConstraints(from)[id] ?? '');
      if (id < 0) return left(`${word} names no memory constraint of ${source}`);
    } else {
      const name = classNames(from).get(id);
      if (name === undefined) return left(`${word} names no register class that the tables of ${source} have`);
      id = to.registerClass(name)?.id;
      if (id === undefined) return left(`${word} names the class \`${name}\`, which ${target} does not have`);
    }
    if (id + 1 !== group.data) renumbered.set(operand, operandName(immediate(wordOf({ ...group, data: id + 1 }))));
  }
  return renumbered;
}

/** A number that has moved is replaced by its name, which no later release can move. */
function subRegIndices(operands: readonly OperandSyntax[], migration: Migration): Renumbered | Reading {
  const { from, to } = migration;
  const renumbered: Renumbered = new Map();
  for (const operand of operands) {
    if (operand.kind !== 'immediate' || operand.value === 0n) continue;
    const position = Number(operand.value) - 1;
    const name = from.subRegIndices()[position]?.name;
    if (name === to.subRegIndices()[position]?.name) continue;
    const index = to.subRegIndex(name ?? '');
    const { source, target } = namesOf(migration);
    if (index === undefined) return left(`sub-register index ${operand.value} of ${source} is none in ${target}`);
    renumbered.set(operand, operandName(new SubRegIndexOperand(index)));
  }
  return renumbered;
}

/** What instruction selection adds to the low and the high half. From LLVM 18 the pseudo's expansion adds it. */
function relocationBiases({ release }: Target): readonly number[] {
  return release >= 18 ? [0, 0] : release >= 12 ? [4, 12] : [4, 4];
}

function relocations({ operands, text }: Written, migration: Migration): Renumbered | Reading {
  const [before, after] = [relocationBiases(migration.from), relocationBiases(migration.to)];
  const renumbered: Renumbered = new Map();
  const offsets = new Set<number>();
  for (const [half, operand] of operands.slice(1).entries()) {
    const [bias = 0, newBias = 0] = [before[half], after[half]];
    if (operand.kind !== 'global' && operand.kind !== 'externalSymbol') continue;
    const [, symbol, sign = '', digits = '0'] =
      /^(.*?)(?:\s*([+-])\s+(\d+))?$/s.exec(text.slice(operand.start, operand.end)) ?? [];
    const own = Number(sign + digits) - bias;
    offsets.add(own);
    const offset = own + newBias;
    if (bias !== newBias)
      renumbered.set(operand, symbol + (offset === 0 ? '' : ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`));
  }
  if (renumbered.size === 0 || (offsets.size === 1 && [...offsets].every((own) => own >= 0))) return renumbered;
  return {
    kind: 'misfit',
    reason: `these are not the offsets that ${namesOf(migration).source} gives SI_PC_ADD_REL_OFFSET`,
  };
}
