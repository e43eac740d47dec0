/** The bits of the flags operand of `INLINEASM`, by the words that trunk writes for them. */
export const INLINE_ASM_FLAGS = {
  sideeffect: 1,
  alignstack: 2,
  inteldialect: 4,
  mayload: 8,
  maystore: 16,
  isconvergent: 32,
  unwind: 64,
} as const;
