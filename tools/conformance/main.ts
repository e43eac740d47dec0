// Measures how closely `opt`, `check`, register pressure and occupancy agree with an llc.
import { parseArgs } from 'node:util';
import { expandPaths } from '../../server/cli/paths';
import type { Subtarget } from '../../server/target/model';
import { setFaultLog } from '../../server/verify/faults';
import { PASS_NAMES, type PassName } from '../../shared/commands';
import { PROCESSORS, type Processor } from '../generators/builder';
import { HAZARD_TARGETS, type HazardTarget } from '../generators/hazards';
import { BLOCK_PASSES, generateFunction, type BlockPass } from '../generators/index';
import { generateLoop } from '../generators/loops';
import { Random } from '../generators/random';
import { forSeeds } from '../generators/text';
import { WAIT_PROCESSORS } from '../generators/waits';
import { compareHazards, HAZARD_PASS, hazardFunctions } from './hazards';
import { Llc } from './llc';
import { mutate } from './mutations';
import { compareOccupancy, OCCUPANCY, occupancySubtargets } from './occupancy';
import { comparePass } from './passes';
import { comparePressure, PRESSURE } from './pressure';
import { fileSample, generatedSample } from './sample';
import { Tally } from './tally';
import { checkGeneratedUpgrades, checkUpgradeOfFile, UPGRADE } from './upgrades';
import { CHECK, compareVerdict } from './verdicts';
import { compareWaits, WAIT_PASS, waitFunctions } from './waits';

const USAGE = `usage: npm run conformance -- [OPTIONS] [PATH...]

Compares generated functions, or else the .mir files under each PATH.

  --llc PROGRAM   the llc to compare with (llc-22)
  --old-llc PROGRAM
                  an earlier llc, whose encodings upgrades must keep
  --only NAME     a pass, check, pressure, occupancy or upgrade; may be repeated (all)
  --seed N        the first seed (1)
  --count N       generated functions for each pass and processor (25)
  --mutants N     mutated functions for check (80)
  --mcpu NAME     generate for one of ${[...new Set([...WAIT_PROCESSORS, ...HAZARD_TARGETS].map(({ name }) => name))].join(', ')}
  --print         print the generated functions instead`;

const OPTIONS = {
  llc: { type: 'string', default: 'llc-22' },
  'old-llc': { type: 'string' },
  only: { type: 'string', multiple: true, default: [...PASS_NAMES, CHECK, PRESSURE, OCCUPANCY, UPGRADE] as string[] },
  seed: { type: 'string', default: '1' },
  count: { type: 'string', default: '25' },
  mutants: { type: 'string', default: '80' },
  mcpu: { type: 'string' },
  print: { type: 'boolean' },
} as const;

interface Plan {
  readonly program: string;
  readonly paths: readonly string[];
  readonly passes: readonly PassName[];
  readonly checks: boolean;
  readonly pressure: boolean;
  readonly upgrades: boolean;
  readonly oldLlc: Llc | undefined;
  readonly processors: readonly Processor[];
  readonly waitProcessors: readonly Processor[];
  readonly hazardTargets: readonly HazardTarget[];
  readonly occupancySubtargets: readonly Subtarget[];
  readonly seed: number;
  readonly count: number;
  readonly mutants: number;
  readonly print: boolean;
}

process.exitCode = main();

function main(): number {
  let plan: Plan;
  let llc: Llc;
  try {
    plan = readPlan();
    if (plan.print) return printFunctions(plan);
    llc = new Llc(plan.program);
  } catch (thrown) {
    console.error(`${(thrown as Error).message}\n\n${USAGE}`);
    return 2;
  }
  const tally = new Tally();
  setFaultLog((message) => tally.add('internal faults', 'different', [message]));
  if (plan.paths.length > 0) compareFiles(plan, llc, tally);
  else compareGenerated(plan, llc, tally);
  console.log(`\nAgainst ${plan.program} (LLVM ${llc.release}):\n${tally.summary()}`);
  if (tally.isEmpty) console.error('nothing was compared');
  return tally.hasDifference || tally.isEmpty ? 1 : 0;
}

function readPlan(): Plan {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const unknown = values.only.find((name) => !OPTIONS.only.default.includes(name));
  if (unknown !== undefined) throw new Error(`--only takes one of ${OPTIONS.only.default.join(', ')}, not ${unknown}`);
  const processors = PROCESSORS.filter(({ name }) => name === (values.mcpu ?? name));
  const hazardTargets = HAZARD_TARGETS.filter(({ name }) => name === (values.mcpu ?? name));
  const waitProcessors = WAIT_PROCESSORS.filter(({ name }) => name === (values.mcpu ?? name));
  const subtargets = occupancySubtargets().filter(({ cpu }) => cpu === (values.mcpu ?? cpu));
  if (waitProcessors.length + hazardTargets.length + subtargets.length === 0)
    throw new Error(`no functions are generated for ${values.mcpu}`);
  const wholeNumber = (flag: 'seed' | 'count' | 'mutants'): number => {
    if (!/^\d{1,9}$/.test(values[flag])) throw new Error(`--${flag} takes a whole number`);
    return Number(values[flag]);
  };
  const paths = expandPaths(positionals, (error) => {
    throw error;
  }).map(({ name }) => name);
  if (paths.length === 0 && positionals.length > 0) throw new Error('found no .mir file');
  return {
    program: values.llc,
    paths,
    passes: PASS_NAMES.filter((pass) => values.only.includes(pass)),
    checks: values.only.includes(CHECK),
    pressure: values.only.includes(PRESSURE),
    upgrades: values.only.includes(UPGRADE),
    oldLlc: values['old-llc'] === undefined ? undefined : new Llc(values['old-llc']),
    processors,
    waitProcessors: values.only.includes(WAIT_PASS) ? waitProcessors : [],
    hazardTargets: values.only.includes(HAZARD_PASS) ? hazardTargets : [],
    occupancySubtargets: values.only.includes(OCCUPANCY) ? subtargets : [],
    seed: wholeNumber('seed'),
    count: wholeNumber('count'),
    mutants: wholeNumber('mutants'),
    print: values.print === true,
  };
}

function compareFiles(plan: Plan, llc: Llc, tally: Tally): void {
  for (const path of plan.paths) {
    const sample = fileSample(path, llc.release);
    for (const pass of plan.passes) comparePass({ llc, tally, pass }, sample);
    if (plan.checks) compareVerdict(llc, tally, sample);
    if (plan.pressure) comparePressure(llc, tally, sample);
    if (plan.upgrades) checkUpgradeOfFile({ llc, oldLlc: plan.oldLlc, tally }, path);
  }
}

function compareGenerated(plan: Plan, llc: Llc, tally: Tally): void {
  for (const pass of BLOCK_PASSES.filter((each) => plan.passes.includes(each))) {
    for (const processor of plan.processors) {
      const sample = generatedSample('generated for', functionsFor(plan, pass, processor), processor, llc.release);
      comparePass({ llc, tally, pass }, sample);
    }
  }
  for (const processor of plan.waitProcessors) compareWaits(llc, tally, processor, plan.seed, plan.count);
  if (plan.upgrades) checkGeneratedUpgrades({ llc, oldLlc: plan.oldLlc, tally }, plan.seed, plan.count);
  for (const target of plan.hazardTargets) compareHazards(llc, tally, target, plan.seed, plan.count);
  for (const processor of plan.pressure ? plan.processors : []) {
    comparePressure(llc, tally, generatedSample('loop for', loopsFor(plan, processor), processor, llc.release));
  }
  for (const subtarget of plan.occupancySubtargets) compareOccupancy(llc, tally, subtarget, plan.seed, plan.count);
  for (let seed = plan.seed; plan.checks && plan.processors.length > 0 && seed < plan.seed + plan.mutants; seed++) {
    const random = new Random(seed);
    const [pass, processor] = [random.pick(BLOCK_PASSES), random.pick(plan.processors)];
    const { text, was, is } = mutate(generateFunction(pass, processor, seed), random);
    const sample = generatedSample(`mutant of ${pass} seed_${seed} for`, text, processor, llc.release);
    compareVerdict(llc, tally, sample, [`was:  ${was}`, `is:   ${is}`]);
  }
}

function printFunctions(plan: Plan): number {
  const [pass, ...otherPasses] = plan.pressure ? [...plan.passes, 'amdgpu-print-rp' as const] : plan.passes;
  if (pass === HAZARD_PASS && otherPasses.length === 0 && plan.hazardTargets.length > 0)
    return printHazardFunctions(plan);
  const [processor, ...otherProcessors] = pass === WAIT_PASS ? plan.waitProcessors : plan.processors;
  if (!pass || pass === HAZARD_PASS || !processor || otherPasses.length + otherProcessors.length > 0) {
    throw new Error('--print needs one pass or pressure in --only, and --mcpu');
  }
  console.log(`# RUN: llc -mtriple=amdgcn -mcpu=${processor.name} -run-pass=${pass} -o - %s`);
  if (pass === WAIT_PASS) process.stdout.write(waitFunctions(processor, plan.seed, plan.count));
  else
    process.stdout.write(pass === 'amdgpu-print-rp' ? loopsFor(plan, processor) : functionsFor(plan, pass, processor));
  return 0;
}

/** A processor may have several targets, and `split-file` takes them apart. */
function printHazardFunctions({ hazardTargets, seed, count }: Plan): number {
  for (const [index, target] of hazardTargets.entries()) {
    const flags = `-mcpu=${target.name}${target.mattr === undefined ? '' : ` -mattr=${target.mattr}`}`;
    if (hazardTargets.length > 1) console.log(`#--- ${index}.mir`);
    console.log(`# RUN: llc -mtriple=amdgcn ${flags} -run-pass=${HAZARD_PASS} -o - %s`);
    process.stdout.write(hazardFunctions(target, seed, count));
  }
  return 0;
}

function loopsFor({ seed, count }: Plan, processor: Processor): string {
  return forSeeds(seed, count, (each) => generateLoop(processor, each));
}

function functionsFor({ seed, count }: Plan, pass: BlockPass, processor: Processor): string {
  return forSeeds(seed, count, (each) => generateFunction(pass, processor, each));
}
