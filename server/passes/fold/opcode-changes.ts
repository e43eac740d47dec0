// Sibling opcodes that take a constant where the original cannot.
import type { Instruction } from '../../ir/instruction';
import { immediate, type Operand, type RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode } from '../../target/model';
import { isLiteral } from '../common/legality';
import type { Folder } from './folder';

/** For each multiply-add that accumulates in its result, the one with a free third source. */
const THREE_ADDRESS: ReadonlyMap<string, string> = new Map([
  ['V_MAC_F32_e64', 'V_MAD_F32_e64'],
  ['V_MAC_F16_e64', 'V_MAD_F16_e64'],
  ['V_MAC_LEGACY_F32_e64', 'V_MAD_LEGACY_F32_e64'],
  ['V_FMAC_F32_e64', 'V_FMA_F32_e64'],
  ['V_FMAC_F64_e64', 'V_FMA_F64_e64'],
  ['V_FMAC_LEGACY_F32_e64', 'V_FMA_LEGACY_F32_e64'],
  ['V_FMAC_F16_e64', 'V_FMA_F16_gfx9_e64'],
  ['V_FMAC_F16_t16_e64', 'V_FMA_F16_gfx9_t16_e64'],
  ['V_FMAC_F16_fake16_e64', 'V_FMA_F16_gfx9_fake16_e64'],
]);

/** For each scalar opcode and the operand that gets an immediate, the opcode that holds it as a literal. */
const WITH_LITERAL: Readonly<Record<string, { readonly index: number; readonly opcode: string } | undefined>> = {
  S_FMAC_F32: { index: 3, opcode: 'S_FMAAK_F32' },
  S_SETREG_B32: { index: 0, opcode: 'S_SETREG_IMM32_B32' },
  S_SETREG_B32_mode: { index: 0, opcode: 'S_SETREG_IMM32_B32_mode' },
};

export function accumulates({ canonical }: Opcode): boolean {
  return THREE_ADDRESS.has(canonical);
}

export function threeAddressOpcode({ target, subtarget }: Folder, opcode: Opcode): Opcode | undefined {
  const name = THREE_ADDRESS.get(opcode.canonical);
  const found = name === undefined ? undefined : target.canonicalOpcode(name);
  return found !== undefined && subtarget.hasEncoding(found) ? found : undefined;
}

/** The operands keep their identity. A field that only the new opcode has is 0. */
export function toThreeAddress({ copy }: Folder, instruction: Instruction, opcode: Opcode): void {
  const explicit = opcode.slots.map(({ name = '' }) => instruction.operand(name) ?? immediate(0));
  const implicit = instruction.operands.slice(instruction.explicitCount);
  const accumulator = instruction.register('src2');
  if (accumulator !== undefined) copy.updateOperand(accumulator, { tiedDef: -1 });
  copy.update(instruction, { opcode });
  copy.setOperands(instruction, explicit.concat(implicit));
}

/** Writes an immediate into `S_FMAC_F32`'s addend or `S_SETREG_B32`. Says whether it did. */
export function foldIntoScalarOpcode(folder: Folder, use: RegisterOperand, value: Operand): boolean {
  const user = use.parent;
  const sibling = WITH_LITERAL[user.opcode.canonical];
  if (value.kind !== 'immediate' || sibling?.index !== use.index) return false;
  const opcode = folder.target.canonicalOpcode(sibling.opcode);
  const isRival = (operand: Operand): boolean =>
    isLiteral(folder.subtarget, operand, operand.slot) &&
    (operand.kind !== 'immediate' || operand.value !== value.value);
  if (opcode === undefined || user.operands.some(isRival)) return false;
  folder.copy.update(user, { opcode });
  folder.copy.replaceOperand(use, value);
  return true;
}

/** Switches a matrix instruction that accumulates in its result to the twin that does not. Says whether it has one. */
export function untieAccumulator({ copy }: Folder, use: RegisterOperand): boolean {
  const user = use.parent;
  const opcode = user.opcode.related('mfmaEarlyClobber');
  const result = user.register(0);
  if (opcode === undefined || result === undefined) return false;
  copy.update(user, { opcode });
  copy.updateOperand(result, { flags: result.flags | RegisterFlag.EarlyClobber });
  return true;
}
