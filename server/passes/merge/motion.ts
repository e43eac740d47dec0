// Whether one access can move to its partner: the later load goes up, the earlier store goes down.
import type { Access, AliasAnalysis } from '../../analysis/memory/alias';
import { ST64_STRIDE } from '../../analysis/memory/opcodes';
import type { Instruction } from '../../ir/instruction';
import { sharesRegister, type Operand, type RegisterOperand } from '../../ir/operands';
import { indexAt } from '../../syntax/span';
import { AccessIndex } from './access-index';
import type { Blocker } from '../blocker';
import { blocked } from './blockers';
import { dataOperand, type Candidate } from './candidate';
import { Effects, type Mentions } from './effects';
import type { Promoted } from './promotion';

export class Motion {
  private effects: Effects | undefined;
  /** What a moving load must be tested against, and what a moving store must. */
  private stores: AccessIndex | undefined;
  private loadsAndStores: AccessIndex | undefined;
  /** What committed merges have put at each position; `null` where an access has moved away. */
  private merged: Map<number, Access | null> | undefined;

  constructor(
    private readonly instructions: readonly Instruction[],
    private readonly alias: AliasAnalysis,
    private readonly promoted: Promoted,
  ) {}

  findObstacle(earlier: Candidate, later: Candidate): Blocker | undefined {
    const adjacent = later.position === earlier.position + 1;
    const between = adjacent ? undefined : (this.findAlias(earlier, later) ?? this.findDependence(earlier, later));
    return between ?? (earlier.shape.store ? undefined : this.findOwnDependence(earlier, later));
  }

  /** Makes a merge visible to the tests that follow. */
  commit(result: Candidate, earlier: Candidate, later: Candidate): void {
    const mover = earlier.shape.store ? earlier : later;
    const access = this.accessOf(result);
    (this.merged ??= new Map()).set(result.position, access).set(mover.position, null);
    this.loadsAndStores?.replace(access, result.position);
    if (access.stores) this.stores?.replace(access, result.position);
    // The COPYs and the REG_SEQUENCE of an earlier merge stay where they are.
    if (mover.merge === undefined) this.indexed().add(dataOperand(mover), result.position);
  }

  private findAlias(earlier: Candidate, later: Candidate): Blocker | undefined {
    const { store } = earlier.shape;
    const positions = store ? this.indexed().accesses : this.indexed().stores;
    if (indexAt(positions, earlier.position) === indexAt(positions, later.position - 1)) return undefined;
    const build = (): AccessIndex => new AccessIndex(positions, (position) => this.accessAt(position));
    const index = store ? (this.loadsAndStores ??= build()) : (this.stores ??= build());
    const moving = this.accessOf(store ? earlier : later);
    return index.find(moving, earlier.position, later.position, (position): Blocker | undefined => {
      const other = this.accessAt(position);
      const cause = other && this.alias.mayAlias(moving, other);
      const culprit = this.instructions[position] as Instruction;
      if (!cause || earlier.members.includes(culprit) || later.members.includes(culprit)) return undefined;
      return blocked('may-alias', culprit, cause);
    });
  }

  private findDependence(earlier: Candidate, later: Candidate): Blocker | undefined {
    const { writes, reads } = this.indexed();
    const find = (mentions: Mentions, { register }: RegisterOperand): RegisterOperand | undefined =>
      mentions.between(register, earlier.position, later.position);
    const mover = earlier.shape.store ? earlier : later;
    for (const operand of mover.members[0].operands) {
      if (operand.kind !== 'register' || !this.goesAlong(operand, mover)) continue;
      const culprit = operand.isDef ? (find(writes, operand) ?? find(reads, operand)) : find(writes, operand);
      if (culprit !== undefined) return blocked('register-dependence', culprit);
    }
    return undefined;
  }

  /** The later load must not depend on the earlier one, nor overtake the COPYs that an earlier merge left behind it. */
  private findOwnDependence(earlier: Candidate, later: Candidate): Blocker | undefined {
    const mover = later.members[0];
    for (const member of earlier.members) {
      const culprit = dataOperand(earlier, member);
      const { register } = culprit;
      const depends = (operand: Operand): boolean =>
        operand.kind === 'register' &&
        sharesRegister(register, operand.register) &&
        !(operand.isDef && earlier.merge === undefined) &&
        this.goesAlong(operand, later);
      if (mover.operands.some(depends)) return blocked('register-dependence', culprit);
    }
    return undefined;
  }

  /** Whether a register moves with its access. Merged data and a promoted address are new, and nothing in between has them. */
  private goesAlong(operand: RegisterOperand, mover: Candidate): boolean {
    const { parent } = operand;
    if (mover.merge !== undefined && operand === dataOperand(mover)) return false;
    return !(this.promoted.has(parent) && operand === parent.operand('vaddr')) && (operand.isDef || operand.reads);
  }

  private accessAt(position: number): Access | null {
    const merged = this.merged?.get(position);
    return merged === undefined ? this.originalAt(position) : merged;
  }

  private originalAt(position: number): Access {
    const instruction = this.instructions[position] as Instruction;
    const access = this.alias.accessOf(instruction);
    const promoted = this.promoted.get(instruction);
    return promoted === undefined ? access : this.alias.rebased(access, promoted.base, promoted.offset);
  }

  private accessOf({ merge, opcode, memory, position }: Candidate): Access {
    if (merge === undefined) return this.originalAt(position);
    const { ds, lower } = merge;
    const first = this.accessOf(lower);
    const consecutive = ds === undefined || (ds.shift === 0 && ds.offset1 === ds.offset0 + 1);
    const access = this.alias.rewritten(first, opcode, memory, consecutive);
    // An ST64 pair leaves a gap, which llc overlooks. Here it reaches to the end of its second element.
    return ds?.st64 === true
      ? { ...access, bytes: first.bytes, reach: Math.max(access.reach, (ST64_STRIDE + 1) * first.bytes) }
      : access;
  }

  private indexed(): Effects {
    return (this.effects ??= new Effects(this.instructions));
  }
}
