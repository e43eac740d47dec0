// The hazards that a function has as it stands, on every path.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { SLICE, type Steps } from '../../ir/steps';
import { memoize } from '../../syntax/memoize';
import type { Opcode, Subtarget } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import { catalogue } from './catalogue';
import { remedyOf, type Hazard, type HazardRow } from './model';
import { Search } from './search';
import { isHeader, waitStatesOf } from './terms';

/** A row, and how far an instruction that could be its earlier one reaches. */
interface Reach {
  readonly row: HazardRow;
  readonly index: number;
  readonly inValus: boolean;
  readonly length: number;
}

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

/** Goes down a function, and searches for a row only within reach of an instruction that could be its earlier one. */
export class Sweep {
  private readonly instructions: readonly Instruction[];
  private readonly rolesOf: ReturnType<typeof rolesFor>['rolesOf'];
  /** The rows whose earlier instruction could be in the function at all. */
  private readonly possible: readonly Reach[];
  /** By row, the count of wait states or VALUs from which it is out of reach. */
  private readonly safeFrom: Float64Array;
  private position = 0;
  private waitStates = 0;
  private valus = 0;

  constructor(private readonly search: Search) {
    const { fn, subtarget } = search;
    const { reaches, rolesOf } = rolesFor(subtarget);
    const possible = new Set<Reach>();
    for (const opcode of fn.opcodes) for (const reach of rolesOf(opcode).earlier) possible.add(reach);
    this.instructions = fn.instructions;
    this.rolesOf = rolesOf;
    this.possible = [...possible];
    this.safeFrom = Float64Array.from(reaches, ({ row }) => ('inspect' in row ? Infinity : 0));
  }

  /** Adds those of the next few instructions to `hazards`. Says whether any are left. */
  advance(hazards: Hazard[]): boolean {
    const { search, instructions, safeFrom } = this;
    const end = Math.min(instructions.length, this.position + SLICE);
    for (; this.position < end; this.position++) {
      const at = instructions[this.position] as Instruction;
      // Anything may lie above a block.
      if (at.previous === undefined) this.extend(this.possible);
      if (isHeader(at) || at.isBroken || search.isAbsent(at)) continue;
      const { earlier, later } = this.rolesOf(at.opcode);
      for (const { row, index, inValus } of later) {
        if ((inValus ? this.valus : this.waitStates) >= (safeFrom[index] as number)) continue;
        const hazard = search.find(row, at);
        if (hazard !== undefined) hazards.push(hazard);
      }
      this.waitStates += waitStatesOf(at);
      if (at.opcode.is.VALU) this.valus++;
      this.extend(earlier);
    }
    return end < instructions.length;
  }

  private extend(reaches: readonly Reach[]): void {
    for (const { index, inValus, length } of reaches) {
      this.safeFrom[index] = (inValus ? this.valus : this.waitStates) + length;
    }
  }
}

const rolesFor = memoize((subtarget: Subtarget) => {
  const reaches = catalogue(subtarget).map((row, index): Reach => {
    if ('inspect' in row) return { row, index, inValus: false, length: Infinity };
    const { counts = 'waitStates', need } = row;
    const inValus = counts === 'VALUs';
    return { row, index, inValus, length: inValus || counts === 'waitStates' ? need : Infinity };
  });
  const rolesOf = perOpcode((opcode: Opcode) => ({
    earlier: reaches.filter(({ row }) => 'earlier' in row && row.earlier(opcode)),
    later: reaches.filter(({ row }) => row.later(opcode)),
  }));
  return { reaches, rolesOf };
});
