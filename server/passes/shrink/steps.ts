// Which step shrinks which opcode. Swaps aside, no opcode has more than one.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import type { Opcode } from '../../target/model';
import { hasSeparateAddresses, shrinkImage } from './image';
import { shrinkScalarMove, shrinkVectorMove } from './literal-move';
import { isMultiplyAdd, shrinkMultiplyAdd } from './mad';
import type { Outcome } from './outcome';
import { shrinkScalarArithmetic, shrinkScalarCompare, shrinkScalarLogic } from './scalar';
import { shrinkVop3 } from './vop3';

export type Step = (copy: WorkingCopy, instruction: Instruction) => Outcome;

const BY_NAME = new Map<string, Step>([
  ['V_MOV_B32_e32', shrinkVectorMove],
  ['S_MOV_B32', shrinkScalarMove],
  ['S_ADD_I32', shrinkScalarArithmetic],
  ['S_MUL_I32', shrinkScalarArithmetic],
  ['S_AND_B32', shrinkScalarLogic],
  ['S_OR_B32', shrinkScalarLogic],
  ['S_XOR_B32', shrinkScalarLogic],
]);

export function stepFor(opcode: Opcode): Step | undefined {
  if (opcode.is.VOP3) return isMultiplyAdd(opcode) ? shrinkMultiplyAdd : shrinkVop3;
  if (opcode.is.SOPC && opcode.is.compare) return shrinkScalarCompare;
  return hasSeparateAddresses(opcode) ? shrinkImage : BY_NAME.get(opcode.canonical);
}
