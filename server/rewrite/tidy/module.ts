// Drops what the functions do not use of their IR module, or all of it. Edits are relative to the module's document.
import { referencesIn } from '../../syntax/body/references';
import { composeEdits } from '../../syntax/compose';
import { itemsOf, keysNamedBy, symbolOf, type ModuleItem } from '../../syntax/module/items';
import { afterGroup, IrScanner, type IrToken } from '../../syntax/module/scanner';
import { applyEdits, type Span, type TextEdit } from '../../syntax/span';
import { lineBreakOf, lineStart, nextLineStart } from '../../syntax/text';
import type { FunctionDocument, ModuleDocument } from '../../syntax/tree';
import { itemsAt, scalarAt, scalarsIn } from '../../syntax/yaml';

export interface ModulePlan {
  /** The machine functions that the file keeps. */
  readonly functions: readonly FunctionDocument[];
  /** The names of those whose IR keeps its body. Of the others only the signature stays. */
  readonly whole: ReadonlySet<string>;
  /** The names of the machine functions that have gone. Their IR becomes a declaration if it is still used. */
  readonly removed: ReadonlySet<string>;
  /** The keys of `target` lines that llc's flags make needless. */
  readonly overridden: readonly string[];
}

/** What is left of an item. */
interface Remainder {
  readonly tokens: readonly IrToken[];
  readonly edits: readonly TextEdit[];
}

/** What holds for the whole module, though nothing names it. */
const GLOBAL_SETTING = /^(?:module$|target |!(?!\d|llvm\.(?:ident|errno\.tbaa|dbg\.cu)$))/;
/** OpenCL's notes, which only the code object repeats. */
const ARGUMENT_NOTES = /^!kernel_arg_/;
const LANGUAGE_VERSION = '!opencl.ocl.version';
const COMPILE_UNITS = '!llvm.dbg.cu';
const STRING_OR_COMMENT = /"[^"\r\n]*"|;.*/g;
const PRINTED_COMMENT = /^; (?:ModuleID =|Function Attrs:|preds =|No predecessors!|Materializable$|Unknown intrinsic$)/;
const EMPTY_BODY = /^(?:\S+ : )?(?:ret void|unreachable) [}]$/;
const LINKAGE = /^(?:private|internal|available_externally|(?:linkonce|weak)(?:_odr)?)$/;
const ONLY_IN_DEFINITION = /^(?:comdat|prefix|prologue|personality|!.*|[{])$/;

export function pruneModule(document: ModuleDocument, plan: ModulePlan): TextEdit[] {
  const { text } = document;
  const kept = keptItems(document, plan);
  const edits = itemsOf(document).flatMap((item) => kept.get(item)?.edits ?? replaced(text, item, item, []));
  const pruned = applyEdits(text, edits);
  const { start, end } = document.content;
  const indent = /^[ \t]*(?=\S)/m.exec(text.slice(start, end))?.[0] ?? '';
  return composeEdits(edits, pruned, withoutClutter(pruned, { start, end: end + pruned.length - text.length }, indent));
}

/** The keys of the items that must stay, besides the signatures of the functions with their attributes. */
export function keptBesideSignatures(document: ModuleDocument, plan: ModulePlan): string[] {
  const own = new Set(plan.functions.map(({ name }) => `@${name?.text}`));
  const named = plan.functions.flatMap(keysUsedBy);
  const kept = [...keptItems(document, plan).keys()].map(({ key }) => key);
  return named.concat(kept.filter((key) => !own.has(key) && !/^[#%]/.test(key)));
}

/** Comments that llc did not write stay, as comments of the file. */
export function dropModule(document: ModuleDocument): TextEdit[] {
  const { text, content } = document;
  const comments = commentsIn(text, content).map((comment) => comment.replace(/^;+/, '#') + lineBreakOf(text));
  const after = text.slice(content.end).replace(/^\.\.\.[ \t]*(?:\r\n?|\n|$)/m, '');
  return [{ start: text.startsWith('\uFEFF') ? 1 : 0, end: text.length, text: comments.join('') + after }];
}

function keptItems(document: ModuleDocument, plan: ModulePlan): Map<ModuleItem, Remainder> {
  const items = itemsOf(document);
  const byKey = new Map<string, ModuleItem[]>();
  for (const item of items) byKey.set(item.key, [...(byKey.get(item.key) ?? []), item]);
  const names = new Set(plan.functions.map(({ name }) => name?.text));
  const addressed = new Set(items.flatMap(({ tokens }) => blockAddressesIn(tokens)));
  for (const { body } of plan.functions) {
    for (const reference of body.statements.flatMap(referencesIn))
      if (reference.kind === 'function') addressed.add(`@${reference.token.text}`);
  }
  const remainderOf = (item: ModuleItem): Remainder => {
    const name = item.key.slice(1);
    if (item.brace !== undefined && !plan.whole.has(name) && !addressed.has(item.key)) {
      const isAliased = items.some((other) => isAliasOf(other, item));
      if (plan.removed.has(name) && !isAliased) return declaration(document.text, item);
      if (plan.removed.has(name) || names.has(name)) return signature(document.text, item, item.brace);
    }
    return { tokens: item.tokens, edits: [] };
  };

  const wanted = new Set([
    ...items.map(({ key }) => key).filter((key) => GLOBAL_SETTING.test(key) && !plan.overridden.includes(key)),
    // llc finds a kernel's dynamic LDS by this name.
    ...[...names].flatMap((name) => [`@${name}`, `@llvm.amdgcn.${name}.dynlds`]),
    ...plan.functions.flatMap(keysUsedBy),
  ]);
  if (plan.whole.size === 0) wanted.delete(LANGUAGE_VERSION);
  const kept = new Map<ModuleItem, Remainder>();
  for (const key of wanted) {
    for (const item of byKey.get(key) ?? []) {
      const remainder = remainderOf(item);
      kept.set(item, remainder);
      for (const named of keysNamedBy(remainder.tokens)) wanted.add(named);
      if (item.tokens.some(({ text }) => text === '!DICompileUnit')) wanted.add(COMPILE_UNITS);
      // Unnamed globals and types must be numbered without gaps.
      if (/^[@%]\d+$/.test(key)) wanted.add(key.charAt(0) + (Number(key.slice(1)) - 1));
    }
  }
  return kept;
}

/** What a machine function names in the module, other than its own IR function. */
function keysUsedBy({ text, header, body }: FunctionDocument): string[] {
  const inIr = (ir: string): string[] =>
    keysNamedBy(new IrScanner(ir, { start: 0, end: ir.length }).takeUntil(() => false));
  const keys = itemsAt(header, 'calledGlobals').map((entry) => `@${scalarAt(entry, 'callee')?.text}`);
  for (const { key, value } of header.entries) {
    for (const scalar of scalarsIn(value))
      if (key.text === 'constants' || scalar.text.startsWith('!')) keys.push(...inIr(scalar.text));
  }
  for (const [index, statement] of body.statements.entries()) {
    for (const { kind, token } of referencesIn(statement)) {
      if (kind === 'metadata') keys.push(`!${token.value}`);
      else if (kind === 'global' || kind === 'function') keys.push(`@${token.text}`);
    }
    const offset = body.starts[index] as number;
    for (const { pointer } of statement.kind === 'instruction' ? statement.memory : [])
      if (pointer?.kind === 'irConstant') keys.push(...inIr(text.slice(offset + pointer.start, offset + pointer.end)));
  }
  return keys;
}

function blockAddressesIn(tokens: readonly IrToken[]): string[] {
  return tokens.filter((_, index) => tokens[index - 2]?.text === 'blockaddress').map(symbolOf);
}

/** An alias needs a definition. */
function isAliasOf({ tokens, key }: ModuleItem, target: ModuleItem): boolean {
  const isVariable = key.startsWith('@') && tokens[1]?.text === '=';
  return (
    isVariable &&
    tokens.some(({ text }) => text === 'alias' || text === 'ifunc') &&
    keysNamedBy(tokens).includes(target.key)
  );
}

/** The calling convention, the parameters and the attributes are what later passes read. */
function signature(text: string, item: ModuleItem, brace: number): Remainder {
  const { tokens } = item;
  const head: IrToken[] = [];
  const edits: TextEdit[] = [];
  for (let index = 0; index < brace; index++) {
    const token = tokens[index] as IrToken;
    if (!ARGUMENT_NOTES.test(token.text) || !/^!\d/.test(tokens[index + 1]?.text ?? '')) head.push(token);
    else edits.push({ start: (tokens[index - 1] as IrToken).end, end: (tokens[++index] as IrToken).end, text: '' });
  }
  const body = tokens.slice(brace + 1).map((token) => token.text);
  if (EMPTY_BODY.test(body.join(' '))) return { tokens: head, edits };
  const isVoid = tokens[tokens.findIndex((token) => token.text.startsWith('@')) - 1]?.text === 'void';
  const span = { start: (tokens[brace] as IrToken).end, end: item.end };
  return {
    tokens: head,
    edits: edits.concat(replaced(text, item, span, ['', isVoid ? '  ret void' : '  unreachable', '}'])),
  };
}

function declaration(text: string, item: ModuleItem): Remainder {
  const { tokens } = item;
  let cut = tokens.findIndex((token) => token.text.startsWith('@'));
  while (cut < tokens.length && !ONLY_IN_DEFINITION.test(tokens[cut]?.text ?? '')) cut = afterGroup(tokens, cut);
  const linkage = tokens[1]?.text ?? '';
  const rest = tokens.slice(LINKAGE.test(linkage) ? 2 : 1, cut);
  // A declaration cannot be local, but a hidden one is addressed in the same way.
  const visibility = /^(?:private|internal)$/.test(linkage) && rest[0]?.text !== 'dso_local' ? 'hidden ' : '';
  const line = `declare ${visibility}${text.slice(rest[0]?.start, rest.at(-1)?.end)}`;
  return { tokens: rest, edits: replaced(text, item, item, [line]) };
}

/** Puts lines in place of a part of an item, followed by the comments that were in it. */
function replaced(text: string, item: ModuleItem, span: Span, lines: readonly string[]): TextEdit[] {
  const first = lineStart(text, item.start);
  const indent = /^[ \t]*/.exec(text.slice(first, item.start))?.[0] ?? '';
  const all = lines.concat(commentsIn(text, span));
  const next = nextLineStart(text, span.end);
  const fillsLines = first + indent.length === span.start && text.slice(span.end, next).trim() === '';
  if (all.length === 0 && fillsLines) return [{ start: first, end: next, text: '' }];
  return [{ start: span.start, end: span.end, text: all.join(lineBreakOf(text) + indent) }];
}

function commentsIn(text: string, { start, end }: Span): string[] {
  const found = text.slice(start, end).match(STRING_OR_COMMENT) ?? [];
  return found.filter((each) => each.startsWith(';') && !PRINTED_COMMENT.test(each));
}

/** Removes llc's own comment lines and spare blank lines. The first line gets the `indent`, which YAML takes from it. */
function withoutClutter(text: string, content: Span, indent: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let previousEnd: number | undefined;
  let hasGap = false;
  const close = (start: number, gap: string): void => {
    const from = previousEnd ?? content.start;
    if (text.slice(from, start) !== gap) edits.push({ start: from, end: start, text: gap });
  };
  for (let start = content.start; start < content.end; start = nextLineStart(text, start)) {
    const end = nextLineStart(text, start);
    const line = text.slice(start, end).trim();
    hasGap ||= line === '';
    if (line === '' || PRINTED_COMMENT.test(line)) continue;
    if (previousEnd === undefined) close(text.indexOf(line, start), indent);
    else close(start, hasGap ? lineBreakOf(text) : '');
    [previousEnd, hasGap] = [end, false];
  }
  close(content.end, '');
  return edits;
}
