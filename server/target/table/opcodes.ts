import type { ImageInfo, MatrixFacts, Opcode, OpcodeRelation, OperandSlot, PhysicalRegister } from '../model';
import { traitRecord } from '../traits';
import type { Container, Lines } from './container';
import type { ImageFacts, MatrixRow, OpcodeRow, RelationsRow, SlotRow } from './format';
import { NameCache } from './name-cache';
import { fallbackOperandNames } from './operand-names';
import type { RegisterTable } from './registers';

type OpcodeFacts = Pick<Opcode, 'is' | 'defCount' | 'bytes' | 'implicitDefs' | 'implicitUses'>;

interface Signature {
  readonly slots: readonly TableSlot[];
  readonly positions: ReadonlyMap<string, number>;
}

export class OpcodeTable {
  readonly names: Lines;
  readonly byName = new NameCache((name) => this.optional(this.names.find(name)));
  readonly byCanonicalName = new NameCache((name) => this.findCanonical(name));
  readonly factsOf: (id: number) => OpcodeFacts;
  readonly signatureOf: (id: number) => Signature;
  readonly relationsOf: (id: number) => RelationsRow;
  readonly imageFactsOf: (id: number) => ImageFacts | null;
  readonly availabilityOf: (id: number) => string;
  /** From this release's names to LLVM 22's, where they differ. */
  readonly renames: Readonly<Record<string, string>>;
  private formerNames: Map<string, string> | undefined;
  private matrixRows: ((id: number) => MatrixRow) | undefined;
  private readonly made = new Map<number, Opcode>();

  constructor(
    private readonly container: Container,
    registers: RegisterTable,
  ) {
    const slotAt = container.rows('slots', (row: SlotRow) => new TableSlot(row, row.name));
    this.names = container.lines('opcodeNames');
    this.factsOf = container.column('opcodes', (row: OpcodeRow) => ({
      is: traitRecord(row.traits),
      defCount: row.defCount,
      bytes: row.bytes,
      implicitDefs: row.implicitDefs.map((id) => registers.at(id)),
      implicitUses: row.implicitUses.map((id) => registers.at(id)),
    }));
    this.signatureOf = container.column('opcodeSlots', (row: number[]) => signature(row.map((slot) => slotAt(slot))));
    this.relationsOf = container.column('opcodeRelations', (row: RelationsRow) => row);
    this.imageFactsOf = container.column('opcodeImages', (row: ImageFacts | null) => row);
    this.availabilityOf = container.column('opcodeAvailability', (row: string) => row);
    this.renames = container.json('opcodeRenames') as Record<string, string>;
  }

  at(id: number): Opcode {
    let opcode = this.made.get(id);
    if (opcode === undefined) this.made.set(id, (opcode = new TableOpcode(this, id)));
    return opcode;
  }

  matrixRowOf(id: number): MatrixRow {
    if (!this.container.has('opcodeMatrix')) return {};
    return (this.matrixRows ??= this.container.column('opcodeMatrix', (row: MatrixRow) => row))(id);
  }

  private optional(id: number): Opcode | undefined {
    return id < 0 ? undefined : this.at(id);
  }

  private findCanonical(name: string): Opcode | undefined {
    this.formerNames ??= new Map(Object.entries(this.renames).map(([former, canonical]) => [canonical, former]));
    const opcode = this.byName.get(this.formerNames.get(name) ?? name);
    return opcode?.canonical === name ? opcode : undefined;
  }
}

export class TableSlot implements OperandSlot {
  readonly kind: OperandSlot['kind'];
  readonly valueType: OperandSlot['valueType'];
  readonly typeIndex: number | undefined;
  readonly tiedTo: number;
  readonly earlyClobber: boolean;
  readonly optional: boolean;
  readonly classes: readonly number[];

  constructor(
    row: SlotRow,
    readonly name: string | undefined,
  ) {
    this.kind = row.kind;
    this.valueType = row.valueType;
    this.typeIndex = row.typeIndex;
    this.tiedTo = row.tiedTo;
    this.earlyClobber = row.earlyClobber;
    this.optional = row.optional;
    this.classes = row.classes;
  }
}

export class TableOpcode implements Opcode {
  readonly known = true;
  readonly name: string;
  readonly canonical: string;
  readonly is: Opcode['is'];
  readonly slots: readonly OperandSlot[];
  readonly defCount: number;
  readonly implicitDefs: readonly PhysicalRegister[];
  readonly implicitUses: readonly PhysicalRegister[];
  readonly bytes: number;
  readonly image: ImageInfo | undefined;
  readonly availability: string;
  private readonly positions: ReadonlyMap<string, number>;
  private readonly relations: RelationsRow;
  /** Hidden from inspection, which would print the whole table with every failed assertion. */
  readonly #table: OpcodeTable;

  constructor(
    table: OpcodeTable,
    private readonly id: number,
  ) {
    this.#table = table;
    const facts = table.factsOf(id);
    const imageFacts = table.imageFactsOf(id);
    this.name = table.names.at(id);
    this.canonical = table.renames[this.name] ?? this.name;
    const { slots, positions } = withFallbackNames(table.signatureOf(id), this.canonical, facts);
    this.is = facts.is;
    this.slots = slots;
    this.defCount = facts.defCount;
    this.implicitDefs = facts.implicitDefs;
    this.implicitUses = facts.implicitUses;
    this.bytes = facts.bytes;
    this.image = imageFacts === null ? undefined : imageInfo(table, this.name, imageFacts);
    this.availability = table.availabilityOf(id);
    this.positions = positions;
    this.relations = table.relationsOf(id);
  }

  slotIndex(name: string): number {
    return this.positions.get(name) ?? -1;
  }

  related(relation: OpcodeRelation): Opcode | undefined {
    const distance = this.relations[relation];
    return distance === undefined ? undefined : this.#table.at(this.id + distance);
  }

  matrixFacts(processor: string): MatrixFacts | undefined {
    const row = this.#table.matrixRowOf(this.id);
    const cell = Object.hasOwn(row, processor) ? row[processor] : undefined;
    return cell && { pipeline: cell[0], passes: cell[1], narrowPasses: cell[2] };
  }
}

function signature(slots: readonly TableSlot[]): Signature {
  const positions = new Map<string, number>();
  for (const [position, { name }] of slots.entries()) if (name !== undefined) positions.set(name, position);
  return { slots, positions };
}

function withFallbackNames(listed: Signature, opcode: string, facts: OpcodeFacts): Signature {
  const names = listed.positions.size === 0 ? fallbackOperandNames(opcode, listed.slots, facts) : undefined;
  return names === undefined ? listed : signature(listed.slots.map((slot, at) => new TableSlot(slot, names[at])));
}

function imageInfo(table: OpcodeTable, name: string, facts: ImageFacts): ImageInfo {
  const operation = imageOperation(name);
  let variants: Map<string, number> | undefined;
  return {
    ...facts,
    operation,
    variant(encoding, dataDwords, addressDwords) {
      variants ??= imageVariants(table, operation);
      const id = variants.get(imageVariantKey({ encoding, dataDwords, addressDwords }));
      return id === undefined ? undefined : table.at(id);
    },
  };
}

function imageVariants(table: OpcodeTable, operation: string): Map<string, number> {
  const variants = new Map<string, number>();
  for (let id = table.names.lowerBound(operation); id < table.names.count; id++) {
    const name = table.names.at(id);
    if (!name.startsWith(operation)) break;
    const facts = imageOperation(name) === operation ? table.imageFactsOf(id) : null;
    if (facts !== null) variants.set(imageVariantKey(facts), id);
  }
  return variants;
}

function imageVariantKey(facts: Pick<ImageFacts, 'encoding' | 'dataDwords' | 'addressDwords'>): string {
  return `${facts.encoding} ${facts.dataDwords} ${facts.addressDwords}`;
}

/** Ray tracing opcodes have no sizes in their names. */
function imageOperation(name: string): string {
  return name.replace(/_V\d+(_.*)?$|(_n?sa)?_gfx\w+$/, '');
}
