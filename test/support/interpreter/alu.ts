// Scalar and vector arithmetic, logic and compares.
import type { Instruction } from '../../../server/ir/instruction';
import type { Operand, RegisterOperand } from '../../../server/ir/operands';
import { Unsupported, type Machine, type Value } from './machine';
import { bitsOf, comparison, FLOAT_OPERATIONS, floatOf, INTEGER_OPERATIONS } from './operations';

const MAX_DWORD = 0xffffffff;
const READS_CONDITION = /^(?:CNDMASK|CSELECT|ADDC|SUBB)/;
const NEGATE = 1;
const ABSOLUTE = 2;

export function executeAlu(machine: Machine, instruction: Instruction): void {
  const { opcode } = instruction;
  const name = opcode.canonical.replace(/^[SV]_|_e(?:32|64)$/g, '');
  if (name in FLOAT_OPERATIONS) return executeFloat(machine, instruction, name);
  const compare = comparison(name);
  const operation = compare ?? INTEGER_OPERATIONS[name];
  if (operation === undefined) throw new Unsupported(opcode.name);

  const sources = sourcesOf(instruction);
  const condition = READS_CONDITION.test(name) ? (sources[2] ?? implicitFlag(instruction, false)) : undefined;
  const exact = (lane: number): number | undefined => {
    const values = sources.map((source) => machine.read(source, lane));
    if (condition !== undefined) {
      const mask = machine.read(condition);
      values[2] = mask && (mask >>> lane) & 1;
    }
    return values.includes(undefined) ? undefined : operation(...(values as [number, number, number]));
  };

  const result = compare === undefined ? instruction.register(0) : undefined;
  const saturates = instruction.field('clamp') !== 0;
  const writeResult =
    result &&
    machine.prepareWrite(result, (lane) => {
      const value = exact(lane);
      return value && (saturates ? Math.max(0, Math.min(MAX_DWORD, value)) : value >>> 0);
    });
  const flag = (opcode.is.VALU ? instruction.register('sdst') : undefined) ?? implicitFlag(instruction, true);
  if (flag !== undefined) {
    const isSet = flagTest(instruction, name);
    let bits: Value = 0;
    for (const lane of opcode.is.VALU ? machine.activeLanes : [0]) {
      const value = exact(lane);
      bits = value === undefined || bits === undefined ? undefined : bits | (Number(isSet(value)) << lane);
    }
    machine.write(flag, (_, dword) => (dword === 0 ? bits : 0));
  }
  writeResult?.();
}

/** When `$scc` or a lane's bit of the mask is set, given the exact result. */
function flagTest({ opcode }: Instruction, name: string): (value: number) => boolean {
  if (/^(?:ADDK?|SUB)_I32$/.test(name)) return (value) => value !== (value | 0);
  if (/^(?:ADD|SUB)/.test(name)) return (value) => value < 0 || value > MAX_DWORD;
  if (opcode.is.VALU && !name.startsWith('CMP')) throw new Unsupported(`the mask of ${opcode.name}`);
  return (value) => value !== 0;
}

function executeFloat(machine: Machine, instruction: Instruction, name: string): void {
  if (instruction.field('omod') !== 0) throw new Unsupported('omod');
  const sources = sourcesOf(instruction);
  machine.write(instruction.register(0) as RegisterOperand, (lane) => {
    const values = sources.map((source) => {
      const bits = machine.read(source, lane);
      if (bits === undefined) return undefined;
      const modifiers = instruction.field(`${source.slot?.name}_modifiers`);
      const value = modifiers & ABSOLUTE ? Math.abs(floatOf(bits)) : floatOf(bits);
      return modifiers & NEGATE ? -value : value;
    });
    if (values.includes(undefined)) return undefined;
    const result = FLOAT_OPERATIONS[name]?.(...(values as [number, number, number])) ?? NaN;
    return bitsOf(instruction.field('clamp') === 0 ? result : Math.max(0, Math.min(1, result || 0)));
  });
}

/** The explicit inputs in order, without modifiers. */
function sourcesOf({ opcode, operands, explicitCount }: Instruction): Operand[] {
  return operands
    .slice(opcode.defCount, explicitCount)
    .filter(({ slot }) => !/_modifiers$|^(?:clamp|omod|op_sel)$/.test(slot?.name ?? ''));
}

function implicitFlag({ opcode, operands, explicitCount }: Instruction, isDef: boolean): RegisterOperand | undefined {
  const name = opcode.is.VALU ? /^vcc(?:_lo)?$/ : /^scc$/;
  return operands
    .slice(explicitCount)
    .filter((operand) => operand.kind === 'register')
    .find((operand) => operand.isDef === isDef && name.test(operand.register.name));
}
