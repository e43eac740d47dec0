// Whether llc has finished a function. Waits and hazards are both checked by this one verdict.
import type { StageStatus } from '../../shared/requests';
import type { StageEvidence } from '../analysis/stage';
import { SharedSteps, type Steps } from '../ir/steps';
import { memoize } from '../syntax/memoize';
import type { SourceFile } from '../syntax/tree';
import { readDirectives } from '../target/context/directives';
import type { FilePart } from '../target/context/model';
import { readRunLines } from '../target/context/run-lines';
import { loggedStage } from './log/stage';
import type { PlacedFunction, Snapshot } from './snapshot';

/** What the functions of a file, or of a `split-file` part, show together. */
interface Poll {
  readonly mostAreFinished: boolean;
  readonly lateWork: string | undefined;
}

const STARTS_MIDWAY = /^(?:run-pass|passes|start-(?:before|after))$/;
/** Deleting waits or nops also deletes the evidence of their passes. */
const IF_DELETED = 'if they were deleted, switch the stage or add `# mir-lsp: stage=finished`';

/** A function's stage, and why. Other functions are looked at only if its own text leaves the question open. */
export function* stageOf(snapshot: Snapshot, placed: PlacedFunction): Steps<StageStatus> {
  const told = toldStage(snapshot, placed);
  if (told !== undefined) return told;
  const own = yield* placed.model.stageEvidence();
  const logged = placed.dump && loggedStage(placed.dump);
  if (logged !== undefined && own.isEarly !== true) return logged;
  if (own.vote === 'unfinished') return { stage: 'unfinished', origin: 'text', reason: own.reason };
  if (placed.dump !== undefined) return { ...verdict(own, alone(own)), origin: 'text' };
  return { ...verdict(own, yield* pollOf(snapshot)(placed.part).get()), origin: 'text' };
}

function toldStage({ options, file }: Snapshot, { start, dump }: PlacedFunction): StageStatus | undefined {
  // No option makes a dump finished that the log shows to be earlier.
  const logged = dump && loggedStage(dump);
  if (logged?.stage === 'unfinished') return logged;
  if (options.stage !== undefined) return { stage: options.stage, origin: 'option', reason: 'the settings say so' };
  const comment = readDirectives(file).stages.findLast(({ scope }) => scope.start <= start && start < scope.end);
  if (comment !== undefined) return { stage: comment.stage, origin: 'comment', reason: 'a mir-lsp comment says so' };
  const flag = midwayFlag(file);
  if (flag === undefined) return undefined;
  return { stage: 'unfinished', origin: 'run line', reason: `a RUN line has \`-${flag}\`, so this is a test's input` };
}

const midwayFlag = memoize((file: SourceFile): string | undefined => {
  const flags = readRunLines(file).commands.flatMap((command) => command.flags);
  return flags.find(({ name, value }) => STARTS_MIDWAY.test(name) && value?.text !== 'none')?.name;
});

function verdict(own: StageEvidence, { mostAreFinished, lateWork }: Poll): Omit<StageStatus, 'origin'> {
  if (lateWork !== undefined && own.pseudo === undefined)
    return {
      stage: 'finished',
      reason: `${own.lateWork === undefined ? 'the file' : 'it'} has ${own.lateWork ?? lateWork}`,
    };
  if (own.vote !== 'finished' && !mostAreFinished)
    return { stage: 'unfinished', reason: own.vote === 'doubtful' ? `${own.reason}; ${IF_DELETED}` : own.reason };
  const waits = own.vote === 'finished' ? own.reason : "most of the file's functions have their waits";
  const nops =
    own.pseudo === undefined ? `nothing shows that nops were inserted; ${IF_DELETED}` : `it has \`${own.pseudo}\``;
  return { stage: 'waits', reason: `${waits}, but ${nops}` };
}

/** The other dumps of a log are at other stages, so they have no say. */
function alone({ lateWork }: StageEvidence): Poll {
  return { mostAreFinished: false, lateWork };
}

const pollOf = memoize((snapshot: Snapshot) =>
  memoize((part: FilePart) => new SharedSteps(() => poll(snapshot, part))),
);

function* poll(snapshot: Snapshot, part: FilePart): Steps<Poll> {
  const { starts, text } = snapshot.file;
  const span = { start: starts[part.first] as number, end: (starts[part.last] ?? text.length) - 1 };
  let lead = 0;
  let lateWork: string | undefined;
  for (const { model } of snapshot.functions(span)) {
    const evidence = yield* model.stageEvidence();
    if (evidence.vote !== 'none') lead += evidence.vote === 'finished' ? 1 : -1;
    lateWork ??= evidence.lateWork;
  }
  return { mostAreFinished: lead > 0, lateWork };
}
