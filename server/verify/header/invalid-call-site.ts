import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { quoted } from '../../syntax/text';
import type { YamlNode } from '../../syntax/tree';
import { itemsAt, numberAt, scalarAt } from '../../syntax/yaml';
import type { Rule, RuleContext } from '../rule';
import { spellingFixes } from '../suggest';
import { inQuotes } from './fields';

const BODY = 'body: |\n  bb.0:\n    S_NOP 0\n    $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu';

export const invalidCallSite: Rule = {
  code: 'invalid-call-site',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: 'An entry of `callSites` or `calledGlobals` points to no call, or names a callee that the module lacks.',
    why: '`bb` and `offset` are positions counted from 0, so they go stale when a line is added or removed.',
    bad: `name: f\ncallSites:\n  - { bb: 0, offset: «0» }\n${BODY}`,
    good: `name: f\ncallSites:\n  - { bb: 0, offset: 1 }\n${BODY}`,
  },
  checkFunction(context) {
    const {
      document: { header },
      instructions,
      context: functionContext,
    } = context.fn;
    const globals = itemsAt(header, 'calledGlobals');
    const sites = itemsAt(header, 'callSites').concat(globals);
    // A line that cannot be read may be a label, an instruction or neither.
    if (sites.length === 0 || instructions.some((instruction) => instruction.isBroken)) return;
    const contents = new Map<Block, Instruction[]>();
    for (const site of sites) checkPosition(context, site, contents);

    const names = functionContext.file.module?.globals;
    for (const callee of globals.flatMap((entry) => scalarAt(entry, 'callee') ?? [])) {
      if (names === undefined || names.has(callee.text)) continue;
      context.report(callee, `the IR module has no global ${quoted(`@${callee.text}`)}`, {
        fixes: () => spellingFixes(inQuotes(callee), callee.text, names.keys()),
      });
    }
  },
};

function checkPosition(context: RuleContext, site: YamlNode, contents: Map<Block, Instruction[]>): void {
  const [blockNode, offsetNode] = [scalarAt(site, 'bb'), scalarAt(site, 'offset')];
  const [position, offset] = [numberAt(blockNode), numberAt(offsetNode)];
  if (blockNode === undefined || offsetNode === undefined || position === undefined || offset === undefined) return;
  const block = context.fn.blocks[position];
  if (block === undefined) {
    context.report(blockNode, `this function has no block at position ${position}`);
    return;
  }
  const instructions = contents.get(block) ?? block.instructions();
  contents.set(block, instructions);
  const instruction = instructions[offset];
  if (instruction === undefined) {
    context.report(offsetNode, `\`${block.name}\` has no instruction at position ${offset}`);
  } else if (instruction.opcode.known && !instruction.opcode.is.call) {
    context.report(
      offsetNode,
      `instruction ${offset} of \`${block.name}\` is \`${instruction.opcode.name}\`, not a call`,
      {
        related: [{ ...instruction.opcodeSpan, message: 'that instruction' }],
      },
    );
  }
}
