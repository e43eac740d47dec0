import { analyzeEnding } from '../../../analysis/branches';
import { anyInBundle } from '../../../ir/effects';
import type { Block } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import type { Rule, RuleContext } from '../../rule';

export const codeAfterTerminator: Rule = {
  code: 'code-after-terminator',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'An ordinary instruction follows a terminator in its block, or a block goes on after `S_BRANCH`.',
    why: 'Branches, returns and the `_term` opcodes come last. This holds for debug instructions too; a bundle counts as one instruction.',
    bad: 'S_ENDPGM 0\n«S_NOP» 0',
    good: 'S_NOP 0\nS_ENDPGM 0',
  },
  checkBlock(context, block) {
    let terminator: Instruction | undefined;
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
      if (instruction.bundle !== undefined) continue;
      if (anyInBundle(instruction, isTerminator)) terminator ??= instruction;
      else if (terminator !== undefined) return report(context, terminator, instruction);
    }
    if (terminator !== block.last && terminator !== undefined) checkAfterJump(context, block);
  },
};

function isTerminator({ opcode }: Instruction): boolean {
  return opcode.is.terminator;
}

function report(context: RuleContext, terminator: Instruction, instruction: Instruction): void {
  // A broken line may be a terminator or a label; the region marker is a terminator only in name.
  if (anyInBundle(instruction, (member) => member.isBroken) || terminator.opcode.name === 'G_INVOKE_REGION_START')
    return;
  context.report(
    instruction.opcodeSpan,
    `${instruction.opcode.name} is no terminator, so it cannot follow ${terminator.opcode.name} in the same block`,
    { related: [{ ...terminator.opcodeSpan, message: "the block's first terminator" }] },
  );
}

function checkAfterJump(context: RuleContext, block: Block): void {
  const { last } = block;
  if (last === undefined || last.opcode.is.barrier) return;
  const ending = analyzeEnding(context.fn, block);
  const jump = ending?.fallsThrough === false ? ending.targets.at(-1)?.parent : undefined;
  if (jump === undefined) return;
  context.report(last.opcodeSpan, `${last.opcode.name} cannot end the block, as S_BRANCH has left it already`, {
    related: [{ ...jump.opcodeSpan, message: 'the unconditional branch' }],
  });
}
