// What an instruction leaves in the brackets: llc's updateEventWaitcntAfter.
import { counterFacts, eventsOf, physicalOf } from '../../analysis/waits/events';
import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import { NONE } from '../../syntax/lists';
import { COUNTERS, zeroOn, type Counts } from '../../target/amdgpu/counters';
import { HALF_BITS } from '../../target/amdgpu/registers';
import type { Opcode, Subtarget } from '../../target/model';
import type { Brackets, Mark } from './brackets';

const CLASS_BITS = { load: 1, sample: 2, bvh: 4 } as const;
const POINT_SAMPLES = ['IMAGE_SAMPLE', 'IMAGE_SAMPLE_L', 'IMAGE_SAMPLE_LZ'];

/** What a function's entry and its returns wait for. */
export function everything(): Counts {
  return zeroOn(COUNTERS.filter((counter) => counter !== 'store' && counter !== 'x'));
}

export function recordEvents(instruction: Instruction, state: Brackets, subtarget: Subtarget): void {
  const { opcode } = instruction;
  const classes = writerClasses(opcode, subtarget);
  for (const { counter, kind, writes, holds, flat } of eventsOf(instruction, subtarget)) {
    const written = writes.flatMap((operand) => unitsOf(operand, subtarget));
    const marks: Mark[] = holds.flatMap((operand) => unitsOf(operand, subtarget)).concat(written);
    if (flat) marks.push('flat');
    if (counter === 'ds' && kind === 'gds') marks.push('gds');
    if (counter === 'load' && counterFacts(opcode).dma) marks.push('dma');
    state.raise(counter, kind, marks);
    if (kind === 'barrier') state.barrier = instruction;
    for (const unit of classes === 0 ? NONE : written)
      state.writers.set(unit, (state.writers.get(unit) ?? 0) | classes);
  }
  if (opcode.is.VINTERP) state.apply('exp', instruction.field('waitexp'));
  if (opcode.is.call) {
    state.applyAll(everything());
    state.assumeStores();
  }
}

/** A bit for each class that an opcode's result may come back in. A point sample may skip the sampler. */
export function writerClasses(opcode: Opcode, subtarget: Subtarget): number {
  const { resultClass } = counterFacts(opcode);
  if (resultClass === undefined) return 0;
  const maySkip = POINT_SAMPLES.includes(opcode.image?.operation ?? '') && subtarget.has('point-sample-accel');
  return CLASS_BITS[resultClass] | (maySkip ? CLASS_BITS.load : 0);
}

/** The units that llc tracks for an operand. */
export function unitsOf(operand: RegisterOperand, subtarget: Subtarget): readonly number[] {
  const register = physicalOf(operand, subtarget);
  if (register === undefined || !(register.inAllocatableClass || register.name === 'scc')) return NONE;
  const standsForWhole = register.bits === HALF_BITS && register.file === 'vgpr' && subtarget.has('d16-write-vgpr32');
  return ((standsForWhole ? subtarget.target.register(`vgpr${register.hardwareIndex}`) : undefined) ?? register).units;
}
