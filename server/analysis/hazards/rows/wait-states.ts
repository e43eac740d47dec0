// Hazards that wait states mend, but for those of clauses and of the matrix core.
import { isInlineAsm, type Instruction } from '../../../ir/instruction';
import { isVector } from '../../../ir/operands';
import { SourceModifier } from '../../../target/amdgpu/modifiers';
import { isVmem } from '../../../target/amdgpu/opcode-classes';
import { DWORD_BITS, specialRegister } from '../../../target/amdgpu/registers';
import type { Opcode, Subtarget } from '../../../target/model';
import { imageAddressNames } from '../../memory/location';
import { endedBy, type HazardRow, type Query } from '../model';
import {
  anything,
  hardwareRegister,
  inSlot,
  isCompare,
  isCounterWait,
  isGetreg,
  isInput,
  isLdsDma,
  isPermlane,
  isReadLane,
  isSalu,
  isScalar,
  isSetreg,
  isSmem,
  isSource,
  isTrans,
  isValu,
  isValuOrAsm,
  isVgprSource,
  matching,
  named,
  overlaps,
  reads,
  shares,
  writes,
  writesScalar,
} from '../terms';

const TRAP_STATUS_REGISTER = 3;
const SDWA_DWORD = 6;
const NSA_ADDRESSES_IN_THREE_DWORDS = 5;
const NSA_OFFSET_BITS = 6;

const isMessage = named('S_SENDMSG', 'S_SENDMSGHALT', 'S_TTRACEDATA', 'DS_ORDERED_COUNT');
const isIndexed = matching(/^(?:S_MOVREL[SD]_B(?:32|64)|DS_(?:READ|WRITE)_ADDTID_B32)$/);
const isFloatAtomic = matching(/^[A-Z]+_ATOMIC_(?:\w+_)?(?:FMIN|FMAX|FCMPSWAP|B?F16|F32|F64|FLT)(?:_|$)/);
const writesFp4 = matching(/^V_CVT_SCALEF32_SR_PK_FP4_/);
const writesFp8 = matching(/^V_CVT_(?:(?:SCALEF32_)?SR_(?:FP8|BF8)|SCALEF32_PK_FP4)_/);

export function waitStateRows(subtarget: Subtarget): HazardRow[] {
  const interlocked = subtarget.has('no-data-dep-hazard');
  return interlocked
    ? interlockedRows(subtarget)
    : [...commonRows(subtarget), ...m0Rows(subtarget), ...gfx940Rows(subtarget)];
}

function commonRows(subtarget: Subtarget): HazardRow[] {
  const { generation, target } = subtarget;
  const sameHardwareRegister = (earlier: Instruction, { later }: Query): boolean =>
    hardwareRegister(earlier) === hardwareRegister(later);
  return [
    {
      name: 'valu-sgpr-smem',
      about: 'a scalar load reads an SGPR that a VALU has written',
      on: generation === 6,
      earlier: isValu,
      later: isSmem,
      each: isInput,
      need: 4,
    },
    {
      name: 'salu-sgpr-buffer-load',
      about: 'a scalar buffer load reads an SGPR that a SALU has written',
      on: generation === 6,
      earlier: isSalu,
      later: ({ is }) => is.SMRD && is.scalarBuffer,
      each: isInput,
      need: 4,
    },
    {
      name: 'valu-sgpr-vmem',
      about: 'a vector memory instruction reads a scalar register that a VALU has written',
      on: generation >= 8,
      earlier: isValu,
      mayMatch: writesScalar,
      later: isVmem,
      each: (operand) => isInput(operand) && !isVector(operand),
      need: 5,
    },
    {
      name: 'vgpr-dpp',
      about: 'a DPP instruction reads a VGPR that has just been written',
      on: true,
      earlier: anything,
      later: ({ is }) => is.DPP,
      each: (operand) => isInput(operand) && operand.file === 'vgpr',
      need: 2,
    },
    {
      name: 'valu-exec-dpp',
      about: 'a DPP instruction follows a VALU that writes `$exec`',
      on: true,
      earlier: isValu,
      later: ({ is }) => is.DPP,
      register: specialRegister(target, 'exec'),
      need: 5,
    },
    {
      name: 'valu-vcc-div-fmas',
      about: '`V_DIV_FMAS` follows a VALU that writes `$vcc`',
      on: true,
      earlier: isValu,
      later: named('V_DIV_FMAS_F32_e64', 'V_DIV_FMAS_F64_e64'),
      register: specialRegister(target, 'vcc'),
      need: 4,
    },
    {
      name: 'valu-lane-select',
      about: 'a lane is selected by an SGPR that a VALU has written',
      on: true,
      earlier: isValu,
      later: named('V_READLANE_B32', 'V_WRITELANE_B32'),
      each: (operand) => operand.slot?.name === 'src1' && isScalar(operand),
      need: 4,
    },
    {
      name: 'setreg-getreg',
      about: 'a hardware register is read after it was set',
      on: true,
      earlier: isSetreg,
      later: isGetreg,
      matches: sameHardwareRegister,
      need: 2,
    },
    {
      name: 'setreg-setreg',
      about: 'a hardware register is set twice',
      on: true,
      earlier: isSetreg,
      later: isSetreg,
      matches: sameHardwareRegister,
      need: generation <= 7 ? 1 : 2,
    },
    {
      name: 'setreg-rfe',
      about: 'a trap handler returns after setting `TRAPSTS`',
      on: generation >= 8,
      earlier: isSetreg,
      later: named('S_RFE_B64'),
      matches: (earlier) => hardwareRegister(earlier) === TRAP_STATUS_REGISTER,
      need: 1,
    },
    {
      name: 'wide-store-data',
      about: 'a VALU overwrites the data of a store of more than 64 bits',
      on: generation >= 7,
      earlier: ({ is }) => is.mayStore && (is.FLAT || is.MUBUF || is.MTBUF),
      later: isValuOrAsm,
      each: (operand) => operand.isDef && isVector(operand) && (!operand.isImplicit || operand.parent.isInlineAsm),
      matches: (earlier, { register }) => isWideStore(earlier) && overlaps(earlier.operand('vdata'), register),
      earlierReads: true,
      need: subtarget.has('gfx940-insts') ? 2 : 1,
    },
  ];
}

export function m0Rows({ generation, target }: Subtarget): HazardRow[] {
  const afterM0 = { earlier: isSalu, register: specialRegister(target, 'm0'), need: 1 };
  const ldsDirect = target.register('lds_direct');
  return [
    {
      name: 'm0-message',
      about: 'a message or a GDS access follows a SALU that writes `$m0`',
      on: generation >= 8,
      later: (opcode) => isMessage(opcode) || opcode.is.DS,
      when: (later) => isMessage(later.opcode) || later.opcode.is.GWS || later.field('gds') !== 0,
      ...afterM0,
    },
    {
      name: 'm0-index',
      about: 'an instruction that `$m0` indexes follows a SALU that writes it',
      on: generation === 9,
      later: (opcode) => opcode.is.VINTRP || isIndexed(opcode),
      ...afterM0,
    },
    {
      name: 'm0-lds-dma',
      about: 'a load into LDS follows a SALU that writes `$m0`',
      on: generation === 9,
      later: isLdsDma,
      ...afterM0,
    },
    {
      name: 'm0-lds-direct',
      about: '`$lds_direct` is read after a SALU writes `$m0`',
      on: generation === 9,
      later: isValu,
      when: (later) => reads(later, ldsDirect),
      words: ['$lds_direct'],
      ...afterM0,
    },
  ];
}

function gfx940Rows(subtarget: Subtarget): HazardRow[] {
  const on = subtarget.has('gfx940-insts');
  const exec = specialRegister(subtarget.target, 'exec');
  const vcc = specialRegister(subtarget.target, 'vcc');
  const scalarForwarding = {
    name: 'valu-sgpr-valu',
    about: 'a VALU reads a scalar register that a VALU has written',
    on,
    earlier: isValu,
    mayMatch: writesScalar,
    later: isValu,
    need: 2,
  };
  return [
    {
      name: 'trans-forward',
      about: 'a VALU reads the result of a transcendental instruction',
      on,
      earlier: isTrans,
      later: ({ is }) => is.VALU && !is.TRANS,
      each: isSource,
      matches: shares('vdst'),
      need: 1,
    },
    {
      name: 'partial-write-forward',
      about: 'a VALU uses a register of which only a part may have been written',
      on,
      earlier: (opcode) => isInlineAsm(opcode) || mayWritePart(opcode),
      mayMatch: (earlier) => earlier.isInlineAsm || writesPart(earlier),
      later: isValuOrAsm,
      each: () => true,
      matches: (earlier, { register }) =>
        earlier.isInlineAsm
          ? writes(earlier, register)
          : overlaps(earlier.operand('vdst'), register) && writesPart(earlier),
      need: 1,
    },
    { ...scalarForwarding, each: (operand) => isScalar(operand) && isSource(operand) },
    { ...scalarForwarding, when: (later) => reads(later, vcc), register: vcc },
    {
      name: 'valu-vgpr-readlane',
      about: 'a lane is read from a VGPR that a VALU has written',
      on,
      earlier: isValu,
      later: isReadLane,
      each: inSlot('src0'),
      need: 1,
    },
    {
      name: 'valu-exec-lane',
      about: 'a lane is read or written after a VALU writes `$exec`',
      on,
      earlier: isValu,
      later: (opcode) => isReadLane(opcode) || opcode.canonical === 'V_WRITELANE_B32',
      register: exec,
      need: 4,
    },
    {
      name: 'cmpx-permlane-swap',
      about: 'lanes are swapped after a compare writes `$exec`',
      on: subtarget.has('gfx950-insts'),
      earlier: isCompare,
      later: isPermlane,
      register: exec,
      need: 4,
    },
    {
      name: 'valu-permlane-swap',
      about: 'lanes are swapped in a VGPR that a VALU has written',
      on: subtarget.has('gfx950-insts'),
      earlier: isValu,
      later: isPermlane,
      each: isVgprSource,
      need: 2,
    },
  ];
}

/** From gfx10 on, the hardware itself waits for registers. */
function interlockedRows(subtarget: Subtarget): HazardRow[] {
  const isWait = named('S_WAITCNT', 'S_WAIT_IDLE');
  return [
    {
      name: 'nsa-buffer',
      about: 'a buffer access with bit 1 or 2 in its offset follows an image instruction with a long address list',
      on: subtarget.has('nsa-to-vmem-bug'),
      earlier: (opcode) =>
        opcode.image?.encoding === 'gfx10nsa' && imageAddressNames(opcode).length > NSA_ADDRESSES_IN_THREE_DWORDS,
      later: ({ is }) => is.MUBUF || is.MTBUF,
      when: (later) => (later.field('offset') & NSA_OFFSET_BITS) !== 0,
      need: 1,
    },
    {
      name: 'fp-atomic-denorm-mode',
      about: 'the denormal mode changes after a floating-point atomic',
      on: subtarget.generation === 10,
      earlier: (opcode) => isVmem(opcode) && isFloatAtomic(opcode),
      later: named('S_DENORM_MODE'),
      step: endedBy(({ opcode }) => opcode.is.VALU || isWait(opcode) || isCounterWait(opcode)),
      need: 3,
    },
  ];
}

function isWideStore(store: Instruction): boolean {
  const isWide = (store.register('vdata')?.bits ?? 0) > 2 * DWORD_BITS;
  return isWide && (store.opcode.is.FLAT || store.register('soffset') === undefined);
}

function mayWritePart(opcode: Opcode): boolean {
  return opcode.is.VALU && (opcode.is.SDWA || opcode.slotIndex('op_sel') >= 0 || writesFp4(opcode));
}

function writesPart(valu: Instruction): boolean {
  const { opcode } = valu;
  if (opcode.is.SDWA) return Number(valu.immediate('dst_sel') ?? SDWA_DWORD) !== SDWA_DWORD;
  if (writesFp4(opcode) || (valu.field('src0_modifiers') & SourceModifier.DestinationOpSel) !== 0) return true;
  return writesFp8(opcode) && (valu.field('src2_modifiers') & SourceModifier.OpSel) !== 0;
}
