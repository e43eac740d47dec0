// The folds of one source. All are chosen before any is made, and an operand gets at most one.
import type { Instruction } from '../../ir/instruction';
import { sameValue, type ImmediateOperand, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { RegisterFlag } from '../../syntax/body/nodes';
import { sharesLiterals } from '../../target/amdgpu/literals';
import { commuteSources } from '../common/commute';
import { findOperandBlocker, slotName } from '../common/legality';
import { shrinkCarryOut } from './carry';
import type { Folder } from './folder';
import { findExecHazard, readsExec } from './hazards';
import type { Source } from './moves';
import { untieAccumulator } from './opcode-changes';
import { blocker, type Blocker } from '../blocker';
import { blaming } from './peephole';
import { foldPacked, selectsHalves } from './packed';

/** `shrunk` is swapped too, and needs the short form of an add with a carry. */
type Placement = 'in place' | 'swapped' | 'shrunk';

interface Entry {
  readonly source: Source;
  readonly value: Operand;
  readonly placement: Placement;
  /** What the operand was last seen to read. A later swap may have put something else there. */
  reads: Pick<RegisterOperand, 'register' | 'subReg'>;
}

export class FoldQueue {
  /** The instructions that have received an immediate. */
  readonly receivers = new Set<Instruction>();
  /** Whether a copy was rewritten without an entry. */
  changedCopy = false;
  private readonly entries = new Map<RegisterOperand, Entry>();

  get isIdle(): boolean {
    return this.entries.size === 0 && !this.changedCopy;
  }

  add(source: Source, use: RegisterOperand, value: Operand, placement: Placement): Blocker | undefined {
    const reads = { register: use.register, subReg: use.subReg };
    const earlier = this.entries.get(use);
    if (earlier === undefined) {
      this.entries.set(use, { source, value, placement, reads });
      return undefined;
    }
    if (sameValue(earlier.value, value)) earlier.reads = reads;
    return alreadyQueued(use);
  }

  holdsAnother(use: RegisterOperand, value: Operand): boolean {
    const entry = this.entries.get(use);
    return entry !== undefined && !sameValue(entry.value, value);
  }

  /** Makes the folds in order. Gives the first reason for which one failed. */
  apply(folder: Folder): Blocker | undefined {
    let first: Blocker | undefined;
    for (const [use, entry] of this.entries) {
      const { source, value, placement, reads } = entry;
      const user = use.parent;
      if (use.list === undefined || use.register !== reads.register || use.subReg !== reads.subReg) continue;
      const dependsOnExec = value.kind === 'register' && value.register.virtual && readsExec(source.move);
      const hazard = dependsOnExec ? findExecHazard(folder, source.move, user) : undefined;
      const failure = hazard ?? write(folder, use, entry);
      if (failure === undefined && value.kind === 'immediate') this.receivers.add(user);
      if (failure !== undefined && hazard === undefined && placement !== 'in place') commuteSources(folder.copy, user);
      first ??= failure;
    }
    return first;
  }
}

export function alreadyQueued(culprit: RegisterOperand): Blocker {
  return blocker('already-queued', culprit, () => 'the value reaches the operand twice, and is folded only once');
}

function write(folder: Folder, use: RegisterOperand, { source, value, placement }: Entry): Blocker | undefined {
  if (placement === 'shrunk') return shrinkCarryOut(folder, use, value);
  if (value.kind === 'register') return writeRegister(folder, use, value);
  if (value.kind === 'immediate') return writeImmediate(folder, use, value, source);
  // Older releases refuse a second frame index or global, even an equal one.
  const obstacle = sharesLiterals(folder.target)
    ? undefined
    : findOperandBlocker(folder.subtarget, use.parent, use.index, value);
  if (obstacle !== undefined) return blaming(obstacle, source.value);
  folder.copy.replaceOperand(use, value);
  return undefined;
}

function writeImmediate(
  folder: Folder,
  use: RegisterOperand,
  value: ImmediateOperand,
  source: Source,
): Blocker | undefined {
  if (selectsHalves(folder.subtarget, use, value) && foldPacked(folder, use, value.value)) return undefined;
  // Another fold of this source may have taken the literal's room since the visit.
  const obstacle = findOperandBlocker(folder.subtarget, use.parent, use.index, value);
  if (obstacle !== undefined) return blaming(obstacle, source.value);
  if (isTied(use) && !untieAccumulator(folder, use)) return tiedInput(use);
  folder.copy.replaceOperand(use, value);
  return undefined;
}

function writeRegister(folder: Folder, use: RegisterOperand, value: RegisterOperand): Blocker | undefined {
  const { register, subReg = null } = value;
  if (!register.virtual && isTied(use)) return tiedInput(use);
  const { opcode } = use.parent;
  const wanted = use.slot && folder.subtarget.slotClass(use.slot);
  if (wanted !== undefined && !folder.narrow(value, wanted)) {
    return blocker(
      'register-class',
      value,
      () => `${slotName(opcode, use.index)} takes ${wanted.name}, to which ${operandName(value)} cannot be narrowed`,
    );
  }
  const { Killed, Undef } = RegisterFlag;
  folder.copy.updateOperand(use, { register, subReg, flags: (use.flags & ~(Killed | Undef)) | (value.flags & Undef) });
  folder.extendLife(register);
  return undefined;
}

function isTied({ slot, tiedDef }: RegisterOperand): boolean {
  return tiedDef >= 0 || (slot !== undefined && slot.tiedTo >= 0);
}

function tiedInput(use: RegisterOperand): Blocker {
  const { opcode } = use.parent;
  return blocker('register-only', use, () => `${slotName(opcode, use.index)} is tied to the result`);
}
