/** The bits of `src0_modifiers` and its like. Some mean another thing in integer and in packed opcodes. */
export const SourceModifier = {
  Neg: 1,
  Abs: 2,
  NegHi: 2,
  OpSel: 4,
  OpSelHi: 8,
  /** In `src0_modifiers` of an opcode that is not packed. */
  DestinationOpSel: 8,
} as const;

const SEXT_HAS_OWN_BIT_SINCE = 21;

/** The bit that sign-extends an integer SDWA source. */
export function signExtendBit(release: number): number {
  return release >= SEXT_HAS_OWN_BIT_SINCE ? 16 : SourceModifier.Neg;
}

/** By the value of `dst_sel`, `src0_sel` and `src1_sel`. */
export const SDWA_SELECTORS: readonly string[] = ['BYTE_0', 'BYTE_1', 'BYTE_2', 'BYTE_3', 'WORD_0', 'WORD_1', 'DWORD'];

/** By the value of `dst_unused`. */
export const SDWA_UNUSED: readonly string[] = ['UNUSED_PAD', 'UNUSED_SEXT', 'UNUSED_PRESERVE'];
