// Finds three moves that exchange two registers.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { overlap, type RegisterOperand } from '../../ir/operands';
import { HALF_BITS } from '../../target/amdgpu/registers';
import type { Opcode } from '../../target/model';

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

export function isAnyMove(opcode: Opcode): boolean {
  return ANY_MOVE.test(opcode.canonical);
}

export function isSwappableMove(opcode: Opcode): boolean {
  return SWAPPABLE_MOVES.has(opcode.canonical);
}

/** The exchange that starts at `first` and ends within `window` instructions in the order of the text. */
export function findExchange(fn: MachineFunction, first: Instruction, window: number): Exchange | undefined {
  const save = asMove(first);
  if (save === undefined) return undefined;
  const overwrites: Move[] = [];
  let distance = 0;
  for (let next = following(fn, first); next !== undefined && distance < window; next = following(fn, next)) {
    if (next.opcode.is.debug) continue;
    if (!next.opcode.known) return undefined;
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

function asMove(instruction: Instruction): Move | undefined {
  const { opcode } = instruction;
  if (!isAnyMove(opcode)) return undefined;
  const to = instruction.register(0);
  const from = instruction.register(Math.max(1, opcode.slotIndex('src0')));
  return to && from && { instruction, to, from };
}

/** The next instruction, in this block or at the start of the next one. */
function following(fn: MachineFunction, instruction: Instruction): Instruction | undefined {
  return instruction.next ?? fn.blocks[instruction.block.index + 1]?.first;
}
