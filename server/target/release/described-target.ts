// The tables of the newest release, with the changes of the next laid over them.
import { DESCRIBED_RELEASE, type Opcode, type OperandSlot, type RegisterClass } from '../model';
import { releasesKnowing } from '../release-index';
import type { Container } from '../table/container';
import { NameCache } from '../table/name-cache';
import { TableTarget } from '../table/target';
import {
  NEW_MEMORY_FLAG,
  newOpcodeNames,
  opcodeChange,
  RENAMED_OPCODES,
  RETIRED_CLASS,
  type OpcodeChange,
} from './llvm23';
import { nearestRelative } from './relatives';

const IMMEDIATE: Omit<OperandSlot, 'name'> = {
  kind: 'immediate',
  valueType: undefined,
  typeIndex: undefined,
  tiedTo: -1,
  earlyClobber: false,
  optional: false,
};

export class DescribedTarget extends TableTarget {
  override readonly release = DESCRIBED_RELEASE;
  declare readonly memoryFlags: readonly string[];
  override readonly relativeOf = (cpu: string): string | undefined =>
    this.architecture === 'amdgpu' && releasesKnowing('amdgpu', 'processor', cpu) === 0
      ? nearestRelative(cpu, this.processorNames())
      : undefined;
  private readonly changed = new NameCache((name) => this.findOpcode(name));
  private names: readonly string[] | undefined = undefined;

  constructor(container: Container) {
    super(container);
    if (this.architecture === 'amdgpu') this.memoryFlags = [...this.memoryFlags, NEW_MEMORY_FLAG];
  }

  override opcode(name: string): Opcode | undefined {
    return this.changed.get(name);
  }

  override canonicalOpcode(name: string): Opcode | undefined {
    for (const [renamed, former] of RENAMED_OPCODES) if (former === name) return this.opcode(renamed);
    return this.opcode(name);
  }

  override opcodeNames(): readonly string[] {
    const old = super.opcodeNames();
    return (this.names ??= old
      .filter((name) => opcodeChange(name) !== 'retired')
      .concat(newOpcodeNames(old).filter((name) => this.opcode(name) !== undefined))
      .sort());
  }

  override registerClass(name: string): RegisterClass | undefined {
    return name === RETIRED_CLASS ? undefined : super.registerClass(name);
  }

  private findOpcode(name: string): Opcode | undefined {
    const change = opcodeChange(name);
    if (change === 'retired') return undefined;
    const model = super.opcode(change?.model ?? name);
    return model && change ? this.derive(name, model, change) : model;
  }

  private derive(name: string, model: Opcode, { succeeds, dropsSlot, addsImmediate }: OpcodeChange): Opcode {
    const slots: OperandSlot[] = model.slots
      .filter((_, position) => position !== dropsSlot)
      .concat(addsImmediate === undefined ? [] : { ...IMMEDIATE, name: addsImmediate });
    return {
      ...model,
      name,
      canonical: succeeds ? model.canonical : name,
      slots,
      slotIndex: (wanted) => slots.findIndex((slot) => slot.name === wanted),
      related: (relation) => this.canonicalOpcode(model.related(relation)?.name ?? ''),
    };
  }
}
