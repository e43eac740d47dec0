// The merges to offer, each of which stands alone on the unedited text.
import type { Instruction } from '../../ir/instruction';
import type { Steps } from '../../ir/steps';
import type { Opportunity, Sighting } from '../pass';
import { byOffset, type Candidate } from './candidate';
import type { Extent, Planner } from './plan';
import { keepBasesAlive, promote, type Promoted, type Promotion } from './promotion';
import { Rewriter } from './rewrite';

export const MERGE_TITLE = 'Apply load-store merge';

/** A planned merge, with the promotion that must come first if its accesses do not yet share an address. */
interface Offer {
  readonly result: Candidate;
  readonly promotion: Promotion | undefined;
}

/** The merges from `first` on. Those that need a promotion come second, and take no access from the others. */
export function* findOffers(
  planner: Planner,
  first: Instruction | undefined,
  extent: Extent,
  promoted: Promoted,
): Steps<Offer[]> {
  const direct = yield* planner.plan(first, extent);
  const offers = direct.map((result): Offer => ({ result, promotion: undefined }));
  if (promoted.size === 0) return offers;

  const taken = new Set(direct.flatMap(({ members }) => members));
  for (const result of yield* planner.plan(first, extent, promoted)) {
    const moved = result.members.flatMap((member) => (taken.has(member) ? [] : (promoted.get(member) ?? [])));
    if (moved[0] === undefined || moved.length < result.members.length) continue;
    const accesses = moved.map(({ peer }) => peer).sort((a, b) => a.order - b.order);
    offers.push({ result, promotion: { address: moved[0].address, accesses } });
  }
  return offers;
}

export function toSighting({ result, promotion }: Offer): Sighting {
  const members = byOffset(result.members);
  const condition = promotion === undefined ? '' : ', once their constants are offsets from one address';
  const note = result.shape.store ? 'merges with this store' : 'merges with this load';
  return {
    code: 'missed-merge',
    span: (members[0] as Instruction).opcodeSpan,
    message: `${accessesOf(result)} can be merged into one \`${result.opcode.name}\`${condition}`,
    related: members.slice(1).map(({ opcodeSpan: { start, end } }) => ({ start, end, message: note })),
  };
}

function accessesOf({ members, shape }: Candidate): string {
  return `${members.length} ${shape.store ? 'stores' : 'loads'}`;
}

export function toOpportunity(offer: Offer): Opportunity {
  const { result, promotion } = offer;
  return {
    kind: 'opportunity',
    ...toSighting(offer),
    title: `${MERGE_TITLE}: ${accessesOf(result)} into ${result.opcode.name}`,
    apply(copy) {
      if (promotion !== undefined) {
        keepBasesAlive(copy, [promotion]);
        promote(copy, promotion);
      }
      new Rewriter(copy, 'as-written').write(result);
    },
  };
}
