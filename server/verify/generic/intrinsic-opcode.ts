import type { Intrinsic, Target } from '../../target/model';
import type { Rule } from '../rule';
import { TYPE_RULES_SINCE } from './types';

const CONVERGENT_OPCODES_SINCE = 18;

export const intrinsicOpcode: Rule = {
  code: 'intrinsic-opcode',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'An intrinsic is called through the wrong one of the `G_INTRINSIC` opcodes.',
    why: 'Passes read from the opcode alone whether the call has side effects and, from LLVM 18, whether it is convergent.',
    bad: '%0:_(s64) = «G_INTRINSIC» intrinsic(@llvm.amdgcn.s.memtime)',
    good: '%0:_(s64) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.s.memtime)',
    fixSafety: 'Safe: only one opcode fits the intrinsic.',
  },
  appliesTo: ({ name }) => /^G_INTRINSIC(?:_CONVERGENT)?(?:_W_SIDE_EFFECTS)?$/.test(name),
  checkInstruction(context, instruction) {
    const { target } = context;
    const callee = instruction.operands.find((operand) => operand.kind !== 'register');
    if (callee?.kind !== 'symbolic' || callee.node.kind !== 'intrinsic' || target.release < TYPE_RULES_SINCE) return;
    const intrinsic = target.intrinsic(callee.node.name.text);
    if (intrinsic === undefined) return;
    const { name } = instruction.opcode;
    const wanted = intrinsicOpcodeFor(intrinsic, target);
    if (name === wanted) return;

    const effectsFit = name.endsWith('_W_SIDE_EFFECTS') === intrinsic.accessesMemory;
    const reason = effectsFit
      ? `is ${wanted.includes('_CONVERGENT') ? '' : 'not '}convergent`
      : `${intrinsic.accessesMemory ? 'has' : 'has no'} effects on memory`;
    const span = instruction.opcodeSpan;
    context.report(span, `\`${intrinsic.name}\` ${reason}, so it needs ${wanted}`, {
      fixes: () => [{ title: `Change to \`${wanted}\``, safety: 'safe', edits: [{ ...span, text: wanted }] }],
    });
  },
};

export function intrinsicOpcodeFor({ convergent, accessesMemory }: Intrinsic, { release }: Target): string {
  const saysConvergent = convergent && release >= CONVERGENT_OPCODES_SINCE;
  return `G_INTRINSIC${saysConvergent ? '_CONVERGENT' : ''}${accessesMemory ? '_W_SIDE_EFFECTS' : ''}`;
}
