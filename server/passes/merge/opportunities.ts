// The merges to offer, each of which stands alone on the unedited text.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { finish, type Steps } from '../../ir/steps';
import type { Opportunity } from '../pass';
import type { Candidate } from './candidate';
import type { Peer } from './peers';
import type { Planner } from './plan';
import { keepBasesAlive, planPromotions, promote, type Promotion } from './promotion';
import { Rewriter } from './rewrite';

export const MERGE_TITLE = 'Apply load-store merge';

/** A planned merge, with the promotion that must come first if its accesses do not yet share an address. */
export interface Offer {
  readonly result: Candidate;
  readonly promotion: Promotion | undefined;
}

export function* findOffers(copy: WorkingCopy, block: Block, planner: Planner): Steps<Offer[]> {
  const direct = yield* planner.planBlock(block);
  const offers = direct.map((result): Offer => ({ result, promotion: undefined }));
  const promotions = yield* planPromotions(block, copy.subtarget);
  if (promotions.length === 0) return offers;

  const taken = new Set(direct.flatMap(({ members }) => members));
  const promoted = new Map<Instruction, { peer: Peer; promotion: Promotion }>();
  const enabled = copy.trial(() => {
    for (const promotion of promotions) {
      promote(copy, promotion);
      for (const peer of promotion.accesses) promoted.set(peer.instruction, { peer, promotion });
    }
    return finish(planner.planBlock(block));
  });
  for (const result of enabled) {
    const entries = result.members.flatMap((member) => (taken.has(member) ? [] : (promoted.get(member) ?? [])));
    if (entries[0] === undefined || entries.length < result.members.length) continue;
    const accesses = entries.map(({ peer }) => peer).sort((a, b) => a.order - b.order);
    offers.push({ result, promotion: { address: entries[0].promotion.address, accesses } });
  }
  return offers;
}

export function toOpportunity({ result, promotion }: Offer): Opportunity {
  const [first, ...others] = result.members.toSorted((a, b) => a.offset - b.offset) as [Instruction, ...Instruction[]];
  const noun = result.shape.store ? 'store' : 'load';
  const accesses = `${result.members.length} ${noun}s`;
  const condition = promotion === undefined ? '' : ', once their constants are offsets from one address';
  return {
    kind: 'opportunity',
    code: 'missed-merge',
    span: first.opcodeSpan,
    message: `${accesses} can be merged into one \`${result.opcode.name}\`${condition}`,
    related: others.map(({ opcodeSpan: { start, end } }) => ({ start, end, message: `merges with this ${noun}` })),
    title: `${MERGE_TITLE}: ${accesses} into ${result.opcode.name}`,
    apply(copy) {
      if (promotion !== undefined) {
        keepBasesAlive(copy, [promotion]);
        promote(copy, promotion);
      }
      new Rewriter(copy).write(result);
    },
  };
}
