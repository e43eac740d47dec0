import type { PhysicalRegister, RegisterClass, RegisterFile, SubRegIndex } from '../model';
import { ClassTable } from './classes';
import { item, partitionPoint, type Container, type Lines } from './container';
import type { PartsRow, RegisterRow } from './format';
import { NameCache } from './name-cache';
import { indexId, SubRegIndexTable } from './sub-reg-indices';

export class RegisterTable {
  readonly names: Lines;
  readonly indices: SubRegIndexTable;
  readonly classes: ClassTable;
  readonly byName = new NameCache((name) => this.find(name));
  private readonly partsAt: (row: number) => ReadonlyMap<number, number>;
  private readonly partsRows: Uint16Array;
  private readonly idsByName: Uint16Array;
  private readonly rowOf: (id: number) => RegisterRow;
  private readonly unitStepsOf: (id: number) => readonly number[];
  private readonly firstUnits: Uint16Array;
  private readonly hardwareIndices: Uint16Array;
  private readonly made = new Map<number, TableRegister>();

  constructor(container: Container) {
    this.names = container.lines('registerNames');
    this.idsByName = container.numbers('registersByName');
    this.rowOf = container.column('registers', (row: RegisterRow) => row);
    this.partsAt = container.rows('registerParts', decodeParts);
    this.partsRows = container.numbers('registerParts.positions');
    this.unitStepsOf = container.column('registerUnits', (row: number[]) => row);
    this.firstUnits = container.numbers('registerFirstUnits');
    this.hardwareIndices = container.numbers('registerHardwareIndices');
    this.indices = new SubRegIndexTable(container);
    this.classes = new ClassTable(container, this);
  }

  at(id: number): TableRegister {
    let register = this.made.get(id);
    if (register !== undefined) return register;
    const firstUnit = item(this.firstUnits, id);
    const units = this.unitStepsOf(id).map((step) => firstUnit + step);
    register = new TableRegister(this, id, this.rowOf(id), units, item(this.hardwareIndices, id));
    this.made.set(id, register);
    return register;
  }

  /** From a sub-register index to the distance of that part. */
  partsOf(id: number): ReadonlyMap<number, number> {
    return this.partsAt(item(this.partsRows, id));
  }

  /** Whether each of `members` has the part `index`, and `flags` marks that part. */
  allPartsIn(members: readonly number[], index: number, flags: Uint8Array): boolean {
    const { partsRows } = this;
    // A class has up to thousands of members, but most share a row with their neighbours.
    let row = -1;
    let distance: number | undefined;
    for (const id of members) {
      if (partsRows[id] !== row) distance = this.partsAt((row = item(partsRows, id))).get(index);
      if (distance === undefined || flags[id + distance] !== 1) return false;
    }
    return true;
  }

  private find(name: string): TableRegister | undefined {
    const { idsByName, names } = this;
    const id = idsByName[partitionPoint(idsByName.length, (at) => names.at(item(idsByName, at)) < name)];
    return id !== undefined && names.at(id) === name ? this.at(id) : undefined;
  }
}

/** -1 for a stand-in, which no table lists. */
export function registerId(register: PhysicalRegister): number {
  return register instanceof TableRegister ? register.id : -1;
}

class TableRegister implements PhysicalRegister {
  readonly virtual = false;
  readonly known = true;
  readonly name: string;
  readonly bits: number;
  readonly file: RegisterFile;
  readonly minimalClass: RegisterClass | undefined;
  readonly hasAliases: boolean;
  readonly inAllocatableClass: boolean;
  readonly hasDwarfNumber: boolean;
  private parts: readonly PhysicalRegister[] | undefined = undefined;
  /** Hidden from inspection, which would print the whole table with every failed assertion. */
  readonly #table: RegisterTable;

  constructor(
    table: RegisterTable,
    readonly id: number,
    row: RegisterRow,
    readonly units: readonly number[],
    readonly hardwareIndex: number,
  ) {
    this.#table = table;
    this.name = table.names.at(id);
    this.minimalClass = table.classes.optional(row.minimalClass);
    this.bits = this.minimalClass?.bits ?? 0;
    this.file = row.file;
    this.hasAliases = row.hasAliases;
    this.inAllocatableClass = row.inAllocatableClass;
    this.hasDwarfNumber = row.hasDwarfNumber;
  }

  get subRegisters(): readonly PhysicalRegister[] {
    return (this.parts ??= Array.from(new Set(this.#table.partsOf(this.id).values()), (distance) =>
      this.#table.at(this.id + distance),
    ));
  }

  subRegister(index: SubRegIndex): PhysicalRegister | undefined {
    const distance = this.#table.partsOf(this.id).get(indexId(index));
    return distance === undefined ? undefined : this.#table.at(this.id + distance);
  }

  overlaps(other: PhysicalRegister): boolean {
    const mine = this.units;
    const theirs = other.units;
    for (let left = 0, right = 0; left < mine.length && right < theirs.length;) {
      const difference = (mine[left] ?? 0) - (theirs[right] ?? 0);
      if (difference === 0) return true;
      if (difference < 0) left++;
      else right++;
    }
    return false;
  }

  contains(other: PhysicalRegister): boolean {
    if (other === this) return true;
    return other.units.length <= this.units.length && this.overlaps(other) && this.subRegisters.includes(other);
  }
}

function decodeParts(row: PartsRow): Map<number, number> {
  const parts = new Map<number, number>();
  for (let at = 0; at < row.length; at += 2) parts.set(item(row, at), item(row, at + 1));
  return parts;
}
