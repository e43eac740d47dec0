/** The first release whose llc makes each check. Every check that is not listed is as old as LLVM 8. */
export const SINCE = {
  operandKinds: 10,
  liveInsOfPredecessors: 10,
  successorsOfLastBlock: 11,
  debugValueLocation: 11,
  undefGenericRegister: 11,
  /** Before it, tied virtual registers must be the same outside SSA. */
  freeVirtualTies: 11,
  phiInputsDominate: 12,
  insertSubregSize: 13,
  evenGwsData: 13,
  debugUseFlag: 14,
  extraNonRegisters: 15,
  undefWholeDef: 15,
  evenImageAddress: 15,
  /** Before it, the verifier asks for even tuples by a rule of its own. */
  alignedOperandClasses: 15,
  allocatableClasses: 16,
  regSequenceShape: 16,
  noConvergentFlag: 18,
  callFrameSize: 18,
  adjustsStack: 19,
  wave32NarrowsVcc: 19,
  vectorToScalarCopy: 20,
  /** From it, a physical register passes for any type that one of its classes holds. */
  narrowTypeInRegister: 22,
  unwindAsmFlag: 22,
} as const;
