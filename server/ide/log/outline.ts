// A log's outline is function, then pass. It comes from the index and the texts, with no dump parsed.
import { counted } from '../../../shared/counted';
import type { Steps } from '../../ir/steps';
import { passOf, type Dump } from '../../syntax/log/model';
import type { Snapshot } from '../snapshot';
import type { Fold, OutlineItem } from '../structure';
import type { Log } from './log';

/** VS Code's default limit. Past it, the dumps matter more than their blocks. */
const MAX_FOLDS = 5000;
const LABEL = /^(?:\d+B[\t ]+|[ +])?bb\.\d/gm;

/** Such as `si-fold-operands` or `before greedy`. */
export function dumpLabel(dump: Dump): string {
  if (dump.banner === undefined) return 'dump without a banner';
  return (dump.banner.when === 'before' ? `before ${passOf(dump)}` : passOf(dump)) || 'unnamed pass';
}

/** The new pass manager interleaves functions, and symbols must not overlap, so a function may have several. */
export function* logOutline({ lines }: Snapshot, log: Log): Steps<OutlineItem[]> {
  const functions: OutlineItem[] = [];
  for (const run of runsOf(log.index.dumps, (a, b) => a.pipeline === b.pipeline)) {
    const unchanged = new Set<Dump>();
    for (const dump of run) {
      if (!log.isChanged(dump)) unchanged.add(dump);
      yield;
    }
    const itemOf = (dump: Dump): OutlineItem => ({
      start: dump.head,
      end: dump.end - 1,
      kind: 'pass',
      name: dumpLabel(dump),
      detail: dump.isCut ? 'cut short' : unchanged.has(dump) ? 'unchanged' : undefined,
      nameSpan: { start: dump.head, end: Math.min(dump.end - 1, dump.head + lines.textOf(dump.line).length) },
      children: [],
    });
    const children = run.map(itemOf);
    const [first, last] = [children[0], children.at(-1)] as [OutlineItem, OutlineItem];
    const detail = `${counted(run.length, 'dump')}, ${run.length - unchanged.size} changed`;
    functions.push({
      ...first,
      end: last.end,
      kind: 'function',
      name: run[0].pipeline.name.trim() || 'unnamed function',
      detail,
      children,
    });
  }
  return functions;
}

/** Each dump under its banner, and each block of a changed one. An unchanged dump folds as a region. */
export function* logFolds({ lines }: Snapshot, log: Log): Steps<Fold[]> {
  const dumps: Fold[] = [];
  const blocks: Fold[] = [];
  for (const dump of log.index.dumps) {
    const isChanged = log.isChanged(dump);
    const lastLine = lines.lineOf(dump.end - 1);
    dumps.push({ firstLine: dump.line, lastLine, kind: isChanged ? undefined : 'region' });
    const labels = isChanged && blocks.length < MAX_FOLDS ? [...log.raw(dump).matchAll(LABEL)] : [];
    const starts = labels.map(({ index }) => lines.lineOf(dump.start + index));
    // A blank line ends each block.
    for (const [index, firstLine] of starts.entries())
      blocks.push({ firstLine, lastLine: (starts[index + 1] ?? lastLine) - 2 });
    yield;
  }
  const all = dumps.length + blocks.length > MAX_FOLDS ? dumps : dumps.concat(blocks);
  return all.filter(({ firstLine, lastLine }) => lastLine > firstLine).sort((a, b) => a.firstLine - b.firstLine);
}

function runsOf<Item>(items: readonly Item[], belong: (a: Item, b: Item) => boolean): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run !== undefined && belong(run[0], item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
