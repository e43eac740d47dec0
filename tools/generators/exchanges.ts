// Three moves that exchange two registers, with whatever may come between them.
import { changeExec, defineSequence, scalarBinary, vectorBinary } from './arithmetic';
import { EXEC, INPUT_COUNT, type FunctionBuilder } from './builder';

interface Registers {
  readonly x: string;
  readonly y: string;
  readonly temporary: string;
  /** The temporary as its first def writes it. */
  readonly temporaryDef: string;
}

export function exchange(builder: FunctionBuilder): void {
  const { random } = builder;
  const dwords = random.pick([1, 1, 1, 2]);
  const registers = builder.allocated ? physicalRegisters(builder, dwords) : virtualRegisters(builder, dwords);
  const { x, y, temporary, temporaryDef } = registers;
  const move = (to: string, from: string): void =>
    builder.emit(dwords === 1 && random.chance(50) ? `${to} = V_MOV_B32_e32 ${from}, ${EXEC}` : `${to} = COPY ${from}`);
  move(temporaryDef, x);
  interfere(builder, registers);
  move(x, y);
  interfere(builder, registers);
  move(y, temporary);
  if (random.chance(30)) builder.observe(temporary);
}

function physicalRegisters({ random }: FunctionBuilder, dwords: number): Registers {
  const starts = random.shuffled(Array.from({ length: INPUT_COUNT / dwords }, (_, index) => index * dwords));
  const [x, y, temporary] = starts.map((start) => (dwords === 1 ? `$vgpr${start}` : `$vgpr${start}_vgpr${start + 1}`));
  return { x, y, temporary, temporaryDef: temporary } as Registers;
}

/** X and Y are whole registers, or parts of wider ones. */
function virtualRegisters(builder: FunctionBuilder, dwords: number): Registers {
  const { random } = builder;
  const fresh = (): string => {
    const width = random.chance(40) ? 2 * dwords : dwords;
    const parts = Array.from({ length: width }, () => builder.vgpr());
    const register =
      width === 1
        ? builder.define('vgpr_32', `COPY ${builder.vgpr()}`)
        : defineSequence(builder, builder.vectorClass(width), parts);
    builder.observe(register);
    if (width === dwords) return register;
    return `${register}.${random.pick(dwords === 1 ? ['sub0', 'sub1'] : ['sub0_sub1', 'sub2_sub3'])}`;
  };
  const [x, y, temporary] = [fresh(), fresh(), builder.newRegister()];
  return { x, y, temporary, temporaryDef: `${temporary}:${builder.vectorClass(dwords)}` };
}

function interfere(builder: FunctionBuilder, { x, y, temporary }: Registers): void {
  const { random } = builder;
  while (random.chance(35)) {
    const register = random.pick([x, y, temporary]);
    const kind = random.below(20);
    if (kind < 7) scalarBinary(builder);
    else if (kind < 13) vectorBinary(builder);
    else if (kind < 16) builder.emit(`S_NOP 0, implicit ${register}`);
    else if (kind < 18) builder.emit(`S_NOP 0, implicit-def ${register}`);
    else if (kind < 19 || !builder.allocated) changeExec(builder);
    else call(builder);
  }
}

function call(builder: FunctionBuilder): void {
  builder.tracksLiveness = false;
  builder.emit('$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, 0, csr_amdgpu');
}
