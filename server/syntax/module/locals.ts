// The values and blocks of one IR function, numbered as llc numbers them.
import type { Name, Span } from '../span';
import { wordSet } from '../text';
import type { IrValue } from './outline';
import { IrScanner, isUnnamed, nameOf, nesting, splitAt, type IrToken } from './scanner';
import { firstType, resultType, type IrType } from './types';

export interface Locals {
  readonly values: IrValue[];
  /** Named ones by their name, the others by their slot. */
  readonly valuesByKey: Map<string | number, IrValue>;
  readonly blocksByKey: Map<string | number, Span>;
}

const TERMINATORS = wordSet(
  'ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable',
);
const WITHOUT_RESULT = wordSet('ret br switch indirectbr resume catchret cleanupret unreachable store fence');
const CALLS = wordSet('call invoke callbr');
const CALL_PREFIXES = wordSet('tail musttail notail');
const OTHER_OPCODES = wordSet(`fneg add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor
  extractelement insertelement shufflevector extractvalue insertvalue alloca load cmpxchg atomicrmw getelementptr trunc
  zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast icmp fcmp phi
  select freeze va_arg landingpad catchpad cleanuppad`);
/** What follows the opcode of a constant expression, but never that of an instruction. */
const CONSTANT_OPERANDS =
  /(?:\s+(?:inbounds|inrange|nuw|nsw|nusw|exact|true|false|ord|uno|[osu]?(?:eq|ne|[gl][te]))\b){0,5}\s*\(/y;
/** A run of tokens on one line that neither start a statement nor leave a bracket open. */
const PLAIN_OPERANDS = new RegExp(
  `(?:[ ,]*(?:(?!(?:${[...OTHER_OPCODES, ...WITHOUT_RESULT, ...TERMINATORS, ...CALLS, ...CALL_PREFIXES].join('|')}|volatile)\\b)` +
    '[%@!#]?[-\\w$.]+(?![-\\w$.\\\\]|\\s*[=:"])|\\(\\d+\\))){1,64}',
  'y',
);

export function outlineLocals(text: string, parameters: Span, body: Span | undefined): Locals {
  const locals: Locals = { values: [], valuesByKey: new Map(), blocksByKey: new Map() };
  let slots = 0;
  const keyOf = (name: IrToken | undefined): string | number =>
    name === undefined || isUnnamed(name) ? slots++ : nameOf(name).text;
  const define = (name: IrToken | undefined, opcode: string, tokens: readonly IrToken[]): void => {
    const key = keyOf(name);
    const { start, end } = name ?? (tokens[0] as IrToken);
    const extent = { start: tokens[0]?.start ?? start, end: tokens.at(-1)?.end ?? end };
    const value = new LocalValue({ start, end, text: String(key) }, opcode, text, extent);
    locals.values.push(value);
    locals.valuesByKey.set(key, value);
  };

  for (const tokens of splitAt(tokensOf(text, parameters), ',')) {
    const last = tokens.at(-1);
    if (last === undefined || last.text === '...') continue;
    define(tokens.length > 1 && last.text.startsWith('%') ? last : undefined, 'argument', tokens);
  }
  if (body === undefined) return locals;

  let inBlock = false;
  for (const tokens of statementsOf(new IrScanner(text, body))) {
    const first = tokens[0] as IrToken;
    if (tokens[1]?.text === ':') {
      locals.blocksByKey.set(keyOf(first), { start: first.start, end: first.end });
      inBlock = true;
      continue;
    }
    if (!inBlock) locals.blocksByKey.set(slots++, { start: first.start, end: first.start });
    const position = opcodeIndex(tokens);
    const opcode = tokens[position]?.text ?? '';
    inBlock = !TERMINATORS.has(opcode);
    if (tokens[1]?.text === '=') define(first, opcode, tokens);
    else if (yieldsValue(opcode, tokens.slice(position + 1))) define(undefined, opcode, tokens);
  }
  return locals;
}

/** Reads its type on first use, since most values are never asked about. */
class LocalValue implements IrValue {
  readonly #source: string;
  readonly #extent: Span;
  #type: IrType | undefined;

  constructor(
    readonly name: Name,
    readonly opcode: string,
    source: string,
    extent: Span,
  ) {
    this.#source = source;
    this.#extent = extent;
  }

  get text(): string {
    return this.#source.slice(this.#extent.start, this.#extent.end);
  }

  get isPointer(): boolean | undefined {
    const { kind } = this.type();
    return kind === 'unknown' ? undefined : kind === 'pointer';
  }

  get addressSpace(): number | undefined {
    return this.type().addressSpace;
  }

  private type(): IrType {
    if (this.#type !== undefined) return this.#type;
    const tokens = tokensOf(this.#source, this.#extent);
    this.#type =
      this.opcode === 'argument' ? firstType(tokens) : resultType(this.opcode, tokens.slice(opcodeIndex(tokens) + 1));
    return this.#type;
  }
}

function tokensOf(text: string, range: Span): IrToken[] {
  return new IrScanner(text, range).takeUntil(() => false);
}

/** Labels and instructions. Line breaks mean nothing to IR, so each runs up to whatever starts the next. */
function* statementsOf(scanner: IrScanner): Generator<IrToken[]> {
  let tokens: IrToken[] = [];
  let depth = 0;
  for (let token = scanner.take(); token !== undefined; token = scanner.take()) {
    const assigns = token.text.startsWith('%') && scanner.at('=');
    // A label that starts a line also ends a bracket left open while typing, unless it is a field of metadata.
    const labels = scanner.at(':') && (depth <= 0 || (token.startsLine && !/^[,(]$/.test(tokens.at(-1)?.text ?? '')));
    if (
      assigns ||
      labels ||
      tokens[1]?.text === ':' ||
      (depth <= 0 && startsInstruction(scanner.text, token, tokens))
    ) {
      if (tokens.length > 0) yield tokens;
      tokens = [];
      depth = 0;
    }
    tokens.push(token);
    depth += nesting(token);
    // The operands of a named value are read only when its type is asked for, so here they may count as one token.
    const skipsOperands = tokens.length > 2 && depth === 0 && tokens[1]?.text === '=' && hasPlainOperands(tokens);
    const operands = skipsOperands ? scanner.takeRun(PLAIN_OPERANDS) : undefined;
    if (operands !== undefined) tokens.push(operands);
  }
  if (tokens.length > 0) yield tokens;
}

function startsInstruction(text: string, token: IrToken, before: readonly IrToken[]): boolean {
  if (!isOpcode(token.text) && !CALL_PREFIXES.has(token.text)) return false;
  const previous = before.at(-1)?.text ?? '';
  if (previous === '=' || previous === 'atomicrmw' || previous === 'volatile') return false;
  CONSTANT_OPERANDS.lastIndex = token.end;
  return !CALL_PREFIXES.has(previous) && !CONSTANT_OPERANDS.test(text);
}

function hasPlainOperands(tokens: readonly IrToken[]): boolean {
  const opcode = tokens[opcodeIndex(tokens)]?.text;
  return opcode !== undefined && opcode !== 'atomicrmw';
}

function isOpcode(word: string): boolean {
  return OTHER_OPCODES.has(word) || WITHOUT_RESULT.has(word) || TERMINATORS.has(word) || CALLS.has(word);
}

function opcodeIndex(tokens: readonly IrToken[]): number {
  const index = tokens[1]?.text === '=' ? 2 : 0;
  return CALL_PREFIXES.has(tokens[index]?.text ?? '') ? index + 1 : index;
}

function yieldsValue(opcode: string, operands: readonly IrToken[]): boolean {
  if (CALLS.has(opcode)) return firstType(operands).kind !== 'void';
  return isOpcode(opcode) && !WITHOUT_RESULT.has(opcode);
}
