// The target and the processor of a text that names neither.
import { bundledTarget } from '../load';
import { NEWEST_RELEASE, type Architecture, type Subtarget, type Target } from '../model';
import { opcodeNames, type Census } from '../release/census';

const WITH_TABLES: readonly Architecture[] = ['amdgpu', 'x86', 'aarch64', 'riscv'];
const NUMBERED_PROCESSOR = /^gfx(\d+)[\da-f]{2}$/;
const OLDEST_GUESSED_GENERATION = 9;

/** The architecture that knows most of the text's names; AMDGPU if none of them tells. */
export function guessArchitecture(census: Census, cpu: string | undefined): Architecture {
  const newest = (architecture: Architecture): Target => bundledTarget(architecture, NEWEST_RELEASE) as Target;
  const maker = cpu ? WITH_TABLES.find((candidate) => newest(candidate).processorNames().includes(cpu)) : undefined;
  if (maker !== undefined && cpu !== 'generic') return maker;

  const amdgpu = newest('amdgpu');
  const opcodes = [...opcodeNames(census)].filter((name) => amdgpu.opcode(name)?.is.targetIndependent !== true);
  const registers = [...census.facts('register').keys()].filter((name) => name !== 'noreg');
  const classes = [...census.facts('class').keys()].filter((name) => name !== '_');
  const total = opcodes.length + registers.length + classes.length;
  if (total === 0) return 'amdgpu';

  let best = { architecture: 'other' as Architecture, known: 0 };
  for (const architecture of WITH_TABLES) {
    const target = newest(architecture);
    const known =
      opcodes.filter((name) => target.opcode(name)).length +
      registers.filter((name) => target.register(name)).length +
      classes.filter((name) => target.registerClass(name) ?? target.bank(name)).length;
    // No other target shares AMDGPU's names, but the others share a few, such as `$sp` and `gpr`, with many.
    if (architecture === 'amdgpu' ? known > 0 && known * 4 >= total : known === total) return architecture;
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
  for (const cpu of processorsByAge(target)) {
    const subtarget = target.subtarget(triple, cpu, features);
    const lacking =
      opcodes.filter((opcode) => subtarget.supports(opcode) === false).length +
      (wave32 && subtarget.waveSize !== 32 ? 1 : 0);
    if (lacking === 0) return subtarget;
    if (lacking < best.lacking) best = { subtarget, lacking };
  }
  return best.subtarget;
}

/** The major version in a name such as `gfx90a`; NaN for any other name. */
export function generationOf(cpu: string): number {
  return Number(NUMBERED_PROCESSOR.exec(cpu)?.[1]);
}

function processorsByAge(target: Target): string[] {
  return target
    .processorNames()
    .filter((cpu) => generationOf(cpu) >= OLDEST_GUESSED_GENERATION)
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}
