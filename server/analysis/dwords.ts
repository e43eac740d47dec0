// Numbers the 32-bit parts of a function's general registers, so that liveness can follow each on its own.
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Register, VirtualRegister } from '../ir/virtual-register';
import { typeBits } from '../syntax/body/types';
import { DWORD_BITS, HALF_BITS } from '../target/amdgpu/registers';
import type { PhysicalRegister, SubRegIndex } from '../target/model';

export const PRESSURE_FILES = ['sgpr', 'vgpr', 'agpr'] as const;
export type PressureFile = (typeof PRESSURE_FILES)[number];

/** A generic type can be far larger than any register; llc would split it long before allocation. */
const MAX_TYPE_BITS = 32768;
/** The allocator prefers a VGPR where either vector file will do. */
const FILE_OF_CLASS: Readonly<Record<string, PressureFile>> = { sgpr: 'sgpr', vgpr: 'vgpr', av: 'vgpr', agpr: 'agpr' };
const GENERAL_REGISTER = /^([sva]gpr)\d/;

/** The dwords of a register, of which it covers the bits from `offset` on. */
interface Layout {
  readonly dwords: readonly number[];
  readonly offset: number;
  readonly bits: number;
}

const NOTHING: Layout = { dwords: [], offset: 0, bits: 0 };

export class Dwords {
  /** Each 32-bit physical register that the function touches, with its number. */
  readonly physical = new Map<PhysicalRegister, number>();
  private readonly files: number[] = [];
  private readonly owners: Register[] = [];
  private readonly physicalLayouts = new Map<PhysicalRegister, Layout>();
  private readonly virtualLayouts: (Layout | undefined)[];
  private readonly builtInParts: ReadonlySet<Register>;

  constructor(private readonly fn: MachineFunction) {
    this.builtInParts = new Set(
      fn.registers.filter(({ defs }) => defs.toArray().some(({ subReg }) => subReg !== undefined)),
    );
    this.virtualLayouts = new Array<Layout | undefined>(fn.registers.length).fill(undefined);
  }

  addPhysical({ operands }: Instruction): void {
    for (const operand of operands) {
      if (operand.kind === 'register' && !operand.register.virtual) this.layoutOf(operand.register);
    }
  }

  get hasBuiltInParts(): boolean {
    return this.builtInParts.size > 0;
  }

  /** Such a tuple may be read whole where some of its parts hold no value. */
  isBuiltInParts(register: Register): boolean {
    return this.builtInParts.has(register);
  }

  /** An index into `PRESSURE_FILES`. */
  fileOf(dword: number): number {
    return this.files[dword] as number;
  }

  /** The virtual register that it is a part of, or the 32-bit physical register that it is. */
  ownerOf(dword: number): Register {
    return this.owners[dword] as Register;
  }

  /** Visits each dword of a register or its part, with the halves that it covers: 1 is the low one, 2 the high one. */
  forEach(
    { register, subReg }: { register: Register; subReg?: SubRegIndex },
    visit: (dword: number, halves: number) => void,
  ): void {
    const layout = this.layoutOf(register);
    const { offset, bits } = register.virtual && subReg !== undefined && subReg.offset >= 0 ? subReg : layout;
    const end = Math.min(offset + bits, layout.dwords.length * DWORD_BITS);
    for (let index = Math.floor(offset / DWORD_BITS); index * DWORD_BITS < end; index++) {
      const middle = index * DWORD_BITS + HALF_BITS;
      visit(layout.dwords[index] as number, (offset < middle ? 1 : 0) | (end > middle ? 2 : 0));
    }
  }

  private layoutOf(register: Register): Layout {
    if (register.virtual) return (this.virtualLayouts[register.id] ??= this.virtualLayout(register));
    let layout = this.physicalLayouts.get(register);
    if (layout === undefined) this.physicalLayouts.set(register, (layout = this.physicalLayout(register)));
    return layout;
  }

  private virtualLayout(register: VirtualRegister): Layout {
    const { registerClass, bank, type } = register;
    const { context, subtarget, target } = this.fn;
    if (target.architecture !== 'amdgpu') return NOTHING;
    const isLaneMask = registerClass?.name === 'vreg_1' || registerClass?.bits === 1 || bank?.name === 'vcc';
    const file = isLaneMask ? 'sgpr' : FILE_OF_CLASS[registerClass?.file ?? bank?.name ?? ''];
    const ownBits = registerClass?.bits ?? (type && Math.min(typeBits(type, context.pointerBits), MAX_TYPE_BITS)) ?? 0;
    const bits = isLaneMask ? subtarget.waveSize : ownBits;
    if (file === undefined) return NOTHING;
    const dwords = Array.from({ length: Math.ceil(bits / DWORD_BITS) }, () => this.add(file, register));
    return { dwords, offset: 0, bits };
  }

  private physicalLayout(whole: PhysicalRegister): Layout {
    const { name, bits, hardwareIndex } = whole;
    const file = generalFileOf(whole);
    if (file === undefined) return NOTHING;
    const isHalf = name.endsWith('_lo16') || name.endsWith('_hi16');
    const dwords = Array.from({ length: isHalf ? 1 : bits / DWORD_BITS }, (_, index) => {
      const register = this.fn.target.register(`${file}${hardwareIndex + index}`) as PhysicalRegister;
      if (!this.physical.has(register)) this.physical.set(register, this.add(file, register));
      return this.physical.get(register) as number;
    });
    return { dwords, offset: name.endsWith('_hi16') ? HALF_BITS : 0, bits: isHalf ? HALF_BITS : bits };
  }

  private add(file: PressureFile, owner: Register): number {
    this.owners.push(owner);
    return this.files.push(PRESSURE_FILES.indexOf(file)) - 1;
  }
}

/** Nothing for a special register such as `$vcc`. */
export function generalFileOf({ name, known }: PhysicalRegister): PressureFile | undefined {
  return known ? (GENERAL_REGISTER.exec(name)?.[1] as PressureFile | undefined) : undefined;
}
