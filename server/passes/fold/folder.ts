import { implicitOperands, asOperand, type OperandInput } from '../../ir/edit/operand-lists';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import type { Register, VirtualRegister } from '../../ir/virtual-register';
import type { Opcode, RegisterClass, Subtarget, Target } from '../../target/model';
import { requiredOpcode } from '../common/required-opcode';
import { FunctionFacts } from './facts';

/** A working copy, with the edits that several folds share. */
export class Folder {
  readonly target: Target;
  readonly subtarget: Subtarget;
  readonly facts: FunctionFacts;
  private readonly extended = new Set<VirtualRegister>();

  /**
   * A `sweep` is llc's run, in which one step leaves loose ends for a later one. A `step` is a quick fix, which has to
   * finish its work.
   */
  constructor(
    readonly copy: WorkingCopy,
    readonly mode: 'sweep' | 'step',
  ) {
    this.target = copy.target;
    this.subtarget = copy.subtarget;
    this.facts = FunctionFacts.of(copy.fn);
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
