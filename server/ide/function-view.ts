// A function seen whole: its blocks and edges, and its register pressure.
import { counted } from '../../shared/counted';
import {
  REGISTER_FILES,
  type BlockView,
  type FunctionView,
  type PressureView,
  type RegisterFile,
} from '../../shared/requests';
import { computePressure, type FunctionPressure } from '../analysis/pressure';
import type { Block, MachineFunction } from '../ir/function';
import { perFunction } from '../ir/per-function';
import { SharedSteps, type Steps } from '../ir/steps';
import { shifted, type Span } from '../syntax/span';
import type { PlacedFunction, Snapshot } from './snapshot';

/** The span is that of the function's name. */
interface PressureLens extends Span {
  readonly title: string;
  /** The offset of the first instruction at which the peak is reached. */
  readonly peak: number;
}

const sharedPressure = perFunction((fn) => new SharedSteps(() => computePressure(fn)));

/** One for each kind of register that each function uses. */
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
  const lineOf = (local: number): number => snapshot.lines.lineOf(placed.start + local);
  return {
    start: placed.start,
    end: placed.start + fn.document.text.trimEnd().length,
    name: fn.document.name?.text ?? 'unnamed function',
    blocks: fn.blocks.map((block) => blockView(block, lineOf)),
    pressure: pressure && pressureView(fn, pressure, lineOf),
  };
}

function* pressureOf({ model }: PlacedFunction): Steps<FunctionPressure | undefined> {
  if (model.context.file.target.architecture !== 'amdgpu') return undefined;
  const fn = yield* model.build();
  return yield* sharedPressure(fn).get();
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

function pressureView(
  fn: MachineFunction,
  pressure: FunctionPressure,
  lineOf: (offset: number) => number,
): PressureView {
  const counts = fn.instructions.map((instruction) => pressure.at(instruction));
  const byFile = <Value>(make: (file: RegisterFile) => Value): Record<RegisterFile, Value> => ({
    sgpr: make('sgpr'),
    vgpr: make('vgpr'),
    agpr: make('agpr'),
  });
  return {
    lines: fn.instructions.map(({ offset }) => lineOf(offset)),
    ...byFile((file) => counts.map((count) => count[file])),
    peaks: byFile((file) => {
      const { dwords, instruction = fn.instructions[0] } = pressure.peaks[file];
      return { count: dwords, line: lineOf(instruction?.offset ?? 0) };
    }),
  };
}
