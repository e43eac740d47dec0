// Compares the occupancy of finished kernels with the `; Occupancy:` of llc's assembly.
import { computeOccupancy } from '../../server/analysis/occupancy/index';
import { computePressure } from '../../server/analysis/pressure';
import { describeOccupancy } from '../../server/ide/occupancy';
import { Snapshot } from '../../server/ide/snapshot';
import { finish } from '../../server/ir/steps';
import { bundledTarget } from '../../server/target/load';
import { NEWEST_RELEASE, type Subtarget, type Target } from '../../server/target/model';
import { generateKernel } from '../generators/kernels';
import type { Llc } from './llc';
import type { Tally } from './tally';

export const OCCUPANCY = 'occupancy';

/** A processor for each set of limits, with the features that change them. */
const VARIANTS: readonly (readonly [processors: string, features: readonly string[]])[] = [
  ['gfx600 gfx700 gfx802 gfx803 gfx950', ['']],
  ['gfx801 gfx900 gfx908 gfx90a gfx942', ['', '-xnack']],
  ['gfx1010 gfx1030 gfx1100 gfx1102 gfx1151 gfx1200', ['', '+wavefrontsize64', '+cumode', '+wavefrontsize64,+cumode']],
  ['gfx1250', ['']],
];
const TRIPLES = ['amdgcn-amd-amdhsa', 'amdgcn-amd-amdpal'];
const SEEDS_APART = 100_000;
const REPORT = /; -- Begin function (\S+)[^]*?^; Occupancy: (\d+)$/gm;

export function compareOccupancy(llc: Llc, tally: Tally, subtarget: Subtarget, seed: number, count: number): void {
  // Each subtarget gets kernels of its own.
  const first = seed + occupancySubtargets().indexOf(subtarget) * SEEDS_APART;
  const kernels = Array.from({ length: count }, (_, offset) => generateKernel(subtarget, first + offset));
  compareModule(llc, tally, subtarget, kernels);
}

export function occupancySubtargets(): Subtarget[] {
  const target = bundledTarget('amdgpu', NEWEST_RELEASE) as Target;
  return VARIANTS.flatMap(([processors, variants]) =>
    processors.split(' ').flatMap((cpu) =>
      // HSA needs flat addressing.
      TRIPLES.slice(cpu === 'gfx600' ? 1 : 0).flatMap((triple) =>
        variants.map((features) => target.subtarget(triple, cpu, features)),
      ),
    ),
  );
}

function compareModule(llc: Llc, tally: Tally, subtarget: Subtarget, kernels: readonly string[]): void {
  const target = { llvm: llc.release, mtriple: subtarget.triple, mcpu: subtarget.cpu, mattr: subtarget.features };
  const assembly = llc.compile(kernels.join(''), target, []).printed;
  const finished = assembly && llc.compile(kernels.join(''), target, ['-stop-after=branch-relaxation']).printed;
  if (assembly === undefined || finished === undefined) {
    if (kernels.length === 1) return tally.add(OCCUPANCY, 'rejected');
    const half = kernels.length >> 1;
    for (const part of [kernels.slice(0, half), kernels.slice(half)]) compareModule(llc, tally, subtarget, part);
    return;
  }
  const reported = new Map(Array.from(assembly.matchAll(REPORT), ([, name, waves]) => [name, Number(waves)]));
  for (const [index, { model }] of new Snapshot(finished, target).functions().entries()) {
    const theirs = reported.get(model.document.name?.text);
    const ours = finish(computeOccupancy(model.fn, finish(computePressure(model.fn))));
    if (ours !== undefined && ours.waves === theirs && ours.doubts.length === 0) tally.add(OCCUPANCY, 'same');
    else {
      const said = ours && describeOccupancy(ours, subtarget);
      const where = `${subtarget.triple} ${subtarget.label}`;
      tally.add(OCCUPANCY, 'different', [`${where}: llc says ${theirs}, we say ${said}`, kernels[index] ?? '']);
    }
  }
}
