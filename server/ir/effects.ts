// What an instruction does to memory and to physical registers.
import { INLINE_ASM_FLAGS } from '../target/inline-asm';
import type { PhysicalRegister, Subtarget, Target } from '../target/model';
import { namedMask } from './dump-mask';
import type { Instruction } from './instruction';
import type { Operand, RegisterOperand } from './operands';
import type { Register } from './virtual-register';

/** Tests an instruction and, if it heads a bundle, its members. */
export function anyInBundle(instruction: Instruction, test: (member: Instruction) => boolean): boolean {
  if (test(instruction)) return true;
  for (let member = instruction.next; member?.bundle === instruction; member = member.next) {
    if (test(member)) return true;
  }
  return false;
}

/** The next instruction that is no member of a bundle which this one heads. */
export function afterBundle(instruction: Instruction): Instruction | undefined {
  let next = instruction.next;
  while (next?.bundle === instruction) next = next.next;
  return next;
}

export function mayLoad(instruction: Instruction): boolean {
  return anyInBundle(instruction, loads);
}

export function mayStore(instruction: Instruction): boolean {
  return anyInBundle(instruction, stores);
}

export function hasSideEffects(instruction: Instruction): boolean {
  return anyInBundle(instruction, hasOwnSideEffects);
}

/** The register that llc works with: in wave32 it reads an implicit `$vcc` as `$vcc_lo`. */
export function effectiveRegister(operand: RegisterOperand, subtarget: Subtarget): Register {
  const { register } = operand;
  const narrowed =
    subtarget.waveSize === 32 &&
    !register.virtual &&
    register.name === 'vcc' &&
    operand.isImplicit &&
    !operand.parent.isInlineAsm;
  return (narrowed ? subtarget.target.register('vcc_lo') : undefined) ?? register;
}

export function isRegisterMask(operand: Operand): boolean {
  return operand.kind === 'symbolic' && (operand.node.kind === 'registerMask' || operand.node.kind === 'customMask');
}

/** Whether `operand` is a register mask that does not preserve `register`. */
export function maskClobbers(operand: Operand, register: PhysicalRegister, target: Target): boolean {
  if (operand.kind !== 'symbolic') return false;
  const { node } = operand;
  if (node.kind === 'customMask') {
    const named = node.unlisted ? namedMask(node, target) : undefined;
    return !(named?.mask.preserves(register) ?? node.registers.some(({ text }) => text === register.name));
  }
  return node.kind === 'registerMask' && target.registerMask(node.name.text)?.preserves(register) !== true;
}

/** As `maskClobbers`, but false where a dump shows too little of the mask to tell. */
export function maskSurelyClobbers(operand: Operand, register: PhysicalRegister, target: Target): boolean {
  const node = operand.kind === 'symbolic' ? operand.node : undefined;
  const isUnknown = node?.kind === 'customMask' && Boolean(node.unlisted) && namedMask(node, target) === undefined;
  return !isUnknown && maskClobbers(operand, register, target);
}

/** The operand by which an instruction defines or clobbers any part of `register`. */
export function findWrite(instruction: Instruction, register: PhysicalRegister, target: Target): Operand | undefined {
  return instruction.operands.find((operand) =>
    operand.kind === 'register'
      ? operand.isDef && operand.physicalRegister?.overlaps(register) === true
      : maskClobbers(operand, register, target),
  );
}

function loads(instruction: Instruction): boolean {
  return instruction.opcode.is.mayLoad || hasInlineAsmFlag(instruction, 'mayload');
}

function stores(instruction: Instruction): boolean {
  return instruction.opcode.is.mayStore || hasInlineAsmFlag(instruction, 'maystore');
}

function hasOwnSideEffects(instruction: Instruction): boolean {
  return instruction.opcode.is.sideEffects || hasInlineAsmFlag(instruction, 'sideeffect');
}

function hasInlineAsmFlag(instruction: Instruction, word: keyof typeof INLINE_ASM_FLAGS): boolean {
  const flags = instruction.isInlineAsm ? instruction.operands[1] : undefined;
  if (flags?.kind === 'symbolic') return flags.text.split(/\s+/).includes(word);
  return flags?.kind === 'immediate' && (Number(flags.value) & INLINE_ASM_FLAGS[word]) !== 0;
}
