/** The operand of `S_GETREG` and `S_SETREG`: a hardware register, and a field of it in bits. */
export function hwregOf(simm16: number): { id: number; offset: number; width: number } {
  return { id: simm16 & 0x3f, offset: (simm16 >> 6) & 0x1f, width: ((simm16 >> 11) & 0x1f) + 1 };
}
