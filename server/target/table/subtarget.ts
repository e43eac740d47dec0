import { describeSubtarget } from '../describe';
import {
  DESCRIBED_RELEASE,
  type Opcode,
  type OperandSlot,
  type PhysicalRegister,
  type RegisterClass,
  type Subtarget,
} from '../model';
import { TRUE16_DEFAULT_GENERATION } from '../release/llvm23';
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

/** Without a flag, code must run with these on or off, so either sign says something. */
const TARGET_ID_FEATURE = /^(xnack|sram-?ecc)$/;

const TRUE16 = 'real-true16';

export class TableSubtarget implements Subtarget {
  readonly relative: string | undefined;
  readonly generation: number;
  readonly waveSize: 32 | 64;
  private readonly enabled: ReadonlySet<string>;
  private readonly processor: number;
  /** Whether it is a real processor with just its own opcodes. */
  private readonly stock: boolean;
  private readonly mayDifferIn16Bits: boolean;
  private readonly classMode: number;
  private readonly reservedRow: number;
  private changes: readonly string[] | undefined = undefined;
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
    this.relative = target.relativeOf(cpu);
    const processor = [this.relative ?? cpu, hsa && cpu === '' ? 'generic-hsa' : '', 'generic'].find((name) =>
      processors.includes(name),
    );
    this.processor = processors.indexOf(processor ?? '');
    const enabled = target.features.resolve(this.processor, flags, { hsa });
    this.generation = isAmdgpu ? generationOf(enabled, { hsa }) : 0;
    this.waveSize = isAmdgpu ? settleWaveSize(enabled, flags, this.generation) : 64;
    const hasNewDefault = target.release >= DESCRIBED_RELEASE && this.generation >= TRUE16_DEFAULT_GENERATION;
    this.mayDifferIn16Bits = features.includes(TRUE16) || (hasNewDefault && !enabled.has(TRUE16));
    if (hasNewDefault && !features.includes(TRUE16)) enabled.add(TRUE16);
    this.enabled = enabled;
    this.stock = processor === cpu && !cpu.startsWith('generic') && flags.every((flag) => NEUTRAL_FLAG.test(flag));
    [this.classMode, this.reservedRow] = variants[
      variantKey(target.architecture, triple, processor ?? '', this.waveSize)
    ] ?? [0, 0];
  }

  get label(): string {
    return describeSubtarget(
      this.relative === undefined ? this.cpu : `${this.cpu} (as ${this.relative})`,
      (this.changes ??= this.findChanges()),
    );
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
    // Such a pseudo claims the encoding of gfx8 everywhere, and its mnemonic is that of the plain form.
    if (opcode.is.SDWA && !this.has('sdwa')) return false;
    const availability = this.availabilityOf(opcode);
    if (availability === Availability.present) return true;
    // The assembler was asked in the processor's default 16-bit mode, and the other mode has mnemonics of its own.
    if (this.mayDifferIn16Bits && opcode.name.includes('16')) return undefined;
    const lacks = availability === Availability.absent || availability === Availability.notEncoded;
    return lacks && this.stock ? false : undefined;
  }

  alwaysReserves(register: PhysicalRegister): boolean {
    return (
      register.known && (this.reserved ??= this.target.reservedRegisters(this.reservedRow))[registerId(register)] === 1
    );
  }

  /** The flags that make it differ from the plain processor, less those that another of them implies. */
  private findChanges(): string[] {
    const flags = this.features.toLowerCase().split(',').filter(Boolean);
    const table = this.target.features;
    if (flags.length === 0 || table.section.features.length === 0) return flags;
    const plain = this.target.subtarget(this.triple, this.cpu, '');
    const lastFlags = new Map(flags.map((flag) => [flag.replace(/^[+-]/, ''), flag]));
    const changes = [...lastFlags].filter(([name, flag]) => {
      if (name.startsWith('wavefrontsize')) return false;
      // AMDGPU turns some features on outside its processor table, such as `load-store-opt`.
      const turnsOff = this.target.architecture === 'amdgpu' && !flag.startsWith('+');
      return turnsOff || TARGET_ID_FEATURE.test(name) || this.has(name) !== plain.has(name);
    });
    const implied = new Set(
      changes.flatMap(([name, flag]) => [...table.resolve(-1, [flag], { hsa: false })].filter((each) => each !== name)),
    );
    const wave = this.waveSize === plain.waveSize ? [] : [`+wavefrontsize${this.waveSize}`];
    return wave.concat(changes.filter(([name]) => !implied.has(name) || !this.has(name)).map(([, flag]) => flag));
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
