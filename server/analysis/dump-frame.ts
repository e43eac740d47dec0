// A dump has no `machineFunctionInfo`. This is what its instructions show of the registers that would be named there.
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { RegisterOperand } from '../ir/operands';
import { perFunction } from '../ir/per-function';
import { RegisterFlag } from '../syntax/body/nodes';
import type { PhysicalRegister } from '../target/model';

export interface DumpFrame {
  /** As the IR says, or else as the way in which it ends does. Empty for the default. */
  readonly callingConvention: string;
  /** Those that scratch accesses and calls name. The first is most likely `scratchRSrcReg`. */
  readonly scratchDescriptors: readonly PhysicalRegister[];
  readonly scratchOffsets: readonly PhysicalRegister[];
  /** The VGPRs whose lanes hold spilled SGPRs. */
  readonly laneHolders: readonly PhysicalRegister[];
  /** In a function that turns on all lanes: the VGPRs that the allocator has not handed out. */
  readonly wholeWaveCandidates: readonly PhysicalRegister[];
  /** Whether the allocator has handed out a part of the register, which is then not reserved. */
  isAllocated(register: PhysicalRegister): boolean;
}

const LANE_SPILL = /^(?:SI_SPILL_S32_TO_VGPR|SI_RESTORE_S32_FROM_VGPR|V_(?:WRITE|READ)LANE_B32\w*)$/;
const WHOLE_WAVE = /^(?:ENTER_STRICT_W[WQ]M|ENTER_WWM|WWM_COPY|V_SET_INACTIVE_B\d+|S_X?OR_SAVEEXEC_B\d+)$/;
const DESCRIPTOR_BITS = 128;

export const dumpFrameOf = perFunction((fn): DumpFrame => {
  const allocated = new Set<number>();
  const [descriptors, offsets, holders] = [
    new Set<PhysicalRegister>(),
    new Set<PhysicalRegister>(),
    new Set<PhysicalRegister>(),
  ];
  const vgprs = new Set<PhysicalRegister>();
  for (const instruction of fn.instructions) {
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || operand.register.virtual) continue;
      const { register } = operand;
      if (register.file === 'vgpr') vgprs.add(register);
      if (operand.has(RegisterFlag.Renamable)) for (const unit of register.units) allocated.add(unit);
      else if (register.file === 'vgpr' && LANE_SPILL.test(instruction.opcode.canonical)) holders.add(register);
      else if (register.file === 'sgpr' && namesScratch(instruction, operand))
        (register.bits === DESCRIPTOR_BITS ? descriptors : offsets).add(register);
    }
  }
  const isAllocated = ({ units }: PhysicalRegister): boolean => units.some((unit) => allocated.has(unit));
  return {
    callingConvention: fn.context.irFunction?.callingConvention ?? conventionByEnd(fn),
    scratchDescriptors: [...descriptors].filter((register) => !isAllocated(register)),
    scratchOffsets: [...offsets].filter((register) => !isAllocated(register)),
    laneHolders: [...holders],
    wholeWaveCandidates: turnsOnAllLanes(fn) ? [...vgprs].filter((register) => !isAllocated(register)) : [],
    isAllocated,
  };
});

/** A kernel copies its descriptor to where a callee expects it. */
function namesScratch({ opcode, operands }: Instruction, operand: RegisterOperand): boolean {
  if (opcode.is.MUBUF) return operand.slot?.name === 'srsrc' || operand.slot?.name === 'soffset';
  if (operand.isDef || !/^sgpr/.test(operand.register.name)) return false;
  if (opcode.is.call) return operand.isImplicit && operand.bits === DESCRIPTOR_BITS;
  return opcode.is.spill
    ? operand !== operands[0]
    : opcode.name === 'COPY' && operand.bits === DESCRIPTOR_BITS && !isArgument(operand);
}

function isArgument({ register, parent }: RegisterOperand): boolean {
  const { liveIns } = parent.block.fn.info;
  return liveIns.some(({ physical }) => physical?.text === `$${register.name}`);
}

function turnsOnAllLanes(fn: MachineFunction): boolean {
  return fn
    .select(({ canonical }) => WHOLE_WAVE.test(canonical))
    .some((instruction) => !instruction.opcode.is.SOP1 || instruction.immediate('src0') === -1n);
}

function conventionByEnd(fn: MachineFunction): string {
  if (fn.hasOpcode(({ canonical }) => canonical === 'SI_RETURN_TO_EPILOG')) return 'amdgpu_ps';
  return fn.hasOpcode(({ canonical }) => canonical === 'S_ENDPGM') ? 'amdgpu_kernel' : '';
}
