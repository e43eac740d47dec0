import { analyzeEnding, missingTargets, unexpectedSuccessors } from '../../../analysis/branches';
import { hasReadableExits } from '../../../analysis/control-flow';
import type { Block, MachineFunction } from '../../../ir/function';
import type { BlockOperand } from '../../../ir/operands';
import type { Fix, Rule } from '../../rule';
import { replaceText } from '../../suggest';
import { addToList } from '../fixes';
import { writtenSuccessors } from './successor-lists';

export const missingSuccessor: Rule = {
  code: 'missing-successor',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  docs: {
    what: 'A branch goes to a block that is no successor, or a conditional branch falls through to one.',
    why: 'A `successors:` line must be complete. Without the line, llc works the successors out itself.',
    bad: 'bb.0:\n  successors: %bb.1\n  S_CBRANCH_SCC0 «%bb.2», implicit undef $scc\nbb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0',
    good: 'bb.0:\n  successors: %bb.1, %bb.2\n  S_CBRANCH_SCC0 %bb.2, implicit undef $scc\nbb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0',
    fixSafety: 'Unsafe: the branch may be what is wrong.',
  },
  checkBlock(context, block) {
    const { fn } = context;
    const ending = block.successorLists.length > 0 ? analyzeEnding(fn, block) : undefined;
    if (ending === undefined || block.last === undefined) return;
    const missing = missingTargets(block, ending);
    const [first] = missing;
    if (first === undefined || first.label?.problem !== undefined || !hasReadableExits(fn, block)) return;
    const branch = ending.targets.find((target) => target.block === first);
    const how = branch === undefined ? 'falls through to' : 'branches to';
    context.report(
      branch?.span ?? block.last.opcodeSpan,
      `\`${block.name}\` ${how} \`${first.name}\`, which is not among its successors`,
      {
        related: block.successorLists.map(({ statement: { start, end }, offset }) => ({
          start: start + offset,
          end: end + offset,
          message: 'its successors',
        })),
        fixes: () => fixesFor(fn, block, branch, missing, unexpectedSuccessors(block, ending)),
      },
    );
  },
};

function fixesFor(
  fn: MachineFunction,
  block: Block,
  branch: BlockOperand | undefined,
  missing: readonly Block[],
  unexpected: readonly Block[],
): Fix[] {
  const names = missing.map(({ name }) => name).join(', ');
  const stale = writtenSuccessors(block).find(({ number }) => number === unexpected[0]?.number);
  if (stale !== undefined && missing.length === 1) {
    const retarget = branch && replaceText(branch.span, `%bb.${stale.number}`, `Branch to \`%bb.${stale.number}\``);
    return [
      replaceText(stale.span, names, `Replace the successor \`%bb.${stale.number}\` with \`${names}\``),
      ...(retarget ? [retarget] : []),
    ];
  }
  return [
    { title: `Add \`${names}\` to the successors`, safety: 'unsafe', edits: addToList(fn, block, 'successors', names) },
  ];
}
