import type { Opcode, OperandSlot, PhysicalRegister, RegisterClass, Subtarget } from '../model';
import { Availability, variantKey } from './format';
import { TableOpcode, TableSlot } from './opcodes';
import { registerId } from './registers';
import type { TableTarget } from './target';

const GENERATIONS: Readonly<Record<string, number>> = {
  gfx13: 13,
  gfx12: 12,
  gfx11: 11,
  gfx10: 10,
  gfx9: 9,
  'volcanic-islands': 8,
  'sea-islands': 7,
  'southern-islands': 6,
};

/** Flags that bring no opcode which the processor lacks, apart from 16-bit ones. */
const NEUTRAL_FLAG =
  /^.(wavefrontsize\d+|xnack|sram-?ecc|cumode|real-true16|flat-for-global|promote-alloca|(unaligned|enable)-.*)$/;

export class TableSubtarget implements Subtarget {
  readonly label: string;
  readonly generation: number;
  readonly waveSize: 32 | 64;
  private readonly enabled: ReadonlySet<string>;
  private readonly processor: number;
  /** Whether it is a real processor with just its own opcodes. */
  private readonly stock: boolean;
  private readonly classMode: number;
  private readonly reservedRow: number;
  private reserved: Uint8Array | undefined = undefined;

  constructor(
    readonly target: TableTarget,
    readonly triple: string,
    readonly cpu: string,
    readonly features: string,
  ) {
    const { processors, variants } = target.features.section;
    const isAmdgpu = target.architecture === 'amdgpu';
    const hsa = triple.includes('amdhsa');
    const flags = features.toLowerCase().split(',').filter(Boolean);
    const processor = [cpu, hsa && cpu === '' ? 'generic-hsa' : '', 'generic'].find((name) =>
      processors.includes(name),
    );
    this.processor = processors.indexOf(processor ?? '');
    const enabled = target.features.resolve(this.processor, flags, { hsa });
    this.generation = isAmdgpu ? generationOf(enabled, { hsa }) : 0;
    this.waveSize = isAmdgpu ? settleWaveSize(enabled, flags, this.generation) : 64;
    this.enabled = enabled;
    this.label = [cpu === '' ? 'the default processor' : cpu, features].filter(Boolean).join(' ');
    this.stock = processor === cpu && !cpu.startsWith('generic') && flags.every((flag) => NEUTRAL_FLAG.test(flag));
    [this.classMode, this.reservedRow] = variants[
      variantKey(target.architecture, triple, processor ?? '', this.waveSize)
    ] ?? [0, 0];
  }

  has(feature: string): boolean {
    return this.enabled.has(feature);
  }

  slotClass(slot: OperandSlot): RegisterClass | undefined {
    if (!(slot instanceof TableSlot)) return undefined;
    return this.target.registers.classes.optional(slot.classes[this.classMode] ?? -1);
  }

  hasEncoding(opcode: Opcode): boolean {
    const availability = this.availabilityOf(opcode);
    return opcode.known && availability !== Availability.notEncoded && availability !== Availability.neverEncoded;
  }

  supports(opcode: Opcode): boolean | undefined {
    if (opcode.is.targetIndependent) return true;
    const availability = this.availabilityOf(opcode);
    if (availability === Availability.present) return true;
    // The assembler was asked in the processor's default 16-bit mode, and the other mode has mnemonics of its own.
    if (this.features.includes('real-true16') && opcode.name.includes('16')) return undefined;
    const lacks = availability === Availability.absent || availability === Availability.notEncoded;
    return lacks && this.stock ? false : undefined;
  }

  alwaysReserves(register: PhysicalRegister): boolean {
    return (
      register.known && (this.reserved ??= this.target.reservedRegisters(this.reservedRow))[registerId(register)] === 1
    );
  }

  private availabilityOf(opcode: Opcode): string {
    return opcode instanceof TableOpcode ? opcode.availability.charAt(this.processor) : '';
  }
}

function generationOf(enabled: ReadonlySet<string>, { hsa }: { hsa: boolean }): number {
  // HSA needs flat addressing, which the first generation lacks.
  return Object.entries(GENERATIONS).find(([feature]) => enabled.has(feature))?.[1] ?? (hsa ? 7 : 6);
}

/** Leaves exactly one wave size enabled. One that the flags turn on wins over the processor's. */
function settleWaveSize(enabled: Set<string>, flags: readonly string[], generation: number): 32 | 64 {
  const possible = ([64, 32] as const).filter((size) => enabled.has(`wavefrontsize${size}`));
  const asked = possible.find((size) => flags.includes(`+wavefrontsize${size}`));
  const waveSize = asked ?? possible[0] ?? (generation >= 10 ? 32 : 64);
  enabled.delete(waveSize === 32 ? 'wavefrontsize64' : 'wavefrontsize32');
  enabled.add(`wavefrontsize${waveSize}`);
  return waveSize;
}
