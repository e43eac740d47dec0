// The edits that the machine verifier's rules share.
import { editsOf } from '../../ir/edit/diff';
import type { Block, MachineFunction } from '../../ir/function';
import type { RegisterOperand } from '../../ir/operands';
import { operandName, registerName } from '../../ir/print';
import type { VirtualRegister } from '../../ir/virtual-register';
import { REGISTER_FLAGS } from '../../syntax/body/keywords';
import { shifted, type Span, type TextEdit } from '../../syntax/span';
import { lineBreakOf, lineEnd, lineStart } from '../../syntax/text';
import type { RegisterClass } from '../../target/model';
import type { Fix } from '../rule';

export function removeFlag(fn: MachineFunction, operand: RegisterOperand, flag: number, safety: Fix['safety']): Fix {
  return {
    title: `Remove \`${flagWord(flag)}\` from \`${operandName(operand)}\``,
    safety,
    edits: editsOf(fn, (copy) => copy.updateOperand(operand, { flags: operand.flags & ~flag })),
  };
}

export function addFlag(fn: MachineFunction, operand: RegisterOperand, flag: number): Fix {
  return {
    title: `Mark \`${operandName(operand)}\` as \`${flagWord(flag)}\``,
    safety: 'unsafe',
    edits: editsOf(fn, (copy) => copy.updateOperand(operand, { flags: operand.flags | flag })),
  };
}

export function setClass(fn: MachineFunction, register: VirtualRegister, registerClass: RegisterClass): Fix {
  return {
    title: `Give \`${registerName(register)}\` the class \`${registerClass.name}\``,
    safety: 'unsafe',
    edits: editsOf(fn, (copy) => copy.setClass(register, registerClass)),
  };
}

/** Adds to a block's last `liveins:` or `successors:` line, or writes one. Nothing if the block has no label. */
export function addToList(fn: MachineFunction, block: Block, key: 'liveins' | 'successors', items: string): TextEdit[] {
  const list = (key === 'liveins' ? block.liveInLists : block.successorLists).at(-1);
  if (list !== undefined) {
    const at = list.offset + list.statement.end;
    return [{ start: at, end: at, text: `${list.statement.items.length > 0 ? ',' : ''} ${items}` }];
  }
  if (block.label === undefined) return [];
  const { text } = fn.document;
  const above = block.successorLists.at(-1) ?? { statement: block.label, offset: block.offset };
  const end = above.offset + above.statement.end;
  const lineBreak = lineBreakOf(text);
  if (block.first !== undefined && block.first.offset <= lineEnd(text, end)) {
    // The first instruction shares the label's line.
    const indent = `${lineBreak}${indentAt(text, end)}  `;
    return [{ start: end, end: block.first.span.start, text: `${indent}${key}: ${items}${indent}` }];
  }
  const indent = block.first === undefined ? `${indentAt(text, block.offset)}  ` : indentAt(text, block.first.offset);
  const at = lineEnd(text, end);
  return [{ start: at, end: at, text: `${lineBreak}${indent}${key}: ${items}` }];
}

/** Removes one of a line's comma-separated `items`, which are relative to `offset`. */
export function removeFromList(items: readonly Span[], index: number, offset: number): TextEdit {
  const item = items[index] as Span;
  const [previous, next] = [items[index - 1], items[index + 1]];
  const start = previous?.end ?? item.start;
  const end = previous === undefined ? (next?.start ?? item.end) : item.end;
  return { ...shifted({ start, end }, offset), text: '' };
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), lineEnd(text, offset)))?.[0] ?? '';
}

function flagWord(flag: number): string {
  return [...REGISTER_FLAGS].find(([, bits]) => bits === flag)?.[0] ?? '';
}
