// The nodes of a function's body. Every span here is relative to the start of its statement,
// so an edit elsewhere leaves the statement valid.
import type { Name, Span, TextEdit } from '../span';

export interface SyntaxProblem extends Span {
  readonly message: string;
  readonly fix?: { readonly title: string; readonly edit: TextEdit };
}

/** A whole number as written. The span covers the whole token, such as `%bb.3.exit`. */
export interface Numeral extends Span {
  readonly value: number;
}

/** `bb.3.exit`, `%bb.3.exit`, `%stack.0.x` and their like. */
export interface NumberedName extends Numeral {
  /** The IR name after the number, with its own span. */
  readonly suffix: Name | undefined;
}

/** `%ir.x`, `%ir-block.x` or `@x`. */
export interface IrName extends Name {
  /** Whether `text` is a slot number rather than a name. */
  readonly numbered: boolean;
}

/** A low-level type such as `s32`, `p1` or `<4 x s16>`. Types of one spelling are the same object; `sameType` compares. */
export interface LowLevelType {
  /** The spelling that llc prints. */
  readonly text: string;
  /** The scalar or pointer type of each element; absent unless this is a vector. */
  readonly element: LowLevelType | undefined;
  /** The number of elements, 1 unless this is a vector. */
  readonly count: number;
  readonly scalable: boolean;
  /** Present for a pointer, whose size only the data layout knows. */
  readonly addressSpace: number | undefined;
  /** The size of a scalar; 0 for pointers and vectors. */
  readonly scalarBits: number;
}

export interface TypeSyntax extends Span {
  readonly type: LowLevelType;
}

export enum RegisterFlag {
  Def = 1,
  Implicit = 2,
  Dead = 4,
  Killed = 8,
  Undef = 16,
  Internal = 32,
  EarlyClobber = 64,
  DebugUse = 128,
  Renamable = 256,
}

export interface RegisterSyntax extends Span {
  readonly kind: 'register';
  /** `RegisterFlag` bits. An operand left of `=` has `Def`. */
  readonly flags: number;
  readonly virtual: boolean;
  /** `_` reads as `noreg`, and `%007` as `7`. */
  readonly name: Name;
  /** Of a virtual register that has no name; else -1. */
  readonly number: number;
  readonly subReg: Name | undefined;
  /** A class, a bank or `_`. */
  readonly registerClass: Name | undefined;
  readonly type: TypeSyntax | undefined;
  readonly tiedDef: Numeral | undefined;
}

interface ValueBase extends Span {
  /** The words of a leading `target-flags(…)`, which the span includes. */
  readonly targetFlags?: readonly Name[];
}

export interface ImmediateSyntax extends ValueBase {
  readonly kind: 'immediate';
  /** Signed 64 bits: the upper half of the unsigned range has wrapped. */
  readonly value: bigint;
}

export interface NumberedSyntax extends ValueBase {
  readonly kind: 'block' | 'stack' | 'fixedStack' | 'constant' | 'jumpTable';
  readonly id: NumberedName;
}

interface GlobalSyntax extends ValueBase {
  readonly kind: 'global';
  readonly name: IrName;
}

/** An operand that is one name: `%subreg.sub0`, `csr_amdgpu`, `intpred(eq)`, `.id0_NONE`, `&memcpy`. */
export interface NamedSyntax extends ValueBase {
  readonly kind:
    | 'subRegIndex'
    | 'registerMask'
    | 'externalSymbol'
    | 'mcSymbol'
    | 'targetIndex'
    | 'intrinsic'
    | 'intPredicate'
    | 'floatPredicate'
    | 'symbolicImmediate';
  readonly name: Name;
}

/** `i32 7` or `float 1.0`. */
export interface ConstantSyntax extends ValueBase {
  readonly kind: 'typedInteger' | 'float';
  readonly typeName: Name;
  readonly literal: Name;
}

interface BlockAddressSyntax extends ValueBase {
  readonly kind: 'blockAddress';
  readonly function: IrName;
  readonly block: IrName;
}

/** An operand that lists physical registers: `CustomRegMask(…)`, `liveout(…)` or a CFI directive. */
export interface RegisterListSyntax extends ValueBase {
  readonly kind: 'customMask' | 'liveOut' | 'cfi';
  readonly keyword: Name;
  readonly registers: readonly Name[];
  /** Of a dump's `<regmask …>`, how many more it has. */
  readonly unlisted?: number;
}

/** An operand that lists numbers. In a shuffle mask, `undef` is -1. */
interface NumberListSyntax extends ValueBase {
  readonly kind: 'shuffleMask' | 'laneMask' | 'debugInstrRef';
  readonly values: readonly bigint[];
}

/** `!7`, `!DIExpression(…)` or `!DILocation(…)`. */
export interface MetadataSyntax extends ValueBase {
  readonly kind: 'metadata';
  /** Every `!N` in it. */
  readonly references: readonly Numeral[];
}

/** Trunk's words for the flags of `INLINEASM`, such as `sideeffect attdialect` or `regdef:VGPR_32`. */
interface InlineAsmWordsSyntax extends ValueBase {
  readonly kind: 'inlineAsmWords';
}

export type ValueSyntax =
  | ImmediateSyntax
  | NumberedSyntax
  | GlobalSyntax
  | NamedSyntax
  | ConstantSyntax
  | BlockAddressSyntax
  | RegisterListSyntax
  | NumberListSyntax
  | MetadataSyntax
  | InlineAsmWordsSyntax;

export type OperandSyntax = RegisterSyntax | ValueSyntax;

/** What may follow the operands, such as `debug-location !7`. */
export interface NoteSyntax extends Name {
  readonly keyword: Name;
  readonly value: ValueSyntax;
}

export type MemoryPointer = Span & {
  /** The pointer as written, without its offset. */
  readonly text: string;
} & (
    | { readonly kind: 'irValue' | 'global'; readonly name: IrName }
    | { readonly kind: 'stack' | 'fixedStack'; readonly id: NumberedName }
    | { readonly kind: 'callEntry'; readonly global: IrName | undefined }
    | { readonly kind: 'custom'; readonly name: Name }
    | { readonly kind: 'irConstant' | 'unknownAddress' | 'stackArea' | 'got' | 'jumpTable' | 'constantPool' }
  );

export interface MemoryMetadata {
  /** Such as `!tbaa`. */
  readonly keyword: string;
  readonly node: Numeral;
}

export enum MemoryFlag {
  Load = 1,
  Store = 2,
  Volatile = 4,
  NonTemporal = 8,
  Dereferenceable = 16,
  Invariant = 32,
}

/** What a memory operand says. A pass makes a new one by changing a copy; only parsed ones have a `source`. */
export interface MemoryOperand {
  /** `MemoryFlag` bits. */
  readonly flags: number;
  readonly targetFlags: readonly Name[];
  readonly syncScope: string | undefined;
  readonly ordering: string | undefined;
  readonly failureOrdering: string | undefined;
  /** A type, a count of bytes as written up to LLVM 12, or nothing for `unknown-size`. */
  readonly size: LowLevelType | number | undefined;
  readonly pointer: MemoryPointer | undefined;
  readonly offset: number;
  /** The following three are present only where written. */
  readonly align: number | undefined;
  readonly baseAlign: number | undefined;
  readonly addressSpace: number | undefined;
  readonly metadata: readonly MemoryMetadata[];
  readonly source: MemoryOperandSource | undefined;
}

/** Where a memory operand stands, parentheses included. */
interface MemoryOperandSource extends Span {
  readonly text: string;
  readonly size: Span;
  /** The numbers after `align` and `addrspace`. */
  readonly align: Span | undefined;
  readonly addressSpace: Span | undefined;
}

export interface ParsedMemoryOperand extends MemoryOperand {
  readonly source: MemoryOperandSource;
}

/** A spelling that not every release reads. */
export interface DialectMark extends Span {
  readonly form: DialectForm;
}

export type DialectForm =
  | 'operand-comment'
  | 'quoted-block-name'
  | 'inline-asm-words'
  | 'typed-scalar'
  | 'float-bits'
  | 'inexact-float'
  | 'infinity-word'
  | 'nan-word'
  | 'expression-ends-line'
  | 'offset-without-pointer';

/** The span covers the code alone: no indent, no trailing comment. */
interface StatementBase extends Span {
  /** Indent, comment and line break included. */
  readonly length: number;
  /** The first fault. The node then holds whatever could still be read. */
  readonly problem: SyntaxProblem | undefined;
  readonly marks: readonly DialectMark[];
}

/** Lines with no code. Any other line that cannot be read is an instruction with a problem. */
export interface BlankStatement extends StatementBase {
  readonly kind: 'blank';
}

export interface BlockAttribute extends Span {
  /** Such as `align`; `ir-block` for a bare `%ir-block.x`. */
  readonly keyword: string;
  readonly irBlock: IrName | undefined;
}

export interface LabelStatement extends StatementBase {
  readonly kind: 'label';
  /** Absent if the number could not be read. */
  readonly id: NumberedName | undefined;
  readonly attributes: readonly BlockAttribute[];
}

export interface LiveInSyntax extends Span {
  readonly name: Name;
}

export interface LiveInsStatement extends StatementBase {
  readonly kind: 'liveins';
  readonly items: readonly LiveInSyntax[];
}

export interface SuccessorSyntax extends Span {
  readonly id: NumberedName;
}

export interface SuccessorsStatement extends StatementBase {
  readonly kind: 'successors';
  readonly items: readonly SuccessorSyntax[];
}

export interface InstructionStatement extends StatementBase {
  readonly kind: 'instruction';
  /** In written order: first the `defCount` registers left of `=`. */
  readonly operands: readonly OperandSyntax[];
  readonly defCount: number;
  readonly flags: readonly Name[];
  /** Empty, at the place where it belongs, if it is missing. */
  readonly opcode: Name;
  readonly notes: readonly NoteSyntax[];
  readonly memory: readonly ParsedMemoryOperand[];
  /** A trailing `;` comment, without the line break. */
  readonly comment: Span | undefined;
  /** The `{` that opens a bundle. The statement's span ends before it. */
  readonly brace: Span | undefined;
}

interface BundleEndStatement extends StatementBase {
  readonly kind: 'bundleEnd';
}

/** Usually one line. Another may follow a label, `{` or `}` on its line, and comments may stretch one over several. */
export type Statement =
  BlankStatement | LabelStatement | LiveInsStatement | SuccessorsStatement | InstructionStatement | BundleEndStatement;
