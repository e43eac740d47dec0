// In wave64 on gfx11, an SGPR that was read as a lane mask and then overwritten must not be read too soon.
import type { Instruction } from '../../../ir/instruction';
import { isDef, type Operand, type RegisterOperand } from '../../../ir/operands';
import type { Register } from '../../../ir/virtual-register';
import { encodeWait, fieldBits, type DependencyField } from '../../../target/amdgpu/dependency-waits';
import { isNoCode } from '../../../target/amdgpu/opcode-classes';
import type { Subtarget } from '../../../target/model';
import { ENDED, type HazardRow, type Query, type SearchedRow } from '../model';
import type { Search } from '../search';
import { dependencyWait, isRegister, matching, overlaps, waitsFor } from '../terms';

const SCALAR_FIELDS: readonly DependencyField[] = ['sa_sdst', 'va_vcc', 'va_sdst'];
const VCC = /^vcc(?:_lo|_hi)?$/;
const UNTRACKED = /^(?:exec(?:_lo|_hi)?|m0|sgpr_null(?:64)?)$/;

const readsMask = matching(
  /^(?:V_(?:(?:ADDC|SUBB|SUBBREV)_U32|CNDMASK_B(?:32|16_t16|16_fake16))_(?:e32|dpp|e64|e64_dpp)|V_DIV_FMAS_F\d\d_e64)$/,
);
const namesMask = matching(/^V_(?:ADDC|SUBB|SUBBREV|CNDMASK)_\w+_e64/);

export function maskWriteRows(subtarget: Subtarget): HazardRow[] {
  return SCALAR_FIELDS.map((field): SearchedRow => ({
    name: 'mask-write',
    about: 'an SGPR is overwritten that a VALU has read as a lane mask',
    on: subtarget.generation === 11 && subtarget.waveSize === 64,
    earlier: readsMask,
    later: ({ is }) => (field === 'sa_sdst' ? is.SALU : is.VALU),
    when(later) {
      const written = firstTrackedDef(later)?.register;
      return written !== undefined && (field === 'sa_sdst' || isVcc(written) === (field === 'va_vcc'));
    },
    isMended: (later, search) => isAwaited(later, field, search),
    each: (operand) => operand.isDef && operand === firstTrackedDef(operand.parent),
    matches: (earlier, { register }) => readsAsMask(earlier, register),
    earlierReads: true,
    step: overwrite,
    counts: 'nothing',
    need: 1,
    llc: { everyPath: true },
    remedy: { kind: 'waitAfter', fields: [field] },
  }));
}

/** The waits above a write that llc moves down into the wait after it, since nothing reads an SGPR on the way. */
export function mergeableWaits(later: Instruction, subtarget: Subtarget): Instruction[] {
  const register = firstTrackedDef(later)?.register;
  const others = encodeWait(subtarget, []) & ~fieldBits(SCALAR_FIELDS);
  const waits: Instruction[] = [];
  let state = later.operands.some(isTrackedUse) ? ENDED : 0;
  for (let at = later.previous; at !== undefined && state !== ENDED; at = at.previous) {
    if (isIgnored(at)) continue;
    if (at.operands.some(isTrackedUse)) break;
    if (at.bundle === undefined && ((dependencyWait(at) ?? 0) & others) === others) waits.push(at);
    state = overwrite(at, state, { register });
  }
  return waits;
}

function readsAsMask(valu: Instruction, register: Register | undefined): boolean {
  return namesMask(valu.opcode) ? overlaps(valu.operand('src2'), register) : isVcc(register);
}

/** The state has a bit for each unit of the register that has been overwritten. */
function overwrite(passed: Instruction, state: number, { register }: Pick<Query, 'register'>): number {
  if (register === undefined || isIgnored(passed)) return state;
  const units = register.virtual ? [] : register.units;
  let written = state;
  for (const operand of passed.operands) {
    if (!isDef(operand) || !overlaps(operand, register) || !isTracked(operand)) continue;
    for (const [at, unit] of units.entries()) if (operand.physicalRegister?.units.includes(unit)) written |= 1 << at;
    if (written === 2 ** units.length - 1) return ENDED;
  }
  return written;
}

/** Merging can move the wait well down, but not past a read. */
function isAwaited(write: Instruction, field: DependencyField, search: Search): boolean {
  const register = firstTrackedDef(write)?.register;
  for (let at = search.neighbour(write, 'next'); at !== undefined; at = search.neighbour(at, 'next')) {
    if (waitsFor(at, field) || at.isBroken) return true;
    if (!isIgnored(at) && at.operands.some((operand) => overlaps(operand, register) && isTrackedUse(operand))) break;
  }
  return false;
}

function isIgnored(instruction: Instruction): boolean {
  return isNoCode(instruction.opcode) || instruction.isInlineAsm;
}

function firstTrackedDef({ operands }: Instruction): RegisterOperand | undefined {
  return operands.find((operand): operand is RegisterOperand => isDef(operand) && isTracked(operand));
}

function isTrackedUse(operand: Operand): boolean {
  return isRegister(operand) && !operand.isDef && isTracked(operand);
}

function isTracked({ register, file, isImplicit }: RegisterOperand): boolean {
  return file === 'sgpr' && (isImplicit ? isVcc(register) : !UNTRACKED.test(register.name));
}

function isVcc(register: Register | undefined): boolean {
  return register?.virtual === false && VCC.test(register.name);
}
