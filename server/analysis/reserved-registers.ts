// Which physical registers llc keeps away from the allocator, and so from its liveness checks.
import type { MachineFunction } from '../ir/function';
import { DWORD_BITS, specialRegister } from '../target/amdgpu/registers';
import type { Architecture, PhysicalRegister, Subtarget } from '../target/model';
import { dumpFrameOf } from './dump-frame';

/** Much depends on attributes and calling conventions in ways that change with each release, hence `unknown`. */
type Reservation = 'reserved' | 'free' | 'unknown';

const BASE_POINTER = '$sgpr34';
/** From this release the header names the frame's registers; before it they are fixed. */
const FRAME_KEYS_SINCE = 9;
const FIXED_FRAME_REGISTERS = ['$sgpr0_sgpr1_sgpr2_sgpr3', '$sgpr4', '$sgpr5', '$sgpr32'];
const STACK_REGISTERS = ['$sgpr32', '$sgpr33'];
const CALLEE_FRAME_REGISTERS = ['$sgpr0_sgpr1_sgpr2_sgpr3', ...STACK_REGISTERS];
/** From this release wave32 leaves `$vcc_hi` to the allocator, and the budgets below need no guess at AGPR use. */
const MODERN_BUDGETS_SINCE = 19;

/** A work group of 1024 items, the default bound, puts four waves on a SIMD. */
const DEFAULT_WAVES = 4;
const ITEMS_PER_WAVE_ON_EACH_SIMD = 256;
const VGPRS_PER_SIMD = 256;
const SGPRS_PER_SIMD = 512;
const ALLOCATION_GRANULE = 8;
/** What the trap handler, `$vcc`, the flat scratch and the XNACK mask may take from the SGPR budget. */
const SPECIAL_SGPRS = 22;
const FEWEST_ADDRESSABLE_SGPRS = 88;

export const ENTRY_CONVENTION = /^(?:amdgpu_(?:kernel|[vgpchel]s)|spir_kernel)$/;
const DEFAULT_CONVENTION = /^(?:|ccc|fastcc|coldcc)$/;
/** The registers that the default convention preserves, by the names of all releases. */
const DEFAULT_MASKS = /^csr_amdgpu(?:_gfx90ainsts|_highregs(?:_with_agprs)?)?$/;

/** Argument registers and flags, which no convention of these targets reserves. */
const ALWAYS_FREE: Readonly<Partial<Record<Architecture, RegExp>>> = {
  x86: /^(?:[re]?(?:[acd]x|di)|[acd]l|[xy]mm[0-7]|eflags)$/,
  aarch64: /^(?:[xwbhsdq][0-7]|nzcv)$/,
  riscv: /^(?:x1[0-5]|f1[0-7]_[hfd]|v\d+)$/,
};

export class ReservedRegisters {
  private readonly frame: readonly PhysicalRegister[];
  private readonly doubtful: readonly PhysicalRegister[];
  private readonly budget: Readonly<Record<string, number>>;
  private readonly answers = new Map<PhysicalRegister, Reservation>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly subtarget: Subtarget,
  ) {
    const isAmdgpu = fn.target.architecture === 'amdgpu';
    const { scratchRSrcReg, frameOffsetReg, stackPtrOffsetReg } = fn.info.machine ?? {};
    this.frame = isAmdgpu ? registersNamed(fn, [scratchRSrcReg, frameOffsetReg, stackPtrOffsetReg]) : [];
    this.doubtful = isAmdgpu ? doubtfulRegisters(fn, subtarget) : [];
    this.budget = isAmdgpu ? smallestBudget(fn, subtarget) : {};
  }

  statusOf(register: PhysicalRegister): Reservation {
    let answer = this.answers.get(register);
    if (answer === undefined) this.answers.set(register, (answer = this.decide(register)));
    return answer;
  }

  /** Whether it may hold the caller's value all through the function, which makes it live everywhere. */
  mayBePristine(register: PhysicalRegister): boolean {
    const { target, context, info, form } = this.fn;
    // A dump does not say whether its frame is lowered, which follows allocation.
    if ((form === 'dump' ? info.properties.noVRegs : info.frame?.hasCalleeSavedInfo) !== true) return false;
    const convention =
      form === 'dump' ? dumpFrameOf(this.fn).callingConvention : (context.irFunction?.callingConvention ?? '');
    if (ENTRY_CONVENTION.test(convention)) return false;
    if (target.architecture !== 'amdgpu' || !DEFAULT_CONVENTION.test(convention)) return true;
    const masks = target.registerMaskNames().filter((name) => DEFAULT_MASKS.test(name));
    return [register, ...register.subRegisters].some((part) =>
      masks.some((name) => target.registerMask(name)?.preserves(part)),
    );
  }

  private decide(register: PhysicalRegister): Reservation {
    const { architecture } = this.fn.target;
    if (!register.known) return 'unknown';
    if (architecture !== 'amdgpu') {
      const isOrdinary = ALWAYS_FREE[architecture]?.test(register.name) === true;
      return isOrdinary && !this.subtarget.features.includes('reserve-') ? 'free' : 'unknown';
    }
    if (this.doubtful.some((other) => other.overlaps(register))) return 'unknown';
    if (this.subtarget.alwaysReserves(register) || this.frame.some((other) => other.overlaps(register))) {
      return 'reserved';
    }
    if (/^(?:scc|vcc|vcc_lo|vcc_hi)$/.test(register.name)) return 'free';
    const limit = this.budget[/^[sva]gpr(?=\d)/.exec(register.name)?.[0] ?? ''] ?? 0;
    const end = register.hardwareIndex + Math.max(1, register.bits / DWORD_BITS);
    return end <= limit ? 'free' : 'unknown';
  }
}

function doubtfulRegisters(fn: MachineFunction, subtarget: Subtarget): PhysicalRegister[] {
  const { target } = fn;
  const { objects, machine } = fn.info;
  const names = [...(machine?.setAsideRegisters ?? [])];
  if (objects.fixedStack?.size !== 0 || objects.stack?.size !== 0) names.push(BASE_POINTER);
  if (target.release < FRAME_KEYS_SINCE) names.push(...FIXED_FRAME_REGISTERS);
  const registers = registersNamed(fn, names).concat(fn.form === 'dump' ? perhapsSetAside(fn) : []);
  if (subtarget.waveSize === 32 && target.release < MODERN_BUDGETS_SINCE) {
    registers.push(specialRegister(target, 'vcc_hi'));
  }
  return registers;
}

/** What a dump's `machineFunctionInfo` may name. */
function perhapsSetAside(fn: MachineFunction): PhysicalRegister[] {
  const { scratchDescriptors, scratchOffsets, laneHolders, wholeWaveCandidates, callingConvention, isAllocated } =
    dumpFrameOf(fn);
  const usual = registersNamed(fn, ENTRY_CONVENTION.test(callingConvention) ? STACK_REGISTERS : CALLEE_FRAME_REGISTERS);
  return usual
    .filter((register) => !isAllocated(register))
    .concat(scratchDescriptors, scratchOffsets, laneHolders, wholeWaveCandidates);
}

/** How many registers of each file the function has at least, on any release's way of counting. */
function smallestBudget(fn: MachineFunction, subtarget: Subtarget): Record<string, number> {
  // The header may name registers in a part that could not be read.
  if (fn.document.problems.length > 0) return {};
  const attributes = fn.context.irFunction?.attributes ?? new Map<string, string>();
  const numberIn = (name: string, position: number): number => Number(attributes.get(name)?.split(',')[position]) || 0;
  const waves = Math.max(
    DEFAULT_WAVES,
    numberIn('amdgpu-waves-per-eu', 0),
    Math.ceil(numberIn('amdgpu-flat-work-group-size', 1) / ITEMS_PER_WAVE_ON_EACH_SIMD),
  );
  const shareOf = (total: number): number => Math.floor(total / waves / ALLOCATION_GRANULE) * ALLOCATION_GRANULE;
  const isModern = fn.target.release >= MODERN_BUDGETS_SINCE;
  const hasDoubleShare = isModern && subtarget.waveSize === 32 && !subtarget.has('cumode') && waves === DEFAULT_WAVES;

  // gfx908 keeps its last VGPR for copies between AGPRs.
  const vgpr =
    Math.min(shareOf(VGPRS_PER_SIMD) * (hasDoubleShare ? 2 : 1), numberIn('amdgpu-num-vgpr', 0) || Infinity) - 1;
  const sgprShare = Math.min(shareOf(SGPRS_PER_SIMD), numberIn('amdgpu-num-sgpr', 0) || Infinity);
  const limitsAgprs = attributes.has('amdgpu-no-agpr') || attributes.has('amdgpu-agpr-alloc');
  const hasAgprs = subtarget.has('mai-insts') && !limitsAgprs && (isModern || !subtarget.has('gfx90a-insts'));
  return {
    sgpr: Math.min(FEWEST_ADDRESSABLE_SGPRS, sgprShare - SPECIAL_SGPRS),
    // A large share for AGPRs leaves few VGPRs.
    vgpr: numberIn('amdgpu-agpr-alloc', 0) > 0 ? 0 : vgpr,
    agpr: hasAgprs ? vgpr : 0,
  };
}

/** Takes names with their `$`. */
function registersNamed({ target }: MachineFunction, names: readonly (string | undefined)[]): PhysicalRegister[] {
  return names.flatMap((name) => (name === undefined ? [] : (target.register(name.slice(1)) ?? [])));
}
