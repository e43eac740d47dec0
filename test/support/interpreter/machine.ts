// The state of one small wave. A value is `undefined` where the program has given it none.
import { effectiveRegister } from '../../../server/ir/effects';
import type { Operand, RegisterOperand } from '../../../server/ir/operands';
import { operandName } from '../../../server/ir/print';
import type { Subtarget } from '../../../server/target/model';
import { scramble } from '../../../tools/generators/random';

const LANES = [0, 1, 2, 3];

/** An unsigned dword. */
export type Value = number | undefined;

/** The function uses something that the interpreter does not model. */
export class Unsupported extends Error {}

export class Machine {
  /** Each lane has its own memory, as the passes reason about one thread at a time. Keys are `lane space address`. */
  readonly memory = new Map<string, Value>();
  /** Dwords by name, then by lane. A scalar register has the same value in every lane. */
  private readonly cells = new Map<string, Value[]>();

  constructor(
    readonly subtarget: Subtarget,
    private readonly seed: number,
  ) {
    this.cells.set('$exec_lo', everyLane(0xffffffff));
  }

  get activeLanes(): number[] {
    const exec = this.cell('$exec_lo')[0];
    if (exec === undefined) throw new Unsupported('$exec is undefined');
    return LANES.filter((lane) => (exec >>> lane) & 1);
  }

  /** A constant is as wide as it needs to be. */
  read(operand: Operand | undefined, lane = 0, dword = 0): Value {
    if (operand?.kind === 'immediate') return Number(BigInt.asUintN(32, operand.value >> BigInt(32 * dword)));
    if (operand?.kind !== 'register') throw new Unsupported(`the operand ${operand && operandName(operand)}`);
    if (operand.register.name.startsWith('sgpr_null')) return 0;
    const name = this.cellNames(operand)[dword];
    if (name === undefined) throw new Unsupported(`dword ${dword} of ${operandName(operand)}`);
    return this.cell(name)[lane];
  }

  /** Every dword of a register, in every lane. */
  readAll(operand: RegisterOperand): Value[] {
    return this.cellNames(operand).flatMap((name) => this.cell(name));
  }

  dwordsOf(operand: RegisterOperand): number {
    return this.cellNames(operand).length;
  }

  /** Works all values out now and gives a function that stores them, so that one instruction can have two results. */
  prepareWrite(operand: RegisterOperand, value: (lane: number, dword: number) => Value): () => void {
    const isVector = operand.file !== 'sgpr' && operand.file !== 'other';
    const active = this.activeLanes;
    const cells = this.cellNames(operand).map((name, dword): [string, Value[]] => {
      if (!isVector) return [name, everyLane(value(0, dword))];
      return [name, this.cell(name).map((old, lane) => (active.includes(lane) ? value(lane, dword) : old))];
    });
    return () => cells.forEach(([name, lanes]) => this.cells.set(name, lanes));
  }

  write(operand: RegisterOperand, value: (lane: number, dword: number) => Value): void {
    this.prepareWrite(operand, value)();
  }

  /** Gives a register new values, in inactive lanes too, that depend on `cause` alone. Without one it has none. */
  clobber(operand: RegisterOperand, cause?: string): void {
    for (const name of this.cellNames(operand)) {
      this.cells.set(
        name,
        cause === undefined ? everyLane(undefined) : this.arbitrary(name, cause, operand.file === 'vgpr'),
      );
    }
  }

  loadDword(lane: number, space: string, address: bigint): Value {
    let dword = 0;
    for (let index = 0; index < 4; index++) {
      const byte = this.byteAt(`${lane} ${space} ${address + BigInt(index)}`);
      if (byte === undefined) return undefined;
      dword |= byte << (8 * index);
    }
    return dword >>> 0;
  }

  storeDword(lane: number, space: string, address: bigint, dword: Value): void {
    for (let index = 0; index < 4; index++) {
      this.memory.set(`${lane} ${space} ${address + BigInt(index)}`, dword && (dword >>> (8 * index)) & 0xff);
    }
  }

  byteAt(key: string): Value {
    return this.memory.has(key) ? this.memory.get(key) : this.hash(key) & 0xff;
  }

  private cell(name: string): Value[] {
    const isVector = name.startsWith('$vgpr');
    return this.cells.get(name) ?? (name.startsWith('%') ? everyLane(undefined) : this.arbitrary(name, name, isVector));
  }

  private cellNames(operand: RegisterOperand): string[] {
    const register = effectiveRegister(operand, this.subtarget);
    const bits = register.virtual ? (operand.bits ?? 0) : Math.max(register.bits, register.name === 'scc' ? 32 : 0);
    if (bits === 0 || bits % 32 !== 0) throw new Unsupported(`the size of ${operandName(operand)}`);
    return Array.from({ length: bits / 32 }, (_, dword) => {
      if (register.virtual) return `%${register.name}.${(operand.subReg?.offset ?? 0) / 32 + dword}`;
      const index = bits > 32 ? this.subtarget.target.subRegIndexAt(32 * dword, 32) : undefined;
      return `$${((index && register.subRegister(index)) ?? register).name}`;
    });
  }

  /** A virtual register's name does not count, since llc renumbers them. */
  private arbitrary(name: string, cause: string, isVector: boolean): Value[] {
    return LANES.map((lane) => this.hash(`${name.replace(/^%\w+/, '')} ${cause} ${isVector ? lane : 0}`));
  }

  private hash(text: string): number {
    let hash = this.seed;
    for (let index = 0; index < text.length; index++) hash = scramble(hash + text.charCodeAt(index));
    return hash;
  }
}

function everyLane(value: Value): Value[] {
  return LANES.map(() => value);
}
