// What llc's `-print-after` dumps write in a way of their own. Only a pasted snippet may hold these forms.
import type { Span } from '../span';
import type { Lexer } from './lexer';
import type { MetadataSyntax, ValueSyntax } from './nodes';

const REGISTER_MASK = /<regmask[^<>\r\n]*>/y;
/** Such as `[sideeffect] [attdialect]`, or `$1:[reguse tiedto:$0]`. */
const ASM_FLAGS = /(?:\$\d+:)?\[[\w :$]+\](?: \[\w+\])*/y;
/** A variable's name, or the address of a node that has no number. */
const NODE = /!"[^"\r\n]*"|<0x[\da-f]+>/y;

export function parseDumpOperand(lexer: Lexer): ValueSyntax | undefined {
  const flags = take(lexer, ASM_FLAGS);
  if (flags !== undefined) return { kind: 'inlineAsmWords', ...flags };
  const mask = take(lexer, REGISTER_MASK);
  if (mask === undefined) return parseDumpNode(lexer);

  const written = lexer.text.slice(lexer.base + mask.start, lexer.base + mask.end);
  const registers = [...written.matchAll(/\$\w+/g)].map(({ 0: name, index }) => ({
    start: mask.start + index,
    end: mask.start + index + name.length,
    text: name.slice(1),
  }));
  return { kind: 'customMask', ...mask, keyword: { ...mask, text: 'regmask' }, registers };
}

export function parseDumpNode(lexer: Lexer): MetadataSyntax | undefined {
  const span = take(lexer, NODE);
  return span && { kind: 'metadata', ...span, references: [] };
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
