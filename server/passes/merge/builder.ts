import type { OperandInput } from '../../ir/edit/operand-lists';
import type { InstructionOptions, WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction, Note } from '../../ir/instruction';
import { registerDef, RegisterOperand, SubRegIndexOperand } from '../../ir/operands';
import type { VirtualRegister } from '../../ir/virtual-register';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode, RegisterClass, SubRegIndex } from '../../target/model';
import { requiredOpcode } from '../common/required-opcode';

/** Inserts instructions before one, all with one debug location. Opcodes and classes given by name exist in every release. */
export class Builder {
  constructor(
    private readonly copy: WorkingCopy,
    private readonly anchor: Instruction,
    private readonly notes: readonly Note[],
  ) {}

  insert(
    opcode: Opcode | string,
    operands: Parameters<WorkingCopy['create']>[1],
    options: InstructionOptions = {},
  ): Instruction {
    const { copy, anchor, notes } = this;
    const resolved = typeof opcode === 'string' ? requiredOpcode(copy.target, opcode) : opcode;
    return copy.insertBefore(anchor, copy.create(resolved, operands, { ...options, notes }));
  }

  register(registerClass: RegisterClass | string): VirtualRegister {
    const resolved = typeof registerClass === 'string' ? this.copy.target.registerClass(registerClass) : registerClass;
    if (resolved === undefined) throw new Error(`the tables have no class ${registerClass as string}`);
    return this.copy.createRegister(resolved);
  }

  /** A use of a new scalar register that holds `value`. */
  constant(value: bigint | number): RegisterOperand {
    const register = this.register('sreg_32');
    this.insert('S_MOV_B32', [registerDef(register), value]);
    return new RegisterOperand(register);
  }

  /** Joins the parts in a new register. */
  sequence(registerClass: RegisterClass, parts: readonly (readonly [OperandInput, SubRegIndex])[]): VirtualRegister {
    const register = this.register(registerClass);
    const inputs = parts.flatMap(([value, index]) => [value, new SubRegIndexOperand(index)]);
    this.insert('REG_SEQUENCE', [registerDef(register), ...inputs]);
    return register;
  }
}

export function lastUse(register: VirtualRegister, subReg?: SubRegIndex): RegisterOperand {
  return new RegisterOperand(register, subReg, RegisterFlag.Killed);
}

export function deadDef(register: VirtualRegister): RegisterOperand {
  return registerDef(register, undefined, RegisterFlag.Dead);
}
