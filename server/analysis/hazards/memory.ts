// A search can pass any number of instructions that add nothing to its distance. So that such searches take linear
// time in all, each leaves its answer where a later one for the same registers will come by.
import type { Instruction } from '../../ir/instruction';
import type { Hit } from './model';
import { keyOf, type Entry, type Paths } from './paths';

/** `null` is for no hazard, and `undefined` for not known. */
type Answer = Hit | null | undefined;

export class Memory {
  private lastStart: Instruction | undefined = undefined;
  private lastHit: Hit | undefined = undefined;
  private readonly blocks = new Map<number, { readonly distance: number; readonly hit: Hit | undefined }>();

  /** `keepsHits` is false where each is mended at once. No remedy brings a hazard about that lasts. */
  constructor(private readonly keepsHits: boolean) {}

  /** For a search that has just passed an instruction. */
  above(passed: Instruction, distance: number, state: number): Answer {
    return passed === this.lastStart && state === 0 ? further(this.lastHit, distance) : undefined;
  }

  from(entry: Entry): Answer {
    const known = entry.from === undefined ? undefined : this.blocks.get(keyOf(entry));
    return known && known.distance <= entry.distance ? further(known.hit, entry.distance - known.distance) : undefined;
  }

  recordMiss(start: Instruction, paths: Paths | undefined): void {
    [this.lastStart, this.lastHit] = [start, undefined];
    for (const [key, { distance }] of paths?.entered ?? []) this.blocks.set(key, { distance, hit: undefined });
  }

  recordHit(start: Instruction, last: Entry, hit: Hit): void {
    if (!this.keepsHits) return;
    [this.lastStart, this.lastHit] = [start, hit];
    for (let entry = last; entry.from !== undefined; entry = entry.from)
      this.blocks.set(keyOf(entry), { distance: entry.distance, hit });
  }
}

function further(hit: Hit | undefined, by: number): Hit | null {
  return hit && hit.distance + by < hit.need ? { ...hit, distance: hit.distance + by, path: undefined } : null;
}
