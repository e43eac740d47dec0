import type { IrModule } from '../../syntax/module/outline';
import type { Subtarget, Target } from '../model';
import type { Census } from '../release/census';
import { distinct, knowsProcessor, type ContextFields } from './file-context';
import { guessSubtarget } from './guess';
import type { SubtargetRequest } from './requests';
import { PLAIN_TRIPLES } from './triples';

type SubtargetChoice = Pick<ContextFields, 'subtargets' | 'choices' | 'subtargetOrigin' | 'assumed' | 'features'>;

interface SubtargetSources {
  /** All for the target's architecture. */
  readonly requests: readonly [SubtargetRequest, ...SubtargetRequest[]];
  readonly module: IrModule | undefined;
  readonly subtargetIndex: number | undefined;
  census(): Census;
}

export function chooseSubtargets(target: Target, sources: SubtargetSources): SubtargetChoice {
  const { requests, subtargetIndex = 0 } = sources;
  const tripleOf = (request: SubtargetRequest): string => request.triple || PLAIN_TRIPLES[target.architecture];
  const settled = requests.filter(({ cpu }) => cpu !== undefined && knowsProcessor(target, cpu));
  const succeeding = settled.filter((request) => !request.expectsFailure);
  const chosen = succeeding.length > 0 ? succeeding : settled;
  if (chosen[0] !== undefined) {
    const choices = distinct(
      chosen.map((request) => target.subtarget(tripleOf(request), request.cpu ?? '', request.features)),
    );
    const subtargets = distinct([choices[subtargetIndex] ?? choices[0], ...choices]);
    return { subtargets, choices, subtargetOrigin: chosen[0].origin, assumed: false, features: '' };
  }

  const [request] = requests;
  const { features } = request;
  const stated = request.cpu === undefined ? moduleSubtarget(target, tripleOf(request), sources.module) : undefined;
  const subtarget = stated ?? guessSubtarget(target, tripleOf(request), features, sources.census());
  const subtargetOrigin = stated === undefined ? 'guess' : 'module';
  return { subtargets: [subtarget], choices: [subtarget], subtargetOrigin, assumed: true, features };
}

/** That of the first function that names its processor, as each does in llc's own output. */
function moduleSubtarget(target: Target, triple: string, module: IrModule | undefined): Subtarget | undefined {
  for (const { defined, attributes } of module?.functions.values() ?? []) {
    const cpu = defined ? attributes.get('target-cpu') : undefined;
    if (!cpu || !knowsProcessor(target, cpu)) continue;
    return target.subtarget(triple, cpu, attributes.get('target-features') ?? '');
  }
  return undefined;
}
