import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { operandName } from '../../ir/print';
import { NONE } from '../../syntax/lists';
import { nearMiss, type Attempt, type Opportunity } from '../attempt';
import type { Step } from '../stepped-pass';
import { findExchange, isAnyMove, isSwappableMove, SWAP_WINDOW, swapOpcodeName, type Exchange } from './exchange';
import { isVgpr } from './facts';
import type { ShrinkContext } from './shrinker';
import { replaceWithSwap } from './swap';
import { findSwapBlocker } from './swap-blockers';

/** How far apart three moves may be and still be told why they are not a swap. */
const NEAR_MISS_WINDOW = 4 * SWAP_WINDOW;

/** llc's `matchSwap`. Any move may be told why it is no part of one. */
export const matchSwap: Step<ShrinkContext> = {
  appliesTo: isAnyMove,
  run({ copy }, first) {
    const exchange = findSwap(copy.fn, first);
    if (exchange !== undefined) replaceWithSwap(copy, exchange);
    return exchange !== undefined;
  },
  attempt({ copy: { fn }, purpose }, move) {
    if (purpose === 'examine') return exchangesWith(fn, move).map((exchange) => attemptOf(fn, exchange, move));
    const exchange = findSwap(fn, move);
    return exchange === undefined ? NONE : [opportunityOf(exchange)];
  },
};

/** The exchange that starts at `first` and can become a swap, if there is one. */
function findSwap(fn: MachineFunction, first: Instruction): Exchange | undefined {
  if (!isSwappableMove(first.opcode) || first.isBroken || !fn.subtarget.has('gfx9-insts')) return undefined;
  const exchange = isVgpr(first.register('src0') ?? first.register(1))
    ? findExchange(fn, first, SWAP_WINDOW)
    : undefined;
  return exchange && !findSwapBlocker(fn, exchange) ? exchange : undefined;
}

/** The exchanges that an instruction is one of the three moves of. */
function exchangesWith(fn: MachineFunction, move: Instruction): Exchange[] {
  const exchanges: Exchange[] = [];
  let first: Instruction | undefined = move;
  for (let distance = 0; first !== undefined && distance <= NEAR_MISS_WINDOW; first = preceding(first)) {
    if (!first.opcode.is.debug) distance++;
    const exchange = findExchange(fn, first, NEAR_MISS_WINDOW);
    if (exchange === undefined) continue;
    const { save, overwrite, restore } = exchange;
    if ([save, overwrite, restore].some(({ instruction }) => instruction === move)) exchanges.push(exchange);
  }
  return exchanges;
}

function preceding({ previous, block }: Instruction): Instruction | undefined {
  return previous ?? block.fn.blocks[block.index - 1]?.last;
}

function attemptOf(fn: MachineFunction, exchange: Exchange, examined: Instruction): Attempt {
  const refusal = findSwapBlocker(fn, exchange);
  if (refusal === undefined) return opportunityOf(exchange);
  const { save, restore } = exchange;
  return nearMiss(refusal, {
    span: examined.opcodeSpan,
    title: `Replace with ${swapOpcodeName(exchange)}`,
    verdict: (lineOf) =>
      `the exchange of ${operandName(save.from)} and ${operandName(restore.to)} from line ${lineOf(save.instruction)} is not made a swap`,
  });
}

function opportunityOf(exchange: Exchange): Opportunity {
  const { save, overwrite, restore } = exchange;
  const name = swapOpcodeName(exchange);
  const [x, y] = [operandName(save.from), operandName(restore.to)];
  return {
    kind: 'opportunity',
    code: 'missed-swap',
    span: save.instruction.span,
    message: `three moves exchange \`${x}\` and \`${y}\`, which \`${name}\` does in place`,
    related: [
      { ...overwrite.instruction.span, message: `\`${x}\` takes the value of \`${y}\`` },
      { ...restore.instruction.span, message: `\`${y}\` takes the saved value of \`${x}\`` },
    ],
    title: `Replace with ${name}`,
    apply: (copy) => replaceWithSwap(copy, exchange),
  };
}
