// Hardware registers, messages and indexing modes.
import type { Subtarget } from '../../model';
import { hwregOf } from '../hwreg';
import { bitField, flagNames, type Site } from './decoder';

/** Names by number, from one generation to another, and only with a feature (or, after `-`, without it). */
type Names = readonly (readonly [
  from: number,
  to: number,
  names: Readonly<Record<number, string>>,
  feature?: string,
])[];

const HARDWARE_REGISTERS: Names = [
  [6, 11, { 1: 'MODE', 2: 'STATUS', 3: 'TRAPSTS', 5: 'GPR_ALLOC', 6: 'LDS_ALLOC' }],
  [6, 12, { 7: 'IB_STS' }],
  [6, 9, { 4: 'HW_ID' }],
  [9, 11, { 15: 'SH_MEM_BASES' }],
  [9, 10, { 16: 'TBA_LO', 17: 'TBA_HI', 18: 'TMA_LO', 19: 'TMA_HI' }],
  [9, 9, { 20: 'XCC_ID', 21: 'SQ_PERF_SNAPSHOT_DATA', 22: 'SQ_PERF_SNAPSHOT_DATA1' }, 'gfx940-insts'],
  [9, 9, { 23: 'SQ_PERF_SNAPSHOT_PC_LO', 24: 'SQ_PERF_SNAPSHOT_PC_HI' }, 'gfx940-insts'],
  [10, 11, { 20: 'FLAT_SCR_LO', 21: 'FLAT_SCR_HI', 23: 'HW_ID1', 24: 'HW_ID2' }],
  [10, 10, { 22: 'XNACK_MASK' }, '-gfx10_b-encoding'],
  [10, 10, { 25: 'POPS_PACKER' }],
  [10, 11, { 29: 'SHADER_CYCLES' }, 'gfx10_b-encoding'],
  [11, 11, { 18: 'PERF_SNAPSHOT_PC_LO', 19: 'PERF_SNAPSHOT_PC_HI', 27: 'PERF_SNAPSHOT_DATA' }],
  [12, 12, { 1: 'WAVE_MODE', 2: 'WAVE_STATUS', 4: 'WAVE_STATE_PRIV', 5: 'WAVE_GPR_ALLOC', 6: 'WAVE_LDS_ALLOC' }],
  [12, 12, { 10: 'PERF_SNAPSHOT_DATA', 11: 'PERF_SNAPSHOT_PC_LO', 12: 'PERF_SNAPSHOT_PC_HI' }],
  [12, 12, { 15: 'PERF_SNAPSHOT_DATA1', 16: 'PERF_SNAPSHOT_DATA2' }],
  [12, 12, { 17: 'WAVE_EXCP_FLAG_PRIV', 18: 'WAVE_EXCP_FLAG_USER', 19: 'WAVE_TRAP_CTRL' }],
  [12, 12, { 20: 'WAVE_SCRATCH_BASE_LO', 21: 'WAVE_SCRATCH_BASE_HI', 23: 'WAVE_HW_ID1', 24: 'WAVE_HW_ID2' }],
  [12, 12, { 26: 'WAVE_SCHED_MODE', 29: 'SHADER_CYCLES_LO', 30: 'SHADER_CYCLES_HI' }],
  [12, 12, { 31: 'WAVE_DVGPR_ALLOC_LO', 32: 'WAVE_DVGPR_ALLOC_HI' }],
  [12, 12, { 28: 'IB_STS2', 33: 'XNACK_STATE_PRIV', 34: 'XNACK_MASK' }, 'gfx1250-insts'],
];

const MESSAGES: Names = [
  [6, 12, { 1: 'INTERRUPT' }],
  [6, 10, { 2: 'GS', 3: 'GS_DONE', 15: 'SYSMSG' }],
  [8, 10, { 4: 'SAVEWAVE' }],
  [9, 11, { 5: 'STALL_WAVE_GEN', 6: 'HALT_WAVES' }],
  [9, 10, { 7: 'ORDERED_PS_DONE', 8: 'EARLY_PRIM_DEALLOC', 10: 'GET_DOORBELL' }],
  [9, 12, { 9: 'GS_ALLOC_REQ' }],
  [10, 10, { 11: 'GET_DDID' }],
  [11, 12, { 2: 'HS_TESSFACTOR', 3: 'DEALLOC_VGPRS', 128: 'RTN_GET_DOORBELL', 129: 'RTN_GET_DDID' }],
  [11, 12, { 130: 'RTN_GET_TMA', 131: 'RTN_GET_REALTIME', 132: 'RTN_SAVE_WAVE', 133: 'RTN_GET_TBA' }],
  [11, 12, { 134: 'RTN_GET_TBA_TO_PC' }],
  [12, 12, { 135: 'RTN_GET_SE_AID_ID' }],
  [12, 12, { 10: 'SAVEWAVE_HAS_TDM', 136: 'RTN_GET_CLUSTER_BARRIER_STATE' }, 'gfx1250-insts'],
];

const SYSTEM_OPERATIONS: Names = [
  [6, 10, { 1: 'ECC_ERR_INTERRUPT', 2: 'REG_RD', 4: 'TTRACE_PC' }],
  [6, 8, { 3: 'HOST_TRAP_ACK' }],
];
const GEOMETRY_OPERATIONS = ['NOP', 'CUT', 'EMIT', 'EMIT_CUT'];

export function decodeHardwareRegister(value: number, { subtarget }: Site): string {
  const { id, offset, width } = hwregOf(value);
  const name = nameOf(HARDWARE_REGISTERS, id, subtarget);
  return `hwreg(${name === undefined ? id : `HW_REG_${name}`}${offset === 0 && width === 32 ? '' : `, ${offset}, ${width}`})`;
}

export function decodeMessage(value: number, { subtarget }: Site): string | undefined {
  const hasOperations = subtarget.generation < 11;
  const name = nameOf(MESSAGES, bitField(value, 0, hasOperations ? 4 : 8), subtarget);
  if (name === undefined) return undefined;
  const rest = hasOperations ? messageArguments(name, bitField(value, 4, 3), bitField(value, 8, 2), subtarget) : '';
  return rest === undefined ? undefined : `sendmsg(MSG_${name}${rest})`;
}

export function decodeIndexMode(value: number): string {
  return `gpr_idx(${flagNames(value, { SRC0: 1, SRC1: 2, SRC2: 4, DST: 8 }).join(',')})`;
}

/** The second source of `S_BFE`. */
export function decodeBitField(value: number, { opcode }: Site): string {
  const bits = opcode.canonical.endsWith('64') ? 64 : 32;
  const [offset, width] = [value & (bits - 1), bitField(value, 16, 7)];
  const last = Math.min(offset + width, bits) - 1;
  const taken = width === 0 ? 'no bits' : last === offset ? `bit ${offset}` : `bits ${offset} to ${last}`;
  return `offset ${offset}, width ${width}: ${taken}`;
}

/** Nothing where the message does not take this operation or stream. */
function messageArguments(name: string, operation: number, stream: number, subtarget: Subtarget): string | undefined {
  if ((name === 'GS' || name === 'GS_DONE') && operation !== 0) {
    return GEOMETRY_OPERATIONS[operation] && `, GS_OP_${GEOMETRY_OPERATIONS[operation]}, ${stream}`;
  }
  if (stream !== 0 || name === 'GS') return undefined;
  if (name === 'GS_DONE') return ', GS_OP_NOP';
  if (name !== 'SYSMSG') return operation === 0 ? '' : undefined;
  const operationName = nameOf(SYSTEM_OPERATIONS, operation, subtarget);
  return operationName && `, SYSMSG_OP_${operationName}`;
}

function nameOf(table: Names, id: number, subtarget: Subtarget): string | undefined {
  for (const [from, to, names, feature] of table) {
    if (names[id] === undefined || subtarget.generation < from || subtarget.generation > to) continue;
    if (feature === undefined || subtarget.has(feature.replace(/^-/, '')) !== feature.startsWith('-')) return names[id];
  }
  return undefined;
}
