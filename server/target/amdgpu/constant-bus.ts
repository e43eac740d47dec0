import type { Opcode, Subtarget } from '../model';

const WIDE_SHIFT = /^V_(?:(?:LSHL|LSHR)(?:REV)?_B64|ASHR(?:REV)?_I64)_e64$/;

/** How many scalar registers and literals one vector ALU instruction may read. */
export function constantBusLimit(opcode: Opcode, subtarget: Subtarget): number {
  return subtarget.generation < 10 || WIDE_SHIFT.test(opcode.canonical) ? 1 : 2;
}
