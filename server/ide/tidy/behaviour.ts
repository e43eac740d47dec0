// Compares a file with a version of it that has less IR.
import { alignment, memoryBytes } from '../../analysis/memory/operands';
import type { Instruction } from '../../ir/instruction';
import { printPieces } from '../../ir/print';
import type { Steps } from '../../ir/steps';
import type { Pass } from '../../passes/pass';
import { passNamed, runPass } from '../passes';
import { Snapshot, type PlacedFunction } from '../snapshot';
import { stageOf } from '../stage';
import { nameOf } from './revision';

interface Behaviour {
  /** Its subtargets, and its instructions after each list of passes. */
  readonly results: string[];
  /** The codes of its errors and warnings. */
  readonly faults: string[];
}

/** By the function's name. */
export type Behaviours = ReadonlyMap<string, Behaviour>;

const IR_NAME = /^(%(?:bb|stack)\.\d+)\..*/;

export function* behavioursOf(snapshot: Snapshot, passLists: readonly (readonly string[])[]): Steps<Behaviours> {
  const behaviours = new Map<string, Behaviour>();
  for (const placed of snapshot.functions()) {
    const results = placed.model.context.subtargets.map(({ triple, cpu, features }) => `${triple} ${cpu} ${features}`);
    behaviours.set(nameOf(placed), { results, faults: yield* faultsOf(snapshot, placed) });
  }
  for (const subtargetIndex of snapshot.parts[0]?.context.choices.keys() ?? []) {
    const options = { ...snapshot.options, subtargetIndex };
    for (const names of passLists) {
      let output = new Snapshot(snapshot.text, options, snapshot);
      for (const name of names) {
        const { edits } = yield* runPass(output, passNamed(name) as Pass, output.functions());
        output = output.edited(edits);
      }
      for (const placed of output.functions()) {
        const { instructions } = yield* placed.model.build();
        behaviours.get(nameOf(placed))?.results.push(instructions.map(withoutIr).join('\n'));
      }
    }
  }
  return behaviours;
}

/** The names of the functions with another result, or with a fault that is new. */
export function changedFunctions(before: Behaviours, after: Behaviours): string[] {
  return [...before].flatMap(([name, { results, faults }]) => {
    const now = after.get(name);
    const count = (codes: readonly string[], code: string): number => codes.filter((each) => each === code).length;
    const isSame =
      now?.results.join('\n') === results.join('\n') &&
      [...new Set(now.faults)].every((code) => count(now.faults, code) <= count(faults, code));
    return isSame ? [] : name;
  });
}

export function* faultsOf(snapshot: Snapshot, placed: PlacedFunction): Steps<string[]> {
  const { stage } = yield* stageOf(snapshot, placed);
  const findings = (yield* placed.model.faults()).concat(yield* placed.model.findingsAt(stage));
  return findings.flatMap(({ rule, severity }) => (severity === 'error' || severity === 'warning' ? rule.code : []));
}

function withoutIr(instruction: Instruction): string {
  const { defs, head, items } = printPieces(instruction, instruction.block.fn.target);
  const { fn } = instruction.block;
  const operands = items.filter((item) => !item.startsWith('!')).map((item) => item.replace(IR_NAME, '$1'));
  const memory = instruction.memory.map((access) => `${memoryBytes(access, fn)}/${alignment(access, fn)}`);
  return [...defs, head, ...operands, ...memory].join();
}
