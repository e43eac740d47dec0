// Why an instruction keeps its size, and why three moves stay three moves.
import type { MachineFunction } from '../../ir/function';
import { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName, registerName } from '../../ir/print';
import { vccRegister } from '../../target/amdgpu/registers';
import { findCommuteBlocker, type CommuteBlocker } from '../common/commute';
import { describeLabel } from '../common/labels';
import type { LineOf } from '../pass';
import { SWAP_WINDOW, swapOpcodeName, type Exchange } from './exchange';
import { TRUE16_VGPR_LIMIT } from './facts';
import type { Blocker } from './outcome';

interface Scene {
  readonly fn: MachineFunction;
  /** The culprit, or the instruction that holds it. */
  readonly instruction: Instruction;
  /** The culprit's text: an operand's value or an instruction's opcode. */
  readonly name: string;
  /** The name of the culprit's slot, such as `clamp`. */
  readonly slot: string;
  readonly line: number;
}

const SHRINK_REASONS = {
  optnone: () => 'the function is optnone',
  bundled: () => 'it is part of a bundle',
  labelled: ({ instruction, line }) => describeLabel(instruction, line),
  'no-short-opcode': ({ fn, name }) =>
    `${name} has no shorter form on ${fn.subtarget.label} in LLVM ${fn.target.release}`,
  'before-allocation': () => 'the pass does this only after register allocation, when no virtual register is left',
  'virtual-result': ({ name }) => `the pass does this only once the result ${name} is a physical register`,
  'no-shorter-move': ({ name }) => `no 4-byte instruction makes ${name} from a short or an inline constant`,
  'literal-too-wide': ({ name }) => `${name} does not fit the 16-bit field of the K form`,
  'literal-comes-first': ({ name }) => `${name} is in src0; one run of the pass only moves it to src1`,
  'result-is-not-source': ({ name }) => `the pass needs the result ${name} to be the same register as src0`,
  'no-shorter-logic': ({ name }) => `${name} neither sets or clears one bit nor is the inverse of an inline constant`,
  'scc-not-dead': () => 'S_BITSET does not write $scc, and its def here is not marked dead',
  'address-gap': ({ name }) => `${name} does not follow the address before it, so they form no tuple`,
  'address-past-last-vgpr': ({ name }) => `a tuple that starts at ${name} would run past the last VGPR`,
  modifier: ({ name, slot }) => `${slot} is ${name}, and the short form has no such field`,
  'carry-clamp': () => 'the short form has no clamp, so the result would no longer saturate',
  'third-source': ({ name }) => `the pass does not make the third source, ${name}, implicit for this opcode`,
  'source-not-vgpr': ({ name, slot }) => `the short form needs a VGPR in ${slot}, not ${name}`,
  'src1-not-vgpr': (scene) => `the short form needs a VGPR in src1, not ${scene.name}, and ${whyNotCommuted(scene)}`,
  'mask-not-vcc': ({ fn, name }) =>
    `the short form keeps its lane mask in ${registerName(vccRegister(fn.subtarget))}, not in ${name}`,
  'compare-without-result': () => 'llc shrinks a compare that has no result only if src0 is a constant',
  'high-vgpr': ({ name }) => `the short 16-bit form reaches only the first ${TRUE16_VGPR_LIMIT} VGPRs, not ${name}`,
  'no-saving': () => 'the pass would rewrite it, but with its literal the result is no smaller',
} satisfies Record<string, (scene: Scene) => string>;

const SWAP_REASONS = {
  optnone: SHRINK_REASONS.optnone,
  labelled: SHRINK_REASONS.labelled,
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

const COMMUTE_REASONS: Readonly<Record<CommuteBlocker, string>> = {
  'not-commutable': 'the opcode does not commute',
  'no-reversed-opcode': 'the subtarget lacks the opcode with the sources reversed',
  'literal-in-src0': 'the literal in src0 cannot trade places with it',
  'source-misfits': 'src0 cannot trade places with it',
};

export type ShrinkReason = keyof typeof SHRINK_REASONS;
export type SwapReason = keyof typeof SWAP_REASONS;

export function explainShrink(fn: MachineFunction, blocker: Blocker<ShrinkReason>, lineOf: LineOf): string {
  return `not shrunk: ${SHRINK_REASONS[blocker.reason](sceneOf(fn, blocker.culprit, lineOf))}`;
}

export function explainSwap(
  fn: MachineFunction,
  exchange: Exchange,
  blocker: Blocker<SwapReason>,
  lineOf: LineOf,
): string {
  const { from, instruction } = exchange.save;
  const moves = `the exchange of ${operandName(from)} and ${operandName(exchange.restore.to)}`;
  const why = SWAP_REASONS[blocker.reason](sceneOf(fn, blocker.culprit, lineOf), exchange);
  return `${moves} from line ${lineOf(instruction)} is not made a swap: ${why}`;
}

function sceneOf(fn: MachineFunction, culprit: Operand | Instruction, lineOf: LineOf): Scene {
  const line = lineOf(culprit);
  if (culprit instanceof Instruction) return { fn, instruction: culprit, name: culprit.opcode.name, slot: '', line };
  return { fn, instruction: culprit.parent, name: operandName(culprit), slot: culprit.slot?.name ?? '', line };
}

function whyNotCommuted({ fn, instruction }: Scene): string {
  const blocker = findCommuteBlocker(fn.subtarget, instruction);
  return blocker === undefined ? 'src0 is none either' : COMMUTE_REASONS[blocker];
}
