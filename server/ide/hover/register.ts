import { counted } from '../../../shared/counted';
import type { RegisterOperand } from '../../ir/operands';
import { operandName, registerName } from '../../ir/print';
import type { VirtualRegister } from '../../ir/virtual-register';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import { describeClass } from '../../target/describe';
import type { PhysicalRegister, RegisterClass, SubRegIndex, Target } from '../../target/model';
import { reachingSources } from '../navigation/physical';
import { code, prose } from './markdown';
import { quoteInstructions, type Scene } from './scene';
import { coverage, operandBits, registerBits, sizeText } from './sizes';

const MAX_DEFINITIONS = 5;
const MAX_LISTED_MEMBERS = 4;

export function registerOperandHover(scene: Scene, operand: RegisterOperand): string[] {
  const { register, subReg } = operand;
  if (!register.virtual) return physicalHover(scene, register).concat(reachingSection(scene, operand));
  const heading = headline(operandName(operand), operandBits(scene.fn, operand));
  if (subReg?.known !== true) return [heading, ...virtualSections(scene, register)];
  const whole = registerBits(scene.fn, register);
  const part = `Covers ${coverage(subReg)} of ${code(registerName(register))}${whole === undefined ? '' : `, which has ${whole} bits`}.`;
  return [heading, part, ...virtualSections(scene, register)];
}

export function virtualHover(scene: Scene, register: VirtualRegister): string[] {
  return [headline(registerName(register), registerBits(scene.fn, register)), ...virtualSections(scene, register)];
}

export function physicalHover({ fn }: Scene, register: PhysicalRegister): string[] {
  if (!register.known) return [];
  if (register === fn.target.noRegister) return [`${code('$noreg')}: no register`];
  const members = register.subRegisters.filter(({ bits }) => bits === DWORD_BITS && register.bits > DWORD_BITS);
  const ordered = members.sort((a, b) => (a.units[0] ?? 0) - (b.units[0] ?? 0) || a.hardwareIndex - b.hardwareIndex);
  const file = { sgpr: 'Scalar', vgpr: 'Vector', agpr: 'Accumulation' }[register.file as string] ?? 'Physical';
  const className = plainClassOf(fn.target, register)?.name;
  return [
    headline(registerName(register), register.bits || undefined),
    `${file} register${className === undefined ? '' : `, in class ${code(className)}`}.`,
    ...(ordered.length > 1 ? [`Members: ${ordered.map((member) => code(registerName(member))).join(', ')}`] : []),
  ];
}

export function classHover(registerClass: RegisterClass): string[] {
  const { name, bits, allocatable, memberCount } = registerClass;
  const first = registerClass
    .members()
    .slice(0, MAX_LISTED_MEMBERS)
    .map((member) => code(registerName(member)));
  return [
    headline(name, bits),
    `The class of ${describeClass(registerClass)}${allocatable ? '' : '; no virtual register can have it'}.`,
    `${counted(memberCount, 'member')}: ${first.join(', ')}${memberCount > first.length ? ', …' : ''}`,
  ];
}

export function subRegIndexHover(index: SubRegIndex): string[] {
  return index.known
    ? [headline(index.name, index.bits), `Covers ${coverage(index)}; lane mask 0x${index.laneMask.toString(16)}.`]
    : [];
}

/** The class that people would name. The smallest is usually a derived one, such as `vgpr_32_lo128`. */
function plainClassOf(target: Target, register: PhysicalRegister): RegisterClass | undefined {
  return target
    .registerClasses()
    .filter(
      (each) =>
        each.allocatable && each.bits === register.bits && each.file === register.file && each.contains(register),
    )
    .sort((a, b) => a.name.length - b.name.length || a.memberCount - b.memberCount)[0];
}

function headline(name: string, bits: number | undefined): string {
  return `${code(name)}: ${bits === undefined ? 'size not known' : sizeText(bits)}`;
}

function virtualSections(scene: Scene, register: VirtualRegister): string[] {
  const { registerClass, bank, type, className, uses } = register;
  const facts = [
    registerClass && `Class ${code(registerClass.name)}, ${describeClass(registerClass)}.`,
    bank && `Bank ${code(bank.name)}.`,
    className === '_' && 'Generic, with no bank yet.',
    type && `Type ${code(type.text)}.`,
    `${counted(uses.count, 'use')}.`,
  ];
  const definitions = [...new Set(register.defs.toArray().map(({ parent }) => parent))];
  const shown = definitions.slice(0, MAX_DEFINITIONS);
  const lines = shown.map(scene.lineOf).join(', ') + (definitions.length > shown.length ? ', …' : '');
  const defined = `Defined on line${shown.length > 1 ? 's' : ''} ${lines}:\n${quoteInstructions(scene, shown)}`;
  return [
    facts.filter(Boolean).join(' '),
    shown.length > 0 ? defined : register.isLiveIn ? 'Live into the function.' : 'Never defined.',
  ];
}

function reachingSection(scene: Scene, operand: RegisterOperand): string[] {
  if (operand.isDef || operand.physicalRegister?.known !== true) return [];
  const sources = reachingSources(scene.fn, operand).slice(0, MAX_DEFINITIONS);
  return sources.map(({ span, instruction }) =>
    instruction === undefined
      ? prose(`Live in on line ${scene.lineOf({ span })}.`)
      : `Defined on line ${scene.lineOf(instruction)}:\n${quoteInstructions(scene, [instruction])}`,
  );
}
