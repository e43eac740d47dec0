import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { MemoryFlag, type MemoryOperand } from '../../syntax/body/nodes';
import { distance, IrPointers } from './ir-pointers';
import { memoryOpcode } from './opcodes';
import { addressSpaceOf, alignment, isOrdered, memoryBytes, resized, sameFlags, sharedMetadata } from './operands';

/**
 * Whether an instruction's memory operands are pieces of its one access. Otherwise they are a read2's two places, a
 * load and a store, or alternatives of which only one happens, as tail merging leaves them.
 */
export function describesOneAccessInPieces({ opcode, memory }: Instruction, fn: MachineFunction): boolean {
  const { bytes, twoOffsets } = memoryOpcode(opcode);
  const [first] = memory;
  if (first === undefined || memory.length < 2 || bytes === undefined || twoOffsets) return false;
  const direction = MemoryFlag.Load | MemoryFlag.Store;
  return memory.every(
    (piece) => ((piece.flags ^ first.flags) & direction) === 0 && (memoryBytes(piece, fn) ?? bytes) < bytes,
  );
}

/** The one memory operand that says what an instruction's several do, if there is one. */
export function combineMemoryOperands(instruction: Instruction, fn: MachineFunction): MemoryOperand | undefined {
  const { memory, opcode } = instruction;
  const [first] = memory;
  if (first === undefined || !describesOneAccessInPieces(instruction, fn)) return undefined;
  const alike = (piece: MemoryOperand): boolean =>
    sameFlags(piece, first) &&
    !isOrdered(piece) &&
    piece.ordering === undefined &&
    addressSpaceOf(piece, fn) === addressSpaceOf(first, fn);
  const total = memory.reduce((sum, piece) => sum + (memoryBytes(piece, fn) ?? 0), 0);
  const lowest = memory.every(alike) && total === memoryOpcode(opcode).bytes ? lowestPiece(memory, fn) : undefined;
  if (lowest === undefined) return undefined;
  const metadata = lowest.metadata.filter(
    (entry) => entry.keyword !== '!range' && memory.every((piece) => sharedMetadata(lowest, piece).includes(entry)),
  );
  return { ...resized(lowest, total, fn), metadata };
}

/** Nothing unless the pieces are shown to lie end to end. */
function lowestPiece(pieces: readonly MemoryOperand[], fn: MachineFunction): MemoryOperand | undefined {
  if (pieces.every(({ pointer }) => pointer === undefined || pointer.kind === 'unknownAddress')) {
    // Nothing tells which is first, so only the weakest alignment is certain.
    return pieces.reduce((a, b) =>
      b.offset < a.offset || (b.offset === a.offset && alignment(b, fn) < alignment(a, fn)) ? b : a,
    );
  }
  const pointers = new IrPointers(fn.context);
  const placed = [];
  for (const piece of pieces) {
    const start = pointerDistance(pieces[0] as MemoryOperand, piece, pointers);
    if (start === undefined) return undefined;
    placed.push({ piece, start: start + piece.offset, end: start + piece.offset + (memoryBytes(piece, fn) ?? 0) });
  }
  const sorted = placed.toSorted((a, b) => a.start - b.start);
  return sorted.every(({ start }, index) => index === 0 || start === sorted[index - 1]?.end)
    ? sorted[0]?.piece
    : undefined;
}

function pointerDistance(
  { pointer: from }: MemoryOperand,
  { pointer: to }: MemoryOperand,
  pointers: IrPointers,
): number | undefined {
  if (from === undefined || to === undefined) return undefined;
  if (from.text === to.text) return 0;
  const [first, second] = [pointers.resolve(from), pointers.resolve(to)];
  if (first === undefined || first.object !== second?.object) return undefined;
  const { offset, period } = distance(first, second);
  return period === undefined ? offset : undefined;
}
