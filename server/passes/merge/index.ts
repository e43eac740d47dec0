import { baseOperands } from '../../analysis/memory/location';
import { finish } from '../../ir/steps';
import type { Attempt, Opportunity, Pass } from '../pass';
import { findPassBlocker } from './features';
import { toNearMiss } from './messages';
import { findBlocker, findNeighbours } from './near-misses';
import { findOffers, toOpportunity } from './opportunities';
import { Planner } from './plan';
import { keepBasesAlive, planPromotions, promote } from './promotion';
import { Rewriter } from './rewrite';

export const loadStoreOptimizer: Pass = {
  name: 'si-load-store-opt',

  run(copy) {
    const { fn, subtarget } = copy;
    if (findPassBlocker(fn) !== undefined) return;
    // Promotion changes only the accesses from the current one on, so it may as well be done before any merge.
    const promotions = fn.blocks.flatMap((block) => finish(planPromotions(block, subtarget)));
    keepBasesAlive(copy, promotions);
    for (const promotion of promotions) promote(copy, promotion);

    const planner = new Planner(fn, 'cumulative');
    const rewriter = new Rewriter(copy);
    for (const block of fn.blocks) {
      for (const result of finish(planner.planBlock(block))) rewriter.write(result);
    }
  },

  *survey(copy) {
    const { fn } = copy;
    const opportunities: Opportunity[] = [];
    if (findPassBlocker(fn) !== undefined) return opportunities;
    const planner = new Planner(fn, 'separate');
    for (const block of fn.blocks) {
      for (const offer of yield* findOffers(copy, block, planner)) opportunities.push(toOpportunity(offer));
    }
    return opportunities;
  },

  examine(copy, access) {
    const { fn, subtarget } = copy;
    if (access.opcode.is.mayLoad === access.opcode.is.mayStore || baseOperands(access) === undefined) return [];
    const planner = new Planner(fn, 'separate');
    const offers = findPassBlocker(fn) === undefined ? finish(findOffers(copy, access.block, planner)) : [];
    const offer = offers.find(({ result }) => result.members.includes(access));
    const attempts: Attempt[] = offer === undefined ? [] : [toOpportunity(offer)];
    for (const partner of findNeighbours(access, offer?.result.members ?? [], subtarget)) {
      attempts.push(toNearMiss(findBlocker(access, partner, fn, planner), access, partner, subtarget));
    }
    return attempts;
  },
};
