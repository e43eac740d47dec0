// How the generators spell a function and an instruction.
import { implicitOperands } from '../../server/ir/edit/operand-lists';
import { printDefs, printRegister } from '../../server/ir/print';
import type { Opcode, OperandSlot } from '../../server/target/model';

/** One function, as a YAML document. `keys` are the lines of its header; labels and instructions are indented here. */
export function functionDocument(name: string, keys: readonly string[], lines: readonly string[]): string {
  const body = lines.map((line) => line && `${line.startsWith('bb.') ? '  ' : '    '}${line}`);
  return ['---', `name: ${name}`, ...keys, 'body: |', ...body, '...', ''].join('\n');
}

/** The text for each of so many seeds, from the first on. */
export function forSeeds(first: number, count: number, generate: (seed: number) => string): string {
  return Array.from({ length: count }, (_, index) => generate(first + index)).join('');
}

/** A text for each of the opcode's slots. A tied operand repeats its def, and is not asked for. */
export function explicitOperands({ slots }: Opcode, operandOf: (slot: OperandSlot) => string): string[] {
  const operands: string[] = [];
  for (const slot of slots) operands.push(operands[slot.tiedTo] ?? operandOf(slot));
  return operands;
}

/** The implicit operands that the opcode declares come between the `explicit` ones and the `extra` ones. */
export function instructionText(opcode: Opcode, explicit: readonly string[], extra: readonly string[] = []): string {
  const implicit = implicitOperands(opcode).map((operand) => printRegister(operand, false));
  const uses = [...explicit.slice(opcode.defCount), ...implicit, ...extra];
  return `${printDefs(explicit.slice(0, opcode.defCount))}${opcode.name} ${uses.join(', ')}`.trimEnd();
}
