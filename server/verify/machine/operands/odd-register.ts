import type { RegisterOperand } from '../../../ir/operands';
import { DWORD_BITS } from '../../../target/amdgpu/registers';
import type { Rule } from '../../rule';
import { shown, slotLabel } from '../../wording';
import { isAligned } from '../classes';
import { SINCE } from '../since';

const GWS_WITH_DATA = /^DS_GWS_(?:INIT|SEMA_BR|BARRIER)$/;

export const oddRegister: Rule = {
  code: 'odd-register',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'On the gfx90a family, an image address or the data of a GWS instruction may be in an odd register.',
    why: 'These must be even although they are only 32 bits wide. For a virtual register, take an even part of an `_align2` tuple.',
    bad: 'DS_GWS_INIT «undef $vgpr1», 0, implicit $m0, implicit $exec',
    good: 'DS_GWS_INIT undef $vgpr2, 0, implicit $m0, implicit $exec',
    options: { mcpu: 'gfx90a', llvm: '21' },
  },
  appliesTo: (opcode) => opcode.is.MIMG || GWS_WITH_DATA.test(opcode.canonical),
  checkInstruction(context, instruction) {
    const { MIMG } = instruction.opcode.is;
    if (!context.subtarget.has('gfx90a-insts')) return;
    if (context.target.release < (MIMG ? SINCE.evenImageAddress : SINCE.evenGwsData)) return;
    const operand = instruction.register(MIMG ? 'vaddr' : 'data0');
    if (operand === undefined || !mayBeOdd(operand)) return;
    const fault = operand.register.virtual ? 'is no even part of an `_align2` tuple' : 'is odd';
    context.report(operand.span, `${slotLabel(operand)} needs an even VGPR; ${shown(operand)} ${fault}`);
  },
};

function mayBeOdd({ register, subReg }: RegisterOperand): boolean {
  if (!register.virtual) return register.hardwareIndex % 2 === 1;
  if (register.registerClass === undefined) return false;
  return !isAligned(register.registerClass) || ((subReg?.offset ?? 0) / DWORD_BITS) % 2 === 1;
}
