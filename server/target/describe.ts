// Subtargets, classes and opcodes in words, for messages and hovers.
import { DWORD_BITS } from './amdgpu/registers';
import type { Opcode, OperandSlot, RegisterClass, RegisterFile, Subtarget } from './model';

const FILE_NAMES: Readonly<Record<RegisterFile, string>> = {
  sgpr: 'SGPR',
  vgpr: 'VGPR',
  agpr: 'AGPR',
  av: 'VGPR or AGPR',
  vs: 'VGPR or SGPR',
  other: 'register',
};

const MAX_FLAGS_NAMED = 4;

/** Such as "gfx1100 +wavefrontsize64". */
export function describeSubtarget(cpu: string, flags: readonly string[]): string {
  const named = flags.slice(0, MAX_FLAGS_NAMED).join(',');
  const more = flags.length > MAX_FLAGS_NAMED ? `and ${flags.length - MAX_FLAGS_NAMED} more` : '';
  return [cpu || 'the default processor', named, more].filter(Boolean).join(' ');
}

/** Such as "a 64-bit VGPR", or "an even-aligned 64-bit VGPR". */
export function describeClass({ name, bits, file }: RegisterClass): string {
  if (name === 'vreg_1' || name.startsWith('sreg_1_') || name === 'sreg_1') return 'a lane mask';
  const aligned = bits > DWORD_BITS && name.includes('_align2');
  return aligned ? `an even-aligned ${bits}-bit ${FILE_NAMES[file]}` : describeRegister(bits, file);
}

/** Such as "a 32-bit SGPR"; `bits` is 0 where the size is not known. */
export function describeRegister(bits: number, file: RegisterFile): string {
  if (bits <= 0) return `${file === 'sgpr' || file === 'agpr' ? 'an' : 'a'} ${FILE_NAMES[file]}`;
  return `${/^(?:8|1[18]$)/.test(String(bits)) ? 'an' : 'a'} ${bits}-bit ${FILE_NAMES[file]}`;
}

/** Such as `vdst:vgpr_32 = GLOBAL_LOAD_DWORD vaddr:vreg_64, offset:imm, cpol:imm, implicit $exec`. */
export function signatureOf(opcode: Opcode, subtarget: Subtarget): string {
  const slots = opcode.slots.map((slot) => slotSignature(slot, subtarget));
  const defs = slots.slice(0, opcode.defCount);
  const rest = slots
    .slice(opcode.defCount)
    .concat(opcode.is.variadic ? ['…'] : [])
    .concat(opcode.implicitDefs.map(({ name }) => `implicit-def $${name}`))
    .concat(opcode.implicitUses.map(({ name }) => `implicit $${name}`));
  return (
    (defs.length > 0 ? `${defs.join(', ')} = ` : '') + opcode.name + (rest.length > 0 ? ` ${rest.join(', ')}` : '')
  );
}

/** One operand as `signatureOf` shows it, such as `vaddr:vreg_64`, `src0:vs_32|imm` or `offset:imm`. */
export function slotSignature(slot: OperandSlot, subtarget: Subtarget): string {
  const takes = slotContent(slot, subtarget.slotClass(slot)?.name);
  if (slot.name === undefined) return takes ?? 'any';
  return takes === undefined ? slot.name : `${slot.name}:${takes}`;
}

function slotContent({ kind, typeIndex }: OperandSlot, className: string | undefined): string | undefined {
  switch (kind) {
    case 'register':
      return className ?? 'reg';
    case 'source':
      return `${className ?? 'reg'}|imm`;
    case 'inline':
    case 'accumulator':
      return `${className ?? 'reg'}|inline`;
    case 'immediate':
    case 'literal':
    case 'modifiers':
      return 'imm';
    case 'generic':
      return `type${typeIndex ?? ''}`;
    case 'pcRelative':
      return 'target';
    case 'memory':
    case 'other':
      return className;
  }
}
