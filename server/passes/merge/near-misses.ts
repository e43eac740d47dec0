// Reads from a block's plan why an access does not merge with its neighbours.
import { BaseWrites } from '../../analysis/memory/base-writes';
import { baseOperands } from '../../analysis/memory/location';
import type { Instruction } from '../../ir/instruction';
import { finish } from '../../ir/steps';
import { nearMiss, type NearMiss } from '../attempt';
import { isBlocker, type Blocker } from '../blocker';
import { blocked } from './blockers';
import type { Candidate } from './candidate';
import { findNeighbours } from './neighbours';
import { MERGE_TITLE, offersIn, type Offers } from './opportunities';
import type { Plan } from './plan';
import { findKeyDifference, type Group } from './sections';

export function nearMissesOf(access: Instruction, offers: Offers): NearMiss[] {
  if (baseOperands(access) === undefined) return [];
  const merging = offers.byMember.get(access)?.result.members ?? [];
  return findNeighbours(access, merging, access.block.fn.subtarget).map((partner) =>
    nearMiss(findBlocker(access, partner, offers), {
      span: access.opcodeSpan,
      title: MERGE_TITLE,
      parties: [access, partner],
      verdict: (lineOf) => `not merged with line ${lineOf(partner)}`,
    }),
  );
}

/** The first reason why two accesses that are not in one planned merge stay apart. */
function findBlocker(a: Instruction, b: Instruction, { direct, afterPromotion }: Offers): Blocker {
  const write = new BaseWrites(a.block.fn.target).between(a, b);
  if (write !== undefined) return blocked('base-redefined', write.writer, write.base);
  const { promoted } = afterPromotion;
  const plan = promoted.has(a) && promoted.get(a)?.base === promoted.get(b)?.base ? afterPromotion : direct;
  const placeOf = (access: Instruction): Group | Blocker =>
    (access.block === a.block ? plan : finish(offersIn(access.block)).direct).placeOf(access);
  const [here, there] = [placeOf(a), placeOf(b)];
  // If the pass has no use for an opcode, nothing else is worth saying.
  if (isBlocker(here)) return isBlocker(there) && there.reason === 'opcode' && here.reason !== 'opcode' ? there : here;
  if (isBlocker(there)) return there;
  const [earlier, later] = a.id < b.id ? [here, there] : [there, here];
  if (a.block !== b.block) return blocked('different-block');
  if (earlier.section !== later.section) return earlier.section.barrier as Blocker;
  return earlier === later ? findGroupBlocker(a, b, earlier, plan) : (findKeyDifference(a, b) as Blocker);
}

/** For two accesses of one group: what became of them, and why that went no further. */
function findGroupBlocker(a: Instruction, b: Instruction, group: Group, plan: Plan): Blocker {
  const list = group.candidates;
  const indexOf = (access: Instruction): number => list.findIndex(({ members }) => members.includes(access));
  const [from, to] = [Math.min(indexOf(a), indexOf(b)), Math.max(indexOf(a), indexOf(b))];
  if (from === to) return blocked('pairing-order');
  const [first, second] = [list[from], list[to]] as [Candidate, Candidate];

  const taken = first.shape.kind === 'ds' ? [first, second].find(({ merge }) => merge !== undefined) : undefined;
  const rival = taken?.members.find((member) => member !== a && member !== b);
  if (rival !== undefined) return blocked('already-paired', rival);
  const outcome = plan.attempt(first, second, group.section);
  // Negative offsets sort last, so whatever else has this base lies between -4 and 0.
  if (isBlocker(outcome) && outcome.reason === 'offset-sign') return outcome;
  if (to > from + 1) return blocked('not-neighbours', (list[from + 1] as Candidate).members[0]);
  return isBlocker(outcome) ? outcome : blocked('pairing-order');
}
