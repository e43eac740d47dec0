// What the ALU opcodes compute, by their name without `S_`, `V_` and the encoding.

/** Takes unsigned dwords. The result of an add or a subtraction is exact, so that it shows a carry. */
type Operation = (a: number, b: number, c: number) => number;

const view = new DataView(new ArrayBuffer(4));

export const INTEGER_OPERATIONS: Readonly<Record<string, Operation>> = {
  NOT_B32: (a) => ~a,
  BREV_B32: reverse,
  BFREV_B32: reverse,
  AND_B32: (a, b) => a & b,
  OR_B32: (a, b) => a | b,
  XOR_B32: (a, b) => a ^ b,
  XNOR_B32: (a, b) => ~(a ^ b),
  ANDN2_B32: (a, b) => a & ~b,
  ORN2_B32: (a, b) => a | ~b,
  BITSET0_B32: (bit, a) => a & ~(1 << bit),
  BITSET1_B32: (bit, a) => a | (1 << bit),
  LSHL_B32: (a, b) => a << b,
  LSHR_B32: (a, b) => a >>> b,
  ASHR_I32: (a, b) => a >> b,
  LSHLREV_B32: (a, b) => b << a,
  LSHRREV_B32: (a, b) => b >>> a,
  ASHRREV_I32: (a, b) => b >> a,
  MIN_U32: (a, b) => Math.min(a, b),
  MAX_I32: (a, b) => Math.max(a | 0, b | 0),
  MUL_I32: (a, b) => Math.imul(a, b),
  MULK_I32: (a, b) => Math.imul(a, b),
  MUL_LO_U32: (a, b) => Math.imul(a, b),
  ADD_I32: (a, b) => (a | 0) + (b | 0),
  ADDK_I32: (a, b) => (a | 0) + (b | 0),
  SUB_I32: (a, b) => (a | 0) - (b | 0),
  ADD3_U32: (a, b, c) => a + b + c,
  ADD_U32: (a, b) => a + b,
  ADD_CO_U32: (a, b) => a + b,
  ADDC_U32: (a, b, carry) => a + b + carry,
  SUB_U32: (a, b) => a - b,
  SUB_CO_U32: (a, b) => a - b,
  SUBB_U32: (a, b, borrow) => a - b - borrow,
  SUBREV_U32: (a, b) => b - a,
  SUBREV_CO_U32: (a, b) => b - a,
  SUBBREV_U32: (a, b, borrow) => b - a - borrow,
  CNDMASK_B32: (a, b, condition) => (condition ? b : a),
  CSELECT_B32: (a, b, condition) => (condition ? a : b),
};

/** These take floats. */
export const FLOAT_OPERATIONS: Readonly<Record<string, Operation>> = {
  ADD_F32: (a, b) => a + b,
  SUB_F32: (a, b) => a - b,
  SUBREV_F32: (a, b) => b - a,
  MUL_F32: (a, b) => a * b,
  FMA_F32: (a, b, c) => a * b + c,
  FMAAK_F32: (a, b, c) => a * b + c,
  FMAMK_F32: (a, b, c) => a * b + c,
};

const RELATIONS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  LT: (a, b) => a < b,
  LE: (a, b) => a <= b,
  GT: (a, b) => a > b,
  GE: (a, b) => a >= b,
  EQ: (a, b) => a === b,
  NE: (a, b) => a !== b,
  LG: (a, b) => a !== b,
};

export function comparison(name: string): Operation | undefined {
  const [, relation = '', type] = /^CMPK?_(\w\w)_([IU])32$/.exec(name) ?? [];
  const holds = RELATIONS[relation];
  return holds && ((a, b) => Number(type === 'I' ? holds(a | 0, b | 0) : holds(a, b)));
}

export function floatOf(bits: number): number {
  view.setUint32(0, bits);
  return view.getFloat32(0);
}

export function bitsOf(float: number): number {
  view.setFloat32(0, float);
  return Number.isNaN(float) ? 0x7fc00000 : view.getUint32(0);
}

function reverse(value: number): number {
  return parseInt([...value.toString(2).padStart(32, '0')].reverse().join(''), 2);
}
