// What a function says about itself outside its body. Spans are relative to its document.
import type { ObjectKind } from '../../syntax/body/references';
import type { Name, Span } from '../../syntax/span';

export const PROPERTIES = [
  'isSSA',
  'noPhis',
  'noVRegs',
  'tracksRegLiveness',
  'legalized',
  'regBankSelected',
  'selected',
  'failedISel',
  'hasFakeUses',
] as const;
export type Property = (typeof PROPERTIES)[number];

export const MODE_BITS = [
  'ieee',
  'dx10-clamp',
  'fp32-denormals',
  'fp64-fp16-denormals',
  'fp32-input-denormals',
  'fp32-output-denormals',
  'fp64-fp16-input-denormals',
  'fp64-fp16-output-denormals',
] as const;
export type ModeBit = (typeof MODE_BITS)[number];

/** A part is undefined where it is unknown: a dump or a snippet does not tell it, or the header cannot be read there. */
export interface FunctionInfo {
  /** As stated. A dump states them all; llc computes the first three for a `.mir` function that does not. */
  readonly properties: Readonly<Partial<Record<Property, boolean>>>;
  readonly registers: readonly DeclaredRegister[];
  readonly liveIns: readonly FunctionLiveIn[];
  /** The first entry with each id. */
  readonly objects: Readonly<Record<ObjectKind, ReadonlyMap<number, NumberedObject> | undefined>>;
  readonly frame: FrameInfo | undefined;
  readonly machine: MachineFunctionInfo | undefined;
  /** The numbers of the function's own metadata nodes. */
  readonly metadata: ReadonlySet<number>;
}

/** An entry of `registers:`. */
export interface DeclaredRegister extends Span {
  readonly number: number;
  readonly className: Name | undefined;
  readonly preferred: Name | undefined;
  /** Whether it is written in braces. */
  readonly flow: boolean;
}

/** Both names have their sigils. */
export interface FunctionLiveIn {
  readonly physical: Name | undefined;
  readonly virtual: Name | undefined;
}

/** A stack object, constant or jump table. Each fact is as a header spells it, and absent unless it is stated. */
export interface NumberedObject extends Span {
  readonly name?: string;
  readonly type?: string;
  readonly size?: string;
  readonly alignment?: string;
  readonly offset?: string;
  readonly stackId?: string;
  readonly value?: string;
}

export interface FrameInfo {
  readonly adjustsStack: boolean;
  readonly hasCalls: boolean;
  /** Whether frame lowering has chosen the registers to save. */
  readonly hasCalleeSavedInfo: boolean;
}

/** AMDGPU's. A number or a name is undefined where it is not stated, so that llc derives it. */
export interface MachineFunctionInfo {
  readonly isEntryFunction: boolean | undefined;
  readonly noSignedZerosFPMath: boolean;
  readonly ldsSize: number | undefined;
  readonly maxMemoryClusterDWords: number | undefined;
  readonly numWaveDispatchSGPRs: number | undefined;
  readonly numWaveDispatchVGPRs: number | undefined;
  readonly dynamicVGPRBlockSize: number | undefined;
  /** These are with their `$`, and may be placeholders such as `$sp_reg`. */
  readonly scratchRSrcReg: string | undefined;
  readonly frameOffsetReg: string | undefined;
  readonly stackPtrOffsetReg: string | undefined;
  /** The argument from which a kernel sets `$flat_scr` up. */
  readonly flatScratchInit: string | undefined;
  /** The other registers that it keeps from the allocator. */
  readonly setAsideRegisters: readonly string[];
  readonly mode: Readonly<Partial<Record<ModeBit, boolean>>>;
}

export const UNKNOWN_INFO: FunctionInfo = {
  properties: {},
  registers: [],
  liveIns: [],
  objects: { stack: undefined, fixedStack: undefined, constant: undefined, jumpTable: undefined },
  frame: undefined,
  machine: undefined,
  metadata: new Set(),
};
