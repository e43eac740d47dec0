import type {
  Architecture,
  Intrinsic,
  Opcode,
  PhysicalRegister,
  RegisterBank,
  RegisterClass,
  RegisterMask,
  SubRegIndex,
  Subtarget,
  Target,
} from '../model';
import type { Container } from './container';
import { FeatureTable } from './features';
import type { Head } from './format';
import { IntrinsicTable } from './intrinsics';
import { NameCache } from './name-cache';
import { OpcodeTable } from './opcodes';
import { registerId, RegisterTable } from './registers';
import { flagsFromRuns, type Runs } from './runs';
import { TableSubtarget } from './subtarget';

export class TableTarget implements Target {
  readonly architecture: Architecture;
  readonly release: number;
  readonly noRegister: PhysicalRegister;
  readonly operandFlags: Target['operandFlags'];
  readonly memoryFlags: readonly string[];
  readonly targetIndices: readonly string[];
  readonly relativeOf: Target['relativeOf'] = () => undefined;
  readonly registers: RegisterTable;
  readonly reservedRegisters: (row: number) => Uint8Array;
  private readonly opcodes: OpcodeTable;
  private readonly intrinsics: IntrinsicTable;
  private readonly maskAt: (position: number) => RegisterMask;
  private readonly masksByName = new NameCache((name) => this.findMask(name));
  private readonly subtargets = new Map<string, Subtarget>();
  private featureTable: FeatureTable | undefined = undefined;
  private bankList: readonly RegisterBank[] | undefined = undefined;

  constructor(private readonly container: Container) {
    const head = container.json('head') as Head;
    this.architecture = head.architecture;
    this.release = head.release;
    this.operandFlags = { direct: head.directFlags, bitmask: head.bitmaskFlags };
    this.memoryFlags = head.memoryFlags;
    this.targetIndices = head.targetIndices;
    this.registers = new RegisterTable(container);
    this.opcodes = new OpcodeTable(container, this.registers);
    this.intrinsics = new IntrinsicTable(container);
    this.noRegister = this.registers.at(0);
    const registerCount = this.registers.names.count;
    this.reservedRegisters = container.rows('reservedRegisters', (runs: Runs) => flagsFromRuns(runs, registerCount));
    this.maskAt = container.rows('masks', (runs: Runs): RegisterMask => {
      const preserved = flagsFromRuns(runs, registerCount);
      return { preserves: (one) => preserved[registerId(one)] === 1 };
    });
  }

  get features(): FeatureTable {
    return (this.featureTable ??= new FeatureTable(this.container));
  }

  opcode(name: string): Opcode | undefined {
    return this.opcodes.byName.get(name);
  }

  canonicalOpcode(name: string): Opcode | undefined {
    return this.opcodes.byCanonicalName.get(name);
  }

  opcodeNames(): readonly string[] {
    return this.opcodes.names.all();
  }

  register(name: string): PhysicalRegister | undefined {
    return this.registers.byName.get(name);
  }

  registerNames(): readonly string[] {
    return this.registers.names.all();
  }

  registerClass(name: string): RegisterClass | undefined {
    return this.registers.classes.byName.get(name);
  }

  registerClasses(): readonly RegisterClass[] {
    return this.registers.classes.all();
  }

  bank(name: string): RegisterBank | undefined {
    return this.banks().find((bank) => bank.name === name);
  }

  banks(): readonly RegisterBank[] {
    return (this.bankList ??= Object.keys(this.container.json('banks') as object).map((name) => ({ name })));
  }

  subRegIndex(name: string): SubRegIndex | undefined {
    return this.registers.indices.byName.get(name);
  }

  subRegIndices(): readonly SubRegIndex[] {
    return this.registers.indices.all();
  }

  subRegIndexAt(offset: number, bits: number): SubRegIndex | undefined {
    return this.registers.indices.at(offset, bits);
  }

  registerMask(name: string): RegisterMask | undefined {
    return this.masksByName.get(name);
  }

  registerMaskNames(): readonly string[] {
    return this.container.lines('maskNames').all();
  }

  intrinsic(name: string): Intrinsic | undefined {
    return this.intrinsics.byName.get(name);
  }

  intrinsicNames(): readonly string[] {
    return this.intrinsics.names.all();
  }

  processorNames(): readonly string[] {
    return this.features.section.processors;
  }

  featureNames(): readonly string[] {
    return this.features.section.features;
  }

  subtarget(triple: string, cpu: string, features: string): Subtarget {
    const key = `${triple}\n${cpu}\n${features}`;
    let subtarget = this.subtargets.get(key);
    if (subtarget === undefined)
      this.subtargets.set(key, (subtarget = new TableSubtarget(this, triple, cpu, features)));
    return subtarget;
  }

  private findMask(name: string): RegisterMask | undefined {
    const position = this.registerMaskNames().indexOf(name);
    return position < 0 ? undefined : this.maskAt(position);
  }
}
