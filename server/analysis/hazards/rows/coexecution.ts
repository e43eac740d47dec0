// WMMAs, and on gfx1250 transcendental instructions, run beside the VALUs that follow them.
import type { Instruction } from '../../../ir/instruction';
import type { RegisterOperand } from '../../../ir/operands';
import type { Subtarget } from '../../../target/model';
import { isWmma, MatrixCore } from '../matrix-core';
import type { HazardRow, OpcodeTest, Query, SearchedRow } from '../model';
import { inSlot, isRegister, isSource, isTrans, overlaps, shares } from '../terms';

/** By the earlier instruction, in the order in which llc tries them: the VALUs that are needed before any other. */
const WMMA_SHADOWS = [
  { sparse: false, passes: 8, need: 4 },
  { sparse: false, passes: 16, need: 8 },
  { sparse: true, passes: 8, need: 2 },
  { sparse: true, passes: 16, need: 4 },
];

export function coexecutionRows(subtarget: Subtarget): HazardRow[] {
  const on = subtarget.has('gfx1250-insts');
  const core = new MatrixCore(subtarget);
  const isXdl: OpcodeTest = (opcode) => isWmma(opcode) && core.factsOf(opcode)?.pipeline === 'xdl';
  const remedy = { kind: 'vectorNops' } as const;
  const untilNextValu = { counts: 'VALUs', need: 1, remedy } as const;
  const afterTrans = {
    name: 'trans-coexecution',
    about: 'a VALU shares a register with the transcendental instruction before it',
    on,
    earlier: isTrans,
    later: (({ is }) => is.VALU && !is.TRANS) as OpcodeTest,
    ...untilNextValu,
  };
  const inShadow = WMMA_SHADOWS.flatMap(({ sparse, passes, need }): SearchedRow[] => {
    const common = {
      name: 'wmma-coexecution',
      about: 'an instruction shares a register with a WMMA that is still running',
      on,
      earlier: ((opcode) => isXdl(opcode) && opcode.is.SWMMAC === sparse) as OpcodeTest,
      counts: 'VALUs',
      remedy,
    } as const;
    const fits = (conflicts: typeof disturbs) => (earlier: Instruction, query: Query) =>
      core.passes(earlier) === passes && conflicts(earlier, query.later);
    return [
      { ...common, later: isXdl, matches: fits(feedsFactor), need: need + 1 },
      { ...common, later: (opcode) => afterTrans.later(opcode) && !isWmma(opcode), matches: fits(disturbs), need },
    ];
  });
  return [
    { ...afterTrans, each: isSource, matches: shares('vdst') },
    {
      ...afterTrans,
      each: inSlot('vdst'),
      matches: (earlier, { register }) => sourcesOf(earlier).some((source) => overlaps(source, register)),
      earlierReads: true,
    },
    {
      name: 'wmma-source',
      about: 'a WMMA multiplies by the result of the WMMA before it',
      on: subtarget.generation >= 11,
      earlier: isWmma,
      later: isWmma,
      each: isFactor,
      matches: shares('vdst'),
      ...untilNextValu,
    },
    ...inShadow,
  ];
}

/** An SWMMAC's `src2` is its index, and no accumulator. */
function isFactor({ slot, parent }: RegisterOperand): boolean {
  return slot?.name === 'src0' || slot?.name === 'src1' || (slot?.name === 'src2' && parent.opcode.is.SWMMAC);
}

function sourcesOf({ operands }: Instruction): RegisterOperand[] {
  return operands.filter(isRegister).filter(isSource);
}

function feedsFactor(writer: Instruction, wmma: Instruction): boolean {
  const result = writer.register('vdst')?.register;
  return sourcesOf(wmma).some((source) => isFactor(source) && overlaps(source, result));
}

function disturbs(wmma: Instruction, valu: Instruction): boolean {
  const result = wmma.register('vdst')?.register;
  if (overlaps(valu.operand('vdst'), result) || feedsFactor(valu, wmma)) return true;
  return sourcesOf(valu).some((source) => overlaps(source, result));
}
