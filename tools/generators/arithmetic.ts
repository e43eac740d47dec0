// Snippets of moves, arithmetic and logic, each valid on the builder's processor.
import { EXEC, type FunctionBuilder } from './builder';

export type Snippet = (builder: FunctionBuilder) => void;

const INLINE = [0, 0, 1, -1, 2, 7, 64, -16, 1065353216];
/** Chosen to meet the short forms: 16-bit values, single bits, and inverses and reversals of inline constants. */
const LITERALS = [65, -17, -65, 1000, -1025, 4096, 32768, 65535, -32768, 123456, -2147483648, 4294934528, 508];
const WIDE_CONSTANTS = ['0', '-1', '5', '1000', '4294967298', '-4294967296', '1311768467463790320'];
const LOGIC = ['AND_B32', 'OR_B32', 'XOR_B32'];
const RELATIONS = ['LT', 'LE', 'GT', 'GE', 'EQ'];
const FLOAT_TAIL = `implicit $mode, ${EXEC}`;

export function constantMove(builder: FunctionBuilder): void {
  const value = constant(builder);
  const options = { observed: builder.random.chance(15) };
  if (builder.random.chance(50)) builder.emit(`${builder.result('sgpr', options)} = S_MOV_B32 ${value}`);
  else builder.emit(`${builder.result('vgpr', options)} = V_MOV_B32_e32 ${value}, ${EXEC}`);
}

export function wideConstantMove(builder: FunctionBuilder): void {
  const value = builder.random.pick(WIDE_CONSTANTS);
  if (builder.random.chance(50)) {
    builder.addParts('sgpr', builder.define('sreg_64', `S_MOV_B64_IMM_PSEUDO ${value}`), 2);
  } else {
    builder.addParts('vgpr', builder.define(builder.vectorClass(2), `V_MOV_B64_PSEUDO ${value}, ${EXEC}`), 2);
  }
}

export function copy(builder: FunctionBuilder): void {
  const { random } = builder;
  const scalar = random.chance(50);
  const source = scalar ? builder.sgpr() : builder.vgpr();
  const file = scalar && random.chance(40) ? 'sgpr' : 'vgpr';
  const move = file === 'sgpr' ? `S_MOV_B32 ${source}` : `V_MOV_B32_e32 ${source}, ${EXEC}`;
  const result = builder.result(file, { observed: random.chance(25) });
  builder.emit(`${result} = ${random.chance(70) ? `COPY ${source}` : move}`);
}

export function sequence(builder: FunctionBuilder): void {
  const scalar = builder.random.chance(40);
  const parts = [0, 1].map(() => (scalar ? builder.sgpr() : builder.vgpr()));
  const register = defineSequence(builder, scalar ? 'sreg_64' : builder.vectorClass(2), parts);
  builder.addParts(scalar ? 'sgpr' : 'vgpr', register, 2);
}

export function defineSequence(builder: FunctionBuilder, className: string, parts: readonly string[]): string {
  const inputs = parts.map((part, dword) => `${part}, %subreg.sub${dword}`);
  return builder.define(className, `REG_SEQUENCE ${inputs.join(', ')}`);
}

export function vectorBinary(builder: FunctionBuilder): void {
  const { random, generation } = builder;
  const adds = generation >= 9 ? ['ADD_U32', 'SUB_U32', 'SUBREV_U32'] : [];
  const name = random.pick([...LOGIC, ...adds, 'LSHLREV_B32', 'LSHRREV_B32', 'ASHRREV_I32', 'MIN_U32', 'MAX_I32']);
  if (random.chance(25)) {
    const sources = `${source(builder, { literal: true })}, ${builder.vgpr()}`;
    return builder.emit(`${builder.result('vgpr')} = V_${name}_e32 ${sources}, ${EXEC}`);
  }
  const operands = [...vop3Sources(builder, 2), ...(adds.includes(name) ? [clamp(builder)] : [])];
  builder.emit(`${builder.result('vgpr')} = V_${name}_e64 ${operands.join(', ')}, ${EXEC}`);
}

/** An opcode that has no short form. */
export function vectorLong(builder: FunctionBuilder): void {
  const ternary = builder.generation >= 9 && builder.random.chance(50);
  const sources = vop3Sources(builder, ternary ? 3 : 2).join(', ');
  builder.emit(`${builder.result('vgpr')} = V_${ternary ? 'ADD3' : 'MUL_LO'}_U32_e64 ${sources}, ${EXEC}`);
}

export function vectorCarry(builder: FunctionBuilder): void {
  const { random } = builder;
  const carriesIn = random.chance(40);
  const name = random.pick(carriesIn ? ['ADDC', 'SUBB', 'SUBBREV'] : ['ADD_CO', 'SUB_CO', 'SUBREV_CO']);
  const sources = carriesIn ? [...vop3Sources(builder, 2, 1), builder.mask()] : vop3Sources(builder, 2);
  const results = `${builder.result('vgpr')}, ${builder.maskResult()}`;
  builder.emit(`${results} = V_${name}_U32_e64 ${sources.join(', ')}, ${clamp(builder)}, ${EXEC}`);
}

export function vectorSelect(builder: FunctionBuilder): void {
  const { random } = builder;
  if (random.chance(60)) {
    const sources = vop3Sources(builder, 2).join(', ');
    const opcode = `V_CMP_${random.pick([...RELATIONS, 'NE'])}_${random.pick(['I', 'U'])}32_e64`;
    builder.emit(`${builder.maskResult()} = ${opcode} ${sources}, ${EXEC}`);
  }
  const [whenClear, whenSet] = vop3Sources(builder, 2, 1);
  const operands = `0, ${whenClear}, 0, ${whenSet}, ${builder.mask()}`;
  builder.emit(`${builder.result('vgpr')} = V_CNDMASK_B32_e64 ${operands}, ${EXEC}`);
}

export function vectorFloat(builder: FunctionBuilder): void {
  const { random } = builder;
  const name = random.pick(['ADD', 'SUB', 'MUL', 'FMA']);
  const sources = vop3Sources(builder, name === 'FMA' ? 3 : 2);
  const modified = sources.map((operand) => `${random.chance(12) ? random.between(1, 3) : 0}, ${operand}`);
  const operands = `${modified.join(', ')}, ${Number(random.chance(8))}, 0`;
  builder.emit(`${builder.result('vgpr')} = nofpexcept V_${name}_F32_e64 ${operands}, ${FLOAT_TAIL}`);
}

export function readFirstLane(builder: FunctionBuilder): void {
  const register = builder.define('sreg_32_xm0', `V_READFIRSTLANE_B32 ${builder.vgpr()}, ${EXEC}`);
  builder.addParts('sgpr', register, 1);
  builder.observe(register);
}

export function scalarBinary(builder: FunctionBuilder): void {
  const { random } = builder;
  const name = random.pick([...LOGIC, ...LOGIC, 'ADD_I32', 'ADD_I32', 'MUL_I32', 'SUB_I32', 'LSHL_B32', 'ANDN2_B32']);
  const [first, second] = scalarSources(builder);
  const inPlace = builder.allocated && first.startsWith('$') && random.chance(75);
  const scc = name === 'MUL_I32' ? 'none' : random.pick(['dead', 'dead', 'dead', 'read']);
  const tail = scc === 'none' ? '' : `, implicit-def ${scc === 'dead' ? 'dead ' : ''}$scc`;
  builder.emit(`${inPlace ? first : builder.result('sgpr')} = S_${name} ${first}, ${second}${tail}`);
  if (scc === 'read') scalarSelect(builder);
}

export function scalarCompare(builder: FunctionBuilder): void {
  const { random } = builder;
  const opcode = `S_CMP_${random.pick([...RELATIONS, 'LG'])}_${random.pick(['I', 'U'])}32`;
  builder.emit(`${opcode} ${scalarSources(builder).join(', ')}, implicit-def $scc`);
  scalarSelect(builder);
}

/** Leaves at least one of the first four lanes on. */
export function changeExec(builder: FunctionBuilder): void {
  const { random } = builder;
  const lanes = random.chance(30) ? -1 : random.between(1, 15);
  builder.emit(builder.isWave32 ? `$exec_lo = S_MOV_B32 ${lanes}` : `$exec = S_MOV_B64 ${lanes}`);
}

function scalarSelect(builder: FunctionBuilder): void {
  const sources = scalarSources(builder).join(', ');
  builder.emit(`${builder.result('sgpr')} = S_CSELECT_B32 ${sources}, implicit $scc`);
}

function scalarSources(builder: FunctionBuilder): [string, string] {
  const register = builder.sgpr();
  const other = builder.random.chance(builder.allocated ? 75 : 40) ? constant(builder) : builder.sgpr();
  return builder.random.chance(75) ? [register, other] : [other, register];
}

/** Sources that stay within the constant bus, of which `reserved` places are taken. */
function vop3Sources(builder: FunctionBuilder, count: number, reserved = 0): string[] {
  let room = (builder.generation >= 10 ? 2 : 1) - reserved;
  let literal = builder.generation >= 10;
  const sources = Array.from({ length: count }, () => {
    const operand = source(builder, { scalar: room > 0, literal: literal && room > 0 });
    const isLiteral = LITERALS.includes(Number(operand));
    if (isLiteral) literal = false;
    if (isLiteral || builder.sgprs.includes(operand)) room--;
    return operand;
  });
  return builder.random.shuffled(sources);
}

function source(builder: FunctionBuilder, { scalar = true, literal = false }): string {
  const { random } = builder;
  if (scalar && random.chance(25)) return builder.sgpr();
  if (literal && random.chance(20)) return String(random.pick(LITERALS));
  return random.chance(12) ? String(random.pick(INLINE)) : builder.vgpr();
}

function constant({ random }: FunctionBuilder): string {
  return String(random.pick(random.chance(40) ? INLINE : LITERALS));
}

/** Integer adds saturate from gfx8. */
function clamp(builder: FunctionBuilder): string {
  return builder.generation >= 8 && builder.random.chance(8) ? '1' : '0';
}
