// The target and the processor of a text that names neither.
import { needsAlignedTuples } from '../amdgpu/registers';
import type { Architecture, Subtarget, Target } from '../model';
import { releasesKnowing, TABLED_ARCHITECTURES, type NameKind } from '../release-index';
import { opcodeNames, type Census } from '../release/census';
import { shapesOf } from '../release/shapes';

const NUMBERED_PROCESSOR = /^gfx(\d+)[\da-f]{2}$/;
const OLDEST_GUESSED_GENERATION = 9;

/** The architecture that knows most of the text's names, in any release; AMDGPU if none of them tells. */
export function guessArchitecture(census: Census, cpu: string | undefined): Architecture {
  const makers = TABLED_ARCHITECTURES.filter((each) => cpu && releasesKnowing(each, 'processor', cpu) !== 0);
  if (makers.length === 1) return makers[0] as Architecture;

  const opcodes = [...opcodeNames(census)].filter((name) => shapesOf('other', name).length === 0);
  const registers = [...census.facts('register').keys()].filter((name) => name !== 'noreg');
  const classes = [...census.facts('class').keys()].filter((name) => name !== '_');
  const total = opcodes.length + registers.length + classes.length;
  if (total === 0) return 'amdgpu';

  let best = { architecture: 'other' as Architecture, known: 0 };
  for (const architecture of TABLED_ARCHITECTURES) {
    const knows = (kind: NameKind, name: string): boolean => releasesKnowing(architecture, kind, name) !== 0;
    const known =
      opcodes.filter((name) => shapesOf(architecture, name).length > 0).length +
      registers.filter((name) => knows('register', name)).length +
      classes.filter((name) => knows('anyClass', name) || knows('bank', name)).length;
    // No other target shares AMDGPU's names, but the others share a few, such as `$sp` and `gpr`, with many.
    if (architecture === 'amdgpu' ? known * 4 >= total : known === total) return architecture;
    if (known > best.known && known * 4 >= total * 3) best = { architecture, known };
  }
  return best.architecture;
}

/** The oldest processor from gfx900 up that has the text's opcodes, or else most of them. */
export function guessSubtarget(target: Target, triple: string, features: string, census: Census): Subtarget {
  let best = { subtarget: target.subtarget(triple, '', features), lacking: Infinity };
  if (target.architecture !== 'amdgpu') return best.subtarget;
  const opcodes = [...opcodeNames(census)].flatMap((name) => target.opcode(name) ?? []);
  const registers = census.facts('register');
  const wave32 = registers.has('exec_lo') && !registers.has('exec_hi');
  const alignsTuples = [...census.facts('class').keys()].some((name) => name.endsWith('_align2'));
  for (const cpu of processorsByAge(target)) {
    const subtarget = target.subtarget(triple, cpu, features);
    const lacking =
      opcodes.filter((opcode) => subtarget.supports(opcode) === false).length +
      (alignsTuples && !needsAlignedTuples(subtarget) ? 1 : 0) +
      (wave32 && subtarget.waveSize !== 32 ? 1 : 0);
    if (lacking === 0) return subtarget;
    if (lacking < best.lacking) best = { subtarget, lacking };
  }
  return best.subtarget;
}

/** The major version in a name such as `gfx90a`; NaN for any other name. */
function generationOf(cpu: string): number {
  return Number(NUMBERED_PROCESSOR.exec(cpu)?.[1]);
}

function processorsByAge(target: Target): string[] {
  return target
    .processorNames()
    .filter((cpu) => generationOf(cpu) >= OLDEST_GUESSED_GENERATION)
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}
