// As much of IR's types as MIR needs: whether a value is void or a pointer, and into which address space.
import { afterGroup, splitAt, type IrToken } from './scanner';

export interface IrType {
  /** `unknown` also stands for a named type, which may hide a pointer. */
  readonly kind: 'void' | 'pointer' | 'other' | 'unknown';
  readonly addressSpace?: number;
}

const UNKNOWN: IrType = { kind: 'unknown' };
const OTHER: IrType = { kind: 'other' };
const TYPE_START =
  /^(?:[<[{]|%.*|i\d+|ptr|void|half|bfloat|float|double|x86_(?:fp80|mmx|amx)|(?:ppc_)?fp128|label|metadata|token|target)$/;
const TYPE_COMES_FIRST = new Set(['load', 'phi', 'call', 'invoke', 'callbr', 'landingpad', 'freeze']);
const TYPE_COMES_SECOND = new Set(['select', 'atomicrmw', 'va_arg']);
const POINTER_CASTS = new Set(['bitcast', 'inttoptr', 'addrspacecast']);
const EXTRACTS = new Set(['extractvalue', 'extractelement']);

/** The type of an instruction's result, from the tokens after its opcode. */
export function resultType(opcode: string, tokens: readonly IrToken[]): IrType {
  if (TYPE_COMES_FIRST.has(opcode)) return firstType(tokens);
  if (TYPE_COMES_SECOND.has(opcode)) return firstType(splitAt(tokens, ',')[1] ?? []);
  if (POINTER_CASTS.has(opcode)) return firstType(splitAt(tokens, 'to')[1] ?? []);
  if (opcode === 'alloca') {
    const written = splitAt(tokens, ',').find((operand) => operand[0]?.text === 'addrspace');
    return { kind: 'pointer', addressSpace: written ? addressSpaceAt(written, 0) : 0 };
  }
  if (opcode === 'getelementptr') {
    const operands = splitAt(tokens, ',').slice(1);
    const hasVector = operands.some((operand) => operand[0]?.text === '<' && firstType(operand).kind !== 'pointer');
    return hasVector ? OTHER : firstType(operands[0] ?? []);
  }
  return EXTRACTS.has(opcode) || opcode === '' ? UNKNOWN : OTHER;
}

/** The first type among `tokens`, past any flags and attributes. Of a function type, what it returns. */
export function firstType(tokens: readonly IrToken[]): IrType {
  let index = 0;
  while (index < tokens.length && !TYPE_START.test(tokens[index]?.text ?? '')) index = afterGroup(tokens, index);
  const first = tokens[index]?.text;
  if (first === undefined) return UNKNOWN;

  let type = first === 'void' ? ({ kind: 'void' } as const) : first.startsWith('%') ? UNKNOWN : OTHER;
  index = afterGroup(tokens, index);
  if (first === 'ptr') return { kind: 'pointer', addressSpace: addressSpaceAt(tokens, index) };
  for (let addressSpace: number | undefined = 0; index < tokens.length; index = afterGroup(tokens, index)) {
    const suffix = tokens[index]?.text;
    if (suffix === 'addrspace') addressSpace = addressSpaceAt(tokens, index);
    else if (suffix === '*') [type, addressSpace] = [{ kind: 'pointer', addressSpace }, 0];
    else if (suffix !== '(') break;
  }
  return type;
}

/** The N of an `addrspace(N)` at `index`: 0 if there is none, undefined if it is symbolic. */
export function addressSpaceAt(tokens: readonly IrToken[], index: number): number | undefined {
  if (tokens[index]?.text !== 'addrspace') return 0;
  const written = tokens[index + 2]?.text ?? '';
  return /^\d+$/.test(written) ? Number(written) : undefined;
}
