// FileCheck's regular expressions are POSIX extended ones, which refuse much that other dialects take.
import { wordSet } from '../text';

const MAX_REPEATS = 255;
const CLASSES = wordSet('alnum alpha blank cntrl digit graph lower print punct space upper xdigit');
const ATOM = /\\.?|\[\^?\]?(?:\[([:.=]).*?\1\]|[^\]])*(\]?)|[{]\d[\d,]*[}]?|./gs;
const BOUNDS = /^[{](\d+)(?:,(\d*))?[}]$/;
const SET_MEMBER = /\[([:.=])(.*?)\1\]|(.)-([^[])(-.)?|./gs;

/** Why FileCheck refuses the expression, if it does. */
export function regexProblem(regex: string): string | undefined {
  let depth = 0;
  let groups = 0;
  let previous = '|';
  for (const { 0: atom, 2: setEnd } of regex.matchAll(ATOM)) {
    if (isRepeat(atom)) {
      if (isRepeat(previous)) return `\`${atom}\` follows another repetition, and there are no lazy ones`;
      if (/^[|(^]$/.test(previous)) return `\`${atom}\` has nothing to repeat`;
      if (atom.startsWith('{') && !areBounds(atom)) return `\`${atom}\` is no count of repetitions`;
    } else if (atom === '|' ? /^[|(]$/.test(previous) : atom === ')' && previous === '|' && depth > 0) {
      return 'an alternative is empty';
    } else if (atom === '(') depth++;
    else if (atom === ')') {
      if (--depth < 0) return '`)` closes nothing';
      groups++;
    } else if (atom === '\\') return 'it ends in a backslash';
    else if (/^\\[1-9]$/.test(atom) && Number(atom[1]) > groups) return `\`${atom}\` refers to no group`;
    else if (setEnd !== undefined) {
      const problem = setEnd === '' ? '`[` has no `]`' : setProblem(atom.slice(atom[1] === '^' ? 2 : 1, -1));
      if (problem !== undefined) return problem;
    }
    previous = atom;
  }
  if (depth > 0) return '`(` has no `)`';
  if (previous === '|') return regex === '' ? 'it is empty' : 'an alternative is empty';
  return undefined;
}

function isRepeat(atom: string): boolean {
  return /^(?:[*+?]|[{]\d)/.test(atom);
}

function areBounds(atom: string): boolean {
  const [, least, most] = BOUNDS.exec(atom) ?? [];
  return Number(least) <= Number(most || least) && Number(most || least) <= MAX_REPEATS;
}

function setProblem(members: string): string | undefined {
  if (members === '[:<:]' || members === '[:>:]') return undefined;
  for (const [member, sign, name = '', from, to = '', more] of members.matchAll(SET_MEMBER)) {
    if (sign === ':' && !CLASSES.has(name)) return `there is no character class \`${member}\``;
    if (from !== undefined && (from > to || more !== undefined)) return `\`${member}\` is no range of characters`;
  }
  return undefined;
}
