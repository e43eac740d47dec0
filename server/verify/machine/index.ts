import type { Rule } from '../rule';
import { adjustsStackUnset } from './blocks/adjusts-stack-unset';
import { branchTarget } from './blocks/branch-target';
import { codeAfterTerminator } from './blocks/code-after-terminator';
import { duplicateSuccessor } from './blocks/duplicate-successor';
import { emptyBundle } from './blocks/empty-bundle';
import { fallsOffFunction } from './blocks/falls-off-function';
import { malformedPhi } from './blocks/malformed-phi';
import { misplacedPhi } from './blocks/misplaced-phi';
import { missingSuccessor } from './blocks/missing-successor';
import { phiPredecessors } from './blocks/phi-predecessors';
import { phiWithoutLiveness } from './blocks/phi-without-liveness';
import { unbalancedCallFrame } from './blocks/unbalanced-call-frame';
import { unexpectedSuccessor } from './blocks/unexpected-successor';
import { allocatableLiveIn } from './liveness/allocatable-live-in';
import { emptyLiveIn } from './liveness/empty-live-in';
import { liveInNotProvided } from './liveness/live-in-not-provided';
import { readAfterKill } from './liveness/read-after-kill';
import { undefinedPhysicalRegister } from './liveness/undefined-physical-register';
import { undefinedVirtualRegister } from './liveness/undefined-virtual-register';
import { undominatedRead } from './liveness/undominated-read';
import { brokenTie } from './operands/broken-tie';
import { extraOperand } from './operands/extra-operand';
import { implicitVccLo } from './operands/implicit-vcc-lo';
import { invalidSubregister } from './operands/invalid-subregister';
import { invalidTieIndex } from './operands/invalid-tie-index';
import { misplacedFlag } from './operands/misplaced-flag';
import { missingImplicitOperand } from './operands/missing-implicit-operand';
import { missingOperand } from './operands/missing-operand';
import { oddRegister } from './operands/odd-register';
import { renamableReserved } from './operands/renamable-reserved';
import { wrongClass } from './operands/wrong-class';
import { wrongDirection } from './operands/wrong-direction';
import { wrongOperandKind } from './operands/wrong-operand-kind';
import { copyMismatch } from './pseudos/copy-mismatch';
import { malformedInlineAsm } from './pseudos/malformed-inline-asm';
import { malformedRegSequence } from './pseudos/malformed-reg-sequence';
import { memoryDirection } from './pseudos/memory-direction';
import { missingDebugLocation } from './pseudos/missing-debug-location';
import { needlessNoconvergent } from './pseudos/needless-noconvergent';
import { oversizedInsert } from './pseudos/oversized-insert';
import { vectorToScalarCopy } from './pseudos/vector-to-scalar-copy';
import { conflictingClass } from './registers/conflicting-class';
import { conflictingType } from './registers/conflicting-type';
import { missingClass } from './registers/missing-class';
import { missingType } from './registers/missing-type';
import { unallocatableClass } from './registers/unallocatable-class';

export const MACHINE_RULES: readonly Rule[] = [
  conflictingClass,
  conflictingType,
  missingImplicitOperand,
  implicitVccLo,
  invalidTieIndex,
  missingClass,
  unallocatableClass,
  missingType,
  missingOperand,
  extraOperand,
  wrongDirection,
  wrongOperandKind,
  invalidSubregister,
  wrongClass,
  oddRegister,
  brokenTie,
  misplacedFlag,
  renamableReserved,
  malformedPhi,
  misplacedPhi,
  copyMismatch,
  vectorToScalarCopy,
  malformedRegSequence,
  oversizedInsert,
  malformedInlineAsm,
  memoryDirection,
  missingDebugLocation,
  needlessNoconvergent,
  codeAfterTerminator,
  emptyBundle,
  branchTarget,
  duplicateSuccessor,
  missingSuccessor,
  unexpectedSuccessor,
  fallsOffFunction,
  phiPredecessors,
  phiWithoutLiveness,
  unbalancedCallFrame,
  adjustsStackUnset,
  emptyLiveIn,
  allocatableLiveIn,
  undefinedVirtualRegister,
  readAfterKill,
  undominatedRead,
  undefinedPhysicalRegister,
  liveInNotProvided,
];
