import type { Instruction } from '../../ir/instruction';
import type { AliasAnalysis, AliasReason } from './alias';

interface Aliasing {
  readonly instruction: Instruction;
  readonly reason: AliasReason;
}

/** How many instructions to look at on each side of an access. */
const NEARBY_INSTRUCTIONS = 64;

/** The instructions near an access, in its block, that it may alias. The nearest come first. */
export function* nearbyAliases(instruction: Instruction, alias: AliasAnalysis): Generator<Aliasing> {
  const access = alias.accessOf(instruction);
  let { previous, next } = instruction;
  for (let steps = 0; steps < NEARBY_INSTRUCTIONS; steps++) {
    for (const other of [previous, next]) {
      const { mayLoad, mayStore, call } = other?.opcode.is ?? {};
      if (other === undefined || !(mayLoad || mayStore || call || other.isInlineAsm)) continue;
      const otherAccess = alias.accessOf(other);
      // Each direction that shows them apart is a proof.
      const reason = alias.mayAlias(otherAccess, access) && alias.mayAlias(access, otherAccess);
      if (reason !== undefined) yield { instruction: other, reason };
    }
    previous = previous?.previous;
    next = next?.next;
  }
}
