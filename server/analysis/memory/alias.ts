// May two instructions touch the same memory? llc's answer when it runs one pass, which has only basic IR analysis.
import { cachePolicy, SCALED_OFFSET } from '../../ir/cache-policy';
import { anyInBundle, hasSideEffects, mayLoad, mayStore } from '../../ir/effects';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { operandName } from '../../ir/print';
import type { MemoryOperand, MemoryPointer } from '../../syntax/body/nodes';
import type { Opcode } from '../../target/model';
import { BaseWrites } from './base-writes';
import { areDistinctObjects, distance, IrPointers, type IrAddress } from './ir-pointers';
import { locate } from './location';
import { memoryOpcode, type Encoding } from './opcodes';
import { isOrdered, memoryBytes } from './operands';

export type AliasReason =
  | 'call'
  | 'no-memory-operand'
  | 'several-memory-operands'
  | 'overlap'
  | 'unknown-size'
  | 'no-pointer'
  | 'unrelated-pointers';

/** Each completes "it may alias, because …". */
export const ALIAS_REASONS: Readonly<Record<AliasReason, string>> = {
  call: 'a call may access anything',
  'no-memory-operand': 'one of them has no memory operand',
  'several-memory-operands': 'one of them has several memory operands',
  overlap: 'their bytes overlap',
  'unknown-size': 'a memory operand has an unknown size',
  'no-pointer': 'a memory operand names no IR pointer',
  'unrelated-pointers': 'nothing shows that their pointers differ',
};

/** What aliasing needs to know of an instruction, or of one that a pass only plans. */
export interface Access {
  readonly encoding: Encoding;
  readonly loads: boolean;
  readonly stores: boolean;
  readonly call: boolean;
  /** Whether its encoding and operands may be used to tell it from another. */
  readonly plain: boolean;
  readonly memory: readonly MemoryOperand[];
  /** The same number for the same values of the base operands, within a block; `NO_BASE` unless it accesses one range at `offset`. */
  readonly base: number;
  readonly offset: number;
  /** The bytes that its opcode is known to touch, else 0. */
  readonly bytes: number;
  /** The bytes that it may touch, by its only memory operand; else infinite. */
  readonly reach: number;
}

/** Up to this release an instruction with several memory operands is not compared by them, and scratch is not set apart. */
export const LAST_RELEASE_WITHOUT_PAIRWISE_CHECK = 11;

export const NO_BASE = -1;
const MAX_OPERAND_PAIRS = 16;

/** The encodings that cannot reach the memory of each. llc's relation is not symmetric. */
const APART: Readonly<Record<Encoding, readonly Encoding[]>> = {
  ds: ['buffer', 'scalar', 'global', 'scratch', 'image', 'other'],
  buffer: ['ds', 'scratch', 'image', 'other'],
  scalar: ['ds', 'scratch', 'image', 'other'],
  flat: [],
  global: ['scratch'],
  scratch: ['global'],
  image: [],
  other: [],
};

export class AliasAnalysis {
  readonly baseWrites: BaseWrites;
  private readonly pointers: IrPointers;
  private readonly bases = new Map<string, number>();
  private readonly accesses = new Map<Instruction, Access>();
  private readonly pairwise: boolean;

  /** It answers as that `release` of llc does. */
  constructor(
    private readonly fn: MachineFunction,
    release: number,
  ) {
    this.baseWrites = new BaseWrites(fn.target);
    this.pointers = new IrPointers(fn.context);
    this.pairwise = release > LAST_RELEASE_WITHOUT_PAIRWISE_CHECK;
  }

  /** The answer is kept, so an instruction must not change once it has been asked about. */
  accessOf(instruction: Instruction): Access {
    let access = this.accesses.get(instruction);
    if (access === undefined) this.accesses.set(instruction, (access = this.summarize(instruction)));
    return access;
  }

  /** The access of another opcode with other memory operands. If `contiguous`, it starts where `access` does. */
  rewritten(access: Access, opcode: Opcode, memory: readonly MemoryOperand[], contiguous = true): Access {
    const { encoding, bytes = 0 } = memoryOpcode(opcode);
    const base = contiguous ? access.base : NO_BASE;
    return { ...access, encoding, memory, base, bytes, reach: this.reachOf(memory, bytes) };
  }

  /** The same access at an offset from a new base, which `base` names. */
  rebased(access: Access, base: string, offset: number): Access {
    return { ...access, base: this.baseId(base), offset };
  }

  /** Why `a` may alias `b`, or nothing if it cannot. Two loads never alias. The order of the arguments matters. */
  mayAlias(a: Access, b: Access): AliasReason | undefined {
    if (a.call || b.call) return 'call';
    if (!(a.stores && (b.loads || b.stores)) && !(b.stores && a.loads)) return undefined;
    const sameBase = a.base === b.base && a.base !== NO_BASE;
    if (sameBase) {
      const lower = a.offset <= b.offset ? a : b;
      const gap = Math.abs(a.offset - b.offset);
      if (a.plain && b.plain && lower.reach <= gap && a.memory.length === 1 && b.memory.length === 1) return undefined;
      // Where the operands prove an overlap, memory operands that deny it are wrong.
      if (gap < lower.bytes && a.encoding !== 'scalar') return 'overlap';
    } else if (a.plain && b.plain && this.areApart(a.encoding, b.encoding)) {
      return undefined;
    }
    const pairs = a.memory.length * b.memory.length;
    if (pairs === 0) return 'no-memory-operand';
    if (pairs > (this.pairwise ? MAX_OPERAND_PAIRS : 1)) return 'several-memory-operands';
    for (const first of a.memory) {
      for (const second of b.memory) {
        const reason = this.mayOverlap(first, second);
        if (reason !== undefined) return sameBase && pairs > 1 ? 'several-memory-operands' : reason;
      }
    }
    return undefined;
  }

  private summarize(instruction: Instruction): Access {
    const { opcode, memory } = instruction;
    const { encoding, ldsDma, st64, addressing, bytes = 0 } = memoryOpcode(opcode);
    const location = st64 ? undefined : locate(instruction, this.fn.subtarget);
    const space = encoding === 'global' ? 'flat' : encoding;
    const scale = cachePolicy(instruction) & SCALED_OFFSET ? bytes : 1;
    const values = location?.base.map((base) => `${operandName(base)}@${this.baseWrites.writerOf(base)?.id ?? ''}`);
    return {
      encoding,
      loads: mayLoad(instruction),
      stores: mayStore(instruction),
      call: anyInBundle(instruction, (member) => member.opcode.is.call),
      plain: !ldsDma && !hasSideEffects(instruction) && memory.length > 0 && !memory.some(isOrdered),
      memory,
      base: values ? this.baseId(`${space} ${addressing} ${scale} ${values.join()}`) : NO_BASE,
      offset: location?.offset ?? 0,
      bytes,
      reach: this.reachOf(memory, bytes),
    };
  }

  private areApart(a: Encoding, b: Encoding): boolean {
    return APART[a].includes(b) && (this.pairwise || a === 'ds' || (a !== 'scratch' && b !== 'scratch'));
  }

  private mayOverlap(a: MemoryOperand, b: MemoryOperand): AliasReason | undefined {
    const [from, to] = [a.pointer, b.pointer];
    if (from === undefined || to === undefined || from.kind === 'unknownAddress' || to.kind === 'unknownAddress') {
      return 'no-pointer';
    }
    const first = this.pointers.resolve(from);
    const second = this.pointers.resolve(to);
    if (first !== undefined && second !== undefined && from.text !== to.text)
      return this.compareValues(a, first, b, second);
    if (from.text === to.text) return this.compareRanges(a, b, b.offset - a.offset);
    const pseudo = first === undefined ? from : to;
    return (first ?? second) !== undefined && this.isHiddenFromIr(pseudo) ? undefined : 'unrelated-pointers';
  }

  private compareValues(
    a: MemoryOperand,
    first: IrAddress,
    b: MemoryOperand,
    second: IrAddress,
  ): AliasReason | undefined {
    if (first.object !== second.object) {
      return areDistinctObjects(first.object, second.object) ? undefined : 'unrelated-pointers';
    }
    const { offset, period } = distance(first, second);
    const shift = b.offset - a.offset;
    if (offset === 0 && period === undefined && first.object.kind === 'undefined')
      return this.compareRanges(a, b, shift);
    // llc lets both ranges start at their values, and lengthens the one with the greater offset.
    const firstEnd = (memoryBytes(a, this.fn) ?? Infinity) + Math.max(0, -shift);
    const secondEnd = (memoryBytes(b, this.fn) ?? Infinity) + Math.max(0, shift);
    if (firstEnd + secondEnd === Infinity) return 'unknown-size';
    const ahead = period === undefined ? offset : ((offset % period) + period) % period;
    const apart =
      period === undefined
        ? ahead >= firstEnd || -ahead >= secondEnd
        : ahead >= firstEnd && period - ahead >= secondEnd;
    if (apart) return undefined;
    return period === undefined && shift === 0 ? 'overlap' : 'unrelated-pointers';
  }

  /** `b` starts `shift` bytes after `a`. */
  private compareRanges(a: MemoryOperand, b: MemoryOperand, shift: number): AliasReason | undefined {
    const first = memoryBytes(a, this.fn);
    const second = memoryBytes(b, this.fn);
    if (first === undefined || second === undefined) return 'unknown-size';
    return shift < first && -shift < second ? 'overlap' : undefined;
  }

  /** Whether no IR pointer can point into this memory. */
  private isHiddenFromIr(pointer: MemoryPointer): boolean {
    if (pointer.kind === 'stack' || pointer.kind === 'fixedStack') {
      return this.fn.info.objects[pointer.kind]?.get(pointer.id.value)?.type === 'spill-slot';
    }
    return pointer.kind !== 'stackArea';
  }

  /** llc trusts the memory operand, though a read2 may have one of half its size. */
  private reachOf(memory: readonly MemoryOperand[], bytes: number): number {
    const [only] = memory;
    return only === undefined || memory.length > 1 ? Infinity : Math.max(bytes, memoryBytes(only, this.fn) ?? Infinity);
  }

  private baseId(key: string): number {
    const id = this.bases.get(key) ?? this.bases.size;
    this.bases.set(key, id);
    return id;
  }
}
