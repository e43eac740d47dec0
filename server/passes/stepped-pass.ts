// A pass as one ordered table of steps. `opt`, the hints, the quick fixes and the reasons all come from that table.
import { WorkingCopy } from '../ir/edit/working-copy';
import type { Block, MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { finish, SLICE, type Steps } from '../ir/steps';
import { NONE } from '../syntax/lists';
import type { Opcode } from '../target/model';
import { perOpcode } from '../target/per-opcode';
import { nearMiss, type Attempt, type Opportunity } from './attempt';
import { blocker, type Blocker } from './blocker';
import { isOptnone, type Pass } from './pass';

/** A `run` is llc's, with the traces of failed attempts. The others try each rewrite alone, and undo it. */
export type Purpose = 'run' | 'survey' | 'examine';

export interface Step<Context> {
  appliesTo(opcode: Opcode): boolean;
  /**
   * What it could do at an instruction, which it leaves unchanged. A survey wants only the opportunities that stand on
   * the instruction; to `examine` is to ask also for those that it takes part in, and for near misses.
   */
  attempt(context: Context, instruction: Instruction): readonly Attempt[];
  /** What llc does on reaching the instruction, unless another step does it. Says whether that ends its turn. */
  run?(context: Context, instruction: Instruction): boolean;
  /** What llc does once it has been through a block. */
  runOnBlock?(context: Context, block: Block): void;
  /** Work for the attempts in a block that is too long to do without a pause. */
  prepare?(context: Context, block: Block): Steps<unknown>;
}

interface Table<Context> {
  readonly name: string;
  readonly steps: readonly Step<Context>[];
  contextFor(copy: WorkingCopy, purpose: Purpose): Context;
  /** Why llc does not run the pass on a function at all, `optnone` aside. */
  findBlocker?(fn: MachineFunction): Blocker | undefined;
  /** The blocks of a run, in its order; by default all. */
  blocksOf?(context: Context): readonly Block[];
  beforeRun?(context: Context): void;
  afterRun?(context: Context): void;
}

export interface SteppedPass extends Pass {
  /** Finds what to point out, each as if it were the only change. It pauses only while the function is unchanged. */
  survey(fn: MachineFunction): Steps<Opportunity[]>;
  /** What the pass could do at one instruction, and then why it does not do the rest. */
  examine(instruction: Instruction): Attempt[];
}

export function steppedPass<Context>(table: Table<Context>): SteppedPass {
  return new TablePass(table);
}

class TablePass<Context> implements SteppedPass {
  readonly name: string;
  private readonly stepsFor = perOpcode((opcode) => this.table.steps.filter((step) => step.appliesTo(opcode)));

  constructor(private readonly table: Table<Context>) {
    this.name = table.name;
  }

  run(copy: WorkingCopy): void {
    const { table } = this;
    if (this.findBlocker(copy.fn) !== undefined) return;
    const context = table.contextFor(copy, 'run');
    table.beforeRun?.(context);
    for (const block of table.blocksOf?.(context) ?? copy.fn.blocks) {
      // As in llc, what a step inserts right after its instruction gets no turn.
      for (let next = block.first; next !== undefined;) {
        const instruction = next;
        next = instruction.next;
        if (instruction.inBlock) this.runSteps(context, instruction);
      }
      for (const step of table.steps) step.runOnBlock?.(context, block);
    }
    table.afterRun?.(context);
  }

  *survey(fn: MachineFunction): Steps<Opportunity[]> {
    const found: Opportunity[] = [];
    if (this.findBlocker(fn) !== undefined) return found;
    const context = this.table.contextFor(new WorkingCopy(fn), 'survey');
    const preparing = this.table.steps.filter((step) => step.prepare !== undefined && fn.hasOpcode(step.appliesTo));
    for (const block of fn.blocks) {
      for (const step of preparing) yield* step.prepare?.(context, block) ?? NONE;
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
        const attempts = this.attempts(context, instruction);
        if (attempts.length > 0) found.push(...attempts.filter((attempt) => attempt.kind === 'opportunity'));
        if (instruction.id % SLICE === SLICE - 1) yield;
      }
    }
    return found;
  }

  examine(instruction: Instruction): Attempt[] {
    const { block, opcode } = instruction;
    const context = this.table.contextFor(new WorkingCopy(block.fn), 'examine');
    for (const step of this.stepsFor(opcode)) if (step.prepare !== undefined) finish(step.prepare(context, block));
    const attempts = this.attempts(context, instruction);
    const opportunities = attempts.filter((attempt) => attempt.kind === 'opportunity');
    const refusal = this.findBlocker(block.fn);
    const verdict = (): string => `${this.name} does not run`;
    return [
      ...(refusal
        ? opportunities.map(({ span, title }) => nearMiss(refusal, { span, title, verdict }))
        : opportunities),
      ...attempts.filter((attempt) => attempt.kind === 'blocked'),
    ];
  }

  /** A step may give the instruction an opcode that later ones apply to. */
  private runSteps(context: Context, instruction: Instruction): void {
    for (const step of this.table.steps) {
      if (this.stepsFor(instruction.opcode).includes(step) && step.run?.(context, instruction) === true) return;
    }
  }

  private attempts(context: Context, instruction: Instruction): readonly Attempt[] {
    let all: readonly Attempt[] = NONE;
    for (const step of this.stepsFor(instruction.opcode)) {
      const found = step.attempt(context, instruction);
      if (found.length === 0) continue;
      all = all.concat(found);
      if (found.some((attempt) => attempt.kind === 'opportunity' && attempt.replaces === true)) break;
    }
    return all;
  }

  private findBlocker(fn: MachineFunction): Blocker | undefined {
    return isOptnone(fn)
      ? blocker('optnone', undefined, () => 'the function is `optnone`')
      : this.table.findBlocker?.(fn);
  }
}
