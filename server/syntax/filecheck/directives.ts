// Finds the directives of a text as FileCheck does: anywhere on a line, in a comment or not.
import type { Span } from '../span';

export const SUFFIXES = ['NEXT', 'SAME', 'EMPTY', 'NOT', 'DAG', 'LABEL', 'COUNT'] as const;
export type Suffix = (typeof SUFFIXES)[number];

/** The span goes from the prefix to the end of the pattern, which is the line's last character that is not blank. */
export interface Directive extends Span {
  readonly prefix: string;
  /** `refused` is a spelling at which FileCheck stops, such as `CHECK_NEXT:` or `CHECK-NOT-DAG:`. */
  readonly kind: Suffix | 'plain' | 'refused';
  /** `{LITERAL}` turns the pattern syntax off. */
  readonly literal: boolean;
  /** The offset after the colon. */
  readonly headEnd: number;
  /** It ends where the directive does. */
  readonly pattern: string;
}

/** What a directive shares with a pattern on FileCheck's command line. */
export type WrittenPattern = Pick<Directive, 'pattern' | 'end' | 'literal'>;

/**
 * A directive and the `-NEXT` lines under it that have its prefix and a usual pattern. Half of a generated test is such
 * lines, and making an object of each would add a tenth to the time of `check`.
 */
export interface Stretch extends Span {
  readonly first: Directive;
}

export const VALID_PREFIX = /^[A-Za-z0-9_-]+$/;

const KNOWN = 'NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-0*[1-9]\\d*';
const LITERAL = '[{][ \\t]*LITERAL[ \\t]*(?:,[ \\t]*LITERAL[ \\t]*)*[}]';
const COMBINED = '(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):';
const REFUSED = `_(?:${KNOWN})(?:${LITERAL})?:|[-_](?:${COMBINED}|COUNT-(?!0*[1-9]\\d*[{])[^\\s:]*:?)`;

/** A pattern as the update script writes it. Nothing can be wrong with it but an undefined variable. */
const USUAL_PATTERN =
  /(?= *\S)(?:[^[{\r\n]+(?![^[{\r\n])|\[\[[A-Za-z_]\w*(?::%\[0-9\]\+)?\]\]|[{][{] *[$][}][}]|[{]$)+$/;
/** The bound keeps the expression's stack small. */
const TAIL = `(?:\\r?\\n *[;#] \\1-NEXT: ${USUAL_PATTERN.source}){0,500}`;

/** Reads the directives with some prefixes. Two readers with the same `key` read alike. Spans are relative to the text. */
export class DirectiveReader {
  readonly key: string;
  private readonly single: RegExp;
  private readonly withTail: RegExp;

  constructor(prefixes: readonly string[], commentPrefixes: readonly string[]) {
    const head = `(${anyOf(prefixes)})(?:(?:-(${KNOWN}))?(${LITERAL})?:|(${REFUSED}))`;
    const line = `(?:${anyOf(commentPrefixes)}):[^\\r\\n]*|${head}([ \\t]*)([^\\r\\n]*)`;
    this.key = line;
    this.single = new RegExp(line, 'g');
    this.withTail = new RegExp(line + TAIL, 'gm');
  }

  read(text: string): Directive[] {
    return readWith(this.single, text).map(({ first }) => first);
  }

  readStretches(text: string): Stretch[] {
    return readWith(this.withTail, text);
  }
}

export function placed(directive: Directive, base: number): Directive {
  return { ...directive, start: directive.start + base, end: directive.end + base, headEnd: directive.headEnd + base };
}

function readWith(expression: RegExp, text: string): Stretch[] {
  const stretches: Stretch[] = [];
  for (let match = expression.exec(text); match !== null; match = expression.exec(text)) {
    const { index: start, 1: prefix, 2: suffix, 3: literal, 4: refused, 5: blanks = '', 6: rest = '' } = match;
    // Looking behind in the expression would double its time.
    if (/[\w-]/.test(text.charAt(start - 1))) expression.lastIndex = start + 1;
    else if (prefix !== undefined) {
      const headEnd = refused === undefined ? text.indexOf(':', start) + 1 : start + prefix.length + refused.length;
      const pattern = rest.trimEnd();
      const end = pattern === '' ? headEnd : headEnd + blanks.length + pattern.length;
      const kind = refused === undefined ? kindOf(suffix) : 'refused';
      const first: Directive = { start, end, prefix, kind, literal: literal !== undefined, headEnd, pattern };
      stretches.push({ start, end: expression.lastIndex, first });
    }
  }
  return stretches;
}

export function patternStart({ end, pattern }: WrittenPattern): number {
  return end - pattern.length;
}

function kindOf(suffix: string | undefined): Directive['kind'] {
  if (suffix === undefined) return 'plain';
  return suffix.startsWith('COUNT') ? 'COUNT' : (suffix as Suffix);
}

/** The longest comes first, since a prefix may begin another. */
function anyOf(prefixes: readonly string[]): string {
  const valid = [...new Set(prefixes)].filter((prefix) => VALID_PREFIX.test(prefix));
  return valid.sort((a, b) => b.length - a.length || (a < b ? -1 : 1)).join('|') || '(?!)';
}
