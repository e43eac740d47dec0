// Constant-offset promotion: flat accesses at different constants from one base get one address and an offset each.
import { memoryOpcode } from '../../analysis/memory/opcodes';
import { findWrite } from '../../ir/effects';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Block } from '../../ir/function';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand, type Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { SLICE, type Steps } from '../../ir/steps';
import type { VirtualRegister } from '../../ir/virtual-register';
import { RegisterFlag } from '../../syntax/body/nodes';
import { flatOffsetRange } from '../../target/amdgpu/field-ranges';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import { DWORD_BITS, specialRegister, vectorClass } from '../../target/amdgpu/registers';
import type { Opcode, RegisterClass, SubRegIndex, Subtarget } from '../../target/model';
import { Builder, deadDef, lastUse } from './builder';
import { Peers, type OffsetRange, type Peer } from './peers';
import { splitAddress, type SplitAddress } from './split-address';

export interface Promotion {
  /** The address that they will share. It is computed before the first of them. */
  readonly address: SplitAddress;
  readonly accesses: readonly Peer[];
}

/** Where planned promotions would put accesses. `base` names the shared address. */
export type Promoted = ReadonlyMap<Instruction, PromotedAccess>;

interface PromotedAccess {
  readonly base: string;
  readonly offset: number;
  readonly peer: Peer;
  readonly address: SplitAddress;
}

export const NOTHING_PROMOTED: Promoted = new Map();

/** The promotions of a block, in llc's order. A later one may take an access over from an earlier one. */
export function* planPromotions(block: Block, subtarget: Subtarget): Steps<Promotion[]> {
  if (!subtarget.has('flat-inst-offsets')) return [];
  const promotions: Promotion[] = [];
  for (const accesses of yield* findPeers(block, subtarget)) {
    const range = offsetRange((accesses[0] as Peer).instruction.opcode, subtarget);
    const peers = new Peers(accesses, range);
    const anchors = new Set<Peer>();
    for (const [index, access] of accesses.entries()) {
      if (index % SLICE === SLICE - 1) yield;
      if (!peers.take(access) || anchors.has(access) || access.address.constant === 0n) continue;
      const anchor = peers.findAnchor(access);
      if (anchor === undefined) continue;
      anchors.add(anchor);
      promotions.push({ address: anchor.address, accesses: [access].concat(peers.takeAround(anchor)) });
    }
  }
  return promotions;
}

export function* foresee(promotions: readonly Promotion[]): Steps<Promoted> {
  const promoted = new Map<Instruction, PromotedAccess>();
  for (const [index, { address, accesses }] of promotions.entries()) {
    const base = `promotion ${index}`;
    for (const peer of accesses) {
      promoted.set(peer.instruction, { base, offset: Number(peer.address.constant - address.constant), peer, address });
    }
    yield;
  }
  return promoted;
}

export function promote(copy: WorkingCopy, { address, accesses }: Promotion): void {
  const first = (accesses[0] as Peer).instruction;
  const shared = writeAddress(copy, address, first);
  for (const { instruction, address: own } of accesses) {
    copy.replaceOperand(instruction.operand('vaddr') as Operand, new RegisterOperand(shared));
    copy.replaceOperand(instruction.operand('offset') as Operand, own.constant - address.constant);
  }
}

/** The bases are read later than before, so what was their last use may be so no more. */
export function keepBasesAlive(copy: WorkingCopy, promotions: readonly Promotion[]): void {
  const bases = new Set(promotions.flatMap(({ address }) => [address.low.register, address.high.register]));
  for (const base of bases) if (base.virtual) copy.clearKillFlags(base);
}

/** The accesses with one opcode and base. An address computed for some lanes is no use once `$exec` has changed. */
function* findPeers(block: Block, { target }: Subtarget): Steps<Peer[][]> {
  const exec = specialRegister(target, 'exec');
  const groups = new Map<string, Peer[]>();
  let execWrites = 0;
  let count = 0;
  for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
    if (++count % SLICE === 0) yield;
    if (groups.size > 0 && !instruction.opcode.is.call && findWrite(instruction, exec, target) !== undefined)
      execWrites++;
    const address = splitAddress(instruction);
    if (address === undefined || instruction.isBundled) continue;
    const key = `${instruction.opcode.name} ${baseKey(address.low)} ${baseKey(address.high)} ${execWrites}`;
    const group = groups.get(key) ?? [];
    group.push({ instruction, address, order: count });
    groups.set(key, group);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** An address that is computed from an `undef` base is no use to an access whose base is defined. */
function baseKey(base: RegisterOperand): string {
  return base.has(RegisterFlag.Undef) ? `undef ${operandName(base)}` : operandName(base);
}

function offsetRange(opcode: Opcode, subtarget: Subtarget): OffsetRange {
  const flat = memoryOpcode(opcode).encoding === 'flat';
  if (flat && subtarget.has('flat-segment-offset-bug')) return { min: 0n, max: 0n };
  const { min, max } = flatOffsetRange(subtarget.generation, flat);
  return { min: BigInt(min), max: BigInt(max) };
}

function writeAddress(copy: WorkingCopy, { low, high, constant }: SplitAddress, before: Instruction): VirtualRegister {
  const { subtarget, target } = copy;
  const builder = new Builder(copy, before, debugLocationOf(before));
  const [lowConstant, highConstant] = [constant, constant >> 32n].map((half) => {
    const value = BigInt.asIntN(DWORD_BITS, half);
    return isInlineConstant(value, 'i32', subtarget) ? value : builder.constant(value);
  });
  const mask = subtarget.waveSize === 32 ? 'sreg_32_xm0_xexec' : 'sreg_64_xexec';
  const [carry, unusedCarry] = [builder.register(mask), builder.register(mask)];
  const [lowSum, highSum] = [builder.register('vgpr_32'), builder.register('vgpr_32')];
  const use = (base: RegisterOperand): RegisterOperand => base.with({ flags: base.flags & RegisterFlag.Undef });
  builder.insert('V_ADD_CO_U32_e64', {
    vdst: registerDef(lowSum),
    sdst: registerDef(carry),
    src0: use(low),
    src1: lowConstant,
  });
  builder.insert('V_ADDC_U32_e64', {
    vdst: registerDef(highSum),
    sdst: deadDef(unusedCarry),
    src0: use(high),
    src1: highConstant,
    src2: lastUse(carry),
  });
  return builder.sequence(vectorClass(subtarget, 'vgpr', 2 * DWORD_BITS) as RegisterClass, [
    [new RegisterOperand(lowSum), target.subRegIndex('sub0') as SubRegIndex],
    [new RegisterOperand(highSum), target.subRegIndex('sub1') as SubRegIndex],
  ]);
}
