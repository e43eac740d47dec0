import type { StageStatus } from '../../../shared/requests';
import type { Dump } from '../../syntax/log/model';

const WAITS = 'si-insert-waitcnts';
const NOPS = 'post-RA-hazard-rec';
/** A log of changes leaves out a pass that had nothing to do, but a later one shows that it has run. */
const NOPS_OR_LATER = new Set<string | undefined>([
  NOPS,
  'amdgpu-wait-sgpr-hazards',
  'amdgpu-lower-vgpr-encoding',
  'amdgpu-insert-delay-alu',
  'branch-relaxation',
]);

/** A dump's stage by the passes that have run. Nothing if the log does not show the one that inserts the waits. */
export function loggedStage({ pipeline: { passes }, passCount }: Dump): StageStatus | undefined {
  const waits = passes.findIndex(({ argument }) => argument === WAITS);
  if (waits < 0) return undefined;
  if (waits >= passCount) return { stage: 'unfinished', origin: 'log', reason: `\`${WAITS}\` is still to run` };
  return passes.slice(waits, passCount).some(({ argument }) => NOPS_OR_LATER.has(argument))
    ? { stage: 'finished', origin: 'log', reason: `\`${NOPS}\` has run` }
    : { stage: 'waits', origin: 'log', reason: `\`${WAITS}\` has run, but the log shows no \`${NOPS}\` yet` };
}
