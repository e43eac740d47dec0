import { counted } from '../../../../shared/counted';
import { isImplicit, isInlineAsm, type Instruction } from '../../../ir/instruction';
import type { Operand } from '../../../ir/operands';
import { FIRST_GROUP, groupOf, INLINE_ASM_FLAGS } from '../../../target/inline-asm';
import type { Rule, RuleContext } from '../../rule';
import { shown } from '../../wording';
import { SINCE } from '../since';

export const malformedInlineAsm: Rule = {
  code: 'malformed-inline-asm',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'INLINEASM lacks its text or its flags, or a flag word disagrees with the operands after it.',
    why: 'After the text and the flags come groups: a word that holds a count, then that many operands. Only metadata and implicit registers may follow them.',
    bad: 'INLINEASM &"s_nop 0", 1, «9»',
    good: 'INLINEASM &"s_nop 0", 1, 9, undef $sgpr0',
  },
  appliesTo: isInlineAsm,
  checkInstruction(context, instruction) {
    const { operands, opcode } = instruction;
    // Trunk's words for the flags do not say how many operands a group has.
    if (operands.some((operand) => isSymbolic(operand, 'inlineAsmWords'))) return;
    const [text, flags] = operands;
    if (text === undefined || flags === undefined) {
      return context.report(
        instruction.opcodeSpan,
        `${opcode.name} needs its text and its flags, as in \`&"s_nop 0", 1\``,
      );
    }
    if (!isSymbolic(text, 'externalSymbol')) {
      return context.report(text.span, `${opcode.name} starts with its text, written as \`&"…"\``);
    }
    const limit = INLINE_ASM_FLAGS.unwind * (context.target.release >= SINCE.unwindAsmFlag ? 2 : 1);
    if (flags.kind !== 'immediate' || flags.value < 0n || flags.value >= limit) {
      return context.report(flags.span, `the flags of ${opcode.name} are a number below ${limit}, not ${shown(flags)}`);
    }
    checkGroups(context, instruction);
  },
};

function checkGroups(context: RuleContext, { operands }: Instruction): void {
  let index = FIRST_GROUP;
  for (let word = operands[index]; word?.kind === 'immediate'; word = operands[index]) {
    const { count } = groupOf(word.value);
    const left = operands.length - index - 1;
    if (count > left)
      return context.report(
        word.span,
        `this flag word announces ${counted(count, 'operand')}, but only ${left} can follow`,
      );
    index += 1 + count;
  }
  if (isSymbolic(operands[index], 'metadata')) index++;
  const stray = operands.slice(index).find((operand) => !isImplicit(operand));
  if (stray !== undefined)
    context.report(stray.span, `no flag word announces ${shown(stray)}, and it is no implicit register`);
}

function isSymbolic(operand: Operand | undefined, kind: 'inlineAsmWords' | 'externalSymbol' | 'metadata'): boolean {
  return operand?.kind === 'symbolic' && operand.node.kind === kind;
}
