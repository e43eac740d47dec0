// What a kernel takes of the hardware, as far as its text tells.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { SLICE, type Steps } from '../../ir/steps';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { PhysicalRegister } from '../../target/model';
import { generalFileOf, type PressureFile } from '../dwords';
import type { FunctionPressure, Peak } from '../pressure';
import { ENTRY_CONVENTION } from '../reserved-registers';
import type { Bounds, Hardware, Launch } from './hardware';

export interface RegisterUsage extends Readonly<Record<PressureFile, Peak>> {
  /** For `$vcc` and its like, on top of `sgpr`. */
  readonly extraSgprs: number;
}

const MAX_GROUP_SIZE = 1024;
/** These run one wave to a group, unless an attribute says otherwise. */
const GRAPHICS_CONVENTION = /^amdgpu_[vgphel]s$/;
const VCC = /^vcc(?:_lo|_hi)?$/;
const FLAT_SCRATCH = /^flat_scr(?:_lo|_hi)?$/;

/** A kernel or a shader. Where neither the module nor the header says, it is one if it ends the program. */
export function hasOwnWaves(fn: MachineFunction): boolean {
  const { irFunction } = fn.context;
  if (fn.info.machine?.isEntryFunction === true) return true;
  if (irFunction !== undefined) return ENTRY_CONVENTION.test(irFunction.callingConvention);
  return fn.info.machine?.isEntryFunction === undefined && fn.hasOpcode(({ canonical }) => canonical === 'S_ENDPGM');
}

export function launchOf(fn: MachineFunction, hardware: Hardware): Launch {
  const isGraphics = GRAPHICS_CONVENTION.test(fn.context.irFunction?.callingConvention ?? '');
  const usual = { min: 1, max: isGraphics ? fn.subtarget.waveSize : MAX_GROUP_SIZE };
  const asked = boundsIn(fn, 'amdgpu-flat-work-group-size', 0);
  const isValid = asked !== undefined && asked.min >= 1 && asked.min <= asked.max && asked.max <= MAX_GROUP_SIZE;
  const declaredLdsBytes = boundsIn(fn, 'amdgpu-lds-size', 0)?.min ?? 0;
  return {
    ldsBytes: fn.info.machine?.ldsSize ?? declaredLdsBytes,
    declaredLdsBytes,
    groupSize: isValid ? asked : usual,
    requestedWaves: boundsIn(fn, 'amdgpu-waves-per-eu', hardware.maxWaves),
  };
}

export function dynamicVgprBlockOf(fn: MachineFunction): number {
  return fn.info.machine?.dynamicVGPRBlockSize ?? boundsIn(fn, 'amdgpu-dynamic-vgpr-block-size', 0)?.min ?? 0;
}

/** Before allocation. Nearly every kernel comes to use `$vcc`. */
export function estimatedRegisters(
  fn: MachineFunction,
  hardware: Hardware,
  { peaks }: FunctionPressure,
): RegisterUsage {
  const extraSgprs = hardware.extraSgprs({ vcc: true, flatScratch: receivesFlatScratch(fn) });
  return withDispatch(fn, hardware, { ...peaks, extraSgprs });
}

/** A wave gets every register up to the highest that the code names, live or not. */
export function* allocatedRegisters(fn: MachineFunction, hardware: Hardware): Steps<RegisterUsage> {
  const firstUses = new Map<PhysicalRegister, Instruction>();
  const setsFlatScratchUp = fn.info.machine?.flatScratchInit !== undefined;
  for (const instruction of fn.instructions) {
    if (instruction.id % SLICE === 0) yield;
    if (instruction.opcode.is.debug) continue;
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || operand.register.virtual || firstUses.has(operand.register)) continue;
      // Every flat access names `$flat_scr`, whether or not it can reach the stack.
      const isFormality = operand.isImplicit && instruction.opcode.is.FLAT && FLAT_SCRATCH.test(operand.register.name);
      if (!isFormality || setsFlatScratchUp) firstUses.set(operand.register, instruction);
    }
  }
  const unused: Peak = { dwords: 0, instruction: undefined };
  const highest = { sgpr: unused, vgpr: unused, agpr: unused };
  for (const [register, instruction] of firstUses) {
    const file = generalFileOf(register);
    const dwords = register.hardwareIndex + Math.max(1, Math.ceil(register.bits / DWORD_BITS));
    if (file !== undefined && dwords > highest[file].dwords) highest[file] = { dwords, instruction };
  }
  const uses = (pattern: RegExp): boolean => [...firstUses.keys()].some(({ name }) => pattern.test(name));
  const flatScratch = uses(FLAT_SCRATCH) || receivesFlatScratch(fn);
  return withDispatch(fn, hardware, { ...highest, extraSgprs: hardware.extraSgprs({ vcc: uses(VCC), flatScratch }) });
}

/** The hardware writes a wave's arguments, even those that it never reads. */
function withDispatch({ info }: MachineFunction, hardware: Hardware, usage: RegisterUsage): RegisterUsage {
  const { numWaveDispatchSGPRs = 0, numWaveDispatchVGPRs = 0 } = info.machine ?? {};
  const atLeast = (peak: Peak, dwords: number): Peak => ({ ...peak, dwords: Math.max(dwords, peak.dwords) });
  // For a shader with VGPR arguments llc counts the AGPRs among the VGPRs too, and asks the hardware for that many.
  const countsTwice = numWaveDispatchVGPRs > 0 && hardware.hasUnifiedFile;
  const vgpr = atLeast(usage.vgpr, countsTwice ? hardware.vectorRegisters(usage.vgpr.dwords, usage.agpr.dwords) : 0);
  return { ...usage, sgpr: atLeast(usage.sgpr, numWaveDispatchSGPRs), vgpr: atLeast(vgpr, numWaveDispatchVGPRs) };
}

function receivesFlatScratch({ info }: MachineFunction): boolean {
  const argument = info.machine?.flatScratchInit;
  return argument !== undefined && info.liveIns.some(({ physical }) => physical?.text === argument);
}

/** An attribute such as `"2,4"`, or `"2"` with `max` left out. */
function boundsIn({ context }: MachineFunction, attribute: string, usualMax: number): Bounds | undefined {
  const [, min, max] = /^ *(\d+) *(?:, *(\d+) *)?$/.exec(context.irFunction?.attributes.get(attribute) ?? '') ?? [];
  return min === undefined ? undefined : { min: Number(min), max: Number(max ?? usualMax) };
}
