// The least edits that make a statement say something else. Spans are relative to the statement.
import type { InstructionStatement } from '../../syntax/body/nodes';
import type { Span, TextEdit } from '../../syntax/span';
import { printDefs, printMemoryList, type PrintedInstruction } from '../print';

export function statementEdits(statement: InstructionStatement, text: string, wanted: PrintedInstruction): TextEdit[] {
  const { operands, defCount, flags, opcode, notes, memory } = statement;
  const edits: TextEdit[] = [];
  const head = { start: (flags[0] ?? opcode).start, end: opcode.end };
  const editList = (old: readonly Span[], items: readonly string[]): void => {
    for (const edit of listEdits(text, old, items)) edits.push(edit);
  };
  if (defCount > 0 && wanted.defs.length > 0) editList(operands.slice(0, defCount), wanted.defs);
  else if (defCount > 0 || wanted.defs.length > 0)
    edits.push({ start: statement.start, end: head.start, text: printDefs(wanted.defs) });

  if ([...flags, opcode].map((word) => word.text).join(' ') !== wanted.head) edits.push({ ...head, text: wanted.head });

  const items = (operands.slice(defCount) as Span[]).concat(notes);
  const itemsEnd = (items.at(-1) ?? opcode).end;
  if (items.length > 0 && wanted.items.length > 0) {
    editList(items, wanted.items);
  } else if (items.length > 0 || wanted.items.length > 0) {
    edits.push({ start: opcode.end, end: itemsEnd, text: wanted.items.map((item) => ` ${item}`).join(',') });
  }

  const sources = memory.map(({ source }) => source);
  if (sources.length > 0 && wanted.memory.length > 0) editList(sources, wanted.memory);
  else if (sources.length > 0 || wanted.memory.length > 0)
    edits.push({ start: itemsEnd, end: statement.end, text: printMemoryList(wanted.memory) });
  return edits;
}

/** Turns one comma-separated list into another, neither of them empty. Items that stay keep their spacing. */
function listEdits(text: string, old: readonly Span[], wanted: readonly string[]): TextEdit[] {
  const textOf = (span: Span | undefined): string | undefined => span && text.slice(span.start, span.end);
  const shorter = Math.min(old.length, wanted.length);
  let tail = 0;
  while (tail < shorter - 1 && textOf(old.at(-1 - tail)) === wanted.at(-1 - tail)) tail++;

  const paired = shorter - tail;
  const edits = old.slice(0, paired).flatMap((span, index) => {
    const item = wanted[index] as string;
    return textOf(span) === item ? [] : [{ start: span.start, end: span.end, text: item }];
  });
  if (old.length === wanted.length) return edits;
  const added = wanted.slice(paired, wanted.length - tail);
  const start = (old[paired - 1] as Span).end;
  return edits.concat({ start, end: (old.at(-1 - tail) as Span).end, text: added.map((item) => `, ${item}`).join('') });
}
