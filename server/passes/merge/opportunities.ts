// The merges to offer, each of which stands alone on the unedited text.
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { perFunction } from '../../ir/per-function';
import { SharedSteps, type Steps } from '../../ir/steps';
import type { Opportunity } from '../attempt';
import { byOffset, type Candidate } from './candidate';
import { Planner, type Plan } from './plan';
import { foresee, keepBasesAlive, planPromotions, promote, type Promotion } from './promotion';
import { Rewriter } from './rewrite';

export const MERGE_TITLE = 'Apply load-store merge';

/** A planned merge, with the promotion that must come first if its accesses do not yet share an address. */
interface Offer {
  readonly result: Candidate;
  /** The first in the text, on which the finding stands. */
  readonly first: Instruction;
  readonly promotion: Promotion | undefined;
}

export interface Offers {
  readonly byMember: ReadonlyMap<Instruction, Offer>;
  /** The plans that they come from: of the block as it is, and as its promotions would leave it. */
  readonly direct: Plan;
  readonly afterPromotion: Plan;
}

const plansOf = perFunction((fn) => ({
  planner: new Planner(fn, 'separate'),
  byBlock: new Map<Block, SharedSteps<Offers>>(),
}));

export function offersIn(block: Block): Steps<Offers> {
  const { planner, byBlock } = plansOf(block.fn);
  let offers = byBlock.get(block);
  if (offers === undefined) byBlock.set(block, (offers = new SharedSteps(() => findOffers(planner, block))));
  return offers.get();
}

/** The merges that need a promotion take no access from the others. */
function* findOffers(planner: Planner, block: Block): Steps<Offers> {
  const byMember = new Map<Instruction, Offer>();
  const add = (result: Candidate, promotion: Promotion | undefined): void => {
    const offer = { result, first: byOffset(result.members)[0] as Instruction, promotion };
    for (const member of result.members) byMember.set(member, offer);
  };
  const direct = yield* planner.plan(block);
  for (const result of direct.merges) add(result, undefined);
  const promoted = yield* foresee(yield* planPromotions(block, block.fn.subtarget));
  if (promoted.size === 0) return { byMember, direct, afterPromotion: direct };

  const afterPromotion = yield* planner.plan(block, promoted);
  for (const result of afterPromotion.merges) {
    const moved = result.members.flatMap((member) => (byMember.has(member) ? [] : (promoted.get(member) ?? [])));
    if (moved[0] === undefined || moved.length < result.members.length) continue;
    const accesses = moved.map(({ peer }) => peer).sort((a, b) => a.order - b.order);
    add(result, { address: moved[0].address, accesses });
  }
  return { byMember, direct, afterPromotion };
}

export function toOpportunity({ result, first, promotion }: Offer): Opportunity {
  const { members, shape, opcode } = result;
  const noun = shape.store ? 'store' : 'load';
  const accesses = `${members.length} ${noun}s`;
  const condition = promotion === undefined ? '' : ', once their constants are offsets from one address';
  const others = byOffset(members).slice(1);
  return {
    kind: 'opportunity',
    code: 'missed-merge',
    span: first.opcodeSpan,
    message: `${accesses} can be merged into one \`${opcode.name}\`${condition}`,
    related: others.map(({ opcodeSpan: { start, end } }) => ({ start, end, message: `merges with this ${noun}` })),
    title: `${MERGE_TITLE}: ${accesses} into ${opcode.name}`,
    apply(copy) {
      if (promotion !== undefined) {
        keepBasesAlive(copy, [promotion]);
        promote(copy, promotion);
      }
      new Rewriter(copy, 'as-written').write(result);
    },
  };
}
