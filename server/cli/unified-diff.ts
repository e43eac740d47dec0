import type { LineIndex } from '../syntax/lines';
import { applyEdits, shiftedEdits, type TextEdit } from '../syntax/span';
import { fromHere } from './glob';

const CONTEXT_LINES = 3;

/** Whole lines that are replaced: `first` up to but not including `last`. */
interface Change {
  readonly first: number;
  last: number;
  readonly edits: TextEdit[];
}

/** A patch that makes the edits, which are in order. They already say what changed, so nothing is compared. */
export function unifiedDiff(name: string, text: string, lines: LineIndex, edits: readonly TextEdit[]): string {
  return edits.length === 0 ? '' : `--- ${headerName(name)}\n+++ ${headerName(name)}\n${hunks(text, lines, edits)}`;
}

/** The same without the two lines that name the files. */
export function hunks(text: string, lines: LineIndex, edits: readonly TextEdit[]): string {
  const slice = (first: number, last: number): string => text.slice(lines.startOf(first), lines.startOf(last));
  let patch = '';
  let growth = 0;
  for (const hunk of hunksOf(changesOf(lines, edits))) {
    const first = Math.max(0, (hunk[0] as Change).first - CONTEXT_LINES);
    const rows: string[][] = [];
    let line = first;
    for (const change of hunk) {
      const old = slice(change.first, change.last);
      const replacement = applyEdits(old, shiftedEdits(change.edits, -lines.startOf(change.first)));
      rows.push(marked(' ', slice(line, change.first)), marked('-', old), marked('+', replacement));
      line = change.last;
    }
    const body = rows.flat().concat(marked(' ', slice(line, line + CONTEXT_LINES)));
    const oldCount = body.filter((row) => !row.startsWith('+')).length;
    const newCount = body.filter((row) => !row.startsWith('-')).length;
    patch += `@@ -${first + 1},${oldCount} +${first + 1 + growth},${newCount} @@\n${body.join('')}`;
    growth += newCount - oldCount;
  }
  return patch;
}

/** `patch` and `git apply` take no absolute path, end a name at a blank unless a tab follows, and read C's quotes. */
function headerName(name: string): string {
  const path = fromHere(name).startsWith('../') ? name : fromHere(name);
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const escaped = path.replace(/["\\]|[^ -\uffff]|^ | $/g, octal);
  if (escaped !== path) return `"${escaped}"`;
  return path.includes(' ') ? `${path}\t` : path;
}

function changesOf(lines: LineIndex, edits: readonly TextEdit[]): Change[] {
  const changes: Change[] = [];
  for (const edit of edits) {
    const first = lines.lineOf(edit.start);
    const endLine = lines.lineOf(edit.end);
    const leavesWholeLines = edit.text === '' ? lines.startOf(first) === edit.start : /[\r\n]$/.test(edit.text);
    const last = lines.startOf(endLine) === edit.end && leavesWholeLines ? endLine : endLine + 1;
    const previous = changes.at(-1);
    if (previous === undefined || first > previous.last) changes.push({ first, last, edits: [edit] });
    else {
      previous.last = Math.max(previous.last, last);
      previous.edits.push(edit);
    }
  }
  return changes;
}

function hunksOf(changes: readonly Change[]): Change[][] {
  const hunks: Change[][] = [];
  for (const [index, change] of changes.entries()) {
    if (change.first - (changes[index - 1]?.last ?? -Infinity) > 2 * CONTEXT_LINES) hunks.push([]);
    hunks.at(-1)?.push(change);
  }
  return hunks;
}

function marked(mark: string, text: string): string[] {
  const rows = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return rows.map((row) => mark + (row.endsWith('\n') ? row : `${row}\n\\ No newline at end of file\n`));
}
