// The matrix core of gfx90a, gfx942 and gfx950.
import type { Instruction } from '../../../ir/instruction';
import { isVector, type RegisterOperand } from '../../../ir/operands';
import { specialRegister } from '../../../target/amdgpu/registers';
import type { Opcode, Subtarget } from '../../../target/model';
import { isMfma, MatrixCore } from '../matrix-core';
import type { HazardRow, OpcodeTest, Query } from '../model';
import {
  isAccumulator,
  isMemory,
  isMemoryOrExport,
  isResult,
  isSource,
  isValu,
  matching,
  named,
  shares,
  writes,
} from '../terms';

/** llc's, which is one short of what gfx950 can need. */
const WINDOW = 19;
const MOST_NEEDED = 20;

const isSmallDgemm = matching(/^V_MFMA_F64_4X4X4/);
const isOther: OpcodeTest = (opcode) => (opcode.is.VALU || isMemoryOrExport(opcode)) && !isMfma(opcode);
const isVectorSource = (operand: RegisterOperand): boolean => isVector(operand) && isSource(operand);

export function gfx90aRows(subtarget: Subtarget): HazardRow[] {
  if (!subtarget.has('gfx90a-insts')) return [];
  const needs = new Needs(subtarget);
  const on = true;
  const afterDot = { on, earlier: ({ is }: Opcode) => is.DOT, later: isOther, matches: shares(0), need: 3 };
  const afterMfma = { on, earlier: isMfma, matches: shares(0), need: MOST_NEEDED, llc: { window: WINDOW } };
  const betweenMfmas = { ...afterMfma, later: isMfma, llc: { window: WINDOW, needFrom: 'last' } } as const;
  const largeDgemmRead = subtarget.has('gfx950-insts') ? 19 : 11;
  return [
    {
      name: 'valu-exec-mfma',
      about: 'an MFMA follows a VALU that writes `$exec`',
      on,
      earlier: (opcode) => opcode.is.VALU && !isMfma(opcode),
      later: isMfma,
      register: specialRegister(subtarget.target, 'exec'),
      need: 4,
    },
    {
      name: 'valu-mfma-source',
      about: 'an MFMA reads a register that a VALU has written',
      on,
      earlier: (opcode) => opcode.is.VALU && !isMfma(opcode) && !opcode.is.DOT,
      later: isMfma,
      each: isSource,
      need: 2,
      llc: { window: WINDOW },
    },
    {
      ...afterDot,
      name: 'dot-read',
      about: 'the result of a dot product is read',
      each: isVectorSource,
      needOf: ({ opcode }, { later, operand }) =>
        opcode === later.opcode && operand && isAccumulator(operand) ? 0 : 3,
      llc: { window: WINDOW },
    },
    {
      ...afterDot,
      name: 'dot-overwrite',
      about: 'the result of a dot product is overwritten',
      each: isResult,
      needOf: ({ opcode }, { later }) => (opcode === later.opcode ? 0 : 3),
      llc: { window: WINDOW },
    },
    {
      name: 'dgemm-fma',
      about: 'an F64 FMA follows an F64 MFMA',
      on,
      earlier: needs.isDgemm,
      later: named('V_FMA_F64_e64', 'V_FMAC_F64_e32', 'V_FMAC_F64_e64', 'V_FMAC_F64_dpp'),
      need: 2,
    },
    {
      name: 'valu-dgemm-memory',
      about: 'a memory instruction reads what a VALU has written, with an F64 MFMA between them',
      on: !subtarget.has('gfx940-insts'),
      earlier: isValu,
      later: isMemory,
      each: isVectorSource,
      step: ({ opcode }, metDgemm) => (needs.isDgemm(opcode) ? 1 : metDgemm),
      matches: (earlier, { register }, metDgemm) =>
        (metDgemm === 1 || needs.isDgemm(earlier.opcode)) && writes(earlier, register),
      need: 2,
    },
    {
      ...afterMfma,
      name: 'mfma-valu-read',
      about: 'a VALU reads the result of an MFMA',
      later: (opcode) => isOther(opcode) && !isMemoryOrExport(opcode),
      each: isVectorSource,
      needOf: (earlier) => needs.forResult(earlier, 6, largeDgemmRead),
    },
    {
      ...afterMfma,
      name: 'mfma-memory-read',
      about: 'a memory instruction or an export reads the result of an MFMA',
      later: isMemoryOrExport,
      each: isVectorSource,
      needOf: (earlier) => needs.forResult(earlier, 9, 18),
    },
    {
      ...afterMfma,
      name: 'mfma-overwrite',
      about: 'the result of an MFMA is overwritten before it is complete',
      later: isOther,
      each: isResult,
      needOf: (earlier) => needs.forResult(earlier, 6, 11),
    },
    {
      name: 'mfma-accumulator-overwrite',
      about: 'an accumulator is overwritten that an MFMA is still reading',
      on,
      earlier: needs.isXdl,
      later: isOther,
      each: isResult,
      matches: shares('src2'),
      earlierReads: true,
      need: 15,
      needOf: (earlier) => needs.core.passes(earlier) - 1,
    },
    {
      ...betweenMfmas,
      name: 'mfma-mfma-source',
      about: "an MFMA multiplies by another's result",
      each: (operand) => isSource(operand) && !isAccumulator(operand),
      needOf: (earlier) => needs.forResult(earlier, 6, largeDgemmRead),
    },
    {
      ...betweenMfmas,
      name: 'mfma-mfma-accumulator',
      about: "an MFMA accumulates onto another's result",
      each: isAccumulator,
      needOf: (earlier, query) => needs.forAccumulator(earlier, query),
    },
  ];
}

class Needs {
  readonly core: MatrixCore;
  private readonly isGfx940: boolean;
  private readonly isGfx950: boolean;

  constructor(subtarget: Subtarget) {
    this.core = new MatrixCore(subtarget);
    this.isGfx940 = subtarget.has('gfx940-insts');
    this.isGfx950 = subtarget.has('gfx950-insts');
  }

  readonly isDgemm: OpcodeTest = (opcode) => this.core.factsOf(opcode)?.pipeline === 'dgemm';

  readonly isXdl: OpcodeTest = (opcode) => {
    const pipeline = this.core.factsOf(opcode)?.pipeline;
    return pipeline === 'xdl' || (pipeline === 'plain' && !this.isGfx940);
  };

  /** Until its result may be used. Those of the two F64 shapes depend on the use. */
  forResult(mfma: Instruction, smallDgemm: number, largeDgemm: number): number {
    if (this.isDgemm(mfma.opcode)) return isSmallDgemm(mfma.opcode) ? smallDgemm : largeDgemm;
    const passes = this.core.passes(mfma);
    if (!this.isXdl(mfma.opcode)) return passes + 2;
    return passes + (this.isGfx950 && passes !== 2 ? 4 : 3);
  }

  forAccumulator(earlier: Instruction, { later, register }: Query): number {
    const { isDgemm, isXdl, isGfx940, isGfx950 } = this;
    const [first, second] = [earlier.opcode, later.opcode];
    const passes = this.core.passes(earlier);
    if (!isGfx940 && isDgemm(first) && !isDgemm(second)) return 0;
    if (earlier.register(0)?.register === register) {
      if (isSmallDgemm(first) && isSmallDgemm(second)) return 4;
      return isGfx940 && passes === 2 ? 2 : 0;
    }
    if (!isXdl(first) && isXdl(second)) return 0;
    if (isSmallDgemm(first)) return 4;
    if (isDgemm(first)) return isGfx950 ? 17 : 9;
    if (!isGfx940) return passes + (isDgemm(second) ? 1 : 0);
    if (!isXdl(first)) return passes;
    return passes + (isGfx950 && (isXdl(second) || passes !== 2) ? 2 : 1);
  }
}
