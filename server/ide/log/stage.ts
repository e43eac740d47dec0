import type { StageStatus } from '../../../shared/requests';
import type { Dump } from '../../syntax/log/model';

const WAITS = 'si-insert-waitcnts';
const NOPS = 'post-RA-hazard-rec';

/** A dump's stage by the passes that have run. Nothing if the log does not show the one that inserts the waits. */
export function loggedStage({ pipeline: { passes }, passCount }: Dump): StageStatus | undefined {
  const waits = passes.findIndex(({ argument }) => argument === WAITS);
  if (waits < 0) return undefined;
  if (waits >= passCount) return { stage: 'unfinished', origin: 'log', reason: `\`${WAITS}\` is still to run` };
  return passes.slice(waits, passCount).some(({ argument }) => argument === NOPS)
    ? { stage: 'finished', origin: 'log', reason: `\`${NOPS}\` has run` }
    : { stage: 'waits', origin: 'log', reason: `\`${WAITS}\` has run, but the log shows no \`${NOPS}\` yet` };
}
