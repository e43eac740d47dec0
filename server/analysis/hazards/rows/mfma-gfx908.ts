// The first matrix core, whose results and accumulators are all AGPRs.
import type { Instruction } from '../../../ir/instruction';
import type { RegisterOperand } from '../../../ir/operands';
import { specialRegister } from '../../../target/amdgpu/registers';
import type { Subtarget } from '../../../target/model';
import { isAccRead, isAccWrite, isMfma, MatrixCore } from '../matrix-core';
import type { HazardRow, OpcodeTest, Query, SearchedRow } from '../model';
import type { Search } from '../search';
import { isAccumulator, isMemory, isResult, isSource, isValuOrAsm, isVgprSource, overlaps, shares } from '../terms';
import { m0Rows } from './wait-states';

const MOST_PASSES = 16;
const WINDOW = MOST_PASSES + 2;

const isAgprSource = (operand: RegisterOperand): boolean => operand.file === 'agpr' && isSource(operand);
const feedsCore: OpcodeTest = (opcode) => opcode.is.MAI && !isAccRead(opcode);

export function gfx908Rows(subtarget: Subtarget): HazardRow[] {
  if (!subtarget.has('mai-insts') || subtarget.has('gfx90a-insts')) return [];
  const core = new MatrixCore(subtarget);
  const on = true;
  const afterMfma = { on, earlier: isMfma, matches: overlapsResultInPart, llc: { window: WINDOW } };
  const byPasses = (more: number) =>
    ({
      need: MOST_PASSES + more,
      needOf: (earlier: Instruction) => core.passes(earlier) + more,
      llc: { window: WINDOW, needFrom: 'largest' },
    }) as const;
  const afterAccWrite = {
    name: 'acc-write-use',
    about: 'an AGPR is used that `V_ACCVGPR_WRITE` has written',
    on,
    earlier: isAccWrite,
    matches: shares(0),
    llc: { window: WINDOW },
  };
  const m0Readers = m0Rows(subtarget);
  // llc stops at the hazard of `$m0`, where an instruction can have one.
  const when = (later: Instruction, search: Search): boolean =>
    !search.asLlc || !m0Readers.some((row) => row.later(later.opcode) && row.when?.(later, search) !== false);
  const valuWrite: SearchedRow = {
    name: 'valu-acc-memory',
    about: 'a memory instruction reads a VGPR that a VALU has written, next to a move to or from an AGPR',
    on,
    earlier: ({ is }) => is.VALU && !is.MAI,
    later: isMemory,
    need: 2,
  };
  return [
    {
      name: 'valu-exec-mfma',
      about: 'the matrix core is used after a VALU writes `$exec`',
      on,
      earlier: isValuOrAsm,
      later: feedsCore,
      register: specialRegister(subtarget.target, 'exec'),
      need: 4,
    },
    {
      name: 'valu-mfma-source',
      about: 'the matrix core reads a VGPR that a VALU has written',
      on,
      earlier: isValuOrAsm,
      later: feedsCore,
      each: isVgprSource,
      need: 2,
    },
    {
      ...afterMfma,
      name: 'mfma-mfma-accumulator',
      about: "an MFMA accumulates onto a part of another's result",
      later: isMfma,
      each: (operand) => isAgprSource(operand) && isAccumulator(operand),
      need: 2,
    },
    {
      ...afterMfma,
      name: 'mfma-mfma-source',
      about: "an MFMA multiplies by another's result",
      later: isMfma,
      each: (operand) => isAgprSource(operand) && !isAccumulator(operand),
      need: 4,
    },
    {
      ...afterMfma,
      name: 'mfma-acc-read',
      about: '`V_ACCVGPR_READ` reads the result of an MFMA',
      later: isAccRead,
      each: isAgprSource,
      ...byPasses(2),
    },
    {
      ...afterMfma,
      name: 'mfma-acc-write',
      about: '`V_ACCVGPR_WRITE` overwrites the result of an MFMA',
      later: isAccWrite,
      each: isResult,
      ...byPasses(-1),
    },
    {
      name: 'mfma-accumulator-overwrite',
      about: '`V_ACCVGPR_WRITE` overwrites an accumulator that an MFMA is still reading',
      on,
      earlier: isMfma,
      later: isAccWrite,
      each: isResult,
      matches: shares('src2'),
      earlierReads: true,
      ...byPasses(-3),
      llc: { needFrom: 'largest' },
    },
    { ...afterAccWrite, later: isMfma, each: (operand) => isAgprSource(operand) && isAccumulator(operand), need: 1 },
    {
      ...afterAccWrite,
      later: ({ is }) => is.MAI,
      each: (operand) =>
        isAccWrite(operand.parent.opcode) ? isResult(operand) : isAgprSource(operand) && !isAccumulator(operand),
      need: 3,
    },
    {
      name: 'acc-read-memory',
      about: 'a memory instruction reads the result of `V_ACCVGPR_READ`',
      on,
      earlier: isAccRead,
      later: isMemory,
      when,
      each: isVgprSource,
      need: 2,
    },
    {
      ...valuWrite,
      earlier: (opcode) => isAccRead(opcode) || isAccWrite(opcode),
      when,
      each: isVgprSource,
      matches: (_, query) => query.search.run(valuWrite, query) !== undefined,
      need: 1,
      llc: { window: 2 },
    },
  ];
}

/** An MFMA passes its whole result on to the next without delay. */
function overlapsResultInPart(earlier: Instruction, { register }: Query): boolean {
  const result = earlier.register(0);
  return result?.register !== register && overlaps(result, register);
}
