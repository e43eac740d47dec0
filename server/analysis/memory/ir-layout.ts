// The sizes of IR types under AMDGPU's data layout, which aligns every scalar and vector to a power of two.
import { nameOf, splitAt } from '../../syntax/module/scanner';
import { firstType } from '../../syntax/module/types';
import type { FunctionContext } from '../../target/context/model';
import { afterType, type Tokens } from './ir-text';

export interface Layout {
  /** The distance between two values of the type in an array. */
  readonly bytes: number;
  readonly align: number;
  /** Of an array or a vector. */
  readonly element?: Layout;
  /** Of a structure. */
  readonly fields?: readonly { readonly offset: number; readonly layout: Layout }[];
}

const FLOAT_BYTES = new Map(Object.entries({ half: 2, bfloat: 2, float: 4, double: 8 }));
const MAX_INTEGER_BITS = 64;
const MAX_NESTING = 16;

export class Layouts {
  private readonly named = new Map<string, Layout | undefined>();

  constructor(private readonly context: FunctionContext) {}

  /** Nothing for a type whose size is unknown or differs between releases. */
  of(type: Tokens, depth = 0): Layout | undefined {
    const [first] = type;
    if (first === undefined || depth > MAX_NESTING) return undefined;
    const { kind, addressSpace } = firstType(type);
    if (kind === 'pointer')
      return addressSpace === undefined ? undefined : scalar(this.context.pointerBits(addressSpace) / 8);
    const inside = type.slice(1, afterType(type) - 1);
    if (first.text === '{') return this.structure(inside, false, depth);
    if (first.text === '<' && inside[0]?.text === '{') return this.structure(inside.slice(1, -1), true, depth);
    if (first.text === '[' || first.text === '<') return this.sequence(inside, first.text === '<', depth);
    if (first.text.startsWith('%')) return this.namedType(nameOf(first).text, depth);
    const bits = integerBits(type);
    if (bits !== undefined) return bits <= MAX_INTEGER_BITS ? scalar(bits / 8) : undefined;
    const bytes = FLOAT_BYTES.get(first.text);
    return bytes === undefined ? undefined : scalar(bytes);
  }

  private namedType(name: string, depth: number): Layout | undefined {
    if (!this.named.has(name)) {
      // A type that holds itself has no size.
      this.named.set(name, undefined);
      this.named.set(name, this.of(this.context.file.module?.types.get(name) ?? [], depth + 1));
    }
    return this.named.get(name);
  }

  /** `inside` is `N x type`. */
  private sequence(inside: Tokens, isVector: boolean, depth: number): Layout | undefined {
    const count = Number(inside[0]?.text);
    const element = this.of(inside.slice(2), depth + 1);
    if (element === undefined || !Number.isInteger(count)) return undefined;
    if (!isVector) return { bytes: count * element.bytes, align: element.align, element };
    const packedBits = integerBits(inside.slice(2)) ?? element.bytes * 8;
    return packedBits === element.bytes * 8 ? { ...scalar(count * element.bytes), element } : undefined;
  }

  private structure(inside: Tokens, packed: boolean, depth: number): Layout | undefined {
    const fields = [];
    let end = 0;
    let align = 1;
    for (const field of inside.length === 0 ? [] : splitAt(inside, ',')) {
      const layout = this.of(field, depth + 1);
      if (layout === undefined) return undefined;
      const offset = packed ? end : roundUp(end, layout.align);
      fields.push({ offset, layout });
      end = offset + layout.bytes;
      if (!packed) align = Math.max(align, layout.align);
    }
    return { bytes: roundUp(end, align), align, fields };
  }
}

/** The N of a type `iN` at the start of `tokens`. */
export function integerBits(tokens: Tokens): number | undefined {
  const bits = /^i(\d+)$/.exec(tokens[0]?.text ?? '')?.[1];
  return bits === undefined ? undefined : Number(bits);
}

function scalar(bytes: number): Layout {
  const rounded = 2 ** Math.ceil(Math.log2(Math.max(bytes, 1)));
  return { bytes: rounded, align: rounded };
}

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
