// A dump's text without what the log adds to it.
import { INSTRUCTION_FLAGS } from '../body/keywords';
import { parseBody } from '../body/parse';
import type { LineCache } from '../body/line-cache';
import { withLineFeeds } from '../lines';
import type { Name } from '../span';
import type { FunctionDocument } from '../tree';
import { isWhole, type Dump } from './model';

export const TITLE = '# Machine code for function ';
// eslint-disable-next-line no-control-regex -- `-print-changed=cdiff` writes them.
export const COLOUR = /\x1b\[\d*m/g;

/** What starts like an opcode, but goes on as a sentence or with a file's name, as the `CC a.o` of a build does. */
const PROSE = String.raw`[A-Za-z]+ +(?:[A-Za-z]+(?: [a-z]|[.:]?$)|[\w./-]*\w[./][a-z])`;
const OPCODE = String.raw`(?!${PROSE})[a-z\d]*[A-Z]\w*(?=\s|$)`;
/** Other programs indent too. The excerpt under a compiler's warning has a margin, and may quote anything. */
const INDENTED = [
  '$',
  String.raw`[;}]|#(?!\d+ 0x)`,
  String.raw`(?!\d* *\|)[^%$\r\n]*[%$][\w"]`,
  '(?:fi|cp)#|successors:|liveins:',
  `(?:(?:${[...INSTRUCTION_FLAGS].join('|')}) )*${OPCODE}`,
].join('|');
/** How the lines of a dump start. */
const OWN_LINE = [
  '$',
  String.raw`[ \t]+(?![ \t])(?:${INDENTED})`,
  String.raw`\d+B[\t ]`,
  String.raw`bb\.\d`,
  '[;#}]',
  '(?:Function Live Ins|Frame Objects|Jump Tables|Constant Pool):',
  String.raw`%jump-table\.`,
  '(?:save|restore)[ /]',
].join('|');
const FOREIGN_LINE = new RegExp(`^(?!${OWN_LINE}).+`, 'gm');
const FOREIGN_TO_DIFF = new RegExp(`^(?![ +-]|${COLOUR.source}|$)`, 'm');
/** Labels and comments, and then a line that no block of IR could have. */
const BLOCKS = /^(?:[ +-]?(?:bb\.\d.*|; .*)?\r?\n)+[ +-] {2}(?:successors:|liveins:|(?:[^=\n]*= )?(?:[a-z-]+ )*[A-Z])/;
const SLOT_INDEX = /^(?:\d+B)?\t/gm;
/** A copy from a terminal has blanks for the tab, and so no telling where a line's own indent starts. */
const SPACED_MARGIN = /^(?:\d+B)? +(?=(bb\.\d|;|$)|)/gm;
const INSTRUCTION_ADDRESS = / ?; 0x[\da-f]+(?= \{$|$)/gm;
const NODE_ADDRESS = /<0x[\da-f]+>/g;

/** How much of a text that starts with a dump's first line belongs to that dump, if its last line never comes. */
export function lengthOfCutDump(text: string, isDiff: boolean): number {
  const foreign = withLineFeeds(text).search(isDiff ? FOREIGN_TO_DIFF : FOREIGN_LINE);
  return foreign > 0 ? foreign : text.length;
}

/** The same lines, with nothing on those that another program has written. */
export function withoutForeignText(plain: string): string {
  return plain.replace(FOREIGN_LINE, '');
}

/** Whether a text starts as the new manager's diff of a machine function does. */
export function startsBlocksOnly(text: string): boolean {
  return BLOCKS.test(withLineFeeds(text).replace(COLOUR, ''));
}

/** Where the function's name stands in a dump's text. Of a dump that has none, the empty span at its start. */
export function nameIn(text: string, { isBlocksOnly, pipeline: { name } }: Dump): Name {
  const start = isBlocksOnly ? 0 : text.indexOf(TITLE) + TITLE.length;
  return { start, end: isBlocksOnly ? 0 : start + name.length, text: name };
}

/** Every offset stays as in the log: what is no part of the function becomes blanks. */
export function parseDump(raw: string, dump: Dump, lines?: LineCache): FunctionDocument {
  const text = dump.isDiff ? newSideInPlace(raw) : raw.replace(FOREIGN_LINE, blanks);
  return {
    kind: 'function',
    form: isWhole(dump) ? 'dump' : 'snippet',
    text,
    problems: [],
    commands: [],
    name: nameIn(text, dump),
    header: { kind: 'mapping', start: 0, end: 0, flow: false, entries: [] },
    body: parseBody(text, { start: 0, end: text.length }, true, undefined, lines),
  };
}

/** The function free of slot indexes and addresses, with line feeds. Of a diff, its `side`. */
export function plainText(raw: string, { isDiff }: Dump, side: 'old' | 'new' = 'new'): string {
  let text = raw.includes('\r') ? raw.replace(/\r\n?/g, '\n') : raw;
  if (isDiff) {
    const dropped = side === 'new' ? /^-.*\n?/gm : /^\+.*\n?/gm;
    text = text
      .replace(COLOUR, '')
      .replace(dropped, '')
      .replace(/^[ +-]/gm, '');
  }
  if (text.includes('\t')) text = text.replace(SLOT_INDEX, '');
  if (text.includes('\n0B '))
    text = text.replace(SPACED_MARGIN, (_, flush?: string) => (flush === undefined ? '  ' : ''));
  if (text.includes('; 0x')) text = text.replace(INSTRUCTION_ADDRESS, '');
  if (text.includes('<0x')) text = text.replace(NODE_ADDRESS, '<0x0>');
  return text.endsWith('\n') ? text : `${text}\n`;
}

/** For each line of a diff's new side, its line in the diff. */
export function newSideLines(raw: string): number[] {
  const lines = withLineFeeds(raw).replace(COLOUR, '').split('\n');
  return lines.flatMap((line, index) => (line.startsWith('-') ? [] : index));
}

function newSideInPlace(raw: string): string {
  const removed = new RegExp(`^(?:${COLOUR.source})?-.*`, 'gm');
  const sign = new RegExp(`^(?:${COLOUR.source})?\\+|${COLOUR.source}`, 'gm');
  return raw.replace(removed, blanks).replace(sign, blanks);
}

function blanks(text: string): string {
  return ' '.repeat(text.length);
}
