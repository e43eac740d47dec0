// What a tree of functions and passes shows.
import type { DumpEntry, DumpFigures, FirstFault, PipelineEntry } from '../../../shared/logs';
import { computePressure } from '../../analysis/pressure';
import type { Steps } from '../../ir/steps';
import { dumpBefore, type Dump, type Pipeline } from '../../syntax/log/model';
import { followsSelection } from '../../syntax/log/pass-names';
import type { Snapshot } from '../snapshot';
import { comparisonsOf } from './comparisons';
import { isTooLarge, type Log } from './log';
import { dumpLabel } from './outline';
import { verificationOf } from './verify';

export function* pipelineEntries(log: Log): Steps<PipelineEntry[]> {
  const entries: PipelineEntry[] = log.index.pipelines.map(({ name }) => ({ name, dumps: [] }));
  // In the log's order, which is the quickest to read.
  for (const dump of log.index.dumps) {
    const { index, line, banner, isCut } = dump;
    const entry = { index, line, label: dumpLabel(dump), passName: banner?.name, changed: log.isChanged(dump), isCut };
    (entries[dump.pipeline.index]?.dumps as DumpEntry[]).push(entry);
    yield;
  }
  return entries;
}

/** For each dump of a function that has changed. */
export function* figuresOf(log: Log, { dumps }: Pipeline): Steps<DumpFigures[]> {
  const figures: DumpFigures[] = [];
  for (const dump of dumps) {
    if (!log.isChanged(dump) || isTooLarge(dump) || dump.isCut) continue;
    const instructions = comparisonsOf(log).rows(dump).length;
    const counts = showsStateBefore(dump) ? yield* countsOf(log, dump) : undefined;
    figures.push({ dump: dump.index, instructions, counts, peaks: yield* peaksOf(log, dump) });
  }
  return figures;
}

export function* firstFaultOf(snapshot: Snapshot, log: Log, pipeline: Pipeline): Steps<FirstFault | undefined> {
  const diagnostics = yield* verificationOf(snapshot).ofPipeline(pipeline);
  const error = diagnostics.find(({ severity, rule }) => severity === 'error' && rule !== undefined);
  const dump = error && log.dumpAt(error.start);
  return dump && { dump: dump.index, line: snapshot.lines.lineOf(error.start), message: error.message };
}

function showsStateBefore(dump: Dump): boolean {
  const before = dumpBefore(dump);
  return before === undefined ? followsSelection(dump.banner) : !before.isCut && !isTooLarge(before);
}

function* countsOf(log: Log, dump: Dump): Steps<DumpFigures['counts']> {
  const { forward, backward, groups, changes } = yield* comparisonsOf(log).matching(dump);
  // Of instructions that may be each other, only the surplus is surely new or gone.
  const doubts = groups.filter(({ kind }) => kind === 'uncertain');
  const kept = doubts.reduce((sum, { old, now }) => sum + Math.min(old.length, now.length), 0);
  const unmatched = (partners: Int32Array): number => partners.filter((index) => index < 0).length - kept;
  return {
    added: unmatched(backward),
    removed: unmatched(forward),
    changed: changes.size + kept,
  };
}

function* peaksOf(log: Log, dump: Dump): Steps<DumpFigures['peaks']> {
  if (log.partOf(dump.pipeline).context.target.architecture !== 'amdgpu') return undefined;
  const { peaks } = yield* computePressure(yield* log.freshModel(dump).build());
  return { sgpr: peaks.sgpr.dwords, vgpr: peaks.vgpr.dwords, agpr: peaks.agpr.dwords };
}
