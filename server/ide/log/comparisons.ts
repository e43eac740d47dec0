// Each dump against the same function's dump before it.
import { SharedSteps, type Steps } from '../../ir/steps';
import { plainLines } from '../../syntax/log/dump-text';
import { dumpBefore, type Dump } from '../../syntax/log/model';
import { memoize } from '../../syntax/memoize';
import { isTooLarge, lengthOf, type Log } from './log';
import { matchRows, type Matching } from './match';
import { Recent } from './recent';
import { rowsOf, type Row } from './rows';

/** In characters of dumps. A matching takes a tenth of that in bytes, and the rows several times as much. */
const KEPT_MATCHINGS = 128 * 1024 * 1024;
const KEPT_ROWS = 2 * 1024 * 1024;

export const comparisonsOf = memoize((log: Log) => new Comparisons(log));

class Comparisons {
  private readonly rowLists = new Recent(KEPT_ROWS, lengthOf, (dump: Dump) => {
    const rows = isTooLarge(dump) ? [] : rowsOf(this.log.plain(dump));
    // The last line of a dump that is cut short may be so too.
    return dump.isCut ? rows.slice(0, -1) : rows;
  });
  private readonly matchings = new Recent(KEPT_MATCHINGS, lengthOf, (dump: Dump) => {
    const before = dumpBefore(dump);
    return new SharedSteps(() => matchRows(before === undefined ? [] : this.rows(before), this.rows(dump)));
  });

  constructor(private readonly log: Log) {}

  rows(dump: Dump): readonly Row[] {
    return this.rowLists.get(dump);
  }

  /** From the dump before to this one. */
  matching(dump: Dump): Steps<Matching> {
    return this.matchings.get(dump).get();
  }

  /** The instruction on a line, which counts from the dump's first. */
  rowOn(dump: Dump, line: number): Row | undefined {
    const plainLine = dump.isDiff ? plainLines(this.log.raw(dump), dump).indexOf(line) : line;
    return this.rows(dump).find((row) => row.line === plainLine);
  }

  /** An instruction's line, counted from the dump's first. */
  lineOf(dump: Dump, { line }: Row): number {
    return dump.isDiff ? (plainLines(this.log.raw(dump), dump)[line] as number) : line;
  }
}
