// A physical register has no one definition, so navigation follows the value that an operand holds.
import { reachedUses, reachingDefinitions, usesOfLiveIn } from '../../analysis/reaching-definitions';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import type { Span } from '../../syntax/span';

/** Each source starts a search of its own, and a long function can have thousands. */
const MAX_FOLLOWED_SOURCES = 50;

export interface Source {
  readonly span: Span;
  /** Absent for a live-in. */
  readonly instruction?: Instruction;
}

/** The live-ins and defs that reach an operand, in the order of the text. A def gives itself. */
export function reachingSources(fn: MachineFunction, operand: RegisterOperand): Source[] {
  const { defs, liveIns } = reachingDefinitions(fn, operand);
  const sources: Source[] = liveIns.map(({ span }) => ({ span }));
  return sources
    .concat(defs.map(({ span, parent }) => ({ span, instruction: parent })))
    .sort((a, b) => a.span.start - b.span.start);
}

/** The sources that reach an operand, and every use that they reach. */
export function physicalMentions(fn: MachineFunction, operand: RegisterOperand): (Span & { defines: boolean })[] {
  const { defs, liveIns } = reachingDefinitions(fn, operand);
  const uses = [
    ...defs.slice(0, MAX_FOLLOWED_SOURCES).map((def) => (def.kind === 'register' ? reachedUses(fn, def) : [])),
    ...liveIns
      .slice(0, MAX_FOLLOWED_SOURCES)
      .flatMap((liveIn) =>
        fn.blocks.filter((block) => block.liveIns.includes(liveIn)).map((block) => usesOfLiveIn(fn, block, liveIn)),
      ),
    operand.isDef ? [] : [operand],
  ];
  const sources = [...liveIns, ...defs].map(({ span }) => ({ ...span, defines: true }));
  return sources
    .concat([...new Set(uses.flat())].map(({ span }) => ({ ...span, defines: false })))
    .sort((a, b) => a.start - b.start);
}
