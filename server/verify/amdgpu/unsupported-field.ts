import type { Instruction } from '../../ir/instruction';
import type { Opcode } from '../../target/model';
import type { Rule, RuleContext } from '../rule';
import { slotLabel } from '../wording';
import { changeTo } from './operands';

const GDS_CHECKED_SINCE = 18;
const OFFSET_SCALING_CHECKED_SINCE = 22;
const SCALE_OFFSET = 2048;

export const unsupportedField: Rule = {
  code: 'unsupported-field',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'A memory instruction sets a field that the processor lacks: a FLAT offset, `gds`, or offset scaling.',
    why: 'FLAT offsets came with gfx9. gfx90a and gfx12 have no global data share. Only gfx1250 scales offsets, and only those in a register that is added to a scalar base.',
    bad: 'liveins: $vgpr0_vgpr1\n%0:vgpr_32 = FLAT_LOAD_DWORD $vgpr0_vgpr1, «16», 0, implicit $exec, implicit $flat_scr',
    good: 'liveins: $vgpr0_vgpr1\n%0:vgpr_32 = FLAT_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec, implicit $flat_scr',
    options: { mcpu: 'fiji' },
    fixSafety: 'Unsafe: the access moves to another address.',
  },
  appliesTo: (opcode) => opcode.is.FLAT || opcode.is.DS || opcode.slotIndex('cpol') >= 0,
  checkInstruction(context, instruction) {
    const { subtarget, target } = context;
    const { opcode } = instruction;
    if (opcode.is.FLAT && !subtarget.has('flat-inst-offsets') && instruction.field('offset') !== 0) {
      report(context, instruction, 'offset', 0, 'must be 0 before gfx9; add it to the address');
    } else if (opcode.is.DS) {
      if (target.release < GDS_CHECKED_SINCE || subtarget.has('gds') || instruction.field('gds') === 0) return;
      report(context, instruction, 'gds', 0, 'must be 0: the processor has no global data share');
    } else if (target.release >= OFFSET_SCALING_CHECKED_SINCE) {
      const policy = instruction.field('cpol');
      const isScaling = subtarget.has('gfx1250-insts');
      if ((policy & SCALE_OFFSET) === 0 || (isScaling && canScale(opcode))) return;
      const reason = isScaling ? 'this opcode has no offset to scale' : 'only gfx1250 has that';
      report(context, instruction, 'cpol', policy & ~SCALE_OFFSET, `sets \`scale_offset\` (2048), but ${reason}`);
    }
  },
};

function canScale(opcode: Opcode): boolean {
  const { is } = opcode;
  if (is.SMRD) return !is.scalarBuffer;
  return is.FLAT && opcode.slotIndex('vaddr') >= 0 && (is.flatScratch || opcode.slotIndex('saddr') >= 0);
}

function report(context: RuleContext, instruction: Instruction, field: string, allowed: number, fault: string): void {
  const operand = instruction.operand(field);
  if (operand === undefined) return;
  context.report(operand.span, `${slotLabel(operand)} ${fault}`, { fixes: changeTo(operand, allowed) });
}
