// The places where a statement names something defined elsewhere, registers aside.
import type { IrName, MemoryOperand, NumberedName, Numeral, OperandSyntax, Statement } from './nodes';

export type ObjectKind = 'stack' | 'fixedStack' | 'constant' | 'jumpTable';

export type Reference =
  | { readonly kind: 'block' | ObjectKind; readonly token: NumberedName }
  | { readonly kind: 'irValue' | 'global' | 'function'; readonly token: IrName }
  /** `owner` is the function of a `blockaddress`. */
  | { readonly kind: 'irBlock'; readonly token: IrName; readonly owner?: IrName }
  | { readonly kind: 'metadata'; readonly token: Numeral };

/** How each kind of numbered thing is written, and what it is called. */
export const NUMBERED_KINDS: Readonly<Record<'block' | ObjectKind, { prefix: string; noun: string }>> = {
  block: { prefix: '%bb.', noun: 'block' },
  stack: { prefix: '%stack.', noun: 'stack object' },
  fixedStack: { prefix: '%fixed-stack.', noun: 'fixed stack object' },
  constant: { prefix: '%const.', noun: 'constant' },
  jumpTable: { prefix: '%jump-table.', noun: 'jump table' },
};

export function referencesIn(statement: Statement): Reference[] {
  const found: Reference[] = [];
  forEachReference(statement, (reference) => found.push(reference));
  return found;
}

export function forEachReference(statement: Statement, visit: (reference: Reference) => void): void {
  if (statement.kind === 'instruction') {
    for (const operand of statement.operands) visitOperand(operand, visit);
    for (const note of statement.notes) visitOperand(note.value, visit);
    for (const memory of statement.memory) visitMemory(memory, visit);
  } else if (statement.kind === 'successors') {
    for (const { id } of statement.items) visit({ kind: 'block', token: id });
  } else if (statement.kind === 'label') {
    const suffix = statement.id?.suffix;
    if (suffix !== undefined) visit({ kind: 'irBlock', token: { ...suffix, numbered: false } });
    for (const { irBlock } of statement.attributes)
      if (irBlock !== undefined) visit({ kind: 'irBlock', token: irBlock });
  }
}

function visitOperand(operand: OperandSyntax, visit: (reference: Reference) => void): void {
  switch (operand.kind) {
    case 'block':
    case 'stack':
    case 'fixedStack':
    case 'constant':
    case 'jumpTable':
      return visit({ kind: operand.kind, token: operand.id });
    case 'global':
      return visit({ kind: 'global', token: operand.name });
    case 'blockAddress':
      visit({ kind: 'function', token: operand.function });
      return visit({ kind: 'irBlock', token: operand.block, owner: operand.function });
    case 'metadata':
      return operand.references.forEach((token) => visit({ kind: 'metadata', token }));
    default:
  }
}

function visitMemory({ pointer, metadata }: MemoryOperand, visit: (reference: Reference) => void): void {
  if (pointer?.kind === 'irValue' || pointer?.kind === 'global') visit({ kind: pointer.kind, token: pointer.name });
  if (pointer?.kind === 'stack' || pointer?.kind === 'fixedStack') visit({ kind: pointer.kind, token: pointer.id });
  if (pointer?.kind === 'callEntry' && pointer.global !== undefined) visit({ kind: 'global', token: pointer.global });
  for (const { node } of metadata) visit({ kind: 'metadata', token: node });
}
