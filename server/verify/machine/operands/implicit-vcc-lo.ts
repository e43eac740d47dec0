import type { Instruction } from '../../../ir/instruction';
import type { PhysicalRegister } from '../../../target/model';
import type { Rule, RuleContext } from '../../rule';
import { findOperand, mustListImplicitOperands, vccLoStandIn } from './implicit-operands';

export const implicitVccLo: Rule = {
  code: 'implicit-vcc-lo',
  severity: 'warning',
  stage: 'parser',
  architecture: 'amdgpu',
  local: true,
  docs: {
    what: 'In wave32, an implicit `$vcc_lo` stands where the opcode declares `$vcc`.',
    why: 'llc prints `$vcc_lo` there but cannot read it back. It wants `$vcc`, and narrows it after parsing.',
    bad: 'V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def «$vcc_lo», implicit $exec',
    good: 'V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def $vcc, implicit $exec',
    options: { mcpu: 'gfx1030' },
    fixSafety: 'Safe: llc reads `$vcc` there as `$vcc_lo`.',
  },
  appliesTo: (opcode) =>
    mustListImplicitOperands(opcode) &&
    opcode.implicitDefs.concat(opcode.implicitUses).some(({ name }) => name === 'vcc'),
  checkInstruction(context, instruction) {
    // A dump is what llc has printed, and is not meant to be read back.
    if (context.fn.document.form !== 'mir' && context.fn.document.name !== undefined) return;
    for (const register of instruction.opcode.implicitDefs) checkDeclared(context, instruction, register, true);
    for (const register of instruction.opcode.implicitUses) checkDeclared(context, instruction, register, false);
  },
};

function checkDeclared(
  context: RuleContext,
  instruction: Instruction,
  declared: PhysicalRegister,
  isDef: boolean,
): void {
  if (findOperand(instruction, declared, isDef) !== undefined) return;
  const name = vccLoStandIn(context.fn, instruction, declared, isDef)?.syntax?.name;
  if (name === undefined) return;
  const span = instruction.spanOf(name);
  context.report(span, 'llc prints an implicit `$vcc_lo` in wave32, but reads only `$vcc` here', {
    fixes: () => [{ title: 'Change to `$vcc`', safety: 'safe', edits: [{ ...span, text: '$vcc' }] }],
  });
}
