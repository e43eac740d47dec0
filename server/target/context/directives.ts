// Comments of the form `# mir-lsp: llvm=11 disable=missed-merge multi-mmo=error`. Offsets are absolute.
import { RULE_LEVELS, STAGES, type RuleLevel, type Stage } from '../../../shared/settings';
import { textOfStatement } from '../../syntax/body/parse';
import { memoize } from '../../syntax/memoize';
import { indexAt, matchesIn, nameAt, shifted, type Name, type Span } from '../../syntax/span';
import { lineEnd, lineStart, quoted } from '../../syntax/text';
import type { Document, SourceFile } from '../../syntax/tree';
import { DESCRIBED_RELEASE, OLDEST_RELEASE } from '../model';
import type { ContextNote } from './model';
import { splitParts } from './parts';
import { readRunLines } from './run-lines';

export type NamedRelease = number | 'trunk';

interface RuleDirective {
  /** A rule's code, or `ALL_RULES`. */
  readonly code: string;
  readonly level: RuleLevel;
  /** It holds for the findings that start here. */
  readonly scope: Span;
  /** Where the code is written. */
  readonly span: Span;
}

export interface Directives {
  readonly releases: readonly { readonly release: NamedRelease; readonly scope: Span; readonly value: Span }[];
  readonly stages: readonly { readonly stage: Stage; readonly scope: Span }[];
  readonly rules: readonly RuleDirective[];
  readonly faults: readonly ContextNote[];
}

export const ALL_RULES = 'all';

const OPENING = /[#;]\s*mir-lsp:/;
/** A comma goes on with a list of codes unless the next word starts another directive. */
const DIRECTIVE = /([^\s=,]+)(?:\s*=\s*((?:[^\s=,]+(?:,\s*(?=[\w-]+(?![\w-]|\s*=)))?)*))?/g;

/** The levels that the file sets, widest scope first, so that the last one that holds for a finding wins. */
export function ruleDirectives(file: SourceFile): RuleDirective[] {
  const width = ({ scope }: RuleDirective): number => scope.end - scope.start;
  return readDirectives(file)
    .rules.toSorted((a, b) => width(b) - width(a))
    .concat(placeholderLines(file));
}

/** Reads a release as a flag, a setting or a comment gives it. One after the last that is known is trunk. */
export function parseRelease(text: string): NamedRelease | undefined {
  if (text === 'trunk') return text;
  const major = Number(/^(\d+)(?:\.\d+)*$/.exec(text)?.[1]);
  return major > DESCRIBED_RELEASE ? 'trunk' : major >= OLDEST_RELEASE ? major : undefined;
}

/** What is left of a comment once the statement whose rules it sets is gone. A release or a stage is the file's, and stays. */
export function withoutRuleDirectives(comment: string): string {
  const opening = OPENING.exec(comment);
  if (opening === null) return comment;
  const pairs = pairsOf({ start: 0, end: comment.length, text: comment }, 0);
  const kept = pairs.filter(([key]) => key.text === 'llvm' || key.text === 'stage');
  if (kept.length === pairs.length) return comment;
  const rest = kept.map(([key, value]) => ` ${key.text}=${value.text}`).join('');
  return (comment.slice(0, opening.index) + (rest && opening[0] + rest)).trimEnd();
}

export const readDirectives = memoize(parseDirectives);

function parseDirectives(file: SourceFile): Directives {
  const releases: Directives['releases'][number][] = [];
  const stages: Directives['stages'][number][] = [];
  const rules: RuleDirective[] = [];
  const faults: ContextNote[] = [];
  const fault = ({ start, end }: Span, message: string): void => {
    faults.push({ code: 'bad-directive', start, end, message });
  };
  const read = (key: Name, value: Name, scope: Span, partScope: Span): void => {
    const level = RULE_LEVELS.find((candidate) => candidate === value.text);
    if (key.text === 'llvm') {
      const release = parseRelease(value.text);
      if (release !== undefined) releases.push({ release, scope: partScope, value });
      else fault({ ...key, end: value.end }, `\`llvm=\` takes ${OLDEST_RELEASE} to ${DESCRIBED_RELEASE} or \`trunk\``);
    } else if (key.text === 'stage') {
      const stage = STAGES.find((candidate) => candidate === value.text);
      if (stage !== undefined) stages.push({ stage, scope: partScope });
      else fault({ ...key, end: value.end }, '`stage=` takes `finished` or `unfinished`');
    } else if (value.text === '') {
      fault(key, `expected \`llvm=N\`, \`disable=CODE\` or \`CODE=LEVEL\`, found ${quoted(key.text)}`);
    } else if (key.text === 'disable') {
      for (const { text: code, start, end } of matchesIn(value, /[^\s,]+/g))
        rules.push({ code, level: 'off', scope, span: { start, end } });
    } else if (level !== undefined) {
      rules.push({ code: key.text, level, scope, span: { start: key.start, end: key.end } });
    } else {
      fault(value, `${quoted(value.text)} is not a level: write one of ${RULE_LEVELS.join(', ')}`);
    }
  };

  for (const part of splitParts(file)) {
    for (let index = part.first; index < part.last; index++) {
      const document = file.documents[index] as Document;
      const base = file.starts[index] as number;
      const partScope = base < part.span.start ? { start: 0, end: file.text.length } : part.span;
      for (const comment of document.commands) {
        const pairs = pairsOf(comment, base);
        const local = pairs.length > 0 ? scopeInBody(document, comment) : undefined;
        for (const [key, value] of pairs) read(key, value, local ? shifted(local, base) : partScope, partScope);
      }
    }
  }
  return { releases, stages, rules, faults };
}

function pairsOf(comment: Name, base: number): [key: Name, value: Name][] {
  const opening = OPENING.exec(comment.text);
  if (opening === null) return [];
  const column = opening.index + opening[0].length;
  // What follows ` -- ` gives the reason.
  const [list = ''] = comment.text.slice(column).split(/\s--(?:\s|$)/);
  return [...list.matchAll(DIRECTIVE)].map(({ 0: written, 1: key = '', 2: value = '', index }) => {
    const start = base + comment.start + column + index;
    return [nameAt(start, key), nameAt(start + written.length - value.length, value)];
  });
}

/** The comment's own line if code stands on it, else the next statement; nothing for a comment outside a body. */
function scopeInBody(document: Document, comment: Name): Span | undefined {
  if (document.kind !== 'function' || !comment.text.startsWith(';')) return undefined;
  const { body, text } = document;
  if (comment.start < body.start || comment.start >= body.end) return undefined;
  let index = indexAt(body.starts, comment.start);
  const line = lineStart(text, comment.start);
  if (text.slice(line, comment.start).trim() !== '') {
    return { start: Math.min(line, body.starts[index] ?? line), end: comment.end };
  }
  while (body.statements[index]?.kind === 'blank' && body.statements[index]?.problem === undefined) index++;
  const start = body.starts[index] ?? body.end;
  return { start, end: start + textOfStatement(document, index).trimEnd().length };
}

/** llc never sees a line as it is written if `sed` replaces a word on it, so no rule can judge that line. */
function placeholderLines(file: SourceFile): RuleDirective[] {
  const { text } = file;
  const lines: RuleDirective[] = [];
  for (const word of readRunLines(file).placeholders) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, lineEnd(text, at))) {
      const scope = { start: lineStart(text, at), end: lineEnd(text, at) };
      lines.push({ code: ALL_RULES, level: 'off', scope, span: { start: at, end: at + word.length } });
    }
  }
  return lines;
}
