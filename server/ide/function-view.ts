// A function seen whole: its blocks and edges, its register pressure and its occupancy.
import { counted } from '../../shared/counted';
import {
  REGISTER_FILES,
  type BlockView,
  type FunctionView,
  type PeakView,
  type PressureView,
  type RegisterFile,
} from '../../shared/requests';
import { valuesAtPeak } from '../analysis/live-values';
import { computeOccupancy, type Occupancy } from '../analysis/occupancy/index';
import { computePressure, type FunctionPressure } from '../analysis/pressure';
import type { Block, MachineFunction } from '../ir/function';
import { perFunction } from '../ir/per-function';
import { SharedSteps, type Steps } from '../ir/steps';
import type { Register } from '../ir/virtual-register';
import { shifted, type Span } from '../syntax/span';
import { describeOccupancy, limitingInstruction } from './occupancy';
import type { PlacedFunction, Snapshot } from './snapshot';

/** The span is that of the function's name. */
interface PressureLens extends Span {
  readonly title: string;
  /** The offset of the first instruction at which the peak is reached; of the name, if no register is the limit. */
  readonly peak: number;
}

const sharedPressure = perFunction((fn) => new SharedSteps(() => computePressure(fn)));
const sharedOccupancy = perFunction(
  (fn) =>
    new SharedSteps(function* () {
      return yield* computeOccupancy(fn, yield* sharedPressure(fn).get());
    }),
);

/** One for each kind of register that each function uses, and one for a kernel's occupancy. */
export function* pressureLenses(snapshot: Snapshot, within?: Span): Steps<PressureLens[]> {
  const lenses: PressureLens[] = [];
  for (const placed of snapshot.options.codeLens?.pressure === false ? [] : snapshot.functions(within)) {
    const { name, body } = placed.model.document;
    const span = shifted(name ?? { start: body.start, end: body.start }, placed.start);
    const peaks = (yield* pressureOf(placed))?.peaks;
    for (const file of REGISTER_FILES) {
      const { dwords = 0, instruction } = peaks?.[file] ?? {};
      if (instruction === undefined) continue;
      const title = `peak ${counted(dwords, file.toUpperCase())}`;
      lenses.push({ ...span, title, peak: placed.start + instruction.span.start });
    }
    const occupancy = yield* occupancyOf(placed);
    if (occupancy === undefined) continue;
    const cause = limitingInstruction(occupancy);
    const title = describeOccupancy(occupancy, placed.model.fn.subtarget);
    lenses.push({ ...span, title, peak: cause === undefined ? span.start : placed.start + cause.span.start });
  }
  return lenses;
}

export function* functionViewAt(
  snapshot: Snapshot,
  offset: number,
): Steps<(Span & Omit<FunctionView, 'range'>) | undefined> {
  const placed = snapshot.functionAt(offset);
  if (placed === undefined) return undefined;
  const fn = yield* placed.model.build();
  const pressure = yield* pressureOf(placed);
  const occupancy = yield* occupancyOf(placed);
  const lineOf = (local: number): number => snapshot.lines.lineOf(placed.start + local);
  return {
    start: placed.start,
    end: placed.start + fn.document.text.trimEnd().length,
    name: fn.document.name?.text ?? 'unnamed function',
    blocks: fn.blocks.map((block) => blockView(block, lineOf)),
    pressure: pressure && (yield* pressureView(fn, pressure, lineOf)),
    occupancy: occupancy && {
      waves: occupancy.waves,
      summary: describeOccupancy(occupancy, fn.subtarget),
      thresholds: occupancy.thresholds,
    },
  };
}

function* pressureOf({ model }: PlacedFunction): Steps<FunctionPressure | undefined> {
  if (model.context.file.target.architecture !== 'amdgpu') return undefined;
  const fn = yield* model.build();
  return yield* sharedPressure(fn).get();
}

function* occupancyOf({ model }: PlacedFunction): Steps<Occupancy | undefined> {
  if (model.context.file.target.architecture !== 'amdgpu') return undefined;
  return yield* sharedOccupancy(yield* model.build()).get();
}

function blockView(block: Block, lineOf: (offset: number) => number): BlockView {
  const suffix = block.label?.id?.suffix?.text;
  return {
    label: block.name.slice(1) + (suffix === undefined ? '' : `.${suffix}`),
    firstLine: lineOf(block.offset),
    lastLine: lineOf(block.end - 1),
    instructionCount: block.instructions().length,
    successors: block.successors.map(({ index }) => index),
  };
}

function* pressureView(
  fn: MachineFunction,
  pressure: FunctionPressure,
  lineOf: (offset: number) => number,
): Steps<PressureView> {
  const counts = fn.instructions.map((instruction) => pressure.at(instruction));
  const seriesOf = (file: RegisterFile): number[] => counts.map((count) => count[file]);
  function* peakOf(file: RegisterFile): Steps<PeakView> {
    const { dwords, instruction = fn.instructions[0] } = pressure.peaks[file];
    const values = (yield* valuesAtPeak(pressure, file)).map(({ register, dwords: count, offset }) => ({
      name: shortName(register),
      count,
      line: lineOf(offset),
    }));
    return { count: dwords, line: lineOf(instruction?.offset ?? 0), values };
  }
  return {
    lines: fn.instructions.map(({ offset }) => lineOf(offset)),
    sgpr: seriesOf('sgpr'),
    vgpr: seriesOf('vgpr'),
    agpr: seriesOf('agpr'),
    peaks: { sgpr: yield* peakOf('sgpr'), vgpr: yield* peakOf('vgpr'), agpr: yield* peakOf('agpr') },
  };
}

/** A tuple's own name lists all its members, up to 32 of them. */
function shortName({ virtual, name }: Register): string {
  return virtual ? `%${name}` : `$${name.replace(/^([sva]gpr)(\d+)_.*gpr(\d+)$/, '$1[$2:$3]')}`;
}
