// Faults of gfx10.1, each of which lasts until an instruction ends it.
import type { Instruction } from '../../../ir/instruction';
import type { RegisterOperand } from '../../../ir/operands';
import { isVmem } from '../../../target/amdgpu/opcode-classes';
import { specialRegister } from '../../../target/amdgpu/registers';
import type { Subtarget } from '../../../target/model';
import { ENDED, endedBy, type HazardRow, type OpcodeTest, type SearchedRow } from '../model';
import type { Search } from '../search';
import {
  drainsCounter,
  isCompare,
  isCounterWait,
  isLdsDma,
  isMemory,
  isPermlane,
  isReadLane,
  isRegister,
  isResult,
  isScalar,
  isSmem,
  isValu,
  isVectorNop,
  isWith,
  named,
  reads,
  waitsFor,
  writes,
} from '../terms';

const LGKM_COUNT_BITS = 0x3f00;
const PAST_BRANCH = 1;

const leavesScalarLoads = named('S_SETVSKIP', 'S_VERSION');
const isLdsSide: OpcodeTest = (opcode) => opcode.is.DS || isLdsDma(opcode);
const isVmemSide: OpcodeTest = (opcode) => isVmem(opcode) && !isLdsDma(opcode);

export function gfx10Rows(subtarget: Subtarget): HazardRow[] {
  const exec = specialRegister(subtarget.target, 'exec');
  const lasting = { counts: 'nothing', need: 1 } as const;
  const afterRead: Pick<SearchedRow, 'matches' | 'earlierReads'> = {
    matches: (earlier, { register }) => reads(earlier, register),
    earlierReads: true,
  };
  const overBranch = (earlier: OpcodeTest, later: OpcodeTest): SearchedRow => ({
    name: 'lds-branch-vmem',
    about: 'a branch lies between an LDS access and a vector memory access',
    on: subtarget.has('lds-branch-vmem-war-hazard'),
    earlier,
    later,
    when: (_, search) => !search.asLlc || search.fact(hasBothSidesOutsideBundles),
    matches: (_earlier, _query, state) => state === PAST_BRANCH,
    step(passed, state) {
      if (isMemory(passed.opcode) || drainsCounter(passed, 'S_WAITCNT_VSCNT')) return ENDED;
      return passed.opcode.is.branch ? PAST_BRANCH : state;
    },
    ...lasting,
    llc: { everyPath: true },
    remedy: { kind: 'storeWait' },
  });
  return [
    {
      name: 'vmem-scalar-write',
      about: 'a scalar instruction overwrites a register that a memory instruction may not have read yet',
      on: subtarget.has('vmem-to-scalar-write-hazard'),
      earlier: isMemory,
      later: ({ is }) => is.SALU || is.SMRD,
      each: isResult,
      ...afterRead,
      step: endedBy(endsMemoryRead),
      ...lasting,
      remedy: { kind: 'wait', fields: ['vm_vsrc'] },
    },
    {
      name: 'cmpx-permlane',
      about: 'lanes are permuted after a compare writes `$exec`',
      on: subtarget.has('vcmpx-permlane-hazard'),
      earlier: isCompare,
      later: isPermlane,
      register: exec,
      step: endedBy(({ opcode }) => opcode.is.VALU && !isVectorNop(opcode)),
      ...lasting,
      remedy: { kind: 'selfMove' },
    },
    {
      name: 'smem-vector-write',
      about: 'a VALU overwrites an SGPR that a scalar load may not have read yet',
      on: subtarget.has('smem-to-vector-write-hazard'),
      earlier: isSmem,
      later: isValu,
      each: (operand) => operand.isDef && operand === scalarDefOf(operand.parent),
      ...afterRead,
      step: endedBy(endsScalarLoadRead),
      ...lasting,
      remedy: { kind: 'nullMove' },
    },
    {
      name: 'exec-read-cmpx',
      about: 'a VALU overwrites `$exec` after another kind of instruction read it',
      on: subtarget.has('vcmpx-exec-war-hazard'),
      earlier: ({ is }) => !is.VALU,
      later: isValu,
      when: (later) => writes(later, exec),
      register: exec,
      ...afterRead,
      step: endedBy((passed) => (passed.opcode.is.VALU ? hasScalarResult(passed) : waitsFor(passed, 'sa_sdst'))),
      ...lasting,
      remedy: { kind: 'wait', fields: ['sa_sdst'] },
    },
    overBranch(isLdsSide, isVmemSide),
    overBranch(isVmemSide, isLdsSide),
  ];
}

/** Whether memory instructions above it have read their sources once it is done. */
export function endsMemoryRead(passed: Instruction): boolean {
  return passed.opcode.is.VALU || isWith(passed, 'S_WAITCNT', 0) || waitsFor(passed, 'vm_vsrc');
}

function endsScalarLoadRead(passed: Instruction): boolean {
  const { opcode } = passed;
  if (opcode.canonical === 'S_WAITCNT') return (Number(passed.immediate(0)) & LGKM_COUNT_BITS) === 0;
  if (isCounterWait(opcode)) return drainsCounter(passed, 'S_WAITCNT_LGKMCNT');
  return opcode.is.SALU && !opcode.is.SOPP && !leavesScalarLoads(opcode);
}

function scalarDefOf(valu: Instruction): RegisterOperand | undefined {
  return valu.register(isReadLane(valu.opcode) ? 'vdst' : 'sdst') ?? implicitScalarDef(valu);
}

function hasScalarResult(valu: Instruction): boolean {
  return valu.opcode.slotIndex('sdst') >= 0 || implicitScalarDef(valu) !== undefined;
}

function implicitScalarDef({ operands }: Instruction): RegisterOperand | undefined {
  return operands.filter(isRegister).find((operand) => operand.isImplicit && operand.isDef && isScalar(operand));
}

function hasBothSidesOutsideBundles({ fn }: Search): boolean {
  const opcodes = fn.instructions.filter(({ bundle }) => bundle === undefined).map(({ opcode }) => opcode);
  return opcodes.some(isLdsSide) && opcodes.some(isVmem);
}
