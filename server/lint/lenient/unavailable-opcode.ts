import type { Rule } from '../../verify/rule';
import { isProcessorNamed, processorName } from './processor';

/** Selection picks these on every processor, and `finalize-isel` gives them the long encoding where it must. */
const SELECTED_EVERYWHERE = new Set(['V_ADD_CO_U32_e32', 'V_SUB_CO_U32_e32', 'V_SUBREV_CO_U32_e32']);

export const unavailableOpcode: Rule = {
  code: 'unavailable-opcode',
  severity: 'warning',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'The processor does not have this opcode.',
    why: 'The verifier does not look, so the file passes until the instruction has to be encoded. Files that name no processor are not checked.',
    bad: 'liveins: $vgpr0\n%0:vgpr_32 = «V_ADD_U32_e32» 1, $vgpr0, implicit $exec',
    good: 'liveins: $vgpr0\n%0:vgpr_32 = V_ADD_CO_U32_e32 1, $vgpr0, implicit-def $vcc, implicit $exec',
    options: { mcpu: 'fiji' },
  },
  appliesTo: (opcode) => !opcode.is.targetIndependent,
  checkInstruction(context, instruction) {
    const { opcode } = instruction;
    // The verifier does look at this, and `invalid-sdwa` reports it.
    if (opcode.is.SDWA && !context.subtarget.has('sdwa')) return;
    if (context.fn.info.properties.isSSA === true && SELECTED_EVERYWHERE.has(opcode.canonical)) return;
    if (context.subtarget.supports(opcode) !== false || !isProcessorNamed(context)) return;
    context.report(
      instruction.opcodeSpan,
      `${processorName(context)} has no ${opcode.name}, though llc's verifier lets it through`,
    );
  },
};
