// The hazards that a function has as it stands, on every path.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { SLICE, type Steps } from '../../ir/steps';
import { memoize } from '../../syntax/memoize';
import type { Opcode, Subtarget } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import { catalogue } from './catalogue';
import { remedyOf, type Hazard, type HazardRow, type SearchedRow } from './model';
import { Search } from './search';
import { isHeader, waitStatesOf } from './terms';

/** In file order; for one instruction, in the catalogue's. */
export function* unresolvedHazards(
  fn: MachineFunction,
  subtarget: Subtarget,
  absent?: ReadonlySet<Instruction>,
): Steps<Hazard[]> {
  const hazards: Hazard[] = [];
  const sweep = new Sweep(new Search(fn, subtarget, { absent }));
  while (sweep.advance(hazards)) yield;
  // Every export and every end asks for the one priority at the entry.
  const first = hazards.find((hazard) => remedyOf(hazard).kind === 'entryPriority');
  return hazards.filter((hazard) => hazard === first || remedyOf(hazard).kind !== 'entryPriority');
}

/** A row that a function has the opcodes for. */
interface Watch {
  readonly row: HazardRow;
  readonly mayMatch: SearchedRow['mayMatch'];
  readonly inValus: boolean;
  /** How far an earlier instruction reaches. */
  readonly reach: number;
  /** The count of wait states or VALUs from which all that have gone by are out of reach. */
  safeFrom: number;
}

/** The rows in which an opcode can be the earlier instruction, and the later. */
interface Roles<Row> {
  readonly earlier: readonly Row[];
  readonly later: readonly Row[];
}

/** Goes down a function, and searches for a row only within reach of an instruction that could be its earlier one. */
class Sweep {
  private readonly instructions: readonly Instruction[];
  private readonly roles = new Map<Opcode, Roles<Watch>>();
  private readonly watches: readonly Watch[];
  private position = 0;
  private waitStates = 0;
  private valus = 0;

  constructor(private readonly search: Search) {
    const { fn, subtarget } = search;
    const rolesOf = rolesFor(subtarget);
    const all = Array.from(fn.opcodes, rolesOf);
    const earlier = new Set(all.flatMap((roles) => roles.earlier));
    const possible = [...new Set(all.flatMap((roles) => roles.later))]
      .filter((row) => 'inspect' in row || earlier.has(row))
      .filter(({ words }) => words?.some((word) => fn.document.text.includes(word)) ?? true);
    const watches = new Map(possible.map((row) => [row, watchOf(row)]));
    const watched = (rows: readonly HazardRow[]): Watch[] =>
      rows.map((row) => watches.get(row)).filter((watch) => watch !== undefined);
    for (const opcode of fn.opcodes) {
      const roles = rolesOf(opcode);
      this.roles.set(opcode, {
        earlier: watched(roles.earlier).filter(({ reach }) => reach !== Infinity),
        later: watched(roles.later),
      });
    }
    this.instructions = fn.instructions;
    this.watches = [...watches.values()];
  }

  /** Adds those of the next few instructions to `hazards`. Says whether any are left. */
  advance(hazards: Hazard[]): boolean {
    const { instructions } = this;
    const end = this.watches.length === 0 ? 0 : instructions.length;
    const pause = Math.min(end, this.position + SLICE);
    while (this.position < pause) this.visit(instructions[this.position++] as Instruction, hazards);
    return pause < end;
  }

  private visit(at: Instruction, hazards: Hazard[]): void {
    const { search } = this;
    // Anything may lie above a block.
    if (at.previous === undefined) for (const watch of this.watches) this.extend(watch);
    if (search.isAbsent(at) || isHeader(at) || at.isBroken) return;
    const { earlier, later } = this.roles.get(at.opcode) as Roles<Watch>;
    for (const watch of later) {
      if ((watch.inValus ? this.valus : this.waitStates) >= watch.safeFrom) continue;
      const hazard = search.find(watch.row, at);
      if (hazard !== undefined) hazards.push(hazard);
    }
    this.waitStates += waitStatesOf(at);
    if (at.opcode.is.VALU) this.valus++;
    // Rows that share a test follow one another, so that it is made once.
    let test: Watch['mayMatch'];
    let passes = true;
    for (const watch of earlier) {
      if (watch.mayMatch !== test) passes = (test = watch.mayMatch)?.(at) !== false;
      if (passes) this.extend(watch);
    }
  }

  private extend(watch: Watch): void {
    watch.safeFrom = (watch.inValus ? this.valus : this.waitStates) + watch.reach;
  }
}

function watchOf(row: HazardRow): Watch {
  if ('inspect' in row) return { row, mayMatch: undefined, inValus: false, reach: Infinity, safeFrom: 0 };
  const { counts = 'waitStates', need, mayMatch } = row;
  const inValus = counts === 'VALUs';
  return { row, mayMatch, inValus, reach: inValus || counts === 'waitStates' ? need : Infinity, safeFrom: 0 };
}

const rolesFor = memoize((subtarget: Subtarget) => {
  const rows = catalogue(subtarget);
  const searched = rows.filter((row) => 'earlier' in row);
  const tests = new Set(searched.map(({ mayMatch }) => mayMatch));
  const byTest = [...tests].flatMap((test) => searched.filter(({ mayMatch }) => mayMatch === test));
  return perOpcode((opcode): Roles<HazardRow> => ({
    earlier: byTest.filter((row) => row.earlier(opcode)),
    later: rows.filter((row) => row.later(opcode)),
  }));
});
