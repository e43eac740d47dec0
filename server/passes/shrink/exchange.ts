// Finds three moves that exchange two registers, and what keeps them from becoming a swap.
import { maskClobbers } from '../../ir/effects';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { overlap, sameValue, sharesRegister, type Operand, type RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { DWORD_BITS, HALF_BITS, specialRegister } from '../../target/amdgpu/registers';
import type { Opcode } from '../../target/model';
import { isLabelled } from '../common/labels';
import { fitsRegisterClass } from '../common/legality';
import { isAllocated, isVgpr } from './facts';
import { blocked, type Blocker } from './outcome';
import type { SwapReason } from './reasons';

/** How many instructions after the first move llc looks for the last. */
export const SWAP_WINDOW = 16;
const SWAPPABLE_MOVES = new Set(['COPY', 'V_MOV_B32_e32', 'V_MOV_B16_t16_e32']);
const ANY_MOVE = /^(?:COPY$|[SV]_MOV_B(?:16|32|64)(?:_|$))/;

interface Move {
  readonly instruction: Instruction;
  readonly to: RegisterOperand;
  readonly from: RegisterOperand;
}

/** Three moves that look like `T = X`, `X = Y`, `Y = T`, though their registers may only overlap. */
export interface Exchange {
  readonly save: Move;
  readonly overwrite: Move;
  readonly restore: Move;
  /** How many instructions `restore` comes after `save`. */
  readonly distance: number;
}

export function isSwappableMove(opcode: Opcode): boolean {
  return SWAPPABLE_MOVES.has(opcode.canonical);
}

/** The exchange that starts at `first` and can become a swap, if there is one. */
export function findSwap(fn: MachineFunction, first: Instruction): Exchange | undefined {
  const source = first.register('src0') ?? first.register(1);
  if (!isVgpr(source) || !fn.subtarget.has('gfx9-insts')) return undefined;
  const exchange = findExchange(fn, first, SWAP_WINDOW);
  return exchange && !findSwapBlocker(fn, exchange) ? exchange : undefined;
}

/** The exchange that starts at `first` and ends within `window` instructions in the order of the text. */
export function findExchange(fn: MachineFunction, first: Instruction, window: number): Exchange | undefined {
  const save = asMove(first);
  if (save === undefined) return undefined;
  const overwrites: Move[] = [];
  let distance = 0;
  for (let next = following(fn, first); next !== undefined && distance < window; next = following(fn, next)) {
    if (next.opcode.is.debug) continue;
    distance++;
    const [result] = next.operands;
    // Until X is overwritten, only an instruction that writes it is of interest.
    if (overwrites.length === 0 && !(result?.kind === 'register' && overlap(result, save.from))) continue;
    const move = asMove(next);
    if (move === undefined) continue;
    const overwrite = overlap(move.from, save.to) && overwrites.find(({ from }) => overlap(from, move.to));
    if (overwrite) return { save, overwrite, restore: move, distance };
    if (overlap(move.to, save.from)) overwrites.push(move);
  }
  return undefined;
}

export function swapOpcodeName({ save }: Exchange): string {
  return save.to.bits === HALF_BITS ? 'V_SWAP_B16' : 'V_SWAP_B32';
}

export function findSwapBlocker(fn: MachineFunction, exchange: Exchange): Blocker<SwapReason> | undefined {
  return (
    findMoveBlocker(fn, exchange) ??
    findRegisterBlocker(fn, exchange) ??
    findImplicitBlocker(fn, exchange) ??
    findInterference(fn, exchange)
  );
}

function findMoveBlocker(fn: MachineFunction, exchange: Exchange): Blocker<SwapReason> | undefined {
  const { save, overwrite, restore, distance } = exchange;
  if (!fn.subtarget.has('gfx9-insts')) return blocked('no-swap-instruction', save.instruction);
  const notVgpr = [save.from, restore.to].find((operand) => operand.file !== 'vgpr');
  if (notVgpr !== undefined) return blocked('not-vgpr', notVgpr);
  for (const { instruction } of [save, overwrite, restore]) {
    if (!isSwappableMove(instruction.opcode)) return blocked('other-move', instruction);
    if (instruction.isBundled) return blocked('bundled', instruction);
    if (instruction.block !== save.instruction.block) return blocked('other-block', instruction);
  }
  const labelled = [overwrite.instruction, restore.instruction].find(isLabelled);
  if (labelled !== undefined) return blocked('labelled', labelled);
  return distance > SWAP_WINDOW ? blocked('too-far', restore.instruction) : undefined;
}

function findRegisterBlocker(fn: MachineFunction, exchange: Exchange): Blocker<SwapReason> | undefined {
  const { save, overwrite, restore } = exchange;
  const { subtarget, target } = fn;
  if (!sameValue(overwrite.to, save.from)) return blocked('other-part', overwrite.to);
  if (!sameValue(restore.from, save.to)) return blocked('other-part', restore.from);
  if (!sameValue(restore.to, overwrite.from)) return blocked('other-part', restore.to);
  if (overlap(save.from, restore.to)) return blocked('overlapping-registers', overwrite.from);
  if (overlap(save.from, save.to)) return blocked('overlapping-registers', save.to);
  const { bits = 0 } = save.to;
  const whole = bits === HALF_BITS || (bits > 0 && bits % DWORD_BITS === 0);
  const odd = [save.from, restore.to].find((operand) => !whole || operand.bits !== bits);
  if (odd !== undefined) return blocked('unequal-sizes', odd);

  const opcode = target.canonicalOpcode(swapOpcodeName(exchange));
  const slot = opcode?.slots[0];
  if (!opcode || !slot || !subtarget.hasEncoding(opcode)) return blocked('no-swap-instruction', save.instruction);
  if (bits !== HALF_BITS) return undefined;
  const half = [save.from, restore.to].find(
    (part) => part.register.virtual || !fitsRegisterClass(subtarget, slot, part),
  );
  return half && blocked('half-not-encodable', half);
}

/** The implicit operands of the three moves themselves. */
function findImplicitBlocker(fn: MachineFunction, exchange: Exchange): Blocker<SwapReason> | undefined {
  const { save, overwrite, restore } = exchange;
  const exec = specialRegister(fn.target, 'exec');
  for (const move of [save, overwrite, restore]) {
    for (const operand of move.instruction.operands.slice(move.instruction.explicitCount)) {
      if (move === overwrite && (save.to.bits ?? 0) > DWORD_BITS) return blocked('implicit-on-wide-copy', operand);
      if (operand.kind !== 'register') continue;
      if (operand.register.name === 'm0' && !operand.isDef) return blocked('indexed-move', operand);
      if (!operand.isDef) continue;
      if (operand.physicalRegister?.overlaps(exec) === true) return blocked('exec-changes', operand);
      // The IMPLICIT_DEF that stands in for this def emits no code, but until allocation it means "undefined".
      const undefinesResult = move === restore && (overlap(operand, save.from) || overlap(operand, restore.to));
      if (undefinesResult && !isAllocated(fn)) return blocked('result-redefined', operand);
    }
  }
  return undefined;
}

function findInterference(fn: MachineFunction, exchange: Exchange): Blocker<SwapReason> | undefined {
  const { save, overwrite, restore } = exchange;
  for (let between = save.instruction.next; between && between !== restore.instruction; between = between.next) {
    if (between.opcode.is.debug) continue;
    for (const operand of between.operands) {
      if (operand === overwrite.to || operand === overwrite.from) continue;
      const reason = interferenceOf(fn, operand, exchange);
      if (reason !== undefined) return blocked(reason, operand);
    }
  }
  return undefined;
}

function interferenceOf(fn: MachineFunction, operand: Operand, exchange: Exchange): SwapReason | undefined {
  const { save, overwrite, restore } = exchange;
  const { target } = fn;
  if (operand.kind === 'symbolic') {
    const clobbers = ({ register }: RegisterOperand): boolean =>
      !register.virtual && [register, ...register.subRegisters].some((part) => maskClobbers(operand, part, target));
    return [save.to, save.from, restore.to].some(clobbers) ? 'clobbered-by-call' : undefined;
  }
  if (operand.kind !== 'register') return undefined;
  const ofOverwrite = operand.parent === overwrite.instruction;
  if (operand.isDef) {
    if (operand.physicalRegister?.overlaps(specialRegister(target, 'exec')) === true) return 'exec-changes';
    if (writes(operand, save.from) || (!ofOverwrite && writes(operand, restore.to))) return 'written-between';
    if (!overlap(operand, save.to)) return undefined;
    return operand.isImplicit ? 'temporary-redefined' : 'temporary-overwritten';
  }
  if (overlap(operand, save.from) || (!ofOverwrite && overlap(operand, restore.to))) return 'read-between';
  return operand.has(RegisterFlag.Killed) && sharesRegister(operand.register, save.to.register)
    ? 'temporary-killed'
    : undefined;
}

/** An `undef` def of one part leaves the other parts undefined. */
function writes(def: RegisterOperand, part: RegisterOperand): boolean {
  return def.has(RegisterFlag.Undef) ? sharesRegister(def.register, part.register) : overlap(def, part);
}

function asMove(instruction: Instruction): Move | undefined {
  const { opcode } = instruction;
  if (!isSwappableMove(opcode) && !ANY_MOVE.test(opcode.canonical)) return undefined;
  const to = instruction.register(0);
  const from = instruction.register(Math.max(1, opcode.slotIndex('src0')));
  return to && from && { instruction, to, from };
}

/** The next instruction, in this block or at the start of the next one. */
function following(fn: MachineFunction, instruction: Instruction): Instruction | undefined {
  return instruction.next ?? fn.blocks[instruction.block.index + 1]?.first;
}
