// What one release of LLVM knows about one architecture. Objects are interned: equal means identical.

export const OLDEST_RELEASE = 8;
/** The newest that has tables. */
export const NEWEST_RELEASE = 22;
/** The one after it, of which only a list of changes is known. */
export const DESCRIBED_RELEASE = 23;

/** `other` has no tables: it knows the target-independent opcodes and nothing else. */
export type Architecture = 'amdgpu' | 'x86' | 'aarch64' | 'riscv' | 'other';

export interface Target {
  readonly architecture: Architecture;
  readonly release: number;
  /** Looks an opcode up by this release's spelling. */
  opcode(name: string): Opcode | undefined;
  /** Looks an opcode up by LLVM 22's spelling, as passes do. */
  canonicalOpcode(name: string): Opcode | undefined;
  opcodeNames(): readonly string[];
  register(name: string): PhysicalRegister | undefined;
  registerNames(): readonly string[];
  readonly noRegister: PhysicalRegister;
  registerClass(name: string): RegisterClass | undefined;
  registerClasses(): readonly RegisterClass[];
  bank(name: string): RegisterBank | undefined;
  banks(): readonly RegisterBank[];
  subRegIndex(name: string): SubRegIndex | undefined;
  subRegIndices(): readonly SubRegIndex[];
  /** The index of the part that starts `offset` bits into a register and is `bits` wide. */
  subRegIndexAt(offset: number, bits: number): SubRegIndex | undefined;
  registerMask(name: string): RegisterMask | undefined;
  registerMaskNames(): readonly string[];
  readonly operandFlags: { readonly direct: readonly string[]; readonly bitmask: readonly string[] };
  readonly memoryFlags: readonly string[];
  readonly targetIndices: readonly string[];
  /** Takes a name such as `llvm.amdgcn.sin.f32`; an overloaded intrinsic may have type suffixes. */
  intrinsic(name: string): Intrinsic | undefined;
  intrinsicNames(): readonly string[];
  processorNames(): readonly string[];
  /** The processor that stands in for one which may have come after the tables. */
  relativeOf(cpu: string): string | undefined;
  featureNames(): readonly string[];
  /** As llc resolves these flags; `cpu` may be empty for the triple's default. Interned. */
  subtarget(triple: string, cpu: string, features: string): Subtarget;
}

export interface Subtarget {
  readonly target: Target;
  readonly triple: string;
  /** As given; empty for llc's default processor. */
  readonly cpu: string;
  /** The processor whose facts it borrows, if the tables lack `cpu`. */
  readonly relative: string | undefined;
  /** As given, such as `+wavefrontsize64,-xnack`. */
  readonly features: string;
  /** For messages, with only what differs from the processor's defaults: `gfx900`, `gfx1030 +wavefrontsize64`, `the default processor`. */
  readonly label: string;
  /** AMDGPU's major version, 6 to 12; 0 for other architectures. */
  readonly generation: number;
  readonly waveSize: 32 | 64;
  /** Takes LLVM 22's feature names, whatever the release calls the feature. */
  has(feature: string): boolean;
  /** The class that a slot takes here, with wave size and tuple alignment applied as the release's verifier does. */
  slotClass(slot: OperandSlot): RegisterClass | undefined;
  /** Whether this processor's encoding family has the opcode: the test that llc's passes make. */
  hasEncoding(opcode: Opcode): boolean;
  /** Whether the processor really has the opcode; undefined where the tables cannot tell. */
  supports(opcode: Opcode): boolean | undefined;
  /** Whether the register is reserved in every function, even one with the largest register budget. */
  alwaysReserves(register: PhysicalRegister): boolean;
}

export const OPCODE_TRAITS = [
  ...['variadic', 'variadicOperandsAreDefs', 'optionalDef', 'pseudo', 'meta', 'preISel', 'targetIndependent'],
  ...[
    'return',
    'call',
    'barrier',
    'terminator',
    'branch',
    'indirectBranch',
    'compare',
    'moveImmediate',
    'moveRegister',
  ],
  ...['mayLoad', 'mayStore', 'mayRaiseFPException', 'sideEffects', 'commutable', 'convergent', 'debug'],
  ...['extraSrcRegAllocReq', 'extraDefRegAllocReq'],
  ...['SALU', 'VALU', 'SOP1', 'SOP2', 'SOPC', 'SOPK', 'SOPP', 'VOP1', 'VOP2', 'VOPC', 'VOP3', 'VOP3P', 'VOPD', 'VOPD3'],
  ...['VINTRP', 'VINTERP', 'SDWA', 'DPP', 'TRANS', 'MUBUF', 'MTBUF', 'SMRD', 'MIMG', 'VIMAGE', 'VSAMPLE', 'EXP'],
  ...['FLAT', 'flatGlobal', 'flatScratch', 'DS', 'LDSDIR', 'GWS', 'spill', 'gather4', 'scalarStore', 'fixedSize'],
  ...['opSel', 'fpClamp', 'intClamp', 'clampLo', 'clampHi', 'packed', 'd16Buffer', 'atomicReturn', 'atomicNoReturn'],
  ...['MAI', 'DOT', 'WMMA', 'SWMMAC', 'true16', 'mac', 'scalarBuffer', 'vmCount', 'expCount', 'lgkmCount'],
] as const;
export type OpcodeTrait = (typeof OPCODE_TRAITS)[number];

export type OpcodeRelation =
  | 'e32'
  | 'e64'
  /** The twin with src0 and src1 exchanged, in either direction. */
  | 'commuted'
  | 'sopk'
  | 'sdwa'
  | 'fromSdwa'
  | 'dpp32'
  | 'dpp64'
  | 'globalSaddr'
  | 'globalVaddr'
  | 'scratchSaddrFromVaddr'
  | 'mfmaEarlyClobber';

export interface Opcode {
  /** As this release spells it. */
  readonly name: string;
  /** As LLVM 22 spells it. */
  readonly canonical: string;
  /** False for the stand-in of a name that the tables lack. */
  readonly known: boolean;
  readonly is: Readonly<Record<OpcodeTrait, boolean>>;
  /** The explicit operands, defs first. */
  readonly slots: readonly OperandSlot[];
  readonly defCount: number;
  readonly implicitDefs: readonly PhysicalRegister[];
  readonly implicitUses: readonly PhysicalRegister[];
  /** The encoded size without a literal; 0 if it has none. */
  readonly bytes: number;
  /** The position of a named operand, or -1. Takes LLVM 22's names. */
  slotIndex(name: string): number;
  related(relation: OpcodeRelation): Opcode | undefined;
  readonly image: ImageInfo | undefined;
  /** What its own table says. `matrixFacts` in `amdgpu/matrix.ts` also answers for tables that do not. */
  matrixFacts(processor: string): MatrixFacts | undefined;
}

/** Of an MFMA or a WMMA on one processor. */
export interface MatrixFacts {
  /** As on gfx942 and later. On gfx90a, all but `dgemm` are XDL. */
  readonly pipeline: 'xdl' | 'dgemm' | 'plain';
  readonly passes: number;
  /** Of an `F8F6F4` opcode where neither factor is of 8 bits. */
  readonly narrowPasses: number;
}

export interface OperandSlot {
  /** LLVM 22's name for it where it has one, else the release's own, such as `glc`. */
  readonly name: string | undefined;
  /**
   * `source` takes a register or any constant, `inline` and `accumulator` a register or an inline constant,
   * `literal` a mandatory literal, `generic` a typed register of a `G_` opcode, `other` anything that LLVM leaves open.
   */
  readonly kind:
    | 'register'
    | 'immediate'
    | 'source'
    | 'inline'
    | 'accumulator'
    | 'literal'
    | 'modifiers'
    | 'generic'
    | 'memory'
    | 'pcRelative'
    | 'other';
  /** Of a `source`, `inline`, `accumulator` or `literal` slot. */
  readonly valueType: ValueType | undefined;
  /** `generic` slots with the same index have the same type. */
  readonly typeIndex: number | undefined;
  /** The def slot that this use is tied to, or -1. */
  readonly tiedTo: number;
  readonly earlyClobber: boolean;
  /** A predicate or optional def, which the verifier treats leniently. */
  readonly optional: boolean;
}

export type ValueType =
  | 'i16'
  | 'i32'
  | 'i64'
  | 'f16'
  | 'bf16'
  | 'f32'
  | 'f64'
  | 'v2i16'
  | 'v2f16'
  | 'v2bf16'
  | 'v2i32'
  | 'v2f32'
  | 'v2f16Splat'
  | 'v2f16NoInline'
  | 'barrierId'
  | 'av64';

export interface ImageInfo {
  /** The name before `_V<n>_V<m>`, such as `IMAGE_SAMPLE_L`. */
  readonly operation: string;
  readonly encoding: 'gfx6' | 'gfx8' | 'gfx90a' | 'gfx10' | 'gfx10nsa' | 'gfx11' | 'gfx11nsa' | 'gfx12';
  readonly dataDwords: number;
  readonly addressDwords: number;
  readonly store: boolean;
  readonly atomic: boolean;
  readonly sampler: boolean;
  readonly extraArguments: number;
  readonly gradients: boolean;
  readonly g16: boolean;
  readonly coordinates: boolean;
  readonly lodOrClampOrMip: boolean;
  /** The same operation with another encoding or other sizes. */
  variant(encoding: ImageInfo['encoding'], dataDwords: number, addressDwords: number): Opcode | undefined;
}

/** Where an AMDGPU register lives. `av` and `vs` are classes that mix VGPRs with AGPRs or with SGPRs. */
export type RegisterFile = 'sgpr' | 'vgpr' | 'agpr' | 'av' | 'vs' | 'other';

export interface PhysicalRegister {
  readonly virtual: false;
  /** Without the `$`. */
  readonly name: string;
  /** False for the stand-in of a name that the tables lack. */
  readonly known: boolean;
  /** 0 where no class gives a size. */
  readonly bits: number;
  /** `$vcc`, `$exec`, `$m0` and the other scalar operands count as `sgpr`; `$scc` and `$mode` do not. */
  readonly file: RegisterFile;
  /** The smallest class that holds it. */
  readonly minimalClass: RegisterClass | undefined;
  /** The number of its first register in the hardware's file: 4 for `$vgpr4_vgpr5`. */
  readonly hardwareIndex: number;
  /** Ascending. Two registers overlap when they share a unit. */
  readonly units: readonly number[];
  /** All its parts, at any depth. */
  readonly subRegisters: readonly PhysicalRegister[];
  /** Whether any other register overlaps it. */
  readonly hasAliases: boolean;
  /** Whether some allocatable class holds it. */
  readonly inAllocatableClass: boolean;
  readonly hasDwarfNumber: boolean;
  subRegister(index: SubRegIndex): PhysicalRegister | undefined;
  overlaps(other: PhysicalRegister): boolean;
  /** Whether `other` is this register or a part of it. */
  contains(other: PhysicalRegister): boolean;
}

export interface RegisterClass {
  readonly name: string;
  /** LLVM's number for it, as in the flag words of `INLINEASM`. */
  readonly id: number;
  readonly bits: number;
  readonly allocatable: boolean;
  readonly file: RegisterFile;
  readonly memberCount: number;
  members(): readonly PhysicalRegister[];
  contains(register: PhysicalRegister): boolean;
  /** Whether `other` is this class or a subclass of it. */
  hasSubclass(other: RegisterClass): boolean;
  /** The largest class that is a subclass of both. */
  commonSubclass(other: RegisterClass): RegisterClass | undefined;
  /** The largest subclass whose members all have this part. */
  subclassWithSubReg(index: SubRegIndex): RegisterClass | undefined;
  /** The smallest class that holds this part of every member that has it. */
  subRegClass(index: SubRegIndex): RegisterClass | undefined;
  /** The largest subclass whose members all have this part in `partClass`. */
  subclassWithPartIn(index: SubRegIndex, partClass: RegisterClass): RegisterClass | undefined;
}

export interface RegisterBank {
  readonly name: string;
}

export interface SubRegIndex {
  readonly name: string;
  /** False for the stand-in of a name that the tables lack. */
  readonly known: boolean;
  /** In bits; -1 where the part is not contiguous. */
  readonly offset: number;
  readonly bits: number;
  readonly laneMask: bigint;
}

export interface RegisterMask {
  preserves(register: PhysicalRegister): boolean;
}

export interface Intrinsic {
  readonly name: string;
  readonly accessesMemory: boolean;
  readonly convergent: boolean;
}
