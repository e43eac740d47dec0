import { REGISTER_FILES, type PressureView, type ThresholdView } from '../../shared/requests';
import { axisTop, columnPeaks } from './columns';
import { element, svg, type GoTo } from './dom';
import { labelledThresholds } from './thresholds';

const MARGIN = { left: 34, right: 10, top: 8, bottom: 8 };
const LABEL = { width: 100, height: 12 };
const STRIPE_WIDTH = 6;

/** Live registers along the function, one step for each instruction. */
export class PressurePlot {
  private readonly section = element('#pressure');
  private readonly area = element('#plot');
  private readonly readout = element('#readout');
  private readonly cursor = svg('line', { class: 'cursor' });
  private pressure: PressureView | undefined;
  /** The instruction that each column stands for: the one with the most live registers. */
  private instructions: readonly number[] = [];
  private thresholds: readonly ThresholdView[] = [];
  private cursorLine = 0;

  constructor(goTo: GoTo) {
    new ResizeObserver(() => this.draw()).observe(this.area);
    this.area.addEventListener('pointermove', (event) => this.describe(this.instructionAt(event)));
    this.area.addEventListener('pointerleave', () => this.setCursor(this.cursorLine));
    this.area.addEventListener('click', (event) => {
      const line = this.pressure?.lines[this.instructionAt(event)];
      if (line !== undefined) goTo(line);
    });
  }

  show(pressure: PressureView | undefined, thresholds: readonly ThresholdView[]): void {
    this.thresholds = thresholds;
    this.pressure = pressure?.lines.length ? pressure : undefined;
    this.section.hidden = this.pressure === undefined;
    this.draw();
  }

  setCursor(line: number): void {
    this.cursorLine = line;
    if (this.pressure === undefined) return;
    const { lines } = this.pressure;
    const next = lines.findIndex((candidate) => candidate >= line);
    const index = next < 0 ? lines.length - 1 : next;
    const x = String(MARGIN.left + ((index + 0.5) / lines.length) * this.width);
    this.cursor.setAttribute('x1', x);
    this.cursor.setAttribute('x2', x);
    this.describe(index);
  }

  private get width(): number {
    const labels = this.thresholds.length > 0 ? LABEL.width : 0;
    return Math.max(1, this.area.clientWidth - MARGIN.left - MARGIN.right - labels);
  }

  private draw(): void {
    const { pressure, width } = this;
    if (pressure === undefined) return;
    const bottom = this.area.clientHeight - MARGIN.bottom;
    const highest = Math.max(...REGISTER_FILES.map((file) => pressure.peaks[file].count));
    // The next threshold shows how much room is left, unless it is so far off that the series would lie flat.
    const next = this.thresholds.find(({ file, count }) => file === 'vgpr' && count >= pressure.peaks.vgpr.count);
    const top = axisTop(Math.max(highest, Math.min(next?.count ?? 0, 2 * axisTop(highest))));
    const yOf = (count: number): number => bottom - (count / top) * (bottom - MARGIN.top);

    const grid = [0, top / 2, top].flatMap((count) => [
      svg('line', { class: 'grid', x1: MARGIN.left, x2: MARGIN.left + width, y1: yOf(count), y2: yOf(count) }),
      svg('text', { class: 'tick', x: MARGIN.left - 6, y: yOf(count) + 4 }, [String(count)]),
    ]);
    const paths = REGISTER_FILES.filter((file) => pressure.peaks[file].count > 0).map((file) => {
      const heights = columnPeaks(pressure[file], width).map((index) => yOf(pressure[file][index] as number));
      const steps = heights.map((y, column) => `V${y}H${MARGIN.left + ((column + 1) * width) / heights.length}`);
      return { file, d: `M${MARGIN.left} ${heights[0]}${steps.join('')}` };
    });
    const series = paths.map(({ file, d }) => svg('path', { class: `series ${file}`, d }));
    // Each series is on top in its own stripes of the plot, so that where some are equal their colours alternate.
    const stripes = paths
      .slice(0, -1)
      .flatMap(({ file, d }, turn) => [
        svg('clipPath', { id: `stripes-${file}` }, [svg('path', { d: this.stripes(turn, paths.length) })]),
        svg('path', { class: `stripe ${file}`, d, 'clip-path': `url(#stripes-${file})` }),
      ]);
    const thresholds = this.drawThresholds(pressure, top, yOf);
    const totals = pressure.lines.map((_, index) =>
      REGISTER_FILES.reduce((sum, file) => sum + (pressure[file][index] as number), 0),
    );
    this.instructions = columnPeaks(totals, width);
    this.cursor.setAttribute('y1', String(MARGIN.top));
    this.cursor.setAttribute('y2', String(bottom));
    this.area.replaceChildren(
      svg('svg', { width: '100%', height: '100%' }, [...grid, ...thresholds, ...series, ...stripes, this.cursor]),
    );
    this.setCursor(this.cursorLine);
  }

  private stripes(turn: number, turns: number): string {
    let path = '';
    for (let x = turn * STRIPE_WIDTH; x < this.area.clientWidth; x += turns * STRIPE_WIDTH) {
      path += `M${x} 0h${STRIPE_WIDTH}V${this.area.clientHeight}H${x}z`;
    }
    return path;
  }

  private drawThresholds({ peaks }: PressureView, top: number, yOf: (count: number) => number): SVGElement[] {
    const inRange = this.thresholds.filter(({ count }) => count <= top);
    const right = MARGIN.left + this.width;
    const gap = LABEL.height / (yOf(0) - yOf(1));
    return labelledThresholds(inRange, (file) => peaks[file].count, gap).map(({ file, count, waves }) =>
      svg('g', { class: `threshold ${file}` }, [
        svg('title', {}, [`${waves} waves fit with up to ${count} ${file.toUpperCase()}s`]),
        svg('line', { x1: MARGIN.left, x2: right, y1: yOf(count), y2: yOf(count) }),
        svg('text', { x: right + 6, y: yOf(count) + 4 }, [`≤ ${count}: ${waves} waves`]),
      ]),
    );
  }

  private instructionAt(event: MouseEvent): number {
    const across = (event.clientX - this.area.getBoundingClientRect().left - MARGIN.left) / this.width;
    const last = this.instructions.length - 1;
    return this.instructions[Math.min(last, Math.max(0, Math.floor(across * this.instructions.length)))] ?? 0;
  }

  private describe(index: number): void {
    const { pressure } = this;
    const line = pressure?.lines[index];
    if (pressure === undefined || line === undefined) return;
    const counts = REGISTER_FILES.map((file) => `${pressure[file][index]} ${file.toUpperCase()}`);
    this.readout.textContent = `Line ${line + 1}: ${counts.join(', ')}`;
  }
}
