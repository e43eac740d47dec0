// Why two accesses stay apart. A blocker is cheap to make; it is put into words only when somebody asks.
import type { AliasReason } from '../../analysis/memory/alias';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';

export type BarrierCause = 'side-effects' | 'call' | 'no-memory-operand' | 'volatile' | 'atomic';

/** In the order in which they are looked for. */
export type Blocker =
  | { readonly reason: 'optnone' | 'pass-disabled' }
  | { readonly reason: 'base-redefined'; readonly culprit: Instruction; readonly base: Operand }
  | { readonly reason: 'opcode' | 'bundled'; readonly culprit: Instruction }
  | { readonly reason: 'ordered-access' | 'barrier'; readonly culprit: Instruction; readonly cause: BarrierCause }
  | { readonly reason: 'swizzled' | 'labelled' | 'unknown-format'; readonly culprit: Instruction }
  | { readonly reason: 'unsupported-address'; readonly culprit: Operand }
  | { readonly reason: 'different-block' }
  | { readonly reason: 'different-family' }
  | { readonly reason: 'different-address'; readonly culprit: Operand; readonly other: Operand }
  | { readonly reason: 'ds-data'; readonly culprit: RegisterOperand }
  | { readonly reason: 'not-neighbours' | 'already-paired'; readonly culprit: Instruction }
  | { readonly reason: 'pairing-order' }
  | { readonly reason: 'different-subfamily' }
  | { readonly reason: 'no-such-width'; readonly width: number }
  | { readonly reason: 'missing-opcode'; readonly name: string }
  | { readonly reason: OffsetFault; readonly low: number; readonly high: number; readonly unit: number }
  | { readonly reason: 'different-format' | 'cache-policy' | 'scaled-offset' | 'scalar-order' }
  | { readonly reason: 'format-alignment'; readonly low: number; readonly needed: number }
  | { readonly reason: 'status-result' | 'gds' | 'packed-d16' | 'image-data-size'; readonly culprit: Instruction }
  | { readonly reason: 'image-modifier'; readonly name: string }
  | { readonly reason: 'dmask'; readonly low: number; readonly high: number }
  | { readonly reason: 'strict-bounds' }
  | { readonly reason: 'several-memory-operands'; readonly culprit: Instruction }
  | { readonly reason: 'implicit-def'; readonly culprit: RegisterOperand }
  | { readonly reason: 'may-alias'; readonly culprit: Instruction; readonly cause: AliasReason }
  | { readonly reason: 'register-dependence'; readonly culprit: RegisterOperand };

export type OffsetFault =
  'same-offset' | 'unaligned-offset' | 'offset-gap' | 'offset-overlap' | 'offset-sign' | 'too-far-apart';
