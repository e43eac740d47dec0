import type { Instruction } from '../../ir/instruction';
import { SourceModifier } from '../../target/amdgpu/modifiers';
import {
  FLAT_SCRATCH_BASE_HI,
  isVgprOnlyDppSource,
  refusesFlatScratchBaseHi,
} from '../../target/amdgpu/operand-limits';
import type { Opcode } from '../../target/model';
import type { Rule, RuleContext } from '../rule';
import { shown, slotLabel } from '../wording';
import { sourceIndices } from './operands';

const ACCUMULATOR_WRITE_CHECKED_SINCE = 15;
const ONLY_GFX8_NEEDS_M0_SINCE = 15;
const PACKED_F32_CHECKED_SINCE = 22;
const FLAT_SCRATCH_BASE_CHECKED_SINCE = 22;

export const unsupportedScalarSource: Rule = {
  code: 'unsupported-scalar-source',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: "A scalar register fits the operand's class, but this processor cannot read it there.",
    why: '`V_ACCVGPR_WRITE_B32` reads SGPRs from gfx90a on. A gfx8 scalar store takes its offset from `$m0`. On gfx1250, packed 32-bit float operations read only the low half of an SGPR pair, and 64-bit scalar operations cannot read `$src_flat_scratch_base_hi`. Before gfx1150, `src1` of DPP takes no SGPR; llc lets that through, so it is a warning.',
    bad: 'liveins: $sgpr0\n$agpr0 = V_ACCVGPR_WRITE_B32_e64 «$sgpr0», implicit $exec',
    good: 'liveins: $vgpr0\n$agpr0 = V_ACCVGPR_WRITE_B32_e64 $vgpr0, implicit $exec',
    options: { mcpu: 'gfx908' },
  },
  appliesTo: (opcode) =>
    opcode.is.SALU || opcode.is.DPP || isAccumulatorWrite(opcode) || isScalarStore(opcode) || isPackedF32(opcode),
  checkInstruction(context, instruction) {
    if (instruction.opcode.is.SALU) checkFlatScratchBase(context, instruction);
    else if (instruction.opcode.is.DPP) checkDpp(context, instruction);
    else if (isAccumulatorWrite(instruction.opcode)) checkAccumulatorWrite(context, instruction);
    else if (isScalarStore(instruction.opcode)) checkScalarStore(context, instruction);
    else checkPackedF32(context, instruction);
  },
};

function isAccumulatorWrite({ canonical }: Opcode): boolean {
  return canonical === 'V_ACCVGPR_WRITE_B32_e64';
}

function isScalarStore({ is }: Opcode): boolean {
  return is.SMRD && is.mayStore;
}

function isPackedF32({ canonical }: Opcode): boolean {
  return /^V_PK_(?:ADD|MUL|FMA)_F32(?:_gfx12)?$/.test(canonical);
}

function checkFlatScratchBase(context: RuleContext, instruction: Instruction): void {
  const { opcode, operands } = instruction;
  if (!refusesFlatScratchBaseHi(opcode, instruction.register('sdst')?.registerClass?.bits, context.subtarget)) return;
  const source = operands.find(
    (operand) =>
      operand.kind === 'register' && !operand.isDef && operand.physicalRegister?.name === FLAT_SCRATCH_BASE_HI,
  );
  if (source === undefined) return;
  context.report(
    source.span,
    `a 64-bit scalar instruction cannot read ${shown(source)} on this processor; copy it to an SGPR first`,
    context.target.release < FLAT_SCRATCH_BASE_CHECKED_SINCE ? { severity: 'warning' } : undefined,
  );
}

function checkDpp(context: RuleContext, instruction: Instruction): void {
  const source = instruction.register('src1');
  if (source?.file !== 'sgpr' || !isVgprOnlyDppSource(instruction.opcode, source.index, context.subtarget)) return;
  context.report(
    source.span,
    `${slotLabel(source)} cannot be an SGPR before gfx1150; copy ${shown(source)} to a VGPR first`,
    { severity: 'warning' },
  );
}

function checkAccumulatorWrite(context: RuleContext, instruction: Instruction): void {
  const source = instruction.register('src0');
  if (source?.file !== 'sgpr' || context.subtarget.has('gfx90a-insts')) return;
  if (context.target.release < ACCUMULATOR_WRITE_CHECKED_SINCE) return;
  context.report(
    source.span,
    `${slotLabel(source)} cannot be an SGPR before gfx90a; copy ${shown(source)} to a VGPR first`,
  );
}

function checkScalarStore(context: RuleContext, instruction: Instruction): void {
  const offset = instruction.register('soffset');
  if (offset === undefined || offset.physicalRegister?.name === 'm0') return;
  if (context.subtarget.generation !== 8 && context.target.release >= ONLY_GFX8_NEEDS_M0_SINCE) return;
  context.report(
    offset.span,
    `${slotLabel(offset)} must be \`$m0\` on gfx8, and before LLVM ${ONLY_GFX8_NEEDS_M0_SINCE} everywhere; it is ${shown(offset)}`,
  );
}

function checkPackedF32(context: RuleContext, instruction: Instruction): void {
  if (context.target.release < PACKED_F32_CHECKED_SINCE || context.subtarget.generation < 12) return;
  for (const index of sourceIndices(instruction.opcode)) {
    const source = instruction.register(index);
    const modifiers = instruction.operand(index - 1);
    if (source?.file !== 'sgpr' || modifiers?.kind !== 'immediate') continue;
    if ((Number(modifiers.value) & (SourceModifier.OpSel | SourceModifier.OpSelHi)) === 0) continue;
    return context.report(
      source.span,
      `${slotLabel(source)} is an SGPR pair, whose high half this processor cannot read; clear \`op_sel\` (4) and \`op_sel_hi\` (8) or use VGPRs`,
      { related: [{ ...modifiers.span, message: 'these modifiers select the high half' }] },
    );
  }
}
