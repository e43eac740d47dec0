import { tracksLiveness } from '../../../analysis/properties';
import type { Block, LiveIn } from '../../../ir/function';
import type { Rule, RuleContext } from '../../rule';
import { edgesAreSound, reservedRegisters } from '../facts';
import { SINCE } from '../since';
import { endingOf, howEnded, reviveFixes } from './endings';
import { physicalLiveness, type PhysicalLiveness } from './physical-scan';

export const liveInNotProvided: Rule = {
  code: 'live-in-not-provided',
  severity: 'error',
  stage: 'verifier',
  restsOnTables: true,
  docs: {
    what: 'A flag register such as `$scc` is live into a block, but not live at the end of a predecessor.',
    why: 'Every path must bring the value. llc checks this only for registers that overlap no other.',
    bad: 'bb.0:\n  S_NOP 0\nbb.1:\n  liveins: «$scc»\n  S_ENDPGM 0, implicit $scc',
    good: 'bb.0:\n  S_CMP_EQ_U32 0, 1, implicit-def $scc\nbb.1:\n  liveins: $scc\n  S_ENDPGM 0, implicit $scc',
    fixSafety: 'Safe: removing `killed` or `dead` only says less.',
  },
  *checkFunctionInSteps(context) {
    const { fn, target } = context;
    if (!tracksLiveness(fn) || target.release < SINCE.liveInsOfPredecessors) return;
    const { unprovided } = yield* physicalLiveness(context);
    if (unprovided.size === 0 || !edgesAreSound(context)) return;
    for (const block of fn.blocks) {
      for (const liveIn of block.liveIns) checkLiveIn(context, block, liveIn, unprovided);
    }
  },
};

function checkLiveIn(
  context: RuleContext,
  block: Block,
  { register, span }: LiveIn,
  unprovided: PhysicalLiveness['unprovided'],
): void {
  if (register.hasAliases || register.inAllocatableClass) return;
  const reserved = reservedRegisters(context);
  if (reserved.statusOf(register) !== 'free' || reserved.mayBePristine(register)) return;
  const predecessor = block.predecessors.find((each) => unprovided.get(each)?.has(register));
  if (predecessor === undefined) return;
  const ender = unprovided.get(predecessor)?.get(register);
  context.report(
    span,
    `\`$${register.name}\` is not live at the end of \`${predecessor.name}\`: ${ender ? howEnded(ender) : 'it is neither defined there nor a live-in'}`,
    {
      related: [ender ? endingOf(ender) : { ...predecessor.labelSpan, message: 'the predecessor' }],
      fixes: () => (ender ? reviveFixes(context.fn, ender) : []),
    },
  );
}
