import { REGISTER_FILES, type PressureView, type RegisterFile } from '../../shared/requests';
import { axisTop, columnPeaks } from './columns';
import { element, svg, type GoTo } from './dom';

const MARGIN = { left: 34, right: 10, top: 8, bottom: 8 };

/** Live registers along the function, one step for each instruction. */
export class PressurePlot {
  private readonly section = element('#pressure');
  private readonly area = element('#plot');
  private readonly readout = element('#readout');
  private readonly cursor = svg('line', { class: 'cursor' });
  private pressure: PressureView | undefined;
  /** The instruction that each column stands for: the one with the most live registers. */
  private instructions: readonly number[] = [];
  private cursorLine = 0;

  constructor(private readonly goTo: GoTo) {
    new ResizeObserver(() => this.draw()).observe(this.area);
    this.area.addEventListener('pointermove', (event) => this.describe(this.instructionAt(event)));
    this.area.addEventListener('pointerleave', () => this.setCursor(this.cursorLine));
    this.area.addEventListener('click', (event) => {
      const line = this.pressure?.lines[this.instructionAt(event)];
      if (line !== undefined) goTo(line);
    });
  }

  show(pressure: PressureView | undefined): void {
    this.pressure = pressure?.lines.length ? pressure : undefined;
    this.section.hidden = this.pressure === undefined;
    if (pressure === undefined) return;
    element('#legend').replaceChildren(...REGISTER_FILES.map((file) => this.peakButton(file, pressure)));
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
    return Math.max(1, this.area.clientWidth - MARGIN.left - MARGIN.right);
  }

  private draw(): void {
    const { pressure, width } = this;
    if (pressure === undefined) return;
    const bottom = this.area.clientHeight - MARGIN.bottom;
    const top = axisTop(Math.max(...REGISTER_FILES.map((file) => pressure.peaks[file].count)));
    const yOf = (count: number): number => bottom - (count / top) * (bottom - MARGIN.top);

    const grid = [0, top / 2, top].flatMap((count) => [
      svg('line', { class: 'grid', x1: MARGIN.left, x2: MARGIN.left + width, y1: yOf(count), y2: yOf(count) }),
      svg('text', { class: 'tick', x: MARGIN.left - 6, y: yOf(count) + 4 }, [String(count)]),
    ]);
    const series = REGISTER_FILES.filter((file) => pressure.peaks[file].count > 0).map((file) => {
      const heights = columnPeaks(pressure[file], width).map((index) => yOf(pressure[file][index] as number));
      const steps = heights.map((y, column) => `V${y}H${MARGIN.left + ((column + 1) * width) / heights.length}`);
      return svg('path', { class: `series ${file}`, d: `M${MARGIN.left} ${heights[0]}${steps.join('')}` });
    });
    const totals = pressure.lines.map((_, index) =>
      REGISTER_FILES.reduce((sum, file) => sum + (pressure[file][index] as number), 0),
    );
    this.instructions = columnPeaks(totals, width);
    this.cursor.setAttribute('y1', String(MARGIN.top));
    this.cursor.setAttribute('y2', String(bottom));
    this.area.replaceChildren(svg('svg', { width: '100%', height: '100%' }, [...grid, ...series, this.cursor]));
    this.setCursor(this.cursorLine);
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

  private peakButton(file: RegisterFile, pressure: PressureView): HTMLElement {
    const { count, line } = pressure.peaks[file];
    const button = document.createElement('button');
    button.className = file;
    button.textContent = `${file.toUpperCase()} peak ${count}`;
    button.disabled = count === 0;
    if (count > 0) button.title = `Go to line ${line + 1}`;
    button.addEventListener('click', () => this.goTo(line));
    return button;
  }
}
