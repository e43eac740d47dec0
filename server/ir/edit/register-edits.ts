// Keeps the `registers:` list true to a changed function.
import type { Span, TextEdit } from '../../syntax/span';
import { lineBreakOf, lineEnd, lineStart } from '../../syntax/text';
import { itemsAt, valueAt } from '../../syntax/yaml';
import type { MachineFunction } from '../function';
import type { DeclaredRegister } from '../info/model';
import { registerName } from '../print';
import type { VirtualRegister } from '../virtual-register';

/** Updates the entries of `changed` registers, and adds those of `homeless` ones, whose class no operand can state. */
export function registerListEdits(
  fn: MachineFunction,
  changed: readonly VirtualRegister[],
  homeless: readonly VirtualRegister[],
): TextEdit[] {
  const edits = changed.flatMap((register) =>
    register.declaration ? entryEdits(fn.document.text, register, register.declaration) : [],
  );
  // A hint changes no instruction, so it is not worth starting a list for.
  const hasList = fn.info.registers.length > 0;
  const hinted = changed.filter((register) => hasList && !register.declaration && hintOf(register) !== undefined);
  const added = [...new Set(homeless.concat(hinted))].filter((register) => isNumbered(register));
  return added.length === 0 ? edits : edits.concat(additions(fn, added.map(printEntry)));
}

function entryEdits(text: string, register: VirtualRegister, entry: DeclaredRegister): TextEdit[] {
  const edits: TextEdit[] = [];
  const { className, preferred: written } = entry;
  if (className === undefined) return edits;
  if (className.text !== register.className) edits.push({ ...className, text: register.className ?? '_' });
  const hint = hintOf(register);
  if (hint === undefined || hint === written?.text) return edits;
  if (written !== undefined) edits.push({ ...written, text: `'${hint}'` });
  else if (entry.flow)
    edits.push({ start: className.end, end: className.end, text: `, preferred-register: '${hint}'` });
  else {
    const indent = ' '.repeat(entry.start - lineStart(text, entry.start));
    edits.push(linesAfter(text, className, [`${indent}preferred-register: '${hint}'`]));
  }
  return edits;
}

function additions(fn: MachineFunction, entries: readonly string[]): TextEdit[] {
  const { text } = fn.document;
  const lineBreak = lineBreakOf(text);
  const insertion = (at: number, inserted: string): TextEdit[] => [{ start: at, end: at, text: inserted }];
  const list = valueAt(fn.document.header, 'registers');
  const last = itemsAt(list).at(-1);
  if (list?.kind === 'sequence' && last !== undefined) {
    if (list.flow) return insertion(last.end, entries.map((entry) => `, ${entry}`).join(''));
    const indent = text.slice(lineStart(text, list.start), list.start);
    return [
      linesAfter(
        text,
        last,
        entries.map((entry) => `${indent}- ${entry}`),
      ),
    ];
  }
  const inline = `[ ${entries.join(', ')} ]`;
  if (list !== undefined)
    return [{ start: list.start, end: list.end, text: text[list.start - 1] === ':' ? ` ${inline}` : inline }];
  const body = fn.document.header.entries.find(({ key }) => key.text === 'body')?.key;
  if (body === undefined) return [];
  return insertion(
    body.start,
    `registers: ${inline}${lineBreak}${text.slice(lineStart(text, body.start), body.start)}`,
  );
}

/** New lines below the one on which `span` ends, which may be the file's last and have no line break. */
function linesAfter(text: string, span: Span, lines: readonly string[]): TextEdit {
  const at = lineEnd(text, span.start + text.slice(span.start, span.end).trimEnd().length);
  const lineBreak = lineBreakOf(text);
  return { start: at, end: at, text: lines.map((line) => lineBreak + line).join('') };
}

function printEntry(register: VirtualRegister): string {
  const hint = hintOf(register);
  return `{ id: ${register.name}, class: ${register.className}${hint === undefined ? '' : `, preferred-register: '${hint}'`} }`;
}

function hintOf({ hint }: VirtualRegister): string | undefined {
  return hint === undefined || (hint.virtual && !isNumbered(hint)) ? undefined : registerName(hint);
}

/** The header cannot name any other. */
function isNumbered(register: VirtualRegister): boolean {
  return /^\d+$/.test(register.name);
}
