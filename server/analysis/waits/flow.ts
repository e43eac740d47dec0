// Follows every access along all paths until something finishes it.
import type { Block, MachineFunction } from '../../ir/function';
import { isInlineAsm, type Instruction } from '../../ir/instruction';
import { perFunction } from '../../ir/per-function';
import { SharedSteps, type Steps } from '../../ir/steps';
import { awaitedCounters, COUNTERS, hasSplitCounters, waitOpcode, zeroOn } from '../../target/amdgpu/counters';
import type { Counts } from '../../target/amdgpu/counters';
import { isNoCode } from '../../target/amdgpu/opcode-classes';
import type { Subtarget } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import { reversePostorder } from '../control-flow';
import { Dataflow } from '../dataflow';
import { accessesOf, needOf, type Access, type Need } from './access';
import { countsOf, isEntryFunction } from './counts';
import { counterFacts, returnsToCaller } from './events';
import { InFlight } from './in-flight';

/** An instruction that is the first on some path to need an outstanding access. */
export interface Conflict extends Need {
  readonly access: Access;
  /** The highest count that finishes the access there. */
  readonly count: number;
}

/** A wait, or an instruction that acts as one, with the accesses that it finishes on every path. */
export interface Finish {
  readonly by: Instruction;
  readonly accesses: readonly Access[];
}

interface Findings {
  readonly conflicts: Conflict[];
  readonly finishes: Finish[];
  /** The waits whose counts are met already, on every path. */
  readonly idle: Instruction[];
}

type Role =
  'plain' | 'ignored' | 'wait' | 'access' | 'call' | 'return' | 'opaque' | 'branch' | 'barrier' | 'interpolation';

const ALL_ZERO = zeroOn(COUNTERS);
const ALL_BUT_STORES = zeroOn(COUNTERS.filter((counter) => counter !== 'store'));

const flowsOf = perFunction(() => new Map<Subtarget, SharedSteps<WaitFlow>>());

export function waitFlowOf(fn: MachineFunction, subtarget = fn.subtarget): Steps<WaitFlow> {
  const flows = flowsOf(fn);
  const flow = flows.get(subtarget) ?? new SharedSteps(() => new WaitFlow(fn, subtarget).solve());
  flows.set(subtarget, flow);
  return flow.get();
}

export class WaitFlow implements Findings {
  /** Each in reverse postorder. */
  conflicts: Conflict[] = [];
  finishes: Finish[] = [];
  idle: Instruction[] = [];
  /** By block index; absent for a block that nothing reaches. */
  private readonly entering: (InFlight | undefined)[] = [];
  private readonly accesses = new Map<Instruction, readonly Access[]>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly subtarget: Subtarget,
  ) {}

  *solve(): Steps<WaitFlow> {
    const { fn, entering } = this;
    const [entry] = fn.blocks;
    if (entry === undefined) return this;
    const initial = new InFlight(this.subtarget);
    if (fn.isSnippet || !isEntryFunction(fn)) initial.addUnknown(COUNTERS);
    entering[entry.index] = initial;

    const found = new Map<Block, Findings>();
    const problem = {
      transfer: (block: Block): InFlight => {
        const findings = noFindings();
        found.set(block, findings);
        return this.walk(block, undefined, findings);
      },
      join(next: Block, state: InFlight): boolean {
        // With one way in there is nothing to join. Every loop has a block with more, which ends the iteration.
        if (next !== entry && next.predecessors.length === 1) {
          entering[next.index] = state;
          return true;
        }
        const known = entering[next.index];
        if (known === undefined) entering[next.index] = state.copy();
        return known === undefined || known.join(state, found.has(next));
      },
    };
    const dataflow = new Dataflow(fn, 'forward');
    dataflow.enqueue(entry);
    while (dataflow.step(problem)) yield;

    const ordered = reversePostorder(fn).map((block) => found.get(block) as Findings);
    this.conflicts = ordered.flatMap(({ conflicts }) => conflicts);
    this.finishes = ordered.flatMap(({ finishes }) => finishes);
    this.idle = ordered.flatMap(({ idle }) => idle);
    return this;
  }

  /** What is outstanding just before an instruction; nothing if no path leads there. */
  before(instruction: Instruction): InFlight | undefined {
    return this.entering[instruction.block.index] && this.walk(instruction.block, instruction, noFindings());
  }

  accessesOf(instruction: Instruction): readonly Access[] {
    let accesses = this.accesses.get(instruction);
    if (accesses === undefined) this.accesses.set(instruction, (accesses = accessesOf(instruction, this.subtarget)));
    return accesses;
  }

  private walk(block: Block, end: Instruction | undefined, findings: Findings): InFlight {
    const state = (this.entering[block.index] as InFlight).copy();
    for (let each = block.first; each !== undefined && each !== end; each = each.next) {
      const role = each.isBroken ? 'opaque' : roleOf(each.opcode);
      if (role !== 'plain') this.step(each, role, state, findings);
      else if (state.touches(each)) this.check(each, state, findings);
    }
    return state;
  }

  private step(instruction: Instruction, role: Role, state: InFlight, findings: Findings): void {
    const record = (accesses: readonly Access[]): void => {
      if (accesses.length > 0) findings.finishes.push({ by: instruction, accesses });
    };
    const wait = (counts: Counts): void => record(state.wait(counts));
    if (role === 'ignored') return;
    if (role === 'wait') {
      const counts = countsOf(instruction, this.subtarget) as Counts;
      if (this.isIdle(counts, state)) findings.idle.push(instruction);
      return wait(counts);
    }
    if (role === 'interpolation') wait({ exp: instruction.field('waitexp') });
    // What cannot be read may wait for anything, and start anything.
    if (role === 'opaque' && (instruction.isBroken || /wait/i.test(assemblyOf(instruction)))) wait(ALL_ZERO);
    if (role === 'return' || state.touches(instruction)) this.check(instruction, state, findings);

    if (role === 'access') this.issue(instruction, state);
    else if (role === 'opaque') state.addUnknown(COUNTERS);
    else if (role === 'branch' || role === 'barrier') state.wait({ x: 0 });
    if (instruction.opcode.canonical === 'S_BARRIER_WAIT') {
      record(state.finish(({ kind }) => kind === 'barrier'));
    } else if (role === 'call') {
      wait(ALL_BUT_STORES);
      state.addUnknown(hasSplitCounters(this.subtarget) ? ['store', 'load'] : ['store']);
    }
  }

  private check(instruction: Instruction, state: InFlight, { conflicts }: Findings): void {
    for (const access of state.unmet()) {
      const need = needOf(instruction, access, this.subtarget);
      if (need === undefined || need.guarded.register.virtual) continue;
      conflicts.push({ ...need, access, count: state.weakestCount(access) });
      state.meet(access);
    }
  }

  private issue(instruction: Instruction, state: InFlight): void {
    const accesses = this.accessesOf(instruction);
    const { family } = counterFacts(instruction.opcode);
    if (family === 'message' || family === 'barrier') state.wait({ x: 0 });
    if (family === 'vector' && state.depths.x > 0) this.overtake(accesses, state);
    for (const access of accesses) state.issue(access);
  }

  /** A result cannot arrive before earlier addresses are translated, so whoever waits for it may reuse its register. */
  private overtake(accesses: readonly Access[], state: InFlight): void {
    const results = accesses.flatMap(({ writes }) => writes.flatMap(({ physicalRegister }) => physicalRegister ?? []));
    const isOverwritten = ({ holds }: Access): boolean =>
      holds.some(({ physicalRegister: held }) => held !== undefined && results.some((each) => each.overlaps(held)));
    for (const access of state.on('x').filter(isOverwritten)) {
      const age = state.ages.get(access);
      if (age !== undefined) state.wait({ x: age });
    }
  }

  private isIdle(counts: Counts, state: InFlight): boolean {
    return awaitedCounters(this.subtarget, counts).every((counter) => {
      if (counter === 'x' || state.depths[counter] > (counts[counter] as number)) return false;
      const accesses = state.on(counter);
      return accesses.every(({ ordered, kind }) => ordered && kind === accesses[0]?.kind);
    });
  }
}

const roleOf = perOpcode((opcode): Role => {
  const { is, canonical } = opcode;
  if (isNoCode(opcode)) return 'ignored';
  if (waitOpcode(opcode) !== undefined) return 'wait';
  if (counterFacts(opcode).family !== undefined) return 'access';
  if (is.call) return 'call';
  if (returnsToCaller(opcode)) return 'return';
  if (isInlineAsm(opcode)) return 'opaque';
  if (is.branch) return 'branch';
  if (/^S_BARRIER\w*$/.test(canonical)) return 'barrier';
  return is.VINTERP ? 'interpolation' : 'plain';
});

function assemblyOf({ operands: [text] }: Instruction): string {
  return text?.kind === 'symbolic' ? text.text : '';
}

function noFindings(): Findings {
  return { conflicts: [], finishes: [], idle: [] };
}
