// Makes a step of a function that gives one instruction a shorter encoding.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import type { ImmediateOperand } from '../../ir/operands';
import { NONE } from '../../syntax/lists';
import type { Opcode } from '../../target/model';
import { nearMiss, type Opportunity } from '../attempt';
import { isBlocker, type Blocker } from '../blocker';
import type { Purpose, Step } from '../stepped-pass';
import { encodedBytes } from './facts';
import { blocked } from './reasons';

export interface ShrinkContext {
  readonly copy: WorkingCopy;
  readonly purpose: Purpose;
}

/** What was done with an instruction; nothing if there was no business there. A blocked attempt may leave traces. */
export type Outcome = Shrunk | Blocker | undefined;

interface Shrunk {
  readonly result: Instruction;
  /** A move that went because its constant is now an operand of the result. */
  readonly erasedMove?: Instruction;
}

type Shrink = (copy: WorkingCopy, instruction: Instruction) => Outcome;

export function shrinker(appliesTo: (opcode: Opcode) => boolean, shrink: Shrink): Step<ShrinkContext> {
  return {
    appliesTo,
    run({ copy }, instruction) {
      if (!instruction.isBundled && !instruction.isBroken) shrink(copy, instruction);
      return true;
    },
    attempt({ copy, purpose }, instruction) {
      if (instruction.isBroken) return NONE;
      const outcome = instruction.isBundled ? blocked('bundled', instruction) : tryShrink(copy, instruction, shrink);
      if (!isBlocker(outcome)) return outcome === undefined ? NONE : [outcome];
      if (purpose === 'survey') return NONE;
      const title = 'Shrink to a shorter encoding';
      return [nearMiss(outcome, { span: instruction.opcodeSpan, title, verdict: () => 'not shrunk' })];
    },
  };
}

export function shrunk(result: Instruction, erasedMove?: Instruction): Shrunk {
  return { result, erasedMove };
}

/** Gives the literal's instruction the opcode `name`, and `value` in its place. A value that stays keeps its text. */
export function rewriteLiteral(
  copy: WorkingCopy,
  literal: ImmediateOperand,
  name: string | undefined,
  value: bigint,
): Outcome {
  const instruction = literal.parent;
  const opcode = copy.target.canonicalOpcode(name ?? '');
  if (opcode === undefined) return blocked('no-short-opcode', instruction);
  copy.update(instruction, { opcode });
  if (literal.value !== value) copy.replaceOperand(literal, value);
  return shrunk(instruction);
}

function tryShrink(copy: WorkingCopy, instruction: Instruction, shrink: Shrink): Opportunity | Blocker | undefined {
  const { subtarget } = copy;
  const trial = copy.trial(() => {
    const outcome = shrink(copy, instruction);
    if (outcome === undefined || isBlocker(outcome)) return outcome;
    const { result, erasedMove } = outcome;
    return { name: result.opcode.name, bytes: encodedBytes(subtarget, result), erasedMove };
  });
  if (trial === undefined || isBlocker(trial)) return trial;
  const { name, bytes, erasedMove } = trial;
  const saved = encodedBytes(subtarget, instruction) + (erasedMove ? encodedBytes(subtarget, erasedMove) : 0) - bytes;
  if (saved <= 0) return blocked('no-saving', instruction);
  return {
    kind: 'opportunity',
    code: 'missed-shrink',
    span: instruction.opcodeSpan,
    message: `\`${name}\` would save ${saved} bytes${erasedMove ? ', with the move of its constant folded in' : ''}`,
    related: erasedMove && [{ ...erasedMove.span, message: 'the move that is folded in' }],
    title: `Shrink to ${name}`,
    apply: (changed) => void shrink(changed, instruction),
  };
}
