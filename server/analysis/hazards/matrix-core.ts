// What the needs of MFMA and WMMA hazards rest on.
import type { Instruction } from '../../ir/instruction';
import { matrixFacts } from '../../target/amdgpu/matrix';
import type { MatrixFacts, Opcode, Subtarget } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import type { OpcodeTest } from './model';

/** FP8 and BF8 are the formats 0 and 1. */
const LAST_8_BIT_FORMAT = 1n;
const FORMAT_OPERANDS = ['cbsz', 'blgp', 'matrix_a_fmt', 'matrix_b_fmt'];

export const isAccRead: OpcodeTest = ({ canonical }) => canonical === 'V_ACCVGPR_READ_B32_e64';
export const isAccWrite: OpcodeTest = ({ canonical }) => canonical === 'V_ACCVGPR_WRITE_B32_e64';
export const isMfma: OpcodeTest = (opcode) => opcode.is.MAI && !isAccRead(opcode) && !isAccWrite(opcode);
export const isWmma: OpcodeTest = ({ is }) => is.WMMA || is.SWMMAC;

export class MatrixCore {
  readonly factsOf: (opcode: Opcode) => MatrixFacts | undefined;

  constructor(subtarget: Subtarget) {
    const facts = perOpcode((opcode) => matrixFacts(subtarget, opcode));
    this.factsOf = (opcode) => (opcode.is.MAI || isWmma(opcode) ? facts(opcode) : undefined);
  }

  /** Where no table tells, 0, which gives the least needs. */
  passes(instruction: Instruction): number {
    const { passes = 0, narrowPasses = 0 } = this.factsOf(instruction.opcode) ?? {};
    const isWide = (name: string): boolean => (instruction.immediate(name) ?? Infinity) <= LAST_8_BIT_FORMAT;
    return passes === narrowPasses || FORMAT_OPERANDS.some(isWide) ? passes : narrowPasses;
  }
}
