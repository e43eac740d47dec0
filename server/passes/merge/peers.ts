// The accesses that promotion may still give an offset, sorted by their constants so that a search sees only those in reach.
import type { Instruction } from '../../ir/instruction';
import type { SplitAddress } from './split-address';

export interface Peer {
  readonly instruction: Instruction;
  readonly address: SplitAddress;
  /** Ascending in program order. */
  readonly order: number;
}

export interface OffsetRange {
  readonly min: bigint;
  readonly max: bigint;
}

interface Bucket {
  readonly constant: bigint;
  /** Never empty. The last is the first in program order. */
  readonly peers: Peer[];
}

export class Peers {
  private readonly buckets: Bucket[];

  constructor(
    peers: readonly Peer[],
    private readonly range: OffsetRange,
  ) {
    const byConstant = new Map<bigint, Bucket>();
    for (const peer of peers.toReversed()) {
      const { constant } = peer.address;
      const bucket = byConstant.get(constant) ?? { constant, peers: [] };
      bucket.peers.push(peer);
      byConstant.set(constant, bucket);
    }
    this.buckets = [...byConstant.values()].sort((a, b) => (a.constant < b.constant ? -1 : 1));
  }

  /** Removes the first access in program order. Says whether it was still there. */
  take(peer: Peer): boolean {
    const index = this.firstFrom(peer.address.constant);
    const bucket = this.buckets[index];
    if (bucket?.peers.at(-1) !== peer) return false;
    bucket.peers.pop();
    if (bucket.peers.length === 0) this.buckets.splice(index, 1);
    return true;
  }

  /** The peer furthest away from which an offset still reaches `access`; of two, the first. */
  findAnchor({ address: { constant } }: Peer): Peer | undefined {
    const from = this.firstFrom(constant - this.range.max);
    const to = this.firstFrom(constant - this.range.min + 1n);
    const below = this.buckets[from]?.peers.at(-1);
    const above = this.buckets[to - 1]?.peers.at(-1);
    if (from >= to || below === undefined || above === undefined) return undefined;
    const [down, up] = [constant - below.address.constant, above.address.constant - constant];
    const anchor = down > up || (down === up && below.order < above.order) ? below : above;
    return anchor.address.constant === constant ? undefined : anchor;
  }

  /** Every peer that an offset reaches from the anchor. Those whose offset stays 0 can be promoted again. */
  takeAround({ address: { constant } }: Peer): Peer[] {
    const from = this.firstFrom(constant + this.range.min);
    const to = this.firstFrom(constant + this.range.max + 1n);
    const reached = this.buckets.splice(from, to - from, this.buckets[this.firstFrom(constant)] as Bucket);
    return reached.flatMap((bucket) => bucket.peers);
  }

  private firstFrom(constant: bigint): number {
    let low = 0;
    let high = this.buckets.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.buckets[middle] as Bucket).constant < constant) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
