// What the rules for generic opcodes share: types of operands, and words for them.
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import type { LowLevelType } from '../../syntax/body/nodes';
import { typeBits } from '../../syntax/body/types';
import { NEWEST_RELEASE, type Opcode } from '../../target/model';
import type { RuleContext } from '../rule';
import { shown, slotLabel } from '../wording';

/** Most type rules came with this release. */
export const TYPE_RULES_SINCE = 9;

export interface TypedOperand extends RegisterOperand {
  readonly register: RegisterOperand['register'] & { readonly type: LowLevelType };
}

/** Whether the verifier applies the generic rules to it. It spares a target's own `G_` opcodes. */
export function isGeneric({ is, name }: Opcode): boolean {
  return is.targetIndependent && name.startsWith('G_');
}

/** An `appliesTo` for the opcodes that key a table. */
export function isKeyOf(table: object): (opcode: Opcode) => boolean {
  return (opcode) => Object.hasOwn(table, opcode.canonical);
}

/** An explicit operand, if it is a register whose type is known. */
export function typedOperand(instruction: Instruction, index: number): TypedOperand | undefined {
  const operand = instruction.register(index);
  return operand?.virtualRegister?.type === undefined ? undefined : (operand as TypedOperand);
}

export function typeOf(operand: TypedOperand): LowLevelType {
  return operand.register.type;
}

export function isVector(type: LowLevelType): boolean {
  return type.element !== undefined;
}

export function isPointer(type: LowLevelType): boolean {
  return type.element === undefined && type.addressSpace !== undefined;
}

export function isScalar(type: LowLevelType): boolean {
  return type.element === undefined && type.addressSpace === undefined;
}

/** The element of a vector, else the type itself. */
export function elementOf(type: LowLevelType): LowLevelType {
  return type.element ?? type;
}

export function holdsPointers(type: LowLevelType): boolean {
  return isPointer(elementOf(type));
}

/** NaN for pointers where the data layout is not known, so that no comparison finds fault with them. */
export function bitsOf({ fn, target }: RuleContext, type: LowLevelType): number {
  if (!holdsPointers(type)) return type.count * elementOf(type).scalarBits;
  return target.architecture === 'other' ? NaN : typeBits(type, fn.context.pointerBits);
}

export function differ(a: number, b: number): boolean {
  return a < b || a > b;
}

/** Such as "`%3` is `s32`". */
export function stated(operand: TypedOperand): string {
  return `${shown(operand)} is \`${typeOf(operand).text}\``;
}

interface NeedOptions {
  /** The operand whose type is taken for the slip, so that its other mentions get no errors. */
  readonly suspect?: Operand;
  /** The release that outlawed a form which was common before. An older file may show no other sign of its age. */
  readonly outlawedIn?: number;
}

/** Reports that `operand` needs to be something else, and links the def that gave it its type. */
export function reportNeed(
  context: RuleContext,
  operand: Operand,
  need: string,
  { suspect = operand, outlawedIn }: NeedOptions = {},
): void {
  const register = operand.kind === 'register' ? operand.virtualRegister : undefined;
  const definition = register?.defs.first;
  const got = register?.type === undefined ? `it is ${shown(operand)}` : stated(operand as TypedOperand);
  const since = outlawedIn === undefined ? '' : `from LLVM ${outlawedIn} on, `;
  context.report(operand.span, `${since}${slotLabel(operand)} needs ${need}; ${got}`, {
    severity: outlawedIn !== undefined && mayBeOlder(context) ? 'warning' : undefined,
    culprit: suspect.kind === 'register' ? suspect.virtualRegister : undefined,
    related:
      definition === undefined || definition.parent === operand.parent
        ? []
        : [{ ...definition.span, message: `${shown(definition)} is defined here` }],
  });
}

/** Reports `operand` unless it is a vector of as many elements as `model`, or neither is a vector. */
export function checkSameShape(context: RuleContext, operand: TypedOperand, model: TypedOperand): boolean {
  const type = typeOf(operand);
  const { count, scalable, element } = typeOf(model);
  if (type.count === count && type.scalable === scalable) return true;
  const need =
    element === undefined ? 'to be no vector' : `a vector of ${scalable ? 'vscale x ' : ''}${count} elements`;
  reportNeed(context, operand, `${need}, as ${stated(model)}`);
  return false;
}

/** Detection picks the newest release that fits, and names the newest of all only on proof. */
function mayBeOlder({ fn, target }: RuleContext): boolean {
  const origin = fn.context.file.releaseOrigin;
  return origin === 'default' || (origin === 'detected' && target.release < NEWEST_RELEASE);
}
