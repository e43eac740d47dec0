// The values that llc gives to the keys that a header leaves out.
import { hasSsaForm } from '../../analysis/properties';
import type { MachineFunction } from '../../ir/function';
import { MODE_BITS } from '../../ir/info/model';
import { isPhi } from '../../ir/instruction';
import { ALIGNMENT_IN_BYTES_SINCE } from '../../target/release/spellings';

type Defaults = Readonly<Record<string, string>>;

const STACK_OBJECT: Defaults = {
  default: 'type stack-id',
  0: 'offset',
  true: 'callee-saved-restored',
  false: 'isImmutable isAliased',
  '': 'name callee-saved-register debug-info-variable debug-info-expression debug-info-location',
};

/** By section, then by value. `calleeSavedRegisters` is not here: an empty list is not the same as none. */
const DEFAULTS: Readonly<Record<string, Defaults>> = {
  '': {
    false: `exposesReturnsTwice legalized regBankSelected selected failedISel tracksRegLiveness hasWinCFI callsEHReturn
      callsUnwindInit hasEHCatchret hasEHContTarget hasEHScopes hasEHFunclets isOutlined debugInstrRef
      failsVerification tracksDebugUserValues`,
    0: 'alignment',
    '': `registers liveins frameInfo fixedStack stack entry_values callSites debugValueSubstitutions constants
      machineFunctionInfo machineMetadataNodes calledGlobals`,
  },
  'registers.-.': { '': 'preferred-register flags' },
  'liveins.-.': { '': 'virtual-reg' },
  'frameInfo.': {
    false: `isFrameAddressTaken isReturnAddressTaken hasStackMap hasPatchPoint adjustsStack hasCalls
      hasOpaqueSPAdjustment hasVAStart hasMustTailInVarArgFunc hasTailCall isCalleeSavedInfoValid`,
    0: 'stackSize offsetAdjustment maxAlignment cvBytesOfCalleeSavedRegisters localFrameSize',
    1: 'maxAlignment',
    4294967295: 'maxCallFrameSize',
    '': 'stackProtector functionContext savePoint restorePoint',
  },
  'fixedStack.-.': STACK_OBJECT,
  'stack.-.': STACK_OBJECT,
  'callSites.-.': { '': 'fwdArgRegs calleeTypeIds' },
  'constants.-.': { false: 'isTargetSpecific' },
  'machineFunctionInfo.': {
    false: `isEntryFunction isChainFunction noSignedZerosFPMath memoryBound waveLimiter hasSpilledSGPRs hasSpilledVGPRs
      hasInitWholeWave isWholeWaveFunction`,
    true: 'returnsVoid',
    0: `explicitKernArgSize maxKernArgAlign ldsSize gdsSize bytesInStackArgArea psInputAddr psInputEnable occupancy
      highBitsOf32BitAddress dynamicVGPRBlockSize scratchReservedForDynamicVGPRs numWaveDispatchSGPRs
      numWaveDispatchVGPRs numKernargPreloadSGPRs varArgsFrameIndex varArgsSaveSize`,
    1: 'maxKernArgAlign dynLDSAlign',
    8: 'maxMemoryClusterDWords',
    None: 'amxProgModel',
    $private_rsrc_reg: 'scratchRSrcReg',
    $scratch_wave_offset_reg: 'scratchWaveOffsetReg',
    $fp_reg: 'frameOffsetReg',
    $sp_reg: 'stackPtrOffsetReg',
    '': 'vgprForAGPRCopy sgprForEXECCopy longBranchReservedReg wwmReservedRegs spillPhysVGPRs mode',
  },
  'machineFunctionInfo.mode.': { true: MODE_BITS.join(' ') },
};

let settings: ReadonlySet<string> | undefined;

/** Whether llc would give the key at `path` this value anyway. `hasRegisters` is as it will be after the edit. */
export function isDefault(fn: MachineFunction, path: string, value: string, hasRegisters: boolean): boolean {
  switch (path) {
    case 'isSSA':
      return value === String(hasSsaForm(fn));
    case 'noPhis':
      return value === String(!fn.hasOpcode(isPhi));
    case 'noVRegs':
      return value === String(!hasRegisters);
    case 'hasFakeUses':
      return value === String(fn.hasOpcode(({ name }) => name === 'FAKE_USE'));
    default:
  }
  // Other targets align their functions further.
  if (path === 'alignment' && value === '1')
    return fn.target.architecture === 'amdgpu' && fn.target.release >= ALIGNMENT_IN_BYTES_SINCE;
  settings ??= new Set(
    Object.entries(DEFAULTS).flatMap(([section, byValue]) =>
      Object.entries(byValue).flatMap(([given, keys]) => keys.split(/\s+/).map((key) => `${section}${key}=${given}`)),
    ),
  );
  return settings.has(`${path}=${value}`);
}
