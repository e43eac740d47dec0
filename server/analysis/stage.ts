// What a function's own text tells of whether llc has inserted its waits and nops. No header key does.
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Opcode } from '../target/model';
import { reversePostorder } from './control-flow';

export interface StageEvidence {
  /** On `si-insert-waitcnts`. `doubtful` code lacks most waits, as it would if they were still to come. */
  readonly vote: 'finished' | 'unfinished' | 'doubtful' | 'none';
  /** The grounds of the vote, as a clause. */
  readonly reason: string;
  /** An opcode of it that llc lowers before `post-RA-hazard-rec`. */
  readonly pseudo?: string;
  /** What it has that only `post-RA-hazard-rec` or a later pass writes. */
  readonly lateWork?: string;
}

const GONE_BEFORE_WAITS = /^(?:COPY|S_WAITCNT_lds_direct|S_WAIT\w+_soft)$/;
const GONE_BEFORE_HAZARDS =
  /^(?:SI_(?!(?:CALL|TCRETURN\w*|RETURN_TO_EPILOG|MASKED_UNREACHABLE)$)\w+|\w+_term|\w+_PSEUDO)$/;

export function stageEvidence(fn: MachineFunction): StageEvidence {
  const early = earlySign(fn);
  if (early !== undefined) return { vote: 'unfinished', reason: `it has ${early}` };
  const pseudo = reachable(fn, ({ canonical }) => GONE_BEFORE_HAZARDS.test(canonical))?.opcode.name;
  const vote = { vote: 'none', reason: 'nothing in it needs a wait' } as const;
  return { ...vote, pseudo, lateWork: pseudo === undefined ? lateWork(fn) : undefined };
}

function earlySign(fn: MachineFunction): string | undefined {
  // Finished code may still declare the virtual registers that it once had.
  if (fn.registers.some(({ defs, uses }) => defs.count + uses.count > 0)) return 'virtual registers';
  const early = reachable(fn, ({ canonical }) => GONE_BEFORE_WAITS.test(canonical));
  if (early !== undefined) return `\`${early.opcode.name}\``;
  const { stack, fixedStack } = fn.info.objects;
  const mayHaveFrame = stack?.size !== 0 || fixedStack?.size !== 0;
  return mayHaveFrame && fn.instructions.some(hasFrameIndex) ? 'a frame index' : undefined;
}

export function hasFrameIndex({ opcode, operands }: Instruction): boolean {
  return !opcode.is.meta && operands.some((operand) => operand.kind === 'symbolic' && operand.isFrameIndex);
}

function lateWork(fn: MachineFunction): string | undefined {
  const late = reachable(fn, ({ canonical }) => canonical === 'S_DELAY_ALU' || canonical === 'S_SET_VGPR_MSB');
  return late && `\`${late.opcode.name}\``;
}

/** The passes leave a block that nothing reaches as it is. */
function reachable(fn: MachineFunction, test: (opcode: Opcode) => boolean): Instruction | undefined {
  const found = fn.select(test);
  if (found.length === 0) return undefined;
  const blocks = new Set(reversePostorder(fn));
  return found.find(({ block }) => blocks.has(block));
}
