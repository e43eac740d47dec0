// llc's si-load-store-opt: neighbouring accesses become one.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import { finish } from '../../ir/steps';
import { NONE } from '../../syntax/lists';
import { steppedPass, type Purpose, type Step } from '../stepped-pass';
import { findPassBlocker } from './features';
import { nearMissesOf } from './near-misses';
import { offersIn, toOpportunity } from './opportunities';
import { Planner } from './plan';
import { keepBasesAlive, planPromotions, promote } from './promotion';
import { Rewriter } from './rewrite';

class Merger {
  private writer: { readonly planner: Planner; readonly rewriter: Rewriter } | undefined;

  constructor(
    readonly copy: WorkingCopy,
    readonly purpose: Purpose,
  ) {}

  /** A run has one of each, since later merges may share the addresses that earlier ones have computed. */
  get forRun(): NonNullable<Merger['writer']> {
    const { copy } = this;
    return (this.writer ??= { planner: new Planner(copy.fn, 'cumulative'), rewriter: new Rewriter(copy, 'unsigned') });
  }
}

/** llc's `collectMergeableInsts` and `optimizeBlock`, which work on a block at a time. */
const mergeAccesses: Step<Merger> = {
  appliesTo: ({ is }) => is.mayLoad !== is.mayStore,
  runOnBlock({ forRun: { planner, rewriter } }, block) {
    for (const merge of finish(planner.plan(block)).merges) rewriter.write(merge);
  },
  prepare: (_, block) => offersIn(block),
  attempt({ purpose }, access) {
    const offers = finish(offersIn(access.block));
    const offer = offers.byMember.get(access);
    if (purpose === 'survey') return offer?.first === access ? [toOpportunity(offer)] : NONE;
    return [...(offer ? [toOpportunity(offer)] : []), ...nearMissesOf(access, offers)];
  },
};

/** llc's `promoteConstantOffsetToImm`. It changes only the accesses from the current one on, so it may all come first. */
function promoteOffsets({ copy }: Merger): void {
  const promotions = copy.fn.blocks.flatMap((block) => finish(planPromotions(block, copy.subtarget)));
  keepBasesAlive(copy, promotions);
  for (const promotion of promotions) promote(copy, promotion);
}

export const loadStoreOptimizer = steppedPass({
  name: 'si-load-store-opt',
  steps: [mergeAccesses],
  contextFor: (copy, purpose) => new Merger(copy, purpose),
  findBlocker: findPassBlocker,
  beforeRun: promoteOffsets,
});
