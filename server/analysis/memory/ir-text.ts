// Reads single instructions and constants of the IR module, of which the outline keeps only the text.
import type { MemoryPointer } from '../../syntax/body/nodes';
import type { IrValue } from '../../syntax/module/outline';
import { afterGroup, IrScanner, splitAt, type IrToken } from '../../syntax/module/scanner';

export type Tokens = readonly IrToken[];

/** An instruction or a constant expression. Each operand is its tokens, type included where it has one. */
export interface Operation {
  readonly opcode: string;
  readonly flags: readonly string[];
  readonly operands: readonly Tokens[];
}

const FLAG = /^(?:inbounds|nuw|nsw|nusw|disjoint|nneg|exact)$/;

/** The type and value between a pointer's backquotes. */
export function constantTokens({ text }: MemoryPointer): Tokens {
  return tokenize(text.slice(1, -1));
}

export function tokenize(text: string): Tokens {
  return new IrScanner(text, { start: 0, end: text.length }).takeUntil(() => false);
}

export function instructionOperation({ text }: IrValue): Operation {
  const tokens = tokenize(text);
  return operation(tokens.slice(tokens[1]?.text === '=' ? 2 : 0), false);
}

/** `tokens` start at the opcode, as in `bitcast (i8* @g to i32*)`. */
export function constantOperation(tokens: Tokens): Operation {
  return operation(tokens, true);
}

/** The index after the type that `tokens` start with. */
export function afterType(tokens: Tokens): number {
  let index = afterGroup(tokens, 0);
  while (/^(?:addrspace|[(*])$/.test(tokens[index]?.text ?? '')) index = afterGroup(tokens, index);
  return index;
}

/** The value of an operand that is written with its type. */
export function withoutType(tokens: Tokens): Tokens {
  return tokens.slice(afterType(tokens));
}

function operation(tokens: Tokens, parenthesized: boolean): Operation {
  let start = 1;
  while (FLAG.test(tokens[start]?.text ?? '')) start++;
  const list = parenthesized ? tokens.slice(start + 1, afterGroup(tokens, start) - 1) : tokens.slice(start);
  return {
    opcode: tokens[0]?.text ?? '',
    flags: tokens.slice(1, start).map(({ text }) => text),
    operands: splitAt(list, ',').filter(([first]) => first !== undefined && !first.text.startsWith('!')),
  };
}
