// What a function's own text tells of whether llc has inserted its waits and nops. No header key does.
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import { waitOpcode } from '../target/amdgpu/counters';
import type { Opcode } from '../target/model';
import { reversePostorder } from './control-flow';
import { paddingCoversHazard } from './hazards/covered';
import { isAddedLater } from './hazards/terms';
import { isEntryFunction } from './waits/counts';
import { waitFlowOf } from './waits/flow';

export interface StageEvidence {
  /** On `si-insert-waitcnts`. `doubtful` code lacks most waits, as it would if they were still to come. */
  readonly vote: 'finished' | 'unfinished' | 'doubtful' | 'none';
  /** The grounds of the vote, as a clause. */
  readonly reason: string;
  /** Whether it has something that no function has once its waits are inserted. */
  readonly isEarly?: boolean;
  /** An opcode of it that llc lowers before `post-RA-hazard-rec`. */
  readonly pseudo?: string;
  /** What it has that only `post-RA-hazard-rec` or a later pass writes. */
  readonly lateWork?: string;
}

const GONE_BEFORE_WAITS = /^(?:S_WAIT\w+_soft|S_WAITCNT_lds_direct|ATOMIC_FENCE|COPY)$/;
const PSEUDO = /^(?:SI_\w+|\w+_term|\w+_PSEUDO)$/;
const LOWERED_AT_EMISSION = /^SI_(?:CALL|TCRETURN\w*|RETURN_TO_EPILOG|MASKED_UNREACHABLE)$/;
/** One that orders all address spaces, between waves, gets a wait on every processor. */
const FULL_FENCE = /^\s*fence (?:syncscope\("(?:workgroup|agent)"\) )?\w+(?:, !dbg !\d+)?\s*$/m;
const WAIT_INTRINSIC = /@llvm\.amdgcn\.s\.wait(?:cnt|\.\w+cnt)\(/g;
const NOP_INTRINSIC = '@llvm.amdgcn.s.nop(';

export function* stageEvidence(fn: MachineFunction): Steps<StageEvidence> {
  const early = earlySign(fn);
  if (early !== undefined) return { vote: 'unfinished', reason: `it has ${early}`, isEarly: true };
  const pseudo = reachable(fn, ({ canonical }) => PSEUDO.test(canonical) && !LOWERED_AT_EMISSION.test(canonical))
    ?.opcode.name;
  const vote = yield* voteOnWaits(fn);
  if (vote.vote === 'unfinished') return vote;
  return { ...vote, pseudo, lateWork: pseudo === undefined ? lateWork(fn) : undefined };
}

function* voteOnWaits(fn: MachineFunction): Steps<StageEvidence> {
  if (!fn.isSnippet && !isEntryFunction(fn)) {
    return startsWithWait(fn)
      ? { vote: 'finished', reason: 'it starts with the wait that llc gives every called function' }
      : { vote: 'unfinished', reason: 'it is no entry function, and does not start with a wait' };
  }
  if (fn.hasOpcode(({ canonical }) => canonical === 'S_CLAUSE'))
    return { vote: 'finished', reason: 'it has `S_CLAUSE`, which llc inserts after the waits' };
  if (hasLostSoftWaits(fn)) return { vote: 'finished', reason: 'its IR has a fence, of which no soft wait is left' };
  const { conflicts, finishes } = yield* waitFlowOf(fn);
  const unawaited = new Set(conflicts.map(({ access }) => access.instruction));
  const awaited = new Set<Instruction | undefined>();
  for (const { by, accesses } of finishes) {
    for (const { instruction, writes } of waitOpcode(by.opcode) === undefined ? [] : accesses)
      if (writes.length > 0 && !unawaited.has(instruction)) awaited.add(instruction);
  }
  if (awaited.size > 0 && waitsMayBeIntrinsics(fn)) return { vote: 'none', reason: 'its IR asks for all its waits' };
  if (awaited.size > 0 && awaited.size >= unawaited.size) return { vote: 'finished', reason: 'it waits for its loads' };
  if (unawaited.size > 0) return { vote: 'doubtful', reason: 'most of its loads have no wait' };
  return { vote: 'none', reason: 'nothing in it needs a wait' };
}

/**
 * A fence is an `ATOMIC_FENCE` and then a soft wait, until `si-insert-waitcnts` hardens or drops that. So this holds even
 * once all waits are deleted. The barrier shows that the body was made from the IR, for groups of several waves.
 */
function hasLostSoftWaits(fn: MachineFunction): boolean {
  return (
    fn.target.opcode('S_WAITCNT_soft') !== undefined &&
    fn.hasOpcode(({ canonical }) => canonical === 'S_BARRIER' || canonical === 'S_BARRIER_WAIT') &&
    FULL_FENCE.test(irOf(fn))
  );
}

/** A hand-tuned kernel has such waits from instruction selection on. */
function waitsMayBeIntrinsics(fn: MachineFunction): boolean {
  const asked = irOf(fn).match(WAIT_INTRINSIC)?.length ?? 0;
  return asked > 0 && asked >= fn.select((opcode) => waitOpcode(opcode) !== undefined).length;
}

function irOf({ context }: MachineFunction): string {
  return context.irFunction?.bodyText ?? '';
}

function startsWithWait({ instructions }: MachineFunction): boolean {
  const first = instructions.find(({ opcode }) => !opcode.is.meta);
  const name = first?.opcode.canonical;
  return (name === 'S_WAITCNT' || name === 'S_WAIT_LOADCNT_DSCNT') && first?.immediate(0) === 0n;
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
  const late = reachable(fn, isAddedLater);
  if (late !== undefined) return `\`${late.opcode.name}\``;
  if (fn.context.guessed || irOf(fn).includes(NOP_INTRINSIC)) return undefined;
  return paddingCoversHazard(fn) ? 'a nop that covers a hazard' : undefined;
}

/** The passes leave a block that nothing reaches as it is. */
function reachable(fn: MachineFunction, test: (opcode: Opcode) => boolean): Instruction | undefined {
  const found = fn.select(test);
  if (found.length === 0) return undefined;
  const blocks = new Set(reversePostorder(fn));
  return found.find(({ block }) => blocks.has(block));
}
