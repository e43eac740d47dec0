// What an instruction adds to the counters when it issues, as llc 22 sees it.
import { effectiveRegister } from '../../ir/effects';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isVector, type Operand, type RegisterOperand } from '../../ir/operands';
import type { MemoryOperand } from '../../syntax/body/nodes';
import { NONE } from '../../syntax/lists';
import { counterOn, type Counter } from '../../target/amdgpu/counters';
import { isVmem } from '../../target/amdgpu/opcode-classes';
import type { Opcode, PhysicalRegister, Subtarget } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import { AddressSpace, addressSpaceOf } from '../memory/operands';

/** Events of one kind finish in the order of their issue, but for `scalar` ones. */
export type EventKind =
  | 'vector'
  | 'invalidate'
  | 'write'
  | 'scratch'
  | 'lds'
  | 'gds'
  | 'scalar'
  | 'message'
  | 'barrier'
  | 'data'
  | 'direct'
  | 'position'
  | 'parameter'
  | 'export';

export interface CounterEvent {
  readonly counter: Counter;
  readonly kind: EventKind;
  /** The results, which arrive when it finishes. */
  readonly writes: readonly RegisterOperand[];
  /** The sources, which it may read until then. */
  readonly holds: readonly RegisterOperand[];
  /** Whether it is one of the two events of an access that may go to either LDS or memory. */
  readonly flat: boolean;
}

/** Vector results of one class are written in order. */
export type ResultClass = 'load' | 'sample' | 'bvh';

interface OpcodeFacts {
  readonly family:
    'ds' | 'vector' | 'cacheControl' | 'scalar' | 'message' | 'barrier' | 'direct' | 'export' | undefined;
  readonly alwaysGds: boolean;
  /** Whether it copies from memory into LDS. */
  readonly dma: boolean;
  /** Of vector memory other than the generic `FLAT_*`. */
  readonly resultClass: ResultClass | undefined;
}

const POSITION_TARGETS = { first: 12, last: 16 };
const PARAMETER_TARGETS = { first: 32, last: 63 };

export const counterFacts = perOpcode((opcode): OpcodeFacts => {
  const { is, canonical } = opcode;
  const family = familyOf(opcode);
  const isGeneric = is.FLAT && !is.flatGlobal && !is.flatScratch;
  return {
    family,
    alwaysGds: is.GWS || /^DS_(?:ORDERED_COUNT|(?:ADD|SUB)_GS_REG_RTN)$/.test(canonical),
    dma: (is.MUBUF || is.FLAT) && is.VALU && canonical !== 'BUFFER_STORE_LDS_DWORD',
    resultClass: family === 'vector' && !isGeneric ? resultClassOf(opcode) : undefined,
  };
});

export function eventsOf(instruction: Instruction, subtarget: Subtarget): readonly CounterEvent[] {
  const { opcode, operands } = instruction;
  const km = counterOn(subtarget, 'km');
  switch (counterFacts(opcode).family) {
    case 'ds':
      return dsEvents(instruction);
    case 'vector':
      return vectorEvents(instruction, subtarget);
    case 'cacheControl':
      // llc 22 leaves this one out, and so drops the wait of the release fence that it belongs to.
      return opcode.canonical === 'BUFFER_WBL2' ? [writing('load', 'vector', NONE)] : NONE;
    case 'scalar':
      return [writing(km, 'scalar', resultsOf(instruction)), ...translation(instruction, 'scalar', subtarget)];
    case 'message':
      return [writing(km, opcode.canonical.startsWith('S_SENDMSG') ? 'message' : 'scalar', resultsOf(instruction))];
    case 'barrier':
      return [writing(km, 'barrier', registersOf(operands).filter(definesScc))];
    case 'direct':
      return [writing('exp', 'direct', resultsOf(instruction))];
    case 'export':
      return [holding('exp', exportKind(instruction.field('tgt')), registersOf(operands).filter(isVector))];
    default:
      return NONE;
  }
}

/** Whether it goes to memory through the vector cache. Cache controls do; a flat access that is all in LDS does not. */
export function isVectorMemory({ opcode, memory, block }: Instruction): boolean {
  const { family } = counterFacts(opcode);
  if (!opcode.is.FLAT) return family === 'vector' || family === 'cacheControl';
  const isInLds = (each: MemoryOperand): boolean => addressSpaceOf(each, block.fn) === AddressSpace.Local;
  return opcode.is.vmCount && !(memory.length > 0 && memory.every(isInLds));
}

export function mayBeInLds(memory: MemoryOperand, fn: MachineFunction): boolean {
  const space = addressSpaceOf(memory, fn) ?? AddressSpace.Flat;
  return space === AddressSpace.Flat || space === AddressSpace.Local;
}

export function registersOf(operands: readonly (Operand | undefined)[]): RegisterOperand[] {
  return operands.filter((operand) => operand?.kind === 'register');
}

/** A D16 load keeps the other half of its result's register, which it names as a tied use but does not read. */
export function isKeptHalf({ parent: { opcode }, slot, isDef }: RegisterOperand): boolean {
  return opcode.is.mayLoad && !opcode.is.mayStore && opcode.image === undefined && !isDef && (slot?.tiedTo ?? -1) >= 0;
}

export function physicalOf(operand: RegisterOperand, subtarget: Subtarget): PhysicalRegister | undefined {
  const register = effectiveRegister(operand, subtarget);
  return register.virtual ? undefined : register;
}

/** Whether the caller counts on every result having arrived. A tail call leaves that to its callee. */
export function returnsToCaller({ is, canonical }: Opcode): boolean {
  return is.return && !is.call && !canonical.startsWith('S_ENDPGM');
}

function familyOf(opcode: Opcode): OpcodeFacts['family'] {
  const { is, canonical } = opcode;
  if (is.DS) return is.lgkmCount ? 'ds' : undefined;
  if (is.MUBUF && !is.mayLoad && !is.mayStore) return 'cacheControl';
  if (isVmem(opcode)) return 'vector';
  if (is.SMRD) return 'scalar';
  if (is.LDSDIR) return 'direct';
  if (is.EXP) return 'export';
  if (/^S_(?:SENDMSG|GET_BARRIER_STATE_)\w*$/.test(canonical)) return 'message';
  return /^S_BARRIER_(?:SIGNAL_ISFIRST_\w+|LEAVE)$/.test(canonical) ? 'barrier' : undefined;
}

function resultClassOf({ image, is }: Opcode): ResultClass {
  if (image?.operation.startsWith('IMAGE_BVH') === true) return 'bvh';
  return image !== undefined && (image.sampler || is.VSAMPLE || image.operation.includes('_MSAA_')) ? 'sample' : 'load';
}

function dsEvents(instruction: Instruction): CounterEvent[] {
  const { opcode } = instruction;
  const results = resultsOf(instruction);
  if (!counterFacts(opcode).alwaysGds && instruction.field('gds') === 0) return [writing('ds', 'lds', results)];
  const sources = opcode.is.mayStore ? ['addr', 'data0', 'data1'] : ['addr'];
  const held = registersOf(sources.map((name) => instruction.operand(name)));
  return [writing('ds', 'gds', results), holding('exp', 'gds', held)];
}

function vectorEvents(instruction: Instruction, subtarget: Subtarget): CounterEvent[] {
  const { opcode, memory, block } = instruction;
  const { is, canonical } = opcode;
  if (canonical === 'GLOBAL_INV') return [writing('load', 'invalidate', NONE)];
  if (canonical === 'GLOBAL_WB' || canonical === 'GLOBAL_WBINV') return [writing('store', 'write', NONE)];

  const { dma, resultClass = 'load' } = counterFacts(opcode);
  const writes = resultsOf(instruction);
  const inMemory = isVectorMemory(instruction);
  const inLds =
    is.FLAT &&
    is.lgkmCount &&
    !subtarget.has('tgsplit') &&
    (memory.length === 0 || memory.some((each) => mayBeInLds(each, block.fn)));
  const flat = inMemory && inLds && !dma;
  const events: CounterEvent[] = inLds ? [writing('ds', 'lds', writes, flat)] : [];
  if (!inMemory) return events;
  if (is.mayStore && (!is.mayLoad || is.atomicNoReturn) && !dma && subtarget.has('vscnt'))
    events.push(writing('store', mayBeScratch(instruction) ? 'scratch' : 'write', writes));
  else events.push(writing(counterOn(subtarget, resultClass), 'vector', writes, flat));
  if (is.mayStore && !is.FLAT && subtarget.generation <= 6)
    events.push(holding('exp', 'data', registersOf([instruction.operand(0)]).filter(isVector)));
  return events.concat(translation(instruction, 'vector', subtarget));
}

/** gfx1250 may replay an access until its address is translated, and needs all its sources for that. */
function translation({ operands }: Instruction, kind: EventKind, subtarget: Subtarget): readonly CounterEvent[] {
  if (!subtarget.has('wait-xcnt')) return NONE;
  const sources = registersOf(operands).filter(({ isDef }) => !isDef);
  return [holding('x', kind, sources)];
}

function mayBeScratch({ opcode: { is, image }, memory, block: { fn } }: Instruction): boolean {
  if (is.flatScratch) return true;
  if (is.flatGlobal || image !== undefined) return false;
  if (fn.context.irFunction?.attributes.has('amdgpu-no-flat-scratch-init') === true) return false;
  const mayBePrivate = (each: MemoryOperand): boolean => {
    const space = addressSpaceOf(each, fn) ?? AddressSpace.Flat;
    return space === AddressSpace.Private || (space === AddressSpace.Flat && !excludesPrivate(each, fn));
  };
  return memory.length === 0 || memory.some(mayBePrivate);
}

/** `!noalias.addrspace` lists half-open ranges of address spaces. */
function excludesPrivate({ metadata }: MemoryOperand, fn: MachineFunction): boolean {
  const node = metadata.find(({ keyword }) => keyword === '!noalias.addrspace')?.node;
  const text = (node && fn.context.file.module?.metadataText(node.value)) ?? '';
  return [...text.matchAll(/i32 (\d+),\s*i32 (\d+)/g)].some(
    ([, low, high]) => Number(low) <= AddressSpace.Private && AddressSpace.Private < Number(high),
  );
}

function exportKind(target: number): EventKind {
  if (target >= POSITION_TARGETS.first && target <= POSITION_TARGETS.last) return 'position';
  return target >= PARAMETER_TARGETS.first && target <= PARAMETER_TARGETS.last ? 'parameter' : 'export';
}

function resultsOf({ operands, opcode }: Instruction): RegisterOperand[] {
  return registersOf(operands.slice(0, opcode.defCount));
}

function definesScc({ isDef, register }: RegisterOperand): boolean {
  return isDef && register.name === 'scc';
}

function writing(counter: Counter, kind: EventKind, writes: readonly RegisterOperand[], flat = false): CounterEvent {
  return { counter, kind, writes, holds: NONE, flat };
}

function holding(counter: Counter, kind: EventKind, holds: readonly RegisterOperand[]): CounterEvent {
  return { counter, kind, writes: NONE, holds, flat: false };
}
