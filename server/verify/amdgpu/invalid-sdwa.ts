import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { SDWA_SELECTORS, signExtendBit, SourceModifier } from '../../target/amdgpu/modifiers';
import type { Rule, RuleContext } from '../rule';
import { shown, slotLabel } from '../wording';
import { changeTo } from './operands';

const SELECTORS_CHECKED_SINCE = 21;
const FP8_MODIFIERS_CHECKED_SINCE = 19;
const SELECTORS = ['dst_sel', 'src0_sel', 'src1_sel'];
const REGISTERS = ['vdst', 'src0', 'src1', 'src2'];
const FP8_CONVERSION = /^V_CVT_(?:PK_)?F32_(?:FP|BF)8_sdwa$/;

export const invalidSdwa: Rule = {
  code: 'invalid-sdwa',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'An SDWA instruction has an operand, a selector or a modifier that the processor cannot encode.',
    why: 'gfx8 to gfx10 have SDWA. Its sources are registers, on gfx8 VGPRs. gfx8 has no `omod`, and later processors have no `clamp` on compares.',
    bad: 'liveins: $vgpr0\n%0:vgpr_32 = V_MOV_B32_sdwa 0, $vgpr0, 0, 6, 0, «7», implicit $exec',
    good: 'liveins: $vgpr0\n%0:vgpr_32 = V_MOV_B32_sdwa 0, $vgpr0, 0, 6, 0, 5, implicit $exec',
    fixSafety: 'Unsafe: dropping a modifier changes the result.',
  },
  appliesTo: (opcode) => opcode.is.SDWA,
  checkInstruction(context, instruction) {
    if (!context.subtarget.has('sdwa')) {
      return context.report(
        instruction.opcodeSpan,
        `${instruction.opcode.name} needs SDWA, which only gfx8 to gfx10 have`,
      );
    }
    if (hasValidRegisters(context, instruction) && hasValidSelectors(context, instruction)) {
      checkModifiers(context, instruction);
    }
  },
};

function hasValidRegisters(context: RuleContext, instruction: Instruction): boolean {
  const takesScalars = context.subtarget.has('sdwa-scalar');
  for (const name of REGISTERS) {
    const operand = instruction.operand(name);
    if (operand === undefined || (operand.kind === 'register' && (takesScalars || operand.file !== 'sgpr'))) continue;
    const wanted = takesScalars ? 'a register' : 'a VGPR on gfx8';
    context.report(operand.span, `${slotLabel(operand)} needs ${wanted}; it is ${shown(operand)}`);
    return false;
  }
  return true;
}

function hasValidSelectors(context: RuleContext, instruction: Instruction): boolean {
  if (context.target.release < SELECTORS_CHECKED_SINCE) return true;
  for (const name of SELECTORS) {
    const operand = instruction.operand(name);
    if (operand?.kind !== 'immediate' || SDWA_SELECTORS[Number(operand.value)] !== undefined) continue;
    const message = `${slotLabel(operand)} selects a byte (0 to 3), a word (4, 5) or the dword (6); it is ${operand.value}`;
    context.report(operand.span, message);
    return false;
  }
  return true;
}

function checkModifiers(context: RuleContext, instruction: Instruction): void {
  const { subtarget, target } = context;
  const { opcode } = instruction;
  const hasOmod = instruction.field('omod') !== 0;
  if (hasOmod && !subtarget.has('sdwa-omod')) return forbid(context, instruction.operand('omod'), 'on gfx8');
  if (opcode.related('fromSdwa')?.is.VOPC === true && !subtarget.has('sdwa-out-mods-vopc')) {
    const name = hasOmod ? 'omod' : 'clamp';
    if (instruction.field(name) !== 0) forbid(context, instruction.operand(name), 'in an SDWA compare from gfx9');
    return;
  }
  const signModifiers = SourceModifier.Neg | SourceModifier.Abs | signExtendBit(target.release);
  if ((instruction.field('src0_modifiers') & signModifiers) === 0) return;
  if (target.release >= FP8_MODIFIERS_CHECKED_SINCE && FP8_CONVERSION.test(opcode.canonical)) {
    forbid(context, instruction.operand('src0_modifiers'), 'for an 8-bit float');
  }
}

function forbid(context: RuleContext, operand: Operand | undefined, where: string): void {
  if (operand === undefined) return;
  context.report(operand.span, `${slotLabel(operand)} must be 0 ${where}`, { fixes: changeTo(operand, 0) });
}
