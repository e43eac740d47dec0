// Follows virtual registers through each block as llc's verifier does: whole, and by their flags.
import { afterBundle } from '../../../ir/effects';
import type { Block } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import type { RegisterOperand } from '../../../ir/operands';
import { SLICE, type Steps } from '../../../ir/steps';
import type { VirtualRegister } from '../../../ir/virtual-register';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { RuleContext } from '../../rule';
import { isSuspect } from '../facts';

/** A read that a `killed` flag comes before. */
export interface KilledRead {
  readonly read: RegisterOperand;
  readonly kill: RegisterOperand;
}

/** A read whose value must come from elsewhere: into its own block, or for a PHI out of the block that it names. */
export interface Need {
  readonly read: RegisterOperand;
  readonly block: Block;
}

/** What one block does with one register. */
interface BlockEffect {
  readonly block: Block;
  /** Whether the block defines it and keeps it live to its end. */
  live: boolean;
  /** The last `killed` read or `dead` def, and the last of the former alone. */
  ender: RegisterOperand | undefined;
  kill: RegisterOperand | undefined;
  needed: boolean;
  /** Its effect in the last earlier block that mentions it. */
  readonly earlier: BlockEffect | undefined;
}

export class VirtualScan {
  /** Within one block; only the first after each kill. */
  readonly killedReads: KilledRead[] = [];
  readonly needs = new Map<VirtualRegister, Need[]>();
  /** By register id. */
  private readonly effects: (BlockEffect | undefined)[];

  constructor(private readonly context: RuleContext) {
    this.effects = new Array<BlockEffect | undefined>(context.fn.registers.length).fill(undefined);
  }

  *run(): Steps<this> {
    const { fn } = this.context;
    if (fn.registers.length === 0) return this;
    for (const first of fn.instructions) {
      if (first.bundle === undefined) this.step(first, afterBundle(first));
      if (first.id % SLICE === 0) yield;
    }
    return this;
  }

  /** In the last block that mentions the register; `earlier` leads to the others. */
  lastEffect(register: VirtualRegister): BlockEffect | undefined {
    return this.effects[register.id];
  }

  /** Whether the entry block defines it and nothing ever ends it, so that no path can lack it. */
  isLiveThroughout(register: VirtualRegister): boolean {
    for (
      let effect = this.lastEffect(register);
      effect !== undefined && effect.ender === undefined;
      effect = effect.earlier
    ) {
      if (effect.block.index === 0) return effect.live;
    }
    return false;
  }

  /** A bundle, from `first` up to `end`, is one step: all its reads, then all that it ends, then all that it defines. */
  private step(first: Instruction, end: Instruction | undefined): void {
    let ends = false;
    for (let each = first; each !== end; each = each.next as Instruction) {
      if (each.opcode.is.debug || isSuspect(this.context, each)) continue;
      for (const operand of each.operands) {
        if (operand.kind !== 'register' || !operand.register.virtual) continue;
        if (operand.reads) this.read(operand, operand.register);
        ends ||= operand.has(RegisterFlag.Killed | RegisterFlag.Dead);
      }
    }
    for (let each = first; ends && each !== end; each = each.next as Instruction) {
      if (!each.opcode.is.debug && !isSuspect(this.context, each)) this.applyEnds(each);
    }
    for (let each = first; each !== end; each = each.next as Instruction) {
      // What a faulty line reads may be meant as its def.
      const suspect = isSuspect(this.context, each);
      for (const operand of each.operands) {
        if (operand.kind !== 'register' || !operand.register.virtual) continue;
        if (suspect || (operand.isDef && !operand.has(RegisterFlag.Dead)))
          this.effectOf(operand.register, each.block).live = true;
      }
    }
  }

  private read(read: RegisterOperand, register: VirtualRegister): void {
    if (register.defs.count === 0 || register.className === undefined) return;
    const { parent } = read;
    const effect = this.effectOf(register, parent.block);
    if (parent.isPhi) {
      const source = parent.operands[read.index + 1];
      if (source?.kind === 'block' && source.block !== undefined) this.need(register, { read, block: source.block });
    }
    if (effect.live) return;
    if (effect.kill !== undefined) {
      this.killedReads.push({ read, kill: effect.kill });
      effect.live = true;
    } else if (!effect.needed && !parent.isPhi) {
      effect.needed = true;
      if (parent.block.predecessors.length > 0) this.need(register, { read, block: parent.block });
    }
  }

  private applyEnds({ operands, block }: Instruction): void {
    for (const operand of operands) {
      if (operand.kind !== 'register' || !operand.register.virtual) continue;
      const kills = operand.has(RegisterFlag.Killed) && operand.reads;
      if (!kills && !operand.has(RegisterFlag.Dead)) continue;
      const effect = this.effectOf(operand.register, block);
      effect.live = false;
      effect.ender = operand;
      if (kills) effect.kill = operand;
    }
  }

  private need(register: VirtualRegister, need: Need): void {
    const needs = this.needs.get(register);
    if (needs === undefined) this.needs.set(register, [need]);
    else needs.push(need);
  }

  private effectOf(register: VirtualRegister, block: Block): BlockEffect {
    const earlier = this.effects[register.id];
    if (earlier?.block === block) return earlier;
    const effect = { block, live: false, ender: undefined, kill: undefined, needed: false, earlier };
    this.effects[register.id] = effect;
    return effect;
  }
}
