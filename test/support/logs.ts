// Logs for tests, from the lines of their functions.
import { Snapshot } from '../../server/ide/snapshot';
import { dedent, unmark } from './fixture';

export const SSA = 'IsSSA, TracksLiveness';
export const ALLOCATED = 'NoPHIs, TracksLiveness, NoVRegs';

/** A dump without its banner. Lines without a label become `bb.0`. `preamble` follows the first line. */
export function dump(lines: string, { name = 'f', properties = SSA, preamble = '' } = {}) {
  const text = dedent(lines);
  const body = /^(\d+B\s+)?bb\./m.test(text) ? text : `bb.0:\n${text.replace(/^/gm, '  ')}`;
  return `# Machine code for function ${name}: ${properties}\n${preamble}\n${body}\n\n# End machine code for function ${name}.\n\n`;
}

export const after = (pass: string, ...rest: Parameters<typeof dump>) =>
  `# *** IR Dump After Some Pass (${pass}) ***:\n${dump(...rest)}`;

/** Takes a log with marks. By default it is for gfx900. */
export function loadLog(marked: string, options: object = { mcpu: 'gfx900' }) {
  const { text, cursor = 0, ranges } = unmark(marked);
  const snapshot = new Snapshot(text, options);
  return { text, cursor, ranges, snapshot, log: snapshot.log!, line: snapshot.lines.lineOf(cursor) };
}
