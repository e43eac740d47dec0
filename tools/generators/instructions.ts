// Functions of one instruction each, made from a release's tables. Not all of them are valid.
import type { Opcode, OperandSlot, Subtarget } from '../../server/target/model';
import type { Random } from './random';
import { explicitOperands, functionDocument, instructionText } from './text';

const FAMILIES = ['MUBUF', 'MTBUF', 'FLAT', 'SMRD', 'DS', 'SOP1', 'SOP2', 'VOP1', 'VOP2', 'VOP3', 'VOPC'] as const;
const ENCODED = /_(?:si|ci|vi|gfx\d\w*)$/;
const FLAGS = /^(?:glc|slc|clamp|swz)$/;
const FIRST_REGISTERS = 6;

export function generateInstructions(subtarget: Subtarget, random: Random, count: number): string {
  const { target } = subtarget;
  const opcodes = target
    .opcodeNames()
    .filter((name) => !ENCODED.test(name) && !/^IMAGE|_dpp$/.test(name))
    .map((name) => target.opcode(name) as Opcode)
    .filter((opcode) => opcode.bytes > 0 && opcode.is.pseudo && subtarget.supports(opcode) === true);
  const families = FAMILIES.map((family) => opcodes.filter(({ is }) => is[family])).filter(({ length }) => length > 0);
  return Array.from({ length: count }, (_, index) => {
    const opcode = random.pick(random.pick(families));
    const operands = explicitOperands(opcode, (slot) => operandOf(slot, subtarget, random));
    return functionDocument(`f${index}`, [], ['bb.0:', instructionText(opcode, operands)]);
  }).join('');
}

function operandOf(slot: OperandSlot, subtarget: Subtarget, random: Random): string {
  const members = subtarget.slotClass(slot)?.members() ?? [];
  const numbered = (file: string): string[] => members.map(({ name }) => name).filter((name) => name.startsWith(file));
  const names = [numbered('vgpr'), numbered('sgpr'), numbered('')].find(({ length }) => length > 0);
  if (names !== undefined) return `$${random.pick(names.slice(0, FIRST_REGISTERS))}`;
  const name = slot.name ?? '';
  if (FLAGS.test(name) || (name === 'dlc' && subtarget.generation >= 10)) return random.pick(['0', '1']);
  if (name === 'cpol') return random.pick(['0', '1', '2', '3']);
  return name.startsWith('offset') || name === 'format' ? random.pick(['4', '20']) : '0';
}
