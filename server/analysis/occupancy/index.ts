// A kernel's waves per execution unit, what limits them, and what must go for more.
import type { ThresholdView } from '../../../shared/requests';
import type { MachineFunction } from '../../ir/function';
import type { Steps } from '../../ir/steps';
import type { FunctionPressure } from '../pressure';
import { hasFrameIndex } from '../stage';
import { Hardware, type Launch } from './hardware';
import {
  allocatedRegisters,
  dynamicVgprBlockOf,
  estimatedRegisters,
  hasOwnWaves,
  launchOf,
  type RegisterUsage,
} from './usage';

/** A resource that keeps a further wave out. `allowed` is the most that would let it in. */
export interface Limit {
  readonly resource: 'vgpr' | 'sgpr' | 'lds' | 'group-size' | 'waves-per-eu';
  readonly used: number;
  readonly allowed: number;
}

/** Why llc's figure may differ. With the last three alone it can only be lower. */
export type Doubt = 'unallocated' | 'no-frame' | 'guessed-processor' | 'no-banks' | 'calls' | 'no-launch';

export interface Occupancy {
  readonly waves: number;
  /** All of them must give way. There are none at the processor's maximum. */
  readonly limits: readonly Limit[];
  /** The waves once they have, which may be several more. */
  readonly nextWaves: number;
  readonly doubts: readonly Doubt[];
  readonly registers: RegisterUsage;
  readonly thresholds: readonly ThresholdView[];
}

/** Nothing for a function that is called, whose waves are its caller's, or for a piece of one. */
export function* computeOccupancy(fn: MachineFunction, pressure: FunctionPressure): Steps<Occupancy | undefined> {
  if (fn.isSnippet || !hasOwnWaves(fn)) return undefined;
  const hardware = new Hardware(fn.subtarget, dynamicVgprBlockOf(fn));
  const doubts = doubtsAbout(fn);
  const registers =
    doubts.includes('unallocated') || doubts.includes('no-banks')
      ? estimatedRegisters(fn, hardware, pressure)
      : yield* allocatedRegisters(fn, hardware);
  const launch = launchOf(fn, hardware);
  const vectors = hardware.vectorRegisters(registers.vgpr.dwords, registers.agpr.dwords);
  const scalars = registers.sgpr.dwords + registers.extraSgprs;
  const wavesWith = (vgprs: number, sgprs: number, other: Launch): number =>
    Math.min(hardware.wavesByVgprs(vgprs), hardware.wavesBySgprs(sgprs), hardware.wavesByLaunch(other));
  const waves = wavesWith(vectors, scalars, launch);
  const facts = { waves, doubts, registers, thresholds: thresholdsOf(hardware, registers, launch) };
  if (waves >= hardware.ceiling) return { ...facts, limits: [], nextWaves: waves };

  const vgpr: Limit = { resource: 'vgpr', used: vectors, allowed: Math.min(vectors, hardware.vgprBudget(waves + 1)) };
  const sgpr: Limit = { resource: 'sgpr', used: scalars, allowed: Math.min(scalars, hardware.sgprBudget(waves + 1)) };
  const { relaxed, limits } = relaxLaunch(hardware, launch, waves);
  return {
    ...facts,
    limits: [...[vgpr, sgpr].filter(({ used, allowed }) => used > allowed), ...limits],
    nextWaves: wavesWith(vgpr.allowed, sgpr.allowed, relaxed),
  };
}

function doubtsAbout(fn: MachineFunction): Doubt[] {
  const doubts: Doubt[] = [];
  const virtual = fn.registers.filter(({ defs, uses }) => defs.count + uses.count > 0);
  if (virtual.some(({ registerClass, bank }) => (registerClass ?? bank) === undefined)) doubts.push('no-banks');
  else if (virtual.length > 0) doubts.push('unallocated');
  else if (fn.instructions.some(hasFrameIndex)) doubts.push('no-frame');
  if (fn.context.guessed) doubts.push('guessed-processor');
  if (fn.hasOpcode(({ is }) => is.call)) doubts.push('calls');
  if (fn.info.machine === undefined) doubts.push('no-launch');
  return doubts;
}

/** The three act together, so each is blamed only if it limits the waves without those after it. */
function relaxLaunch(hardware: Hardware, launch: Launch, waves: number): { relaxed: Launch; limits: Limit[] } {
  const limits: Limit[] = [];
  let relaxed = launch;
  const withLds = (ldsBytes: number): Launch => ({
    ...relaxed,
    ldsBytes,
    declaredLdsBytes: Math.min(ldsBytes, launch.declaredLdsBytes),
  });
  const isLimiting = (candidate: Launch): boolean => hardware.wavesByLaunch(candidate) <= waves;
  if (!isLimiting(launch)) return { relaxed, limits };

  const { waveSize } = hardware.subtarget;
  const { min, max } = launch.groupSize;
  let size = max;
  while (size > waveSize && isLimiting({ ...withLds(0), requestedWaves: undefined })) {
    size = (Math.ceil(size / waveSize) - 1) * waveSize;
    relaxed = { ...relaxed, groupSize: { min: Math.min(min, size), max: size } };
  }
  if (size < max) limits.push({ resource: 'group-size', used: max, allowed: size });

  if (launch.requestedWaves !== undefined && isLimiting(withLds(0))) {
    limits.push({ resource: 'waves-per-eu', used: launch.requestedWaves.max, allowed: hardware.maxWaves });
    relaxed = { ...relaxed, requestedWaves: undefined };
  }

  // Each round makes room for one more work-group.
  while (relaxed.ldsBytes + relaxed.declaredLdsBytes > 0 && isLimiting(relaxed)) {
    const groups = Math.floor(hardware.ldsBytes / Math.max(relaxed.ldsBytes, relaxed.declaredLdsBytes));
    relaxed = withLds(Math.floor(hardware.ldsBytes / (groups + 1)));
  }
  const used = Math.max(launch.ldsBytes, launch.declaredLdsBytes);
  if (relaxed.ldsBytes !== launch.ldsBytes) limits.push({ resource: 'lds', used, allowed: relaxed.ldsBytes });
  return { relaxed, limits };
}

/** Ascending for each file. Those for more waves than the launch allows would promise what no register can give. */
function thresholdsOf(hardware: Hardware, registers: RegisterUsage, launch: Launch): ThresholdView[] {
  const thresholds: ThresholdView[] = [];
  const most = hardware.wavesByLaunch(launch);
  for (const file of ['vgpr', 'sgpr'] as const) {
    let last = 0;
    for (let waves = most; waves > 1; waves--) {
      const count =
        file === 'vgpr'
          ? hardware.vgprBudgetBeside(registers.agpr.dwords, waves)
          : hardware.sgprBudget(waves) - registers.extraSgprs;
      if (count > last && count < Infinity) thresholds.push({ file, count, waves });
      last = Math.max(last, count);
    }
  }
  return thresholds;
}
