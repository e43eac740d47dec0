// The fixed words of a body, of every release.
import { wordSet } from '../text';
import { MemoryFlag, RegisterFlag } from './nodes';

/** In the order in which llc prints them. */
export const REGISTER_FLAGS: ReadonlyMap<string, number> = new Map([
  ['implicit-def', RegisterFlag.Implicit | RegisterFlag.Def],
  ['implicit', RegisterFlag.Implicit],
  ['def', RegisterFlag.Def],
  ['internal', RegisterFlag.Internal],
  ['dead', RegisterFlag.Dead],
  ['killed', RegisterFlag.Killed],
  ['undef', RegisterFlag.Undef],
  ['early-clobber', RegisterFlag.EarlyClobber],
  ['renamable', RegisterFlag.Renamable],
  ['debug-use', RegisterFlag.DebugUse],
]);

export const INSTRUCTION_FLAGS =
  wordSet(`frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw exact
  fpexcept nofpexcept nomerge unpredictable noconvergent nneg disjoint nusw samesign inbounds lr-split nonnull`);

/** In the order in which they must be written. */
export const NOTE_KEYWORDS: readonly string[] = [
  'pre-instr-symbol',
  'post-instr-symbol',
  'heap-alloc-marker',
  'pcsections',
  'mmra',
  'cfi-type',
  'deactivation-symbol',
  'debug-instr-number',
  'debug-location',
];

/** Those that take no argument. */
export const PLAIN_BLOCK_ATTRIBUTES = wordSet(`landing-pad ehfunclet-entry ehscope-entry inlineasm-br-indirect-target
  machine-block-address-taken address-taken`);

/** In the order in which llc prints them. */
export const MEMORY_FLAGS: ReadonlyMap<string, number> = new Map([
  ['volatile', MemoryFlag.Volatile],
  ['non-temporal', MemoryFlag.NonTemporal],
  ['dereferenceable', MemoryFlag.Dereferenceable],
  ['invariant', MemoryFlag.Invariant],
]);

export const ORDERINGS = wordSet('unordered monotonic acquire release acq_rel seq_cst');
export const MEMORY_METADATA = wordSet('!tbaa !alias.scope !noalias !range !noalias.addrspace');
export const INT_PREDICATES = wordSet('eq ne sgt sge slt sle ugt uge ult ule');
export const FLOAT_PREDICATES = wordSet('false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true');
export const FLOAT_TYPES = wordSet('half bfloat float double x86_fp80 fp128 ppc_fp128');
export const INLINE_ASM_WORDS =
  wordSet(`sideeffect mayload maystore isconvergent alignstack unwind attdialect inteldialect
  regdef regdef-ec reguse clobber imm mem func`);
