import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { isPartOf } from './operands';

export const movrelVector: Rule = {
  code: 'movrel-vector',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: '`V_MOVRELS_B32` or `V_MOVRELD_B32` does not name the tuple that it indexes.',
    why: '`$m0` may select any part of the tuple, so the tuple follows the usual implicit operands: as a use, or for a write as a def and a use tied to it.',
    bad: 'liveins: $vgpr2\n$vgpr0 = «V_MOVRELS_B32_e32» $vgpr2, implicit $m0, implicit $exec',
    good: 'liveins: $vgpr2_vgpr3\n$vgpr0 = V_MOVRELS_B32_e32 $vgpr2, implicit $m0, implicit $exec, implicit $vgpr2_vgpr3',
  },
  appliesTo: (opcode) => /^V_MOVREL[SD]_B32_e(?:32|64)$/.test(opcode.canonical),
  checkInstruction(context, instruction) {
    const { opcode, operands } = instruction;
    const writes = opcode.canonical.startsWith('V_MOVRELD');
    const base = instruction.operand(writes ? 'vdst' : 'src0');
    const first = opcode.slots.length + opcode.implicitUses.length;
    const tuple = operands[writes ? first + 1 : first];
    if (base === undefined) return;
    if (tuple?.kind !== 'register' || tuple.isDef || (writes && tuple.tiedDef !== first)) {
      const wanted = writes ? `\`implicit-def TUPLE, implicit TUPLE(tied-def ${first})\`` : '`implicit TUPLE`';
      context.report(
        tuple?.span ?? instruction.opcodeSpan,
        `${opcode.name} needs ${wanted} right after its own implicit operands, for the tuple that holds ${shown(base)}`,
      );
    } else if (base.kind === 'register' && !isPartOf(base, tuple)) {
      context.report(base.span, `${slotLabel(base)} must be a part of ${shown(tuple)}; it is ${shown(base)}`, {
        related: [{ ...tuple.span, message: 'the tuple that `$m0` indexes' }],
      });
    }
  },
};
