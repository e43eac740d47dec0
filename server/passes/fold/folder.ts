import { implicitOperands, asOperand, type OperandInput } from '../../ir/edit/operand-lists';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import type { Register, VirtualRegister } from '../../ir/virtual-register';
import type { Opcode, RegisterClass, Subtarget, Target } from '../../target/model';
import { requiredOpcode } from '../common/required-opcode';
import type { Purpose } from '../stepped-pass';
import { FunctionFacts } from './facts';
import { M0Tracker } from './m0';
import { isSequence, isUnused, movedValue, producerOf, sourceOf } from './moves';

/** A working copy, with the edits that several folds share. */
export class Folder {
  readonly target: Target;
  readonly subtarget: Subtarget;
  readonly facts: FunctionFacts;
  readonly m0 = new M0Tracker();
  private readonly extended = new Set<VirtualRegister>();

  /** In llc's run one step leaves loose ends for a later one. For any other purpose it has to finish its work. */
  constructor(
    readonly copy: WorkingCopy,
    readonly purpose: Purpose,
  ) {
    this.target = copy.target;
    this.subtarget = copy.subtarget;
    this.facts = FunctionFacts.of(copy.fn);
  }

  /** Makes one change to an instruction as a quick fix, and erases the moves that fed it if that leaves them unused. */
  static fix(copy: WorkingCopy, instruction: Instruction, change: (folder: Folder) => void): void {
    const folder = new Folder(copy, 'examine');
    const feeders = instruction.operands.map((operand) =>
      operand.kind === 'register' && !operand.isDef ? sourceOf(producerOf(operand.register))?.move : undefined,
    );
    change(folder);
    for (const move of feeders) if (move !== undefined) folder.eraseIfUnused(move);
    folder.finish();
  }

  /** An opcode that every release has. */
  opcode(name: 'COPY' | 'IMPLICIT_DEF' | 'REG_SEQUENCE' | 'S_MOV_B32' | 'V_MOV_B32_e32' | 'V_MOV_B64_PSEUDO'): Opcode {
    return requiredOpcode(this.target, name);
  }

  /** Notes that a register may now be read after a use that says `killed`. */
  extendLife(register: Register): void {
    if (register.virtual) this.extended.add(register);
  }

  /** Clears the kill flags that have gone stale. Doing so at each fold would take quadratic time. */
  finish(): void {
    for (const register of this.extended) this.copy.clearKillFlags(register);
    this.extended.clear();
  }

  /** Gives an instruction another opcode, with that opcode's implicit operands and then `extra`. */
  recast(
    instruction: Instruction,
    opcode: Opcode,
    explicit: readonly OperandInput[],
    extra: readonly Operand[] = [],
  ): void {
    // The verifier takes this flag only on a convergent opcode.
    const flags = instruction.flags.filter((flag) => flag !== 'noconvergent' || opcode.is.convergent);
    this.copy.update(instruction, { opcode, flags });
    this.copy.setOperands(instruction, explicit.map(asOperand).concat(implicitOperands(opcode), extra));
  }

  /** Narrows a register's class so that the part that `operand` names lies in `wanted`. Says whether it could. */
  narrow({ register, subReg }: RegisterOperand, wanted: RegisterClass): boolean {
    if (!register.virtual) return wanted.contains(register);
    const own = register.registerClass;
    const narrowed = subReg === undefined ? own?.commonSubclass(wanted) : own?.subclassWithPartIn(subReg, wanted);
    if (narrowed?.allocatable !== true) return false;
    this.copy.setClass(register, narrowed);
    return true;
  }

  /** Erases a move if it is unused, then the moves and at last the sequence that fed only it. */
  eraseIfUnused(first: Instruction): void {
    let next: Instruction | undefined = first;
    while (next?.inBlock === true && isUnused(next)) {
      const value = movedValue(next);
      if (value === undefined && (!isSequence(next) || next.isBundled)) return;
      this.copy.erase(next);
      next = value?.kind === 'register' ? producerOf(value.register) : undefined;
    }
  }

  /** Erases an instruction whose result equals `register`, which takes over the uses. */
  bypass(instruction: Instruction, result: VirtualRegister, register: VirtualRegister): void {
    const shared = sharedClass(result, register);
    if (shared !== undefined) this.copy.setClass(register, shared);
    const leavesBlock = register.definition?.block !== instruction.block;
    this.copy.erase(instruction);
    if (leavesBlock || register.uses.count > 0 || this.extended.has(result)) this.extendLife(register);
    this.copy.replaceRegister(result, register);
  }
}

export function sharedClass(a: VirtualRegister, b: VirtualRegister): RegisterClass | undefined {
  return b.registerClass && a.registerClass?.commonSubclass(b.registerClass);
}
