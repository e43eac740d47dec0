import { baseOperands } from '../../analysis/memory/location';
import { finish, SLICE } from '../../ir/steps';
import type { Attempt, SteppedPass, Sighting } from '../pass';
import { findPassBlocker } from './features';
import { toNearMiss } from './messages';
import { findBlocker, findNeighbours } from './near-misses';
import { findOffers, toOpportunity, toSighting } from './opportunities';
import { Planner } from './plan';
import { foresee, keepBasesAlive, NOTHING_PROMOTED, planPromotions, promote } from './promotion';
import { Rewriter } from './rewrite';
import { barrierCause, sectionStart } from './sections';
import { splitAddress } from './split-address';

export const loadStoreOptimizer: SteppedPass = {
  name: 'si-load-store-opt',

  run(copy) {
    const { fn, subtarget } = copy;
    if (findPassBlocker(fn) !== undefined) return;
    // Promotion changes only the accesses from the current one on, so it may as well be done before any merge.
    const promotions = fn.blocks.flatMap((block) => finish(planPromotions(block, subtarget)));
    keepBasesAlive(copy, promotions);
    for (const promotion of promotions) promote(copy, promotion);

    const planner = new Planner(fn, 'cumulative');
    const rewriter = new Rewriter(copy, 'unsigned');
    for (const block of fn.blocks) {
      for (const result of finish(planner.plan(block.first, 'block'))) rewriter.write(result);
    }
  },

  *survey({ fn, subtarget }) {
    const opportunities: Sighting[] = [];
    if (findPassBlocker(fn) !== undefined) return opportunities;
    const planner = new Planner(fn, 'separate');
    const mayPromote = fn.hasOpcode(({ is }) => is.FLAT);
    for (const block of fn.blocks) {
      const promoted = mayPromote ? yield* foresee(yield* planPromotions(block, subtarget)) : NOTHING_PROMOTED;
      for (const offer of yield* findOffers(planner, block.first, 'block', promoted)) {
        if (opportunities.push(toSighting(offer)) % SLICE === 0) yield;
      }
    }
    return opportunities;
  },

  examine({ fn, subtarget }, access) {
    if (access.opcode.is.mayLoad === access.opcode.is.mayStore || baseOperands(access) === undefined) return [];
    const planner = new Planner(fn, 'separate');
    const promoted = finish(foresee(splitAddress(access) ? finish(planPromotions(access.block, subtarget)) : []));
    const mayMerge = findPassBlocker(fn) === undefined && barrierCause(access) === undefined;
    const offers = mayMerge ? finish(findOffers(planner, sectionStart(access), 'section', promoted)) : [];
    const offer = offers.find(({ result }) => result.members.includes(access));
    const attempts: Attempt[] = offer === undefined ? [] : [toOpportunity(offer)];
    for (const partner of findNeighbours(access, offer?.result.members ?? [], subtarget)) {
      attempts.push(toNearMiss(findBlocker(access, partner, fn, planner, promoted), access, partner, subtarget));
    }
    return attempts;
  },
};
