import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { LineOf } from '../../passes/blocker';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { codeBlock } from './markdown';

/** Where a hover is. Its sections each give Markdown paragraphs. */
export interface Scene {
  readonly snapshot: Snapshot;
  readonly placed: PlacedFunction;
  readonly fn: MachineFunction;
  readonly lineOf: LineOf;
}

export function quoteInstructions({ fn }: Scene, instructions: readonly Instruction[]): string {
  return codeBlock(instructions.map(({ span }) => fn.document.text.slice(span.start, span.end)).join('\n'));
}
