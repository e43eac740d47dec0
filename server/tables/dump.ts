// What the dumper prints. Opcodes, registers, classes and indices are referred to by LLVM's numbers.
import type { Architecture } from '../target/model';
import type { ImageFacts, MatrixCell } from '../target/table/format';

export interface Dump {
  readonly architecture: Architecture;
  readonly version: string;
  readonly release: number;
  /** From a trait to its bit in an opcode's `flags`. */
  readonly flagBits: Readonly<Record<string, number>>;
  readonly firstTargetOperandType: number;
  readonly firstGenericOperandType: number;
  readonly lastGenericOperandType: number;
  readonly targetIndependentCount: number;
  readonly opcodes: readonly DumpedOpcode[];
  readonly intrinsics: readonly DumpedIntrinsic[];
  readonly registers: readonly DumpedRegister[];
  readonly classes: readonly DumpedClass[];
  /** Numbered from 1. */
  readonly subRegIndices: readonly { name: string; offset: number; bits: number; laneMask: string }[];
  readonly registerMasks: Readonly<Record<string, readonly number[]>>;
  readonly banks: Readonly<Record<string, readonly number[]>>;
  readonly directFlags: readonly string[];
  readonly bitmaskFlags: readonly string[];
  readonly memoryFlags: readonly string[];
  readonly targetIndices: readonly string[];
  /** Each with the features that it implies directly. */
  readonly features: Readonly<Record<string, readonly string[]>>;
  readonly processors: Readonly<Record<string, readonly string[]>>;
  readonly subtargets: readonly DumpedSubtarget[];
  /** Rows with a class, or -1, for every operand of every opcode in turn. */
  readonly operandClasses: readonly (readonly number[])[];
  /** Rows with the encoded opcode, or -1, for every opcode. */
  readonly encodings: readonly (readonly number[])[];
  readonly reserved: readonly (readonly number[])[];
  /** By processor, the mnemonics on which the assembler gave a verdict. */
  readonly mnemonics: Readonly<Record<string, MnemonicVerdicts>>;
}

export interface DumpedOpcode {
  readonly name: string;
  readonly defCount: number;
  readonly bytes: number;
  readonly flags: string;
  readonly targetFlags: string;
  readonly operands: readonly DumpedOperand[];
  readonly implicitDefs: readonly number[];
  readonly implicitUses: readonly number[];
  readonly mnemonic?: string;
  /** By the name of the function in LLVM. */
  readonly maps?: Readonly<Record<string, number>>;
  /** The names of LLVM's predicates that hold. */
  readonly tests?: readonly string[];
  readonly image?: Omit<ImageFacts, 'encoding'>;
}

type DumpedOperand = readonly [type: number, nameId: number, tiedTo: number, earlyClobber: 0 | 1, optional: 0 | 1];

interface DumpedIntrinsic {
  readonly name: string;
  readonly accessesMemory: boolean;
  readonly convergent: boolean;
  readonly overloaded: boolean;
}

export interface DumpedRegister {
  readonly name: string;
  readonly encoding: number;
  readonly hasDwarfNumber: boolean;
  /** An index and a register in turn. */
  readonly parts: readonly number[];
  readonly units: readonly number[];
}

interface DumpedClass {
  readonly name: string;
  readonly bits: number;
  readonly allocatable: boolean;
  readonly laneMask: string;
  readonly members: readonly number[];
  readonly subclasses: readonly number[];
  readonly parts: readonly (readonly [index: number, subclassWithPart: number, partClass: number])[];
}

export interface SubtargetRequest {
  readonly triple: string;
  readonly cpu: string;
  readonly features: string;
}

/** The numbers are rows of the dump's lists of the same names. */
interface DumpedSubtarget extends SubtargetRequest {
  readonly enabled: readonly string[];
  readonly operandClasses: number;
  readonly encodings: number;
  readonly reserved: number;
  /** By opcode name. */
  readonly matrix?: Readonly<Record<string, MatrixCell>>;
}

export interface MnemonicVerdicts {
  readonly present: readonly string[];
  readonly absent: readonly string[];
}
