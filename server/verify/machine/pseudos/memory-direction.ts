import { editsOf } from '../../../ir/edit/diff';
import { anyInBundle, mayLoad, mayStore } from '../../../ir/effects';
import type { Instruction } from '../../../ir/instruction';
import { MemoryFlag, type MemoryOperand } from '../../../syntax/body/nodes';
import type { TextEdit } from '../../../syntax/span';
import type { Rule, RuleContext } from '../../rule';

export const memoryDirection: Rule = {
  code: 'memory-direction',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'A memory operand says `load` on an opcode that cannot load, or `store` on one that cannot store.',
    why: "A memory operand only describes an access that the opcode makes. A bundle's header has its members' abilities, and inline assembly those of its flags.",
    bad: '%0:vgpr_32 = DS_READ_B32_gfx9 undef $vgpr0, 0, 0, implicit $exec :: «(store (s32), addrspace 3)»',
    good: '%0:vgpr_32 = DS_READ_B32_gfx9 undef $vgpr0, 0, 0, implicit $exec :: (load (s32), addrspace 3)',
    fixSafety: 'Unsafe: the opcode may be what is wrong.',
  },
  checkInstruction(context, instruction) {
    for (const memory of instruction.memory) {
      if (memory.flags & MemoryFlag.Load && !mayLoad(instruction)) return report(context, instruction, memory, 'load');
      if (memory.flags & MemoryFlag.Store && !mayStore(instruction))
        return report(context, instruction, memory, 'store');
    }
  },
};

function report(context: RuleContext, instruction: Instruction, memory: MemoryOperand, access: 'load' | 'store'): void {
  const { fn } = context;
  // The members that justify it may be broken, or outside the lines that are checked.
  if (memory.source === undefined || anyInBundle(instruction, (member) => member.isBroken)) return;
  if (fn.isSnippet && instruction.syntax?.brace !== undefined) return;
  const replaceWith = (...others: MemoryOperand[]): TextEdit[] =>
    editsOf(fn, (copy) =>
      copy.update(instruction, { memory: instruction.memory.flatMap((each) => (each === memory ? others : [each])) }),
    );
  const message = `${instruction.opcode.name} does not ${access}, so its memory operand cannot be a \`${access}\``;
  context.report(instruction.spanOf(memory.source), message, {
    fixes: () => {
      const made = (mayLoad(instruction) ? MemoryFlag.Load : 0) | (mayStore(instruction) ? MemoryFlag.Store : 0);
      if (made === 0) return [{ title: 'Remove the memory operand', safety: 'unsafe', edits: replaceWith() }];
      const flags = (memory.flags & ~(MemoryFlag.Load | MemoryFlag.Store)) | made;
      const edits = replaceWith({ ...memory, flags, source: undefined });
      return [{ title: `Make it a ${access === 'load' ? 'store' : 'load'}`, safety: 'unsafe', edits }];
    },
  });
}
