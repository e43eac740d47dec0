import { isHeader } from '../../analysis/hazards/terms';
import type { OperandInput } from '../../ir/edit/operand-lists';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { SymbolicOperand } from '../../ir/operands';
import { requiredOpcode } from '../common/required-opcode';

/** The wait states of llc's longest `S_NOP`. */
export const LONGEST_NOP = 16;
const LONGEST_BUNDLED_NOP = 8;
const SYMBOL_OFFSET = /\s*([+-])\s*(\d+)$/;

/** Puts new instructions beside one, with its location. Within its bundle they join it; after the last member not. */
export class Inserter {
  constructor(readonly copy: WorkingCopy) {}

  before(anchor: Instruction, name: string, operands: readonly OperandInput[] = []): Instruction {
    return this.keepOffsets(this.copy.insertBefore(anchor, this.create(anchor, name, operands)));
  }

  after(anchor: Instruction, name: string, operands: readonly OperandInput[] = []): Instruction {
    const { copy } = this;
    const { next, bundle, block } = anchor;
    const made = this.create(anchor, name, operands);
    if (bundle === undefined || next?.bundle === bundle) return this.keepOffsets(copy.insertAfter(anchor, made));
    return copy.insertAt(block, next, made);
  }

  nops(anchor: Instruction, waitStates: number): void {
    const longest = anchor.bundle !== undefined && isHeader(anchor.bundle) ? LONGEST_BUNDLED_NOP : LONGEST_NOP;
    for (let left = waitStates; left > 0; left -= longest) this.before(anchor, 'S_NOP', [Math.min(left, longest) - 1]);
  }

  private create(anchor: Instruction, name: string, operands: readonly OperandInput[]): Instruction {
    return this.copy.create(requiredOpcode(this.copy.target, name), operands, { notes: debugLocationOf(anchor) });
  }

  /** After `S_GETPC_B64`, the offset of a global holds the distance between the two instructions. */
  private keepOffsets(made: Instruction): Instruction {
    const { bundle } = made;
    const readsPc = (member: Instruction): boolean => member.opcode.canonical === 'S_GETPC_B64';
    let above = made;
    while (bundle !== undefined && above !== bundle && !readsPc(above)) above = above.previous as Instruction;
    if (!readsPc(above)) return made;
    for (let at = made.next; at !== undefined && at.bundle === bundle && !readsPc(at); at = at.next) {
      for (const operand of at.operands) {
        if (operand.kind !== 'symbolic' || operand.node.kind !== 'global') continue;
        this.copy.replaceOperand(operand, new SymbolicOperand(operand.node, movedBy(operand.text, made.opcode.bytes)));
      }
    }
    return made;
  }
}

function movedBy(global: string, bytes: number): string {
  const [written = '', sign = '+', digits = '0'] = SYMBOL_OFFSET.exec(global) ?? [];
  const offset = (sign === '-' ? -BigInt(digits) : BigInt(digits)) + BigInt(bytes);
  const symbol = global.slice(0, global.length - written.length);
  return offset === 0n ? symbol : offset < 0n ? `${symbol} - ${-offset}` : `${symbol} + ${offset}`;
}
