import type { PhysicalRegister, RegisterClass, RegisterFile, SubRegIndex } from '../model';
import { item, type Container, type Lines } from './container';
import type { ClassPartsRow, ClassRow } from './format';
import { NameCache } from './name-cache';
import { registerId, type RegisterTable } from './registers';
import { flagsFromRuns, fromRuns } from './runs';
import { indexId } from './sub-reg-indices';

interface ClassPart {
  /** From the class to its largest subclass with the part. */
  readonly subclassDistance: number;
  readonly partClass: number;
}

export class ClassTable {
  readonly names: Lines;
  readonly byName = new NameCache((name) => this.optional(this.names.all().indexOf(name)));
  readonly at: (id: number) => TableClass;
  readonly partsOf: (id: number) => ReadonlyMap<number, ClassPart>;
  private classes: readonly RegisterClass[] | undefined;

  constructor(
    container: Container,
    readonly registers: RegisterTable,
  ) {
    this.names = container.lines('classNames');
    this.at = container.rows('classes', (row: ClassRow, id) => new TableClass(this, id, row));
    this.partsOf = container.column('classParts', decodeParts);
  }

  optional(id: number): RegisterClass | undefined {
    return id < 0 ? undefined : this.at(id);
  }

  all(): readonly RegisterClass[] {
    return (this.classes ??= Array.from({ length: this.names.count }, (_, id) => this.at(id)));
  }
}

/** LLVM numbers a class before its subclasses, and larger ones first, so the first that fits is the largest. */
class TableClass implements RegisterClass {
  readonly name: string;
  readonly bits: number;
  readonly allocatable: boolean;
  readonly file: RegisterFile;
  private memberList: readonly PhysicalRegister[] | undefined = undefined;
  private idList: readonly number[] | undefined = undefined;
  private memberFlags: Uint8Array | undefined = undefined;
  private subclassList: readonly number[] | undefined = undefined;
  private subclassFlags: Uint8Array | undefined = undefined;
  private commonSubclasses: Map<number, number> | undefined;
  private subclassesByPart: Map<number, number> | undefined = undefined;
  /** Hidden from inspection, which would print the whole table with every failed assertion. */
  readonly #table: ClassTable;

  constructor(
    table: ClassTable,
    readonly id: number,
    private readonly row: ClassRow,
  ) {
    this.#table = table;
    this.name = table.names.at(id);
    this.bits = row.bits;
    this.allocatable = row.allocatable;
    this.file = row.file;
  }

  get memberCount(): number {
    return this.memberIds().length;
  }

  members(): readonly PhysicalRegister[] {
    return (this.memberList ??= this.memberIds().map((id) => this.#table.registers.at(id)));
  }

  contains(register: PhysicalRegister): boolean {
    return register.known && this.flags()[registerId(register)] === 1;
  }

  hasSubclass(other: RegisterClass): boolean {
    return other === this || this.hasSubclassId(other.id);
  }

  commonSubclass(other: RegisterClass): RegisterClass | undefined {
    if (other === this) return this;
    let found = (this.commonSubclasses ??= new Map<number, number>()).get(other.id);
    if (found === undefined) {
      const theirs = this.#table.at(other.id);
      this.commonSubclasses.set(other.id, (found = this.subclassIds().find((id) => theirs.hasSubclassId(id)) ?? -1));
    }
    return this.#table.optional(found);
  }

  subclassWithSubReg(index: SubRegIndex): RegisterClass | undefined {
    const part = this.#table.partsOf(this.id).get(indexId(index));
    return part && this.#table.at(this.id + part.subclassDistance);
  }

  subRegClass(index: SubRegIndex): RegisterClass | undefined {
    return this.#table.optional(this.#table.partsOf(this.id).get(indexId(index))?.partClass ?? -1);
  }

  subclassWithPartIn(index: SubRegIndex, partClass: RegisterClass): RegisterClass | undefined {
    const table = this.#table;
    const part = indexId(index);
    const key = part * table.names.count + partClass.id;
    let found = (this.subclassesByPart ??= new Map()).get(key);
    if (found === undefined) {
      found = this.subclassIds().find((id) => table.at(id).hasEveryPartIn(part, table.at(partClass.id))) ?? -1;
      this.subclassesByPart.set(key, found);
    }
    return table.optional(found);
  }

  private hasEveryPartIn(index: number, partClass: TableClass): boolean {
    if (this.#table.partsOf(this.id).get(index)?.subclassDistance !== 0) return false;
    return this.#table.registers.allPartsIn(this.memberIds(), index, partClass.flags());
  }

  private memberIds(): readonly number[] {
    return (this.idList ??= fromRuns(this.row.members));
  }

  private flags(): Uint8Array {
    return (this.memberFlags ??= flagsFromRuns(this.row.members, this.#table.registers.names.count));
  }

  private hasSubclassId(id: number): boolean {
    return (this.subclassFlags ??= flagsFromRuns(this.row.subclasses, this.#table.names.count))[id] === 1;
  }

  private subclassIds(): readonly number[] {
    return (this.subclassList ??= fromRuns(this.row.subclasses));
  }
}

function decodeParts(row: ClassPartsRow): Map<number, ClassPart> {
  const parts = new Map<number, ClassPart>();
  for (let at = 0; at < row.length; at += 3)
    parts.set(item(row, at), { subclassDistance: item(row, at + 1), partClass: item(row, at + 2) });
  return parts;
}
