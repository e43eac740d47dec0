// The rows of a table's sections. Opcodes are numbered in the order of their names, the rest as LLVM numbers them.
import type {
  Architecture,
  ImageInfo,
  MatrixFacts,
  OpcodeRelation,
  OpcodeTrait,
  OperandSlot,
  RegisterFile,
} from '../model';
import type { Runs } from './runs';

export interface Head {
  readonly architecture: Architecture;
  readonly release: number;
  readonly version: string;
  readonly directFlags: readonly string[];
  readonly bitmaskFlags: readonly string[];
  readonly memoryFlags: readonly string[];
  readonly targetIndices: readonly string[];
}

export interface OpcodeRow {
  readonly traits: readonly OpcodeTrait[];
  readonly defCount: number;
  readonly bytes: number;
  readonly implicitDefs: readonly number[];
  readonly implicitUses: readonly number[];
}

/** The distance to each related opcode, which many opcodes have in common. */
export type RelationsRow = Readonly<Partial<Record<OpcodeRelation, number>>>;

export type ImageFacts = Omit<ImageInfo, 'operation' | 'variant'>;

/** By processor. A table may lack their section. */
export type MatrixRow = Readonly<Record<string, MatrixCell>>;
export type MatrixCell = readonly [pipeline: MatrixFacts['pipeline'], passes: number, narrowPasses: number];

export interface SlotRow extends OperandSlot {
  /** By a variant's `classMode`, a class or -1. */
  readonly classes: readonly number[];
}

/** One letter for each processor makes an opcode's availability row. */
export const Availability = {
  present: 'y',
  unknown: '?',
  /** The encoding family has it, but not this processor. */
  absent: 'n',
  notEncoded: '-',
  /** No processor encodes it, so it is expanded before that matters. */
  neverEncoded: 'x',
} as const;

export interface RegisterRow {
  readonly file: RegisterFile;
  /** -1 for none. */
  readonly minimalClass: number;
  readonly hasAliases: boolean;
  readonly inAllocatableClass: boolean;
  readonly hasDwarfNumber: boolean;
}

/** In turn, a sub-register index and the distance from the register to that part. */
export type PartsRow = readonly number[];

export interface ClassRow {
  readonly bits: number;
  readonly allocatable: boolean;
  readonly file: RegisterFile;
  readonly laneMask: string;
  /** In LLVM's order, which need not ascend. */
  readonly members: Runs;
  readonly subclasses: Runs;
}

/** In turn, a sub-register index, the distance to the largest subclass with that part, and the part's class or -1. */
export type ClassPartsRow = readonly number[];

export type SubRegIndexRow = readonly [name: string, offset: number, bits: number, laneMask: string];

export type IntrinsicRow = readonly [accessesMemory: boolean, convergent: boolean, overloaded: boolean];

/** Features are positions in `features`, followed by those in `laterFeatures`. */
export interface SubtargetsSection {
  readonly features: readonly string[];
  /** Features of LLVM 22 that this release has no name for, though its processors have them. */
  readonly laterFeatures: readonly string[];
  /** By feature, those that it implies directly. */
  readonly implied: readonly (readonly number[])[];
  /** What an `amdhsa` triple turns on. */
  readonly hsaFeatures: readonly number[];
  readonly processors: readonly string[];
  /** By `variantKey`. */
  readonly variants: Readonly<Record<string, Variant>>;
}

export type Variant = readonly [classMode: number, reservedRow: number];

/** Names what decides a subtarget's operand classes and reserved registers. */
export function variantKey(architecture: Architecture, triple: string, processor: string, waveSize: number): string {
  if (architecture === 'amdgpu') return `${processor} ${waveSize}`;
  if (/^(i\d86|x86(-|$)|riscv32)/.test(triple)) return '32';
  return architecture === 'x86' && triple.endsWith('x32') ? 'x32' : '64';
}
