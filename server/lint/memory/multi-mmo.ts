import { AliasAnalysis, LAST_RELEASE_WITHOUT_PAIRWISE_CHECK } from '../../analysis/memory/alias';
import { combineMemoryOperands, describesOneAccessInPieces } from '../../analysis/memory/combine';
import { nearbyAliases } from '../../analysis/memory/neighbours';
import { memoryOpcode } from '../../analysis/memory/opcodes';
import { editsOf } from '../../ir/edit/diff';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { perFunction } from '../../ir/per-function';
import type { MemoryOperand } from '../../syntax/body/nodes';
import type { Fix, Related, Rule } from '../../verify/rule';

const aliasAnalysisOf = perFunction((fn) => new AliasAnalysis(fn, fn.target.release));

export const multiMmo: Rule = {
  code: 'multi-mmo',
  severity: 'warning',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  docs: {
    what: 'One contiguous access carries several memory operands, each for a piece of it.',
    why: 'Up to LLVM 11 such an instruction aliases every access that its encoding does not rule out. Later releases still cannot tell it from a neighbour by its offset, nor cluster it by its IR pointer.',
    bad: `
      %0:vreg_64 = IMPLICIT_DEF
      %1:vreg_64 = GLOBAL_LOAD_DWORDX2 %0, 0, 0, implicit $exec :: «(load (s32), addrspace 1), (load (s32), addrspace 1)»`,
    good: `
      %0:vreg_64 = IMPLICIT_DEF
      %1:vreg_64 = GLOBAL_LOAD_DWORDX2 %0, 0, 0, implicit $exec :: (load (s64), align 4, addrspace 1)`,
    fixSafety:
      'Safe. It is offered only where the pieces have the same flags, lie end to end and add up to the access.',
  },
  appliesTo: (opcode) => memoryOpcode(opcode).bytes !== undefined,
  checkInstruction(context, instruction) {
    const { fn, target } = context;
    const { memory } = instruction;
    if (memory.length < 2 || instruction.isBundleHeader || !describesOneAccessInPieces(instruction, fn)) return;
    const consequence =
      target.release <= LAST_RELEASE_WITHOUT_PAIRWISE_CHECK
        ? 'takes it to alias every access that its encoding does not rule out'
        : 'cannot tell it from other accesses to its base by their offsets, nor cluster it by its IR pointer';
    const span = instruction.spanOf({ start: memory[0]?.source?.start ?? 0, end: memory.at(-1)?.source?.end ?? 0 });
    const combined = combineMemoryOperands(instruction, fn);
    context.report(span, `this access has ${memory.length} memory operands, so LLVM ${target.release} ${consequence}`, {
      related: combined && findNeedlessAlias(instruction, combined, fn),
      fixes: combined && (() => [combineFix(instruction, combined, fn)]),
    });
  },
};

/** The nearest access that it may alias now, and would not with one memory operand. */
function findNeedlessAlias(instruction: Instruction, combined: MemoryOperand, fn: MachineFunction): Related[] {
  const alias = aliasAnalysisOf(fn);
  const fixed = alias.rewritten(alias.accessOf(instruction), instruction.opcode, [combined]);
  for (const { instruction: other } of nearbyAliases(instruction, alias)) {
    if (alias.mayAlias(fixed, alias.accessOf(other)) !== undefined) continue;
    return [{ ...other.opcodeSpan, message: 'with one memory operand it would not alias this access' }];
  }
  return [];
}

function combineFix(instruction: Instruction, combined: MemoryOperand, fn: MachineFunction): Fix {
  const edits = editsOf(fn, (copy) => copy.update(instruction, { memory: [combined] }));
  return { title: 'Combine memory operands', safety: 'safe', edits };
}
