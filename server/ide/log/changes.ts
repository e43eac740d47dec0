// What a pass has done to the instructions that it kept.
import type { Change } from '../../../shared/logs';
import { haveSameBlocks, type Row } from './rows';

interface Pair {
  readonly row: Row;
  readonly next: Row;
}

const BLOCK = /%bb\.\d+/g;

/** By the new instruction's index. `forward` gives that for each old one, or -1. */
export function changesOf(old: readonly Row[], now: readonly Row[], forward: Int32Array): Map<number, Change> {
  const pairs = pairsOf(old, now, forward);
  const heirs = blockHeirs(pairs);
  const inherited = new Set(heirs.values());
  const keepsNumbers = haveSameBlocks(old, now);
  const changes = new Map<number, Change>();
  for (const { row, next } of pairs) {
    const stays = keepsNumbers && row.block === next.block;
    // One that stands in a block that is new has not moved: its own was split.
    const moved = !stays && heirs.get(row.block) !== next.block && inherited.has(next.block);
    const change = row.text === next.text ? undefined : difference(row, next);
    if (moved && (change === undefined || change === 'flags')) changes.set(next.index, 'moved');
    else if (change !== undefined) changes.set(next.index, change);
  }
  return changes;
}

export function pairsOf(old: readonly Row[], now: readonly Row[], forward: Int32Array): Pair[] {
  return old
    .filter(({ index }) => forward[index] !== -1)
    .map((row) => ({ row, next: now[forward[row.index] as number] as Row }));
}

function difference(old: Row, now: Row): Change {
  if (old.opcode !== now.opcode) return 'opcode';
  const [before, after] = [old.registers, now.registers];
  const sameBlocks = old.text.match(BLOCK)?.join() === now.text.match(BLOCK)?.join();
  if (old.shape !== now.shape || before.length !== after.length || !sameBlocks) return 'operands';
  return before.join() === after.join() ? 'flags' : 'registers';
}

/** Blocks are renumbered, so each old one is taken to have become the one that has most of its instructions. */
export function blockHeirs(pairs: readonly Pair[]): Map<number, number> {
  const tallies = new Map<number, Map<number, number>>();
  for (const { row, next } of pairs) {
    const tally = tallies.get(row.block) ?? new Map<number, number>();
    tallies.set(row.block, tally.set(next.block, (tally.get(next.block) ?? 0) + 1));
  }
  const heirs = new Map<number, number>();
  const lastOf = new Map(pairs.map(({ row, next }) => [row.block, next.block]));
  for (const [block, tally] of tallies) {
    const [most] = [...tally].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
    // A block that has kept its number and its end is itself, however much has left it.
    heirs.set(block, lastOf.get(block) === block ? block : most);
  }
  return heirs;
}
