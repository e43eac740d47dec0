// Which accesses the machine scheduler tries to keep together.
import { findWrite } from '../../ir/effects';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand } from '../../ir/operands';
import { DWORD_BITS, DWORD_BYTES, specialRegister } from '../../target/amdgpu/registers';
import { BaseWrites } from './base-writes';
import { orderedWith } from './dependences';
import { IrPointers, type IrObject } from './ir-pointers';
import { locate, type Location } from './location';
import { addressSpaceOf } from './operands';

/** The two releases whose rules are known: the older stands for those up to it, the newer for the rest. */
type ClusterRule = 11 | 21;

interface Cluster {
  readonly rule: ClusterRule;
  /** In offset order, the access itself included. Empty if the scheduler does not cluster such accesses at all. */
  readonly members: readonly Instruction[];
}

interface Placed extends Location {
  readonly instruction: Instruction;
}

const DEFAULT_MAX_DWORDS = 8;
const FIRST_GENERATION_TO_CLUSTER_STORES = 11;

/** Nothing for an instruction that has no base and offset. */
export function clusterOf(access: Instruction, fn: MachineFunction): Cluster | undefined {
  const { subtarget, target } = fn;
  if (locate(access, subtarget) === undefined) return undefined;
  const rule = target.release <= 11 ? 11 : 21;
  const loads = access.opcode.is.mayLoad;
  if (!loads && rule === 21 && subtarget.generation < FIRST_GENERATION_TO_CLUSTER_STORES) return { rule, members: [] };

  const region = schedulingRegion(access, fn);
  const ordered = orderedWith(access, region);
  const sorted = region
    .filter((instruction) => !ordered.has(instruction))
    .filter(({ opcode: { is } }) => (loads ? is.mayLoad : is.mayStore))
    .flatMap((instruction) => {
      const location = locate(instruction, subtarget);
      if (location === undefined) return [];
      // The scheduler overlooks a scalar load's SGPR offset.
      return { ...location, base: instruction.opcode.is.SMRD ? location.base.slice(0, 1) : location.base, instruction };
    })
    .sort((a, b) => compareBases(a.base, b.base) || a.offset - b.offset);

  const pointers = new IrPointers(fn.context);
  const baseWrites = new BaseWrites(target);
  const maxDwords = maxClusterDwords(fn);
  let chain: Instruction[] = [];
  let bytes = 0;
  for (const [index, next] of sorted.entries()) {
    const last = sorted[index - 1];
    const joins =
      last !== undefined &&
      shareBase(last, next, rule, fn, pointers) &&
      baseWrites.areUnchanged(last.instruction, next.instruction) &&
      fits(rule, chain.length + 1, bytes + next.width, maxDwords);
    if (!joins && chain.includes(access)) break;
    if (!joins) [chain, bytes] = [[], 0];
    chain.push(next.instruction);
    bytes += next.width;
  }
  return { rule, members: chain };
}

function fits(rule: ClusterRule, count: number, bytes: number, maxDwords: number): boolean {
  if (rule === 11) return count <= (bytes <= DWORD_BYTES * count ? 5 : 4);
  return count * Math.ceil(Math.floor(bytes / count) / DWORD_BYTES) <= maxDwords;
}

function maxClusterDwords({ info, context }: MachineFunction): number {
  const attribute = Number.parseInt(context.irFunction?.attributes.get('amdgpu-max-memory-cluster-dwords') ?? '');
  const stated = info.machine?.maxMemoryClusterDWords;
  return stated ?? (Number.isNaN(attribute) ? DEFAULT_MAX_DWORDS : attribute);
}

function shareBase(a: Placed, b: Placed, rule: ClusterRule, fn: MachineFunction, pointers: IrPointers): boolean {
  const [first, second] = [a.base[0], b.base[0]];
  if (first === undefined || second === undefined) return rule === 21 && first === second;
  if (sameValue(first, second)) return true;
  const objectOf = ({ instruction: { memory } }: Placed): IrObject | undefined =>
    memory.length === 1 && memory[0]?.pointer ? pointers.resolve(memory[0].pointer)?.object : undefined;
  const spaceOf = ({ instruction: { memory } }: Placed): number | undefined =>
    memory[0] && addressSpaceOf(memory[0], fn);
  const object = objectOf(a);
  return object !== undefined && object.kind !== 'undefined' && object === objectOf(b) && spaceOf(a) === spaceOf(b);
}

function compareBases(a: readonly Operand[], b: readonly Operand[]): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const difference = rank(a[index] as Operand) - rank(b[index] as Operand);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

/** Physical registers, then virtual ones, then stack objects, each by number. */
function rank(operand: Operand): number {
  const span = 2 ** DWORD_BITS;
  if (operand.kind !== 'register')
    return 2 * span + (operand.kind === 'symbolic' && 'id' in operand.node ? operand.node.id.value : 0);
  return operand.register.virtual ? span + operand.register.id : (operand.register.units[0] ?? 0);
}

/** The instructions around one that the scheduler orders together. */
function schedulingRegion(instruction: Instruction, { target }: MachineFunction): Instruction[] {
  const exec = specialRegister(target, 'exec');
  const isBoundary = (other: Instruction): boolean =>
    other.opcode.is.terminator ||
    other.opcode.is.call ||
    /^S_SETREG|^S_SETPRIO|^S_SET_GPR_IDX/.test(other.opcode.canonical) ||
    (other.opcode.canonical === 'SCHED_BARRIER' && other.immediate(0) === 0n) ||
    findWrite(other, exec, target) !== undefined;
  let first = instruction;
  while (first.previous !== undefined && !isBoundary(first.previous)) first = first.previous;
  const region: Instruction[] = [];
  for (let next: Instruction | undefined = first; next !== undefined; next = next.next) {
    if (next !== instruction && isBoundary(next)) break;
    region.push(next);
  }
  return region;
}
