// Outlines the embedded IR module. It checks nothing: any text gives an outline.
import type { Name, Span } from '../span';
import { lineEnd } from '../text';
import { outlineLocals, type Locals } from './locals';
import type { IrFunction, IrGlobal, IrModule, IrValue } from './outline';
import { afterGroup, IrScanner, nameOf, nesting, type IrToken } from './scanner';
import { addressSpaceAt } from './types';

interface Draft {
  triple: string | undefined;
  dataLayout: string | undefined;
  readonly globals: Map<string, IrGlobal>;
  readonly functions: Map<string, IrFunction>;
  readonly metadata: Map<number, Span>;
  readonly types: Map<string, readonly IrToken[]>;
}

/** The tokens of each `attributes #N = { … }`, by `#N`. */
type AttributeGroups = Map<string, readonly IrToken[]>;

interface FunctionParts {
  readonly text: string;
  readonly parameters: Span;
  readonly attributes: readonly IrToken[];
  readonly groups: AttributeGroups;
  readonly body: Span | undefined;
}

const GLOBAL_KIND = /^(?:global|constant|alias|ifunc)$/;
const ITEM_KEYWORD = /^(?:define|declare|attributes|target|source_filename|module)$/;
const CALLING_CONVENTION = /^(?:\w+cc|cc\d*|(?:amdgpu|aarch64|ptx|spir|riscv)_\w+)$/;
/** What matters for finding a body's end. The next function's start ends a body that is still being typed. */
const BODY_LANDMARK = /[{}]|"[^"\r\n]*"|;[^\r\n]*|\/\*|[\r\n][ \t]*(?:define|declare|attributes)[ \t]+(?!:)/g;

export function parseModule(text: string, content: Span): IrModule {
  const module: Draft = {
    triple: undefined,
    dataLayout: undefined,
    globals: new Map(),
    functions: new Map(),
    metadata: new Map(),
    types: new Map(),
  };
  const groups: AttributeGroups = new Map();
  const scanner = new IrScanner(text, content);
  for (let token = scanner.take(); token !== undefined; token = scanner.take()) {
    if (token.text === 'define' || token.text === 'declare') readFunction(scanner, token, module, groups);
    else if (token.text === 'target') readTarget(scanner, module);
    else if (!scanner.at('=')) continue;
    else if (token.text.startsWith('@')) readVariable(scanner, token, module);
    else if (token.text.startsWith('%')) module.types.set(nameOf(token).text, readTypeDefinition(scanner));
    else if (/^#\d+$/.test(token.text)) groups.set(token.text, readGroup(scanner));
    else if (/^!\d+$/.test(token.text)) {
      module.metadata.set(Number(token.text.slice(1)), { start: token.start, end: lineEnd(text, token.end) });
    }
  }
  const metadataText = (id: number): string | undefined => {
    const line = module.metadata.get(id);
    return line && text.slice(line.start, line.end);
  };
  return { ...module, metadataText };
}

function readTarget(scanner: IrScanner, module: Draft): void {
  const field = scanner.accept('triple') ? 'triple' : scanner.accept('datalayout') ? 'dataLayout' : undefined;
  if (field === undefined || !scanner.accept('=') || !scanner.next?.text.startsWith('"')) return;
  module[field] = nameOf(scanner.next).text;
}

function readVariable(scanner: IrScanner, token: IrToken, module: Draft): void {
  const prefix = scanner.takeUntil((next) => GLOBAL_KIND.test(next.text) || startsItem(next));
  const isAlias = scanner.at('alias') || scanner.at('ifunc');
  // An alias lives where its target does.
  const typed = isAlias ? scanner.takeUntil((next) => next.text.startsWith('@') || startsItem(next)) : prefix;
  const name = nameOf(token);
  module.globals.set(name.text, { kind: isAlias ? 'alias' : 'variable', name, addressSpace: lastAddressSpace(typed) });
}

function readTypeDefinition(scanner: IrScanner): IrToken[] {
  scanner.accept('=');
  return scanner.accept('type') ? scanner.takeUntil(startsItem) : [];
}

function readGroup(scanner: IrScanner): IrToken[] {
  return scanner.takeUntil((token) => token.text === '}' || startsItem(token));
}

function readFunction(scanner: IrScanner, keyword: IrToken, module: Draft, groups: AttributeGroups): void {
  const prefix = scanner.takeUntil((token) => token.text.startsWith('@') || isItemKeyword(token));
  if (!scanner.next?.text.startsWith('@')) return;
  const name = nameOf(scanner.take() as IrToken);

  scanner.accept('(');
  let depth = 0;
  const inside = scanner.takeUntil((token) => (depth += nesting(token)) < 0 || isItemKeyword(token));
  const parameters = { start: inside[0]?.start ?? name.end, end: inside.at(-1)?.end ?? name.end };
  scanner.accept(')');

  const defined = keyword.text === 'define';
  const attributes = scanner.takeUntil((token) => token.text === '{' || (defined ? isItemKeyword : startsItem)(token));
  const body = defined ? readBody(scanner, attributes.at(-1)) : undefined;
  const parts = { text: scanner.text, parameters, attributes, groups, body };
  module.functions.set(name.text, new OutlinedFunction(name, defined, callingConventionOf(prefix), parts));
  module.globals.set(name.text, { kind: 'function', name, addressSpace: lastAddressSpace(attributes) });
}

function readBody(scanner: IrScanner, lastAttribute: IrToken | undefined): Span | undefined {
  // Data of a structure type has two pairs of braces of its own: the type's and the value's.
  const hasStructureData = /^(?:prefix|prologue|<)$/.test(lastAttribute?.text ?? '');
  let body: Span | undefined;
  for (let groups = hasStructureData ? 3 : 1; groups > 0; groups--) {
    scanner.takeUntil((token) => token.text === '{' || isItemKeyword(token));
    if (scanner.next?.text !== '{') break;
    body = { start: scanner.next.end, end: closingBrace(scanner.text, scanner.next.end, scanner.range.end) };
    scanner.resumeAt(body.end, false);
  }
  return body;
}

function closingBrace(text: string, start: number, limit: number): number {
  let depth = 1;
  BODY_LANDMARK.lastIndex = start;
  for (let found = BODY_LANDMARK.exec(text); found !== null && found.index < limit; found = BODY_LANDMARK.exec(text)) {
    const [landmark] = found;
    if (landmark === '{') depth++;
    else if (landmark === '}') depth--;
    else if (landmark === '/*') BODY_LANDMARK.lastIndex = text.indexOf('*/', found.index + 2) + 1 || limit;
    if (depth === 0 || landmark[0] === '\n' || landmark[0] === '\r') return found.index;
  }
  return limit;
}

function isItemKeyword(token: IrToken): boolean {
  return token.text === 'define' || token.text === 'declare' || token.text === 'attributes';
}

function startsItem(token: IrToken): boolean {
  return isItemKeyword(token) || (token.startsLine && (ITEM_KEYWORD.test(token.text) || /^[@!%$^]/.test(token.text)));
}

function callingConventionOf(prefix: readonly IrToken[]): string {
  const index = prefix.findIndex((token) => CALLING_CONVENTION.test(token.text));
  const word = prefix[index]?.text ?? '';
  return word === 'cc' ? `cc${prefix[index + 1]?.text ?? ''}` : word === 'ccc' ? '' : word;
}

function lastAddressSpace(tokens: readonly IrToken[]): number {
  const index = tokens.findLastIndex((token) => token.text === 'addrspace');
  return addressSpaceAt(tokens, index) ?? 0;
}

/** Outlines its attributes and its body on first use. */
class OutlinedFunction implements IrFunction {
  readonly #parts: FunctionParts;
  #attributes: Map<string, string> | undefined;
  #locals: Locals | undefined;

  constructor(
    readonly name: Name,
    readonly defined: boolean,
    readonly callingConvention: string,
    parts: FunctionParts,
  ) {
    this.#parts = parts;
  }

  get attributes(): ReadonlyMap<string, string> {
    if (this.#attributes !== undefined) return this.#attributes;
    const { text, attributes, groups } = this.#parts;
    const grouped = attributes.flatMap((token) => groups.get(token.text)?.slice(2) ?? []);
    this.#attributes = readAttributes(text, attributes.concat(grouped));
    return this.#attributes;
  }

  get bodyText(): string {
    const { text, body } = this.#parts;
    return body === undefined ? '' : text.slice(body.start, body.end);
  }

  value(name: string, numbered: boolean): IrValue | undefined {
    return this.locals().valuesByKey.get(numbered ? Number(name) : name);
  }

  block(name: string, numbered: boolean): Span | undefined {
    return this.locals().blocksByKey.get(numbered ? Number(name) : name);
  }

  values(): readonly IrValue[] {
    return this.locals().values;
  }

  private locals(): Locals {
    return (this.#locals ??= outlineLocals(this.#parts.text, this.#parts.parameters, this.#parts.body));
  }
}

function readAttributes(text: string, tokens: readonly IrToken[]): Map<string, string> {
  const attributes = new Map<string, string>();
  for (let index = 0; index < tokens.length;) {
    const key = tokens[index++] as IrToken;
    const [sign, argument] = [tokens[index], tokens[index + 1]];
    let value = '';
    if (sign?.text === '=' && argument !== undefined) {
      value = nameOf(argument).text;
      index += 2;
    } else if (sign?.text === '(') {
      index = afterGroup(tokens, index);
      value = text.slice(sign.end, tokens[index - 1]?.start);
    }
    if (/^["a-z]/.test(key.text)) attributes.set(nameOf(key).text, value);
  }
  return attributes;
}
