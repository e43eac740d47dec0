import type { Opcode } from '../../target/model';
import type { Rule } from '../rule';

const IGNORES_EXEC = /^(?:V_READLANE_B32|V_WRITELANE_B32|SI_SPILL_S32_TO_VGPR|SI_RESTORE_S32_FROM_VGPR)/;

export const missingExec: Rule = {
  code: 'missing-exec',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'A vector instruction has no implicit use of `$exec`.',
    why: 'The mask decides which lanes take part. An explicit `$exec` satisfies the parser, but not the verifier.',
    bad: '%0:vreg_64 = «V_MOV_B64_PSEUDO» $exec',
    good: '%0:vreg_64 = V_MOV_B64_PSEUDO $exec, implicit $exec',
    fixSafety: 'Safe: the instruction reads the mask either way.',
  },
  appliesTo: readsExec,
  checkInstruction(context, instruction) {
    const { operands, opcode } = instruction;
    for (let index = instruction.explicitCount; index < operands.length; index++) {
      const operand = operands[index];
      if (operand?.kind === 'register' && !operand.isDef && operand.physicalRegister?.name === 'exec') return;
    }
    context.report(instruction.opcodeSpan, `${opcode.name} runs per lane, so it needs \`implicit $exec\``, {
      fixes: () => {
        const last = instruction.syntax?.operands.slice(instruction.syntax.defCount).at(-1);
        const { end } = last === undefined ? instruction.opcodeSpan : instruction.spanOf(last);
        const text = `${last === undefined ? '' : ','} implicit $exec`;
        return [{ title: 'Add `implicit $exec`', safety: 'safe', edits: [{ start: end, end, text }] }];
      },
    });
  },
};

function readsExec({ is, canonical, implicitUses }: Opcode): boolean {
  if (is.targetIndependent || is.preISel || is.SALU || is.SMRD || IGNORES_EXEC.test(canonical)) return false;
  return is.VALU || implicitUses.some((register) => register.name === 'exec');
}
