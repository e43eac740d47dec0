// Follows an IR pointer through casts and `getelementptr`s to the object that it points into.
import type { MemoryPointer } from '../../syntax/body/nodes';
import type { IrValue } from '../../syntax/module/outline';
import { isUnnamed, nameOf, splitAt, type IrToken } from '../../syntax/module/scanner';
import { firstType } from '../../syntax/module/types';
import type { FunctionContext } from '../../target/context/model';
import { integerBits, Layouts, type Layout } from './ir-layout';
import {
  constantOperation,
  constantTokens,
  instructionOperation,
  tokenize,
  withoutType,
  type Operation,
  type Tokens,
} from './ir-text';

/** Equal objects are identical. A `local` is an `alloca` or a `noalias` pointer, which no argument can point into. */
export interface IrObject {
  readonly kind: 'global' | 'local' | 'argument' | 'undefined' | 'unknown';
}

/** `object` + `offset` + the sum of `terms`, each an unknown index with its factor. */
export interface IrAddress {
  readonly object: IrObject;
  readonly offset: number;
  readonly terms: ReadonlyMap<string, number>;
}

interface Sum {
  offset: number;
  readonly terms: Map<string, number>;
}

/** How an index is widened to the size of the pointer. */
type Extension = 'none' | 'sext' | 'zext';

/** llc gives up after as many steps. */
const MAX_DEPTH = 6;
const NO_TERMS: IrAddress['terms'] = new Map();
const NO_WRAP_FLAG = { sext: 'nsw', zext: 'nuw' } as const;

export class IrPointers {
  private readonly addresses = new Map<string, IrAddress>();
  private readonly objects = new Map<IrValue | string, IrObject>();
  private readonly layouts: Layouts;
  private opaqueTerms = 0;

  constructor(private readonly context: FunctionContext) {
    this.layouts = new Layouts(context);
  }

  /** Nothing for a pointer that is no IR value. One pointer always gives the same object. */
  resolve(pointer: MemoryPointer): IrAddress | undefined {
    const known = this.addresses.get(pointer.text);
    const address = known ?? this.follow(pointer);
    if (known === undefined && address !== undefined) this.addresses.set(pointer.text, address);
    return address;
  }

  private follow(pointer: MemoryPointer): IrAddress | undefined {
    if (pointer.kind === 'irConstant') return this.typedPointer(constantTokens(pointer), 0);
    if (pointer.kind === 'global') return this.global(pointer.name.text);
    if (pointer.kind !== 'irValue') return undefined;
    return this.local(this.context.irFunction?.value(pointer.name.text, pointer.name.numbered), pointer.text, 0);
  }

  private typedPointer(tokens: Tokens, depth: number): IrAddress {
    const value = withoutType(tokens);
    const [first] = value;
    if (first?.text.startsWith('@')) return this.global(nameOf(first).text);
    if (first?.text.startsWith('%')) return this.local(this.valueOf(first), first.text, depth);
    const key = `${firstType(tokens).addressSpace} ${value.map(({ text }) => text).join(' ')}`;
    if (first?.text === 'poison' || first?.text === 'undef') return this.start(key, 'undefined');
    return this.derived(constantOperation(value), depth) ?? this.start(key, 'unknown');
  }

  private global(name: string): IrAddress {
    const kind = this.context.file.module?.globals.get(name)?.kind;
    return this.start(`@${name}`, kind === undefined || kind === 'alias' ? 'unknown' : 'global');
  }

  private local(value: IrValue | undefined, spelling: string, depth: number): IrAddress {
    if (value === undefined) return this.start(spelling, 'unknown');
    const { opcode } = value;
    if (opcode === 'alloca') return this.start(value, 'local');
    if (opcode !== 'argument' && opcode !== 'call') {
      return this.derived(instructionOperation(value), depth) ?? this.start(value, 'unknown');
    }
    // Of a call, only what stands before the callee describes the result.
    const words = tokenize(value.text.split('@')[0] ?? '').map(({ text }) => text);
    if (words.includes('noalias') || words.includes('byval')) return this.start(value, 'local');
    return this.start(value, opcode === 'argument' ? 'argument' : 'unknown');
  }

  private derived({ opcode, operands }: Operation, depth: number): IrAddress | undefined {
    const [first = [], pointer = [], ...indices] = operands;
    if (depth >= MAX_DEPTH) return undefined;
    if (opcode === 'bitcast' || opcode === 'addrspacecast')
      return this.typedPointer(splitAt(first, 'to')[0] ?? [], depth + 1);
    if (opcode !== 'getelementptr') return undefined;
    const { object, offset, terms } = this.typedPointer(pointer, depth + 1);
    const sum = { offset, terms: new Map(terms) };
    const pointerBits = this.context.pointerBits(firstType(pointer).addressSpace ?? 0);
    if (!this.addIndices(sum, this.layouts.of(first), indices, pointerBits)) sum.terms.set(`?${this.opaqueTerms++}`, 1);
    return { object, ...sum };
  }

  /** Says whether every index was understood. */
  private addIndices(sum: Sum, pointee: Layout | undefined, indices: readonly Tokens[], pointerBits: number): boolean {
    let outer: Partial<Layout> = { element: pointee };
    for (const index of indices) {
      const bits = integerBits(index);
      const field = outer.fields?.[Number(index[1]?.text)];
      const inner = field?.layout ?? outer.element;
      if (inner === undefined || bits === undefined || index.length !== 2) return false;
      if (field !== undefined) sum.offset += field.offset;
      else this.addIndex(sum, index[1] as IrToken, inner.bytes, bits < pointerBits ? 'sext' : 'none', 0);
      outer = inner;
    }
    return Math.abs(sum.offset) < 2 ** 31;
  }

  private addIndex(sum: Sum, index: IrToken, factor: number, extension: Extension, depth: number): void {
    if (/^-?\d+$/.test(index.text) && (extension !== 'zext' || !index.text.startsWith('-'))) {
      sum.offset += Number(index.text) * factor;
      return;
    }
    const value = index.text.startsWith('%') ? this.valueOf(index) : undefined;
    if (value !== undefined && depth < MAX_DEPTH && this.addLinear(sum, value, factor, extension, depth + 1)) return;
    const key = value === undefined ? `?${this.opaqueTerms++}` : `${extension} ${index.text}`;
    sum.terms.set(key, (sum.terms.get(key) ?? 0) + factor);
  }

  /** Looks through an extension, or arithmetic with a constant that cannot wrap before it is extended. */
  private addLinear(sum: Sum, value: IrValue, factor: number, extension: Extension, depth: number): boolean {
    const { opcode, flags, operands } = instructionOperation(value);
    const source = operands[0]?.[1];
    if (source === undefined) return false;
    if (opcode === 'zext' || (opcode === 'sext' && extension !== 'zext')) {
      this.addIndex(sum, source, factor, opcode, depth);
      return true;
    }
    const constant = Number(operands[1]?.[0]?.text);
    const disjoint = opcode === 'or' && flags.includes('disjoint');
    const exact = disjoint || extension === 'none' || flags.includes(NO_WRAP_FLAG[extension]);
    if (!exact || !Number.isSafeInteger(constant) || (extension === 'zext' && constant < 0)) return false;
    if (opcode === 'add' || disjoint) sum.offset += constant * factor;
    else if (opcode !== 'mul' && opcode !== 'shl') return false;
    const scale = opcode === 'mul' ? constant : opcode === 'shl' ? 2 ** constant : 1;
    this.addIndex(sum, source, factor * scale, extension, depth);
    return true;
  }

  private valueOf(token: IrToken): IrValue | undefined {
    return this.context.irFunction?.value(nameOf(token).text, isUnnamed(token));
  }

  private start(key: IrValue | string, kind: IrObject['kind']): IrAddress {
    const object = this.objects.get(key) ?? { kind };
    this.objects.set(key, object);
    return { object, offset: 0, terms: NO_TERMS };
  }
}

/** Whether the two can never point into one object. */
export function areDistinctObjects(a: IrObject, b: IrObject): boolean {
  if (a === b) return false;
  if (a.kind === 'undefined' || b.kind === 'undefined') return true;
  if (a.kind === 'unknown' || b.kind === 'unknown') return false;
  return a.kind === 'local' || b.kind === 'local' || (a.kind === 'global' && b.kind === 'global');
}

/**
 * What is known of `b` − `a` for two addresses in one object: it is `offset` plus a multiple of `period`, a power of
 * two, or exactly `offset` if there is no period.
 */
export function distance(a: IrAddress, b: IrAddress): { offset: number; period: number | undefined } {
  let bits = 0;
  let exact = true;
  for (const { terms } of [a, b]) {
    for (const key of terms.keys()) {
      const factor = (b.terms.get(key) ?? 0) - (a.terms.get(key) ?? 0);
      bits |= factor;
      exact &&= factor === 0;
    }
  }
  return { offset: b.offset - a.offset, period: exact ? undefined : (bits & -bits) >>> 0 || 1 };
}
