// llc's si-shrink-instructions: swaps for exchanges, and shorter encodings for single instructions.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { MachineFunction } from '../../ir/function';
import { Instruction } from '../../ir/instruction';
import { operandName } from '../../ir/print';
import { SLICE, type Steps } from '../../ir/steps';
import type { Span } from '../../syntax/span';
import { isOptnone, type Attempt, type NearMiss, type Opportunity, type SteppedPass, type Sighting } from '../pass';
import {
  findExchange,
  findSwap,
  findSwapBlocker,
  isSwappableMove,
  SWAP_WINDOW,
  swapOpcodeName,
  type Exchange,
} from './exchange';
import { encodedBytes } from './facts';
import { blocked, type Blocker } from './outcome';
import { explainShrink, explainSwap, type ShrinkReason } from './reasons';
import { stepFor, type Step } from './steps';
import { replaceWithSwap } from './swap';

/** How far apart three moves may be and still be told why they are not a swap. */
const NEAR_MISS_WINDOW = 4 * SWAP_WINDOW;

interface Saving {
  readonly kind: 'saving';
  readonly title: string;
  readonly message: string;
  readonly erasedMove: Instruction | undefined;
}

export const shrinkInstructions: SteppedPass = { name: 'si-shrink-instructions', run, survey, examine };

function run(copy: WorkingCopy): void {
  const { fn } = copy;
  if (isOptnone(fn)) return;
  for (const block of fn.blocks) {
    for (const instruction of block.instructions()) {
      if (!instruction.inBlock || instruction.isBundled || instruction.isBroken) continue;
      const exchange = isSwappableMove(instruction.opcode) ? findSwap(fn, instruction) : undefined;
      if (exchange !== undefined) replaceWithSwap(copy, exchange);
      else stepFor(instruction.opcode)?.(copy, instruction);
    }
  }
}

function* survey(copy: WorkingCopy): Steps<Sighting[]> {
  const { fn } = copy;
  const found: Sighting[] = [];
  if (isOptnone(fn)) return found;
  for (const instruction of fn.instructions) {
    if (instruction.id % SLICE === 0) yield;
    const exchange = isSwappableMove(instruction.opcode) ? findSwap(fn, instruction) : undefined;
    if (exchange !== undefined) found.push(swapOpportunity(exchange));
    const step = instruction.isBundled || instruction.isBroken ? undefined : stepFor(instruction.opcode);
    const result = step && tryStep(copy, instruction, step);
    if (result?.kind === 'saving') found.push(shrinkSighting(instruction, result));
  }
  return found;
}

function examine(copy: WorkingCopy, instruction: Instruction): Attempt[] {
  const { fn } = copy;
  const attempts = exchangesWith(fn, instruction).map((exchange) => swapAttempt(fn, exchange, instruction));
  const step = instruction.isBroken ? undefined : stepFor(instruction.opcode);
  if (step === undefined) return attempts;
  if (instruction.isBundled) return [...attempts, shrinkMiss(fn, instruction, blocked('bundled', instruction))];
  const result = tryStep(copy, instruction, step);
  if (result === undefined) return attempts;
  if (isOptnone(fn)) return [...attempts, shrinkMiss(fn, instruction, blocked('optnone', instruction))];
  return [
    ...attempts,
    result.kind === 'blocked' ? shrinkMiss(fn, instruction, result) : shrinkOpportunity(instruction, step, result),
  ];
}

function tryStep(copy: WorkingCopy, instruction: Instruction, step: Step): Saving | Blocker<ShrinkReason> | undefined {
  const { subtarget } = copy;
  const trial = copy.trial(() => {
    const outcome = step(copy, instruction);
    if (outcome?.kind !== 'shrunk') return outcome;
    const { result, erasedMove } = outcome;
    return { kind: outcome.kind, name: result.opcode.name, bytes: encodedBytes(subtarget, result), erasedMove };
  });
  if (trial?.kind !== 'shrunk') return trial;
  const { name, bytes, erasedMove } = trial;
  const saved = encodedBytes(subtarget, instruction) + (erasedMove ? encodedBytes(subtarget, erasedMove) : 0) - bytes;
  if (saved <= 0) return blocked('no-saving', instruction);
  const message = `\`${name}\` would save ${saved} bytes${erasedMove ? ', with the move of its constant folded in' : ''}`;
  return { kind: 'saving', title: `Shrink to ${name}`, message, erasedMove };
}

function shrinkSighting(instruction: Instruction, { message, erasedMove }: Saving): Sighting {
  const related = erasedMove && [{ ...erasedMove.span, message: 'the move that is folded in' }];
  return { code: 'missed-shrink', span: instruction.opcodeSpan, message, related };
}

function shrinkOpportunity(instruction: Instruction, step: Step, saving: Saving): Opportunity {
  const apply = (copy: WorkingCopy): void => void step(copy, instruction);
  return { kind: 'opportunity', ...shrinkSighting(instruction, saving), title: saving.title, apply };
}

function shrinkMiss(fn: MachineFunction, instruction: Instruction, blocker: Blocker<ShrinkReason>): NearMiss {
  return {
    kind: 'blocked',
    reason: blocker.reason,
    span: instruction.opcodeSpan,
    culprit: culpritSpan(blocker),
    title: 'Shrink to a shorter encoding',
    explain: (lineOf) => explainShrink(fn, blocker, lineOf),
  };
}

/** The exchanges that an instruction is one of the three moves of. */
function exchangesWith(fn: MachineFunction, instruction: Instruction): Exchange[] {
  const exchanges: Exchange[] = [];
  let distance = 0;
  for (let id = instruction.id; id >= 0 && distance <= NEAR_MISS_WINDOW; id--) {
    const first = fn.instructions[id] as Instruction;
    if (!first.opcode.is.debug) distance++;
    const exchange = findExchange(fn, first, NEAR_MISS_WINDOW);
    if (exchange === undefined) continue;
    const { save, overwrite, restore } = exchange;
    if ([save, overwrite, restore].some((move) => move.instruction === instruction)) exchanges.push(exchange);
  }
  return exchanges;
}

function swapAttempt(fn: MachineFunction, exchange: Exchange, examined: Instruction): Attempt {
  const blocker = isOptnone(fn) ? blocked('optnone', examined) : findSwapBlocker(fn, exchange);
  if (blocker === undefined) return swapOpportunity(exchange);
  return {
    kind: 'blocked',
    reason: blocker.reason,
    span: examined.opcodeSpan,
    culprit: culpritSpan(blocker),
    title: `Replace with ${swapOpcodeName(exchange)}`,
    explain: (lineOf) => explainSwap(fn, exchange, blocker, lineOf),
  };
}

function swapOpportunity(exchange: Exchange): Opportunity {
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

function culpritSpan({ culprit }: Blocker<string>): Span {
  return culprit instanceof Instruction ? culprit.opcodeSpan : culprit.span;
}
