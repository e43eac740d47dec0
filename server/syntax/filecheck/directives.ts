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

export const VALID_PREFIX = /^[A-Za-z0-9_-]+$/;

const KNOWN = 'NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-0*[1-9]\\d*';
const LITERAL = '[{][ \\t]*LITERAL[ \\t]*(?:,[ \\t]*LITERAL[ \\t]*)*[}]';
const COMBINED = '(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):';
const REFUSED = `_(?:${KNOWN})(?:${LITERAL})?:|[-_](?:${COMBINED}|COUNT-(?!0*[1-9]\\d*[{])[^\\s:]*:?)`;

/** Reads the directives with some prefixes. Two readers with the same `key` read alike. */
export class DirectiveReader {
  readonly key: string;
  private readonly expression: RegExp;

  constructor(prefixes: readonly string[], commentPrefixes: readonly string[]) {
    const head = `(${anyOf(prefixes)})(?:(?:-(${KNOWN}))?(${LITERAL})?:|(${REFUSED}))`;
    this.key = `(?<![\\w-])(?:(?:${anyOf(commentPrefixes)}):.*|${head}([ \\t]*)(.*))`;
    this.expression = new RegExp(this.key.replaceAll('.*', '[^\\r\\n]*'), 'g');
  }

  /** Spans are relative to the text. */
  read(text: string): Directive[] {
    const { expression } = this;
    const directives: Directive[] = [];
    for (let match = expression.exec(text); match !== null; match = expression.exec(text)) {
      const prefix = match[1];
      if (prefix === undefined) continue;
      const rest = match[6] as string;
      const pattern = rest.trimEnd();
      const patternStart = expression.lastIndex - rest.length;
      const headEnd = patternStart - (match[5] as string).length;
      directives.push({
        start: match.index,
        end: pattern === '' ? headEnd : patternStart + pattern.length,
        prefix,
        kind: match[4] === undefined ? kindOf(match[2]) : 'refused',
        literal: match[3] !== undefined,
        headEnd,
        pattern,
      });
    }
    return directives;
  }
}

export function patternStart({ end, pattern }: Directive): number {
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
