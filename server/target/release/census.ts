// Counts the names and spellings that a file uses. After an edit it recounts only the statements that changed.
import { RegisterFlag, type InstructionStatement, type Statement } from '../../syntax/body/nodes';
import { detached } from '../../syntax/text';
import type { Document, FunctionDocument } from '../../syntax/tree';
import { itemsAt, scalarAt } from '../../syntax/yaml';
import { NEWEST_RELEASE } from '../model';
import { forEachHeaderMarker } from './header-markers';
import { includes, until, type Releases } from './releases';
import { BYTE_SIZE_ERA, forEachSpelling, LIKE_SLIPS, type Spelling } from './spellings';

/** A `plainIntrinsic` is one whose opcode does not say `CONVERGENT`. */
export const FACT_KINDS = [
  'instruction',
  'register',
  'class',
  'subRegIndex',
  'registerMask',
  'memoryFlag',
  'intrinsic',
  'plainIntrinsic',
] as const;
export type FactKind = (typeof FACT_KINDS)[number];

/** What an `instruction` fact says. */
export interface WrittenShape {
  readonly opcode: string;
  readonly defs: number;
  /** Defs included. */
  readonly explicit: number;
  readonly implicit: readonly string[];
}

/** These take `align` to be that of a memory operand's base, so it need not divide the offset. */
const ALIGN_OF_BASE = until(14);

const PLAIN_INTRINSIC = /^G_INTRINSIC(?:_W_SIDE_EFFECTS)?$/;

export interface Tally {
  count: number;
}

export class Census {
  /** How often the file has a spelling or a key that only these releases take. */
  readonly markers = new Map<Releases, number>();
  /** How often it has something that is typical of these releases, though others may take it too. */
  readonly signs = new Map<Releases, number>();
  private documents: readonly Document[] = [];
  private readonly tallies = Object.fromEntries(FACT_KINDS.map((kind) => [kind, new Map()])) as Record<
    FactKind,
    Map<string, Tally>
  >;
  /** What each fact counts for: positive while counting what is new, negative while taking back what is gone. */
  private step = 1;

  /** Makes it the census of `documents`, whatever it counted before. */
  update(documents: readonly Document[]): void {
    const [gone, fresh] = withoutCommonEnds(this.documents, documents);
    this.documents = documents;
    for (let index = 0; index < Math.max(gone.length, fresh.length); index++) this.replace(gone[index], fresh[index]);
  }

  /** Each distinct fact of a kind, with how often it occurs. */
  facts(kind: FactKind): ReadonlyMap<string, Readonly<Tally>> {
    return this.tallies[kind];
  }

  private replace(before: Document | undefined, after: Document | undefined): void {
    if (before === after) return;
    const [gone, fresh] = withoutCommonEnds(statementsOf(before), statementsOf(after));
    const recountsHeader = !haveSameKeys(before, after);
    this.step = 1;
    if (recountsHeader && after?.kind === 'function') this.countHeader(after);
    for (const statement of fresh) this.countStatement(statement);
    this.step = -1;
    if (recountsHeader && before?.kind === 'function') this.countHeader(before);
    for (const statement of gone) this.countStatement(statement);
  }

  private countHeader({ header }: FunctionDocument): void {
    forEachHeaderMarker(header, this.countMarker, this.countSign);
    for (const entry of itemsAt(header, 'registers')) this.count('class', scalarAt(entry, 'class')?.text ?? '_');
  }

  private readonly countMarker = (releases: Releases): void => add(this.markers, releases, this.step);
  private readonly countSign = (releases: Releases): void => add(this.signs, releases, this.step);

  private readonly countSpelling = (spelling: Spelling): void => {
    const releases = spelling.read | spelling.printedOnly;
    this.countMarker(releases);
    // Nobody slips into the spellings of another time, but for a few.
    if (!includes(releases, NEWEST_RELEASE) && !LIKE_SLIPS.has(spelling)) this.countSign(releases);
  };

  private countStatement(statement: Statement): void {
    // A line that is still being typed says nothing.
    if (statement.problem !== undefined) return;
    forEachSpelling(statement, this.countSpelling);
    if (statement.kind === 'instruction') this.countInstruction(statement);
    else if (statement.kind === 'liveins') for (const { name } of statement.items) this.count('register', name.text);
  }

  private countInstruction(statement: InstructionStatement): void {
    let defs = 0;
    let explicit = 0;
    let implicit = '';
    for (const operand of statement.operands) {
      if (operand.kind !== 'register') {
        const { kind } = operand;
        if (kind === 'subRegIndex' || kind === 'registerMask' || kind === 'intrinsic')
          this.count(kind, operand.name.text);
        if (kind === 'intrinsic' && PLAIN_INTRINSIC.test(statement.opcode.text))
          this.count('plainIntrinsic', operand.name.text);
        if (kind !== 'registerMask' && kind !== 'customMask') explicit++;
        continue;
      }
      if ((operand.flags & RegisterFlag.Implicit) === 0) {
        explicit++;
        if (operand.flags & RegisterFlag.Def) defs++;
      } else if (!operand.virtual) {
        implicit += ` ${operand.name.text}`;
      }
      if (operand.subReg !== undefined) this.count('subRegIndex', operand.subReg.text);
      if (!operand.virtual) this.count('register', operand.name.text);
      if (operand.registerClass !== undefined) this.count('class', operand.registerClass.text);
    }
    for (const { size, align, offset, targetFlags } of statement.memory) {
      for (const flag of targetFlags) this.count('memoryFlag', flag.text);
      if (typeof size === 'number') this.countSign(BYTE_SIZE_ERA);
      if (align !== undefined && offset % align !== 0) this.countMarker(ALIGN_OF_BASE);
    }
    this.count('instruction', `${statement.opcode.text} ${defs} ${explicit}${implicit}`);
  }

  private count(kind: FactKind, fact: string): void {
    const tallies = this.tallies[kind];
    const tally = tallies.get(fact);
    if (tally === undefined) tallies.set(detached(fact), { count: this.step });
    else if ((tally.count += this.step) === 0) tallies.delete(fact);
  }
}

export function writtenShape(fact: string): WrittenShape {
  const [opcode = '', defs, explicit, ...implicit] = fact.split(' ');
  return { opcode, defs: Number(defs), explicit: Number(explicit), implicit };
}

export function opcodeNames(census: Census): Set<string> {
  return new Set(Array.from(census.facts('instruction').keys(), (fact) => fact.slice(0, fact.indexOf(' '))));
}

function add(counts: Map<Releases, number>, releases: Releases, step: number): void {
  const count = (counts.get(releases) ?? 0) + step;
  if (count === 0) counts.delete(releases);
  else counts.set(releases, count);
}

/** An edit of the body keeps every other entry of the header, which may list thousands of registers. */
function haveSameKeys(a: Document | undefined, b: Document | undefined): boolean {
  if (a?.kind !== 'function' || b?.kind !== 'function' || a.header.entries.length !== b.header.entries.length)
    return false;
  return a.header.entries.every(({ key }, index) => key === b.header.entries[index]?.key);
}

function statementsOf(document: Document | undefined): readonly Statement[] {
  return document?.kind === 'function' ? document.body.statements : [];
}

function withoutCommonEnds<Item>(a: readonly Item[], b: readonly Item[]): [readonly Item[], readonly Item[]] {
  const shorter = Math.min(a.length, b.length);
  if (shorter === 0) return [a, b];
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}
