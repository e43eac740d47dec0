import type { Span, TextEdit } from '../../syntax/span';
import type { Target } from '../../target/model';

export interface Migration {
  readonly from: Target;
  readonly to: Target;
}

/** What becomes of a piece of text, if it was written for a certain release. */
export type Reading =
  | { readonly kind: 'unchanged' }
  /** `lenient` if that release only let the text through. */
  | { readonly kind: 'rewritten'; readonly edits: readonly TextEdit[]; readonly lenient?: boolean }
  | { readonly kind: 'left'; readonly reason: string }
  /** It was not written for that release. There is a reason only if it would have had to change. */
  | { readonly kind: 'misfit'; readonly reason?: string };

/** An instruction, a header's entry or a CHECK line, whose meaning may depend on the release. Offsets are absolute. */
export interface Site extends Span {
  /** Whether the target reads it as it stands, though perhaps as something else. */
  readonly fitsTarget: boolean;
  /** The edits that are right for any source. Those of a reading include them. */
  readonly respellings: readonly TextEdit[];
  read(from: Target): Reading;
}

/** Something that the user has to port. */
export interface Leftover {
  readonly offset: number;
  readonly reason: string;
}

export const UNCHANGED: Reading = { kind: 'unchanged' };
export const MISFIT: Reading = { kind: 'misfit' };

export function left(reason: string): Reading {
  return { kind: 'left', reason };
}

/** A site that the target does not read as it stands. */
export function siteOf({ start, end }: Span, read: Site['read']): Site {
  return { start, end, fitsTarget: false, respellings: [], read };
}

/** One that reads the same in every release. */
export function fixedSite(span: Span, reading: Reading): Site {
  return siteOf(span, () => reading);
}

/** A site that no release reads in a way of its own. */
export function plainSite({ start, end }: Span, respellings: readonly TextEdit[]): Site {
  return { start, end, fitsTarget: true, respellings, read: () => UNCHANGED };
}

/** Whether a change that came with `release` lies on the way. */
export function crosses({ from, to }: Migration, release: number): boolean {
  return from.release < release && release <= to.release;
}

/** For messages. Two tables of one release are told apart by their roles. */
export function namesOf({ from, to }: Migration): { source: string; target: string } {
  return from.release === to.release
    ? { source: 'the old table', target: 'the new table' }
    : { source: `LLVM ${from.release}`, target: `LLVM ${to.release}` };
}
