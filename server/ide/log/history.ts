// An instruction's way through the passes, in both directions from where it is asked for.
import type { Change } from '../../../shared/logs';
import type { Steps } from '../../ir/steps';
import { dumpBefore, type Dump } from '../../syntax/log/model';
import { followsSelection } from '../../syntax/log/pass-names';
import type { Lines } from '../../syntax/lines';
import { comparisonsOf } from './comparisons';
import { isTooLarge, type Log } from './log';
import type { Group } from './match';
import type { Row } from './rows';

/** An instruction in one dump. `line` is the log's, and `plainLine` that in the dump's plain text; both count from 0. */
export interface Sighting {
  readonly dump: Dump;
  readonly line: number;
  readonly plainLine: number;
  readonly text: string;
}

/** Where the instruction is gone, the line is the banner's and the text is empty. */
export interface HistoryStep extends Sighting {
  readonly change: Change;
  /** Whether the trail to here has passed a step at which it may have lost the instruction. */
  readonly uncertain: boolean;
  /** On the far side of a merge, a split or a doubt: the instructions at which the trail ends. */
  readonly others: readonly Sighting[];
}

const MAX_OTHERS = 16;

/** The steps in the log's order. Nothing if the line, which counts from 0, holds no instruction of a dump. */
export function* historyAt(log: Log, lines: Lines, line: number): Steps<HistoryStep[] | undefined> {
  const dump = log.dumpAt(lines.startOf(line));
  const row = dump && comparisonsOf(log).rowOn(dump, line - lines.lineOf(dump.start));
  return dump && row && (yield* historyOf(log, lines, dump, row));
}

export function* historyOf(log: Log, lines: Lines, dump: Dump, row: Row): Steps<HistoryStep[]> {
  const trail = new Trail(log, lines);
  return (yield* trail.back(dump, row.index)).reverse().concat(yield* trail.forth(dump, row.index));
}

class Trail {
  private readonly comparisons;

  constructor(
    private readonly log: Log,
    private readonly lines: Lines,
  ) {
    this.comparisons = comparisonsOf(log);
  }

  *back(last: Dump, start: number): Steps<HistoryStep[]> {
    const steps: HistoryStep[] = [];
    let uncertain = false;
    for (let dump = last, index = start; ; yield) {
      const before = dumpBefore(dump);
      const add = (change: Change, others: readonly number[] = []): HistoryStep[] => {
        steps.push({ ...this.sighting(dump, index), change, uncertain, others: this.sightings(before, others) });
        return steps;
      };
      if (before === undefined) return add(followsSelection(dump.banner) ? 'made' : 'present');
      const same = this.log.isChanged(dump) ? this.comparisons.untouchedIn(before, dump, index) : index;
      if (same !== undefined) {
        index = same;
      } else {
        const matching = yield* this.comparisons.matching(dump);
        let source = matching.backward[index] as number;
        if (source >= 0) {
          const change = matching.changes.get(index);
          if (change !== undefined) add(change);
        } else {
          const group = matching.groups.find(({ now }) => now.includes(index));
          if (group === undefined) return add(before.isCut || isTooLarge(before) ? 'uncertain' : 'made');
          add(CHANGES[group.kind], group.old);
          if (!isOneToOne(group)) return steps;
          [source, uncertain] = [group.old[0] as number, true];
        }
        index = source;
      }
      dump = before;
    }
  }

  *forth(first: Dump, start: number): Steps<HistoryStep[]> {
    const steps: HistoryStep[] = [];
    let [index, uncertain] = [start, false];
    for (const dump of first.pipeline.dumps.slice(first.position + 1)) {
      yield;
      const mayDiffer = this.log.isChanged(dump) || dump.isCut;
      const same = mayDiffer ? this.comparisons.untouchedIn(dump, dumpBefore(dump) as Dump, index) : index;
      if (same !== undefined) {
        index = same;
        continue;
      }
      const matching = yield* this.comparisons.matching(dump);
      const group = matching.groups.find(({ old }) => old.includes(index));
      const [result = matching.forward[index] as number] = group?.now ?? [];
      if (result < 0) {
        const gone = {
          dump,
          line: dump.line,
          plainLine: 0,
          text: '',
          change: 'removed',
          uncertain,
          others: [],
        } as const;
        return dump.isCut || isTooLarge(dump) ? steps : steps.concat(gone);
      }
      const change = group ? CHANGES[group.kind] : matching.changes.get(result);
      const others = this.sightings(dump, group?.now ?? []);
      if (change !== undefined) steps.push({ ...this.sighting(dump, result), change, uncertain, others });
      if (group !== undefined && !isOneToOne(group)) break;
      [index, uncertain] = [result, uncertain || group !== undefined];
    }
    return steps;
  }

  private sightings(dump: Dump | undefined, indices: readonly number[]): Sighting[] {
    return dump === undefined ? [] : indices.slice(0, MAX_OTHERS).map((index) => this.sighting(dump, index));
  }

  private sighting(dump: Dump, index: number): Sighting {
    const row = this.comparisons.rows(dump)[index] as Row;
    const line = this.lines.lineOf(dump.start) + this.comparisons.lineOf(dump, row);
    return { dump, line, plainLine: row.line, text: row.text };
  }
}

const CHANGES: Readonly<Record<Group['kind'], Change>> = { merge: 'merged', split: 'split', uncertain: 'uncertain' };

function isOneToOne({ old, now }: Group): boolean {
  return old.length === 1 && now.length === 1;
}
