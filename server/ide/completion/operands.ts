import type { Block, MachineFunction } from '../../ir/function';
import type { VirtualRegister } from '../../ir/virtual-register';
import { NUMBERED_KINDS, type ObjectKind } from '../../syntax/body/references';
import { DWORD_BITS, vectorClass } from '../../target/amdgpu/registers';
import { describeClass } from '../../target/describe';
import type { PhysicalRegister, RegisterClass } from '../../target/model';
import { coverage } from '../hover/sizes';
import { firstCandidates, matching, type Candidate } from './candidate';

const USUAL_REGISTERS = ['exec', 'vcc', 'scc', 'm0', 'mode'];
const PLAIN_REGISTER = /^[sva]gpr\d+(?:_[sva]gpr\d+)*$/;
const USUAL_VECTOR_BITS = [32, 64, 96, 128, 256, 512, 1024];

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

/** The live-ins first, those of `block` ahead; then the usual special registers, those in use, and the plain ones. */
export function physicalCandidates(
  fn: MachineFunction,
  typed: string,
  wanted: RegisterClass | undefined,
  block?: Block,
): Candidate[] {
  const { target } = fn;
  const liveIns = [block ?? [], fn.blocks].flat().flatMap((each) => each.liveIns.map(({ register }) => register.name));
  const declared = fn.info.liveIns.flatMap(({ physical }) => physical?.text.slice(1) ?? []);
  const special = [...(fn.subtarget.waveSize === 32 ? ['exec_lo', 'vcc_lo'] : []), ...USUAL_REGISTERS];
  const likely = new Set([...liveIns, ...declared, ...special]);
  for (const { operands } of fn.instructions) {
    for (const operand of operands)
      if (operand.kind === 'register' && !operand.register.virtual) likely.add(operand.register.name);
  }
  const all = wanted?.members().map((member) => member.name) ?? target.registerNames().toSorted(byLength);
  const [plain, rare] = [
    all.filter((name) => PLAIN_REGISTER.test(name)),
    all.filter((name) => !PLAIN_REGISTER.test(name)),
  ];
  const fitting = new Set(all);
  const names = [...new Set([...likely].filter((name) => fitting.has(name)).concat(plain, rare))];
  return firstCandidates(matching(names, typed.replace(/^\$/, '')), (match) => {
    const { bits } = target.register(match) as PhysicalRegister;
    return { label: `$${match}`, kind: 'register', detail: bits > 0 ? `${bits} bits` : undefined };
  });
}

export function classCandidates({ target, subtarget, registers }: MachineFunction, typed: string): Candidate[] {
  // The classes that TableGen derives have long names, and are seldom wanted.
  const classes = target
    .registerClasses()
    .filter(({ allocatable }) => allocatable)
    .map(({ name }) => name);
  const inUse = registers.flatMap(({ registerClass, bank }) => (registerClass ?? bank)?.name ?? []);
  const banks = target.banks().map(({ name }) => name);
  // Where tuples must be aligned, the shorter name is the wrong one.
  const vectors = USUAL_VECTOR_BITS.flatMap((bits) => vectorClass(subtarget, 'vgpr', bits)?.name ?? []);
  const names = [...new Set(inUse.concat(banks, vectors, classes.sort(byLength)))];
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

function byLength(a: string, b: string): number {
  return a.length - b.length;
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
