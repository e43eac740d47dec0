// Each dump against the same function's dump before it.
import { SharedSteps, type Steps } from '../../ir/steps';
import { newSideLines } from '../../syntax/log/dump-text';
import { dumpBefore, type Dump } from '../../syntax/log/model';
import { memoize } from '../../syntax/memoize';
import { indexAt } from '../../syntax/span';
import { isTooLarge, lengthOf, type Log } from './log';
import { matchRows, untouched, type Matching } from './match';
import { Recent } from './recent';
import { rowsOf, type Row } from './rows';

/** In characters of dumps. A matching takes a tenth of that in bytes, and the rows several times as much. */
const KEPT_MATCHINGS = 128 * 1024 * 1024;
const KEPT_ROWS = 2 * 1024 * 1024;

export const comparisonsOf = memoize((log: Log) => new Comparisons(log));

class Comparisons {
  private readonly listings = new Recent(KEPT_ROWS, lengthOf, (dump: Dump) => this.list(dump));
  private readonly matchings = new Recent(KEPT_MATCHINGS, lengthOf, (dump: Dump) => {
    const before = dumpBefore(dump);
    return new SharedSteps(() => matchRows(before === undefined ? [] : this.rows(before), this.rows(dump)));
  });

  constructor(private readonly log: Log) {}

  rows(dump: Dump): readonly Row[] {
    return this.listings.get(dump).rows;
  }

  /** From the dump before to this one. */
  matching(dump: Dump): Steps<Matching> {
    return this.matchings.get(dump).get();
  }

  /** An instruction's index in a neighbouring dump, if it is plainly untouched there. This spares a matching. */
  untouchedIn(other: Dump, dump: Dump, index: number): number | undefined {
    if (this.matchings.get(other.position > dump.position ? other : dump).isDone) return undefined;
    const rows = this.rows(dump);
    return untouched(rows[index] as Row, rows, this.rows(other))?.index;
  }

  /** The instruction on a line, which counts from the dump's first. */
  rowOn(dump: Dump, line: number): Row | undefined {
    const { rows, lines } = this.listings.get(dump);
    const index = indexAt(lines, line);
    return lines[index] === line ? rows[index] : undefined;
  }

  /** An instruction's line, counted from the dump's first. */
  lineOf(dump: Dump, { index }: Row): number {
    return this.listings.get(dump).lines[index] as number;
  }

  private list(dump: Dump): { readonly rows: readonly Row[]; readonly lines: readonly number[] } {
    if (isTooLarge(dump)) return { rows: [], lines: [] };
    // The last line of a dump that is cut short may be so too.
    const rows = rowsOf(this.log.plain(dump)).slice(0, dump.isCut ? -1 : undefined);
    const inDiff = dump.isDiff ? newSideLines(this.log.raw(dump)) : undefined;
    return { rows, lines: rows.map(({ line }) => inDiff?.[line] ?? line) };
  }
}
