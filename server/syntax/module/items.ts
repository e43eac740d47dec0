// Cuts an IR module into its top-level items. Spans are relative to the module's document.
import { memoize } from '../memoize';
import { IrScanner, nameOf, nesting, type IrToken } from './scanner';
import type { Span } from '../span';
import type { ModuleDocument } from '../tree';

export interface ModuleItem extends Span {
  /** What others call it by, such as `@f`, `%T`, `#0` or `!3`; else its keywords, such as `target triple`. */
  readonly key: string;
  readonly tokens: readonly IrToken[];
  /** Of a function's definition: the index of the `{` before its body. */
  readonly brace: number | undefined;
}

const KEYWORD = /^(?:define|declare|attributes|source_filename|module|uselistorder(?:_bb)?)$/;
const SYMBOL = /^(?:[@%$].|[#!]\d)/;

export const itemsOf = memoize((document: ModuleDocument): readonly ModuleItem[] => {
  const scanner = new IrScanner(document.text, document.content);
  const groups: { tokens: IrToken[]; brace?: number }[] = [];
  let depth = 0;
  for (let token = scanner.take(); token !== undefined; token = scanner.take()) {
    let group = groups.at(-1);
    if (group === undefined || (depth === 0 && startsItem(token, scanner))) groups.push((group = { tokens: [] }));
    if (depth === 0 && token.text === '{' && group.tokens[0]?.text === 'define') group.brace = group.tokens.length;
    group.tokens.push(token);
    depth += nesting(token);
  }
  return groups.map(({ tokens, brace }) => ({
    start: tokens[0]?.start ?? 0,
    end: tokens.at(-1)?.end ?? 0,
    key: keyOf(tokens),
    tokens,
    brace,
  }));
});

/** The IR is not checked, and a stray bracket would run several items into one. */
export function isWellCut(document: ModuleDocument): boolean {
  const items = itemsOf(document);
  const keys = new Set(items.map(({ key }) => key));
  const isBalanced = items.every(({ tokens }) => tokens.reduce((depth, token) => depth + nesting(token), 0) === 0);
  return isBalanced && [...document.outline.globals.keys()].every((name) => keys.has(`@${name}`));
}

/** The keys that the tokens may name. A local value counts too, for it is spelt as a type is. */
export function keysNamedBy(tokens: readonly IrToken[]): string[] {
  const keys = tokens.filter(({ text }) => SYMBOL.test(text)).map(symbolOf);
  // A `comdat` without a name has that of its global.
  const own = tokens.some(({ text }) => text === 'comdat') ? keys.find((key) => key.startsWith('@')) : undefined;
  return own === undefined ? keys : keys.concat(`$${own.slice(1)}`);
}

export function symbolOf(token: IrToken): string {
  return token.text.charAt(0) + nameOf({ ...token, text: `@${token.text.slice(1)}` }).text;
}

function startsItem({ text }: IrToken, scanner: IrScanner): boolean {
  if (text === 'target') return scanner.at('triple') || scanner.at('datalayout');
  return KEYWORD.test(text) || (/^[@%!$^]/.test(text) && scanner.at('='));
}

function keyOf(tokens: readonly IrToken[]): string {
  const [first, second] = tokens as [IrToken, IrToken?];
  if (first.text === 'target') return `target ${second?.text}`;
  if (first.text === 'attributes') return second?.text ?? '';
  if (first.text === 'define' || first.text === 'declare')
    return symbolOf(tokens.find(({ text }) => text.startsWith('@')) ?? first);
  return KEYWORD.test(first.text) ? first.text : symbolOf(first);
}
