// What llc's `-print-after` dumps write in a way of their own. Only a dump or a snippet may hold these forms.
import type { Span } from '../span';
import { lineEnd } from '../text';
import type { Lexer } from './lexer';
import type { MetadataSyntax, ValueSyntax } from './nodes';

const REGISTER_MASK = /<regmask[^<>\r\n]*>/y;
/** Such as `[sideeffect] [attdialect]`, or `$1:[reguse tiedto:$0]`. */
const ASM_FLAGS = /(?:\$\d+:)?\[[\w :$-]+\](?: \[\w+\])*/y;
/** A variable's or a label's name, or the address of a node that has no number. */
const NODE = /(?:!|(?<=DBG_LABEL ))"[^"\r\n]*"|<0x[\da-f]+>/y;
const LOCATION_AND_BRACE = /(?::\d+| \]|; 0x[\da-f]+) \{$/;
/** GlobalISel may leave an IR value where a global belongs. */
const FLAGGED_VALUE = /target-flags\([\w, -]+\) %(?!(?:bb|stack|fixed-stack|const|jump-table)\.)[a-z_][\w.]*/iy;

export function parseDumpOperand(lexer: Lexer): ValueSyntax | undefined {
  const flags = take(lexer, ASM_FLAGS);
  if (flags !== undefined) return { kind: 'inlineAsmWords', ...flags };
  const value = take(lexer, FLAGGED_VALUE);
  if (value !== undefined) return { kind: 'externalSymbol', ...value, name: { ...value, text: '' } };
  const mask = take(lexer, REGISTER_MASK);
  if (mask === undefined) return parseDumpNode(lexer);

  const written = lexer.written(mask.start, mask.end);
  const registers = [...written.matchAll(/\$\w+/g)].map(({ 0: name, index }) => ({
    start: mask.start + index,
    end: mask.start + index + name.length,
    text: name.slice(1),
  }));
  const unlisted = Number(/ and (\d+) more/.exec(written)?.[1] ?? 0);
  return { kind: 'customMask', ...mask, keyword: { ...mask, text: 'regmask' }, registers, unlisted };
}

export function parseDumpNode(lexer: Lexer): MetadataSyntax | undefined {
  const span = take(lexer, NODE);
  return span && { kind: 'metadata', ...span, references: [] };
}

/** A bundle's `{` comes after the comment that gives the source line. */
export function braceAfterComment(lexer: Lexer): Span | undefined {
  if (!lexer.bare || lexer.text[lexer.start] !== ';') return undefined;
  const comment = lexer.text.slice(lexer.start, lineEnd(lexer.text, lexer.start)).trimEnd();
  const end = lexer.here + comment.length;
  return LOCATION_AND_BRACE.test(comment) ? { start: end - 1, end } : undefined;
}

/** No comma stands between the text of an `INLINEASM` and its flags. */
export function atDumpFlags(lexer: Lexer): boolean {
  return lexer.bare && lexer.text[lexer.start] === '[';
}

function take(lexer: Lexer, form: RegExp): Span | undefined {
  form.lastIndex = lexer.start;
  if (!lexer.bare || !form.test(lexer.text)) return undefined;
  const start = lexer.here;
  lexer.resumeAt(form.lastIndex);
  return { start, end: lexer.consumed };
}
