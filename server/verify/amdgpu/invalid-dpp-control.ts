import { dppControl, hasDppControl } from '../../target/amdgpu/dpp';
import type { Opcode, Subtarget } from '../../target/model';
import type { Rule } from '../rule';
import { slotLabel } from '../wording';

const PROCESSORS_CHECKED_SINCE = 9;
const WIDE_CHECKED_SINCE = 13;
const WIDE_NEEDS_FEATURE_SINCE = 22;
const WIDE_OPERANDS = ['vdst', 'src0'];
const WIDE_CONTROLS: ReadonlySet<string> = new Set(['row_newbcast', 'row_share']);

export const invalidDppControl: Rule = {
  code: 'invalid-dpp-control',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: '`dpp_ctrl` names no lane pattern, or one that the processor or the opcode lacks.',
    why: 'gfx10 replaced the wave shifts and `row_bcast` by `row_share` and `row_xmask`. 64-bit operations take only 0x150 to 0x15f.',
    bad: 'liveins: $vgpr0, $vgpr1\n%0:vgpr_32 = V_MOV_B32_dpp $vgpr0, $vgpr1, «256», 15, 15, 0, implicit $exec',
    good: 'liveins: $vgpr0, $vgpr1\n%0:vgpr_32 = V_MOV_B32_dpp $vgpr0, $vgpr1, 257, 15, 15, 0, implicit $exec',
  },
  appliesTo: (opcode) => opcode.slotIndex('dpp_ctrl') >= 0,
  checkInstruction(context, instruction) {
    const operand = instruction.operand('dpp_ctrl');
    if (operand?.kind !== 'immediate') return;
    const fault = faultOf(Number(BigInt.asUintN(32, operand.value)), instruction.opcode, context.subtarget);
    if (fault !== undefined) context.report(operand.span, `${slotLabel(operand)} is ${operand.value}, ${fault}`);
  },
};

function faultOf(value: number, opcode: Opcode, subtarget: Subtarget): string | undefined {
  const { release } = subtarget.target;
  const control = dppControl(value, subtarget);
  if (control === undefined) {
    return 'which is no lane pattern: 0 to 255 are `quad_perm`, and 257, 273 and 289 start `row_shl`, `row_shr` and `row_ror`';
  }
  if (
    !hasDppControl(control, subtarget) &&
    (release >= PROCESSORS_CHECKED_SINCE || control.processors === 'from gfx10')
  ) {
    return `\`${control.name}\`, which exists only ${control.processors}`;
  }
  if (release < WIDE_CHECKED_SINCE || WIDE_CONTROLS.has(control.name) || !isWide(opcode, subtarget)) return undefined;
  return `\`${control.name}\`, but a 64-bit operation takes only \`row_newbcast\` or \`row_share\`, 336 to 351`;
}

function isWide(opcode: Opcode, subtarget: Subtarget): boolean {
  if (opcode.canonical === 'V_MOV_B64_DPP_PSEUDO') return false;
  if (subtarget.target.release >= WIDE_NEEDS_FEATURE_SINCE && !subtarget.has('dpp-64bit')) return false;
  for (const name of WIDE_OPERANDS) {
    const slot = opcode.slots[opcode.slotIndex(name)];
    if (slot !== undefined && subtarget.slotClass(slot)?.bits === 64) return true;
  }
  return false;
}
