import type { MachineFunction } from '../../ir/function';
import type { VirtualRegister } from '../../ir/virtual-register';
import { NUMBERED_KINDS, type ObjectKind } from '../../syntax/body/references';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import { describeClass } from '../../target/describe';
import type { PhysicalRegister, RegisterClass } from '../../target/model';
import { coverage } from '../hover/sizes';
import { firstCandidates, matching, type Candidate } from './candidate';

/** The virtual registers, or their parts, that fit `wanted`; those defined last before the line come first. */
export function virtualCandidates(
  fn: MachineFunction,
  typed: string,
  offset: number,
  wanted: RegisterClass | undefined,
): Candidate[] {
  const line = fn.instructionAt(offset)?.offset ?? offset;
  const distance = ({ defs }: VirtualRegister): number => {
    const defined = defs.first?.parent.offset ?? Infinity;
    return defined < line ? line - defined : line + defined;
  };
  const registers = fn.registers
    .filter((register) => `%${register.name}`.startsWith(typed) && register.className !== undefined)
    .sort((a, b) => distance(a) - distance(b));
  const parts = new Map<RegisterClass | undefined, string[]>();
  function* operands(): Generator<[VirtualRegister, string]> {
    for (const register of registers) {
      const { registerClass } = register;
      if (!parts.has(registerClass)) parts.set(registerClass, fittingParts(fn, registerClass, wanted));
      for (const part of parts.get(registerClass) ?? []) yield [register, part];
    }
  }
  return firstCandidates(operands(), ([{ name, className, type }, part]) => ({
    label: `%${name}${part}`,
    kind: 'register',
    detail: type === undefined ? className : `${className}(${type.text})`,
  }));
}

export function physicalCandidates(
  { target }: MachineFunction,
  typed: string,
  wanted: RegisterClass | undefined,
): Candidate[] {
  const name = typed.replace(/^\$/, '');
  const byLength = (a: string, b: string): number => a.length - b.length;
  const names = wanted?.members().map((member) => member.name) ?? target.registerNames().toSorted(byLength);
  return firstCandidates(matching(names, name), (match) => {
    const { bits } = target.register(match) as PhysicalRegister;
    return { label: `$${match}`, kind: 'register', detail: bits > 0 ? `${bits} bits` : undefined };
  });
}

export function classCandidates({ target, registers }: MachineFunction, typed: string): Candidate[] {
  // The classes that TableGen derives have long names, and are seldom wanted.
  const classes = target
    .registerClasses()
    .filter(({ allocatable }) => allocatable)
    .map(({ name }) => name);
  const inUse = registers.flatMap(({ registerClass, bank }) => (registerClass ?? bank)?.name ?? []);
  const banks = target.banks().map(({ name }) => name);
  const names = [
    ...new Set(
      inUse.concat(
        banks,
        classes.sort((a, b) => a.length - b.length),
      ),
    ),
  ];
  return firstCandidates(matching(names, typed), (label) => {
    const registerClass = target.registerClass(label);
    return { label, kind: 'class', detail: registerClass === undefined ? 'bank' : describeClass(registerClass) };
  });
}

/** The indices that a register of class `whole` has; without a class, all. */
export function subRegCandidates(
  { target }: MachineFunction,
  whole: RegisterClass | undefined,
  prefix: string,
): Candidate[] {
  return target
    .subRegIndices()
    .filter((index) => whole === undefined || whole.subclassWithSubReg(index) === whole)
    .sort((a, b) => Number(a.bits < DWORD_BITS) - Number(b.bits < DWORD_BITS) || a.bits - b.bits || a.offset - b.offset)
    .map((index) => ({ label: prefix + index.name, kind: 'index', detail: coverage(index) }));
}

export function blockCandidates({ blocks }: MachineFunction, typed: string): Candidate[] {
  const labelled = blocks.filter(({ number, name }) => number !== undefined && name.startsWith(typed));
  return firstCandidates(labelled, ({ name, label }) => ({
    label: name,
    kind: 'block',
    detail: label?.id?.suffix?.text,
  }));
}

export function objectCandidates({ info }: MachineFunction): Candidate[] {
  return Object.entries(info.objects).flatMap(([kind, entries]) => {
    const { prefix, noun } = NUMBERED_KINDS[kind as ObjectKind];
    return [...(entries?.keys() ?? [])].map((id): Candidate => ({ label: prefix + id, kind: 'object', detail: noun }));
  });
}

export function irValueCandidates({ context }: MachineFunction): Candidate[] {
  const pointers = (context.irFunction?.values() ?? []).filter(({ isPointer }) => isPointer !== false);
  return pointers.map(({ name, text }) => ({ label: `%ir.${irSpelling(name.text)}`, kind: 'value', detail: text }));
}

export function globalCandidates({ context }: MachineFunction): Candidate[] {
  const globals = [...(context.file.module?.globals ?? [])];
  return globals.map(([name, { kind }]) => ({ label: `@${irSpelling(name)}`, kind: 'value', detail: kind }));
}

function irSpelling(name: string): string {
  return /^[\w.$-]+$/.test(name) ? name : `"${name.replaceAll('\\', '\\\\').replaceAll('"', '\\22')}"`;
}

/** The suffixes, the empty one too, with which a register of class `own` fits an operand. */
function fittingParts(
  { target }: MachineFunction,
  own: RegisterClass | undefined,
  wanted: RegisterClass | undefined,
): string[] {
  if (wanted === undefined || (own !== undefined && wanted.hasSubclass(own))) return [''];
  if (own === undefined || own.bits <= wanted.bits) return [];
  const fitting = target
    .subRegIndices()
    .filter((index) => index.bits === wanted.bits && own.subclassWithPartIn(index, wanted) === own);
  return fitting.sort((a, b) => a.offset - b.offset).map(({ name }) => `.${name}`);
}
