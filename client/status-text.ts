import type { StageStatus, Status } from '../shared/requests';

const RELEASE_ORIGINS: Record<Status['releaseOrigin'], string> = {
  option: 'from the settings',
  comment: 'from the mir-lsp comment',
  checkout: 'from the LLVM checkout around the file',
  detected: 'detected from the text',
  default: 'the default',
  'custom tables': 'from your own tables',
};
const SUBTARGET_ORIGINS: Record<Status['subtargetOrigin'], string> = {
  option: 'from the settings',
  'run line': 'from a RUN line',
  module: 'from the IR module',
  guess: 'guessed from the opcodes',
};
const STAGE_LABELS: Record<StageStatus['stage'], string> = {
  unfinished: 'unfinished',
  waits: 'waits inserted',
  finished: 'finished',
};
const STAGE_CHECKS: Record<StageStatus['stage'], string> = {
  unfinished: 'Waits and hazards are not checked.',
  waits: 'Waits are checked; hazards are not.',
  finished: 'Waits and hazards are checked.',
};
const CHOSEN = 'chosen for this file';

export function releaseLabel(status: Status): string {
  return `LLVM ${status.trunk ? 'trunk' : status.release}`;
}

export function releaseOrigin(status: Status): string {
  const chosen = status.releaseOrigin === 'option' && status.overrides.llvm !== undefined;
  return chosen ? CHOSEN : RELEASE_ORIGINS[status.releaseOrigin];
}

export function subtargetOrigin(status: Status): string {
  // A pick lapses in a release that lacks the processor.
  const chosen = status.subtargetOrigin === 'option' && status.overrides.mcpu !== undefined;
  return chosen ? CHOSEN : SUBTARGET_ORIGINS[status.subtargetOrigin];
}

export function stageLabel({ stage }: StageStatus): string {
  return STAGE_LABELS[stage];
}

/** Why the code counts as finished or not, and what follows. */
export function stageSummary(stage: StageStatus, { overrides }: Status): string {
  const reason = overrides.stage === undefined ? stage.reason.replaceAll('`', '') : CHOSEN;
  return `${stageLabel(stage)}: ${reason}. ${STAGE_CHECKS[stage.stage]}`;
}
