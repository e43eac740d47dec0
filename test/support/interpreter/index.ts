// Runs straight-line functions on a wave of four lanes, to show that a rewrite keeps their meaning.
import { isRegisterMask, maskClobbers } from '../../../server/ir/effects';
import type { MachineFunction } from '../../../server/ir/function';
import type { Instruction } from '../../../server/ir/instruction';
import { RegisterOperand, type Operand } from '../../../server/ir/operands';
import { executeAccess, isAccess } from './accesses';
import { executeAlu } from './alu';
import { Machine, Unsupported, type Value } from './machine';

export { Unsupported };

const MOVE = /^(?:COPY|S_MOVK_I32|S_MOV_B(?:32|64)(?:_IMM_PSEUDO)?|V_MOV_B(?:32|64)_(?:e32|e64|PSEUDO))$/;
/** These show the registers that they read to the outside, and give new values to those that they write. */
const OPAQUE = new Set(['S_ENDPGM', 'S_NOP', 'SI_CALL']);
/** A call is taken to clobber no more of each file than generated functions use. */
const CLOBBERABLE = Array.from({ length: 10 }, (_, index) => [`vgpr${index}`, `sgpr${index}`]).flat();
const INPUT_SEEDS = [1, 2, 3];

interface Run {
  readonly machine: Machine;
  /** What each operand of an opaque instruction held, in order. */
  readonly observed: { readonly label: string; readonly values: Value[] }[];
}

/**
 * Says how `after` behaves differently from `before` on some inputs, if it does. It may give a value to what had none.
 * Throws `Unsupported` for a function that it cannot run.
 */
export function findBehaviourChange(before: MachineFunction, after: MachineFunction): string | undefined {
  for (const seed of INPUT_SEEDS) {
    const [old, changed] = [execute(before, seed), execute(after, seed)];
    if (old.observed.length !== changed.observed.length) return 'another number of registers is observed';
    for (const [index, { label, values }] of old.observed.entries()) {
      const now = changed.observed[index]?.values ?? [];
      if (!values.every((value, at) => refines(value, now[at]))) return `${label} was [${values}], and is [${now}]`;
    }
    for (const key of new Set([...old.machine.memory.keys(), ...changed.machine.memory.keys()])) {
      const [was, is] = [old.machine.byteAt(key), changed.machine.byteAt(key)];
      if (!refines(was, is)) return `the byte at (lane, space, address) ${key} was ${was}, and is ${is}`;
    }
  }
  return undefined;
}

/** `seed` chooses what the physical registers and memory hold at the start. */
export function execute(fn: MachineFunction, seed: number): Run {
  if (fn.blocks.length !== 1) throw new Unsupported('control flow');
  const run: Run = { machine: new Machine(fn.subtarget, seed), observed: [] };
  let opaqueCount = 0;
  for (const instruction of fn.instructions) {
    if (OPAQUE.has(instruction.opcode.canonical)) executeOpaque(run, instruction, `effect ${opaqueCount++}`);
    else executeKnown(run.machine, instruction);
  }
  return run;
}

function refines(was: Value, is: Value): boolean {
  return was === undefined || was === is;
}

function executeKnown(machine: Machine, instruction: Instruction): void {
  const { opcode, operands } = instruction;
  const { canonical } = opcode;
  const result = operands[0] as RegisterOperand;
  if (MOVE.test(canonical)) return machine.write(result, (lane, dword) => machine.read(operands[1], lane, dword));
  if (isAccess(instruction)) return executeAccess(machine, instruction);
  switch (canonical) {
    case 'IMPLICIT_DEF':
      return machine.clobber(result);
    case 'REG_SEQUENCE':
      return machine.write(result, (lane, dword) => readSequence(machine, operands, lane, dword));
    case 'V_READFIRSTLANE_B32':
      return machine.write(result, () => machine.read(operands[1], machine.activeLanes[0]));
    case 'V_SWAP_B32': {
      const writeFirst = machine.prepareWrite(result, (lane) => machine.read(operands[2], lane));
      machine.write(operands[1] as RegisterOperand, (lane) => machine.read(operands[3], lane));
      return writeFirst();
    }
    default:
      return executeAlu(machine, instruction);
  }
}

function readSequence(machine: Machine, operands: readonly Operand[], lane: number, dword: number): Value {
  for (const operand of operands) {
    if (operand.kind !== 'subRegIndex') continue;
    const within = dword - operand.subRegIndex.offset / 32;
    if (within >= 0 && within < operand.subRegIndex.bits / 32)
      return machine.read(operands[operand.index - 1], lane, within);
  }
  return undefined;
}

function executeOpaque({ machine, observed }: Run, instruction: Instruction, cause: string): void {
  const { target } = machine.subtarget;
  const registers = instruction.operands.filter((operand) => operand.kind === 'register');
  for (const use of registers.filter(({ isDef }) => !isDef)) {
    observed.push({ label: `operand ${use.index} of ${instruction.opcode.name}`, values: machine.readAll(use) });
  }
  for (const mask of instruction.operands.filter(isRegisterMask)) {
    for (const register of CLOBBERABLE.flatMap((name) => target.register(name) ?? [])) {
      if (maskClobbers(mask, register, target)) machine.clobber(new RegisterOperand(register), cause);
    }
  }
  for (const def of registers.filter(({ isDef }) => isDef)) machine.clobber(def, cause);
}
