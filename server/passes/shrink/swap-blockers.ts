// What keeps an exchange of two registers from becoming a swap.
import { maskClobbers } from '../../ir/effects';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { overlap, sameValue, sharesRegister, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { RegisterFlag } from '../../syntax/body/nodes';
import { DWORD_BITS, HALF_BITS, specialRegister } from '../../target/amdgpu/registers';
import { blocker, type Blocker } from '../blocker';
import { findLabel } from '../common/labels';
import { fitsRegisterClass } from '../common/legality';
import { isSwappableMove, SWAP_WINDOW, swapOpcodeName, type Exchange } from './exchange';
import { isAllocated, TRUE16_VGPR_LIMIT } from './facts';
import { sceneOf, type Scene } from './reasons';

const SWAP_REASONS = {
  'no-swap-instruction': ({ fn }, exchange) =>
    `${fn.subtarget.label} has no ${swapOpcodeName(exchange)} in LLVM ${fn.target.release}`,
  'not-vgpr': ({ name, line }) => `only VGPRs can be swapped, and ${name} on line ${line} is not known to be one`,
  'other-move': ({ name, line }) =>
    `line ${line} is a ${name}, and only COPY, V_MOV_B32_e32 and V_MOV_B16_t16_e32 take part in a swap`,
  bundled: ({ line }) => `the move on line ${line} is part of a bundle`,
  'other-block': ({ line }) => `the move on line ${line} is in another block`,
  'too-far': ({ line }, { distance }) =>
    `the move on line ${line} comes ${distance} instructions after the first, and the pass looks at ${SWAP_WINDOW}`,
  'other-part': ({ name, line }) => `${name} on line ${line} only overlaps the register of the move before it`,
  'overlapping-registers': ({ name, line }, { save }) => `${name} on line ${line} overlaps ${operandName(save.from)}`,
  'unequal-sizes': ({ name, line }, { save }) =>
    `${name} on line ${line} and ${operandName(save.to)} are not both a half or the same number of dwords`,
  'half-not-encodable': ({ name }) =>
    `V_SWAP_B16 takes only halves of the first ${TRUE16_VGPR_LIMIT} physical VGPRs, not ${name}`,
  'implicit-on-wide-copy': ({ name, line }) =>
    `the copy on line ${line} would become several swaps, which cannot share its implicit ${name}`,
  'indexed-move': ({ line }) => `the move on line ${line} reads $m0, so it may be indexed`,
  'result-redefined': ({ name, line }) =>
    `the implicit def of ${name} on line ${line} would leave the swap's result undefined`,
  'exec-changes': ({ name, line }) => `line ${line} writes ${name}, so the moves may act on different lanes`,
  'clobbered-by-call': ({ line }) => `the call on line ${line} does not preserve all three registers`,
  'read-between': ({ name, line }) => `line ${line} reads ${name} during the exchange`,
  'written-between': ({ name, line }) => `line ${line} writes ${name} during the exchange`,
  'temporary-overwritten': ({ name, line }) => `line ${line} writes ${name} before the last move reads it`,
  'temporary-redefined': ({ name, line }) => `line ${line} implicitly redefines ${name} before the last move reads it`,
  'temporary-killed': ({ name, line }) => `${name} is killed on line ${line}, before the last move reads it`,
} satisfies Record<string, (scene: Scene, exchange: Exchange) => string>;

type SwapReason = keyof typeof SWAP_REASONS;

export function findSwapBlocker(fn: MachineFunction, exchange: Exchange): Blocker | undefined {
  return (
    findMoveBlocker(fn, exchange) ??
    findRegisterBlocker(fn, exchange) ??
    findImplicitBlocker(fn, exchange) ??
    findInterference(fn, exchange)
  );
}

function findMoveBlocker(fn: MachineFunction, exchange: Exchange): Blocker | undefined {
  const { save, overwrite, restore, distance } = exchange;
  if (!fn.subtarget.has('gfx9-insts')) return blocked(exchange, 'no-swap-instruction', save.instruction);
  const notVgpr = [save.from, restore.to].find((operand) => operand.file !== 'vgpr');
  if (notVgpr !== undefined) return blocked(exchange, 'not-vgpr', notVgpr);
  for (const { instruction } of [save, overwrite, restore]) {
    if (!isSwappableMove(instruction.opcode)) return blocked(exchange, 'other-move', instruction);
    if (instruction.isBundled) return blocked(exchange, 'bundled', instruction);
    if (instruction.block !== save.instruction.block) return blocked(exchange, 'other-block', instruction);
  }
  const label = findLabel(overwrite.instruction, restore.instruction);
  if (label !== undefined) return label;
  return distance > SWAP_WINDOW ? blocked(exchange, 'too-far', restore.instruction) : undefined;
}

function findRegisterBlocker(fn: MachineFunction, exchange: Exchange): Blocker | undefined {
  const { save, overwrite, restore } = exchange;
  const { subtarget, target } = fn;
  if (!sameValue(overwrite.to, save.from)) return blocked(exchange, 'other-part', overwrite.to);
  if (!sameValue(restore.from, save.to)) return blocked(exchange, 'other-part', restore.from);
  if (!sameValue(restore.to, overwrite.from)) return blocked(exchange, 'other-part', restore.to);
  if (overlap(save.from, restore.to)) return blocked(exchange, 'overlapping-registers', overwrite.from);
  if (overlap(save.from, save.to)) return blocked(exchange, 'overlapping-registers', save.to);
  const { bits = 0 } = save.to;
  const whole = bits === HALF_BITS || (bits > 0 && bits % DWORD_BITS === 0);
  const odd = [save.from, restore.to].find((operand) => !whole || operand.bits !== bits);
  if (odd !== undefined) return blocked(exchange, 'unequal-sizes', odd);

  const opcode = target.canonicalOpcode(swapOpcodeName(exchange));
  const slot = opcode?.slots[0];
  if (!opcode || !slot || !subtarget.hasEncoding(opcode))
    return blocked(exchange, 'no-swap-instruction', save.instruction);
  if (bits !== HALF_BITS) return undefined;
  const half = [save.from, restore.to].find(
    (part) => part.register.virtual || !fitsRegisterClass(subtarget, slot, part),
  );
  return half && blocked(exchange, 'half-not-encodable', half);
}

/** The implicit operands of the three moves themselves. */
function findImplicitBlocker(fn: MachineFunction, exchange: Exchange): Blocker | undefined {
  const { save, overwrite, restore } = exchange;
  const exec = specialRegister(fn.target, 'exec');
  for (const move of [save, overwrite, restore]) {
    for (const operand of move.instruction.operands.slice(move.instruction.explicitCount)) {
      if (move === overwrite && (save.to.bits ?? 0) > DWORD_BITS)
        return blocked(exchange, 'implicit-on-wide-copy', operand);
      if (operand.kind !== 'register') continue;
      if (operand.register.name === 'm0' && !operand.isDef) return blocked(exchange, 'indexed-move', operand);
      if (!operand.isDef) continue;
      if (operand.physicalRegister?.overlaps(exec) === true) return blocked(exchange, 'exec-changes', operand);
      // The IMPLICIT_DEF that stands in for this def emits no code, but until allocation it means "undefined".
      const undefinesResult = move === restore && (overlap(operand, save.from) || overlap(operand, restore.to));
      if (undefinesResult && !isAllocated(fn)) return blocked(exchange, 'result-redefined', operand);
    }
  }
  return undefined;
}

function findInterference(fn: MachineFunction, exchange: Exchange): Blocker | undefined {
  const { save, overwrite, restore } = exchange;
  for (let between = save.instruction.next; between && between !== restore.instruction; between = between.next) {
    if (between.opcode.is.debug) continue;
    for (const operand of between.operands) {
      if (operand === overwrite.to || operand === overwrite.from) continue;
      const reason = interferenceOf(fn, operand, exchange);
      if (reason !== undefined) return blocked(exchange, reason, operand);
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

function blocked(exchange: Exchange, reason: SwapReason, culprit: Operand | Instruction): Blocker {
  return blocker(reason, culprit, (lineOf) => SWAP_REASONS[reason](sceneOf(culprit, lineOf), exchange));
}
