import type { Status } from '../../shared/requests';
import type { Steps } from '../ir/steps';
import { bundledReleases } from '../target/load';
import { DESCRIBED_RELEASE } from '../target/model';
import type { Snapshot } from './snapshot';
import { stageOf } from './stage';

/** What the file is checked against at an offset, and where that came from. */
export function* statusAt(snapshot: Snapshot, offset: number): Steps<Omit<Status, 'overrides'> | undefined> {
  const context = snapshot.partAt(offset)?.context;
  if (context === undefined) return undefined;
  const { target, releaseOrigin, trunk, subtargets, subtargetOrigin, choices, picked } = context;
  const atOffset = snapshot.functionAt(offset);
  const [own] = atOffset?.model.context.subtargets ?? subtargets;
  const placed =
    atOffset ?? (snapshot.log ? undefined : snapshot.functions().find(({ part }) => part.context === context));
  return {
    release: target.release,
    releaseOrigin,
    trunk,
    subtarget: own.label,
    subtargetOrigin: own === subtargets[0] || picked ? subtargetOrigin : 'module',
    choices: choices.map(({ label }) => label),
    releases: [...bundledReleases(target.architecture), DESCRIBED_RELEASE],
    processors: target.processorNames(),
    stage: placed && target.architecture === 'amdgpu' ? yield* stageOf(snapshot, placed) : undefined,
  };
}
