import { REGISTER_FILES, type LiveValueView, type PressureView, type RegisterFile } from '../../shared/requests';
import { element, type GoTo } from './dom';

/** Each file's peak, and the values that are live at the one that was last picked. */
export class PeakList {
  private picked: RegisterFile | undefined;

  constructor(private readonly goTo: GoTo) {}

  reset(): void {
    this.picked = undefined;
  }

  show(pressure: PressureView): void {
    const used = ([this.picked, 'vgpr', 'agpr', 'sgpr'] as const).find(
      (file) => file && pressure.peaks[file].count > 0,
    );
    element('#legend').replaceChildren(...REGISTER_FILES.map((file) => this.peakButton(file, pressure, file === used)));
    const list = element('#values');
    list.hidden = used === undefined;
    if (used === undefined) return;
    const { line, values } = pressure.peaks[used];
    const heading = `Live at the ${used.toUpperCase()} peak, line ${line + 1}:`;
    list.replaceChildren(heading, ...values.map((value) => this.valueLink(value)));
  }

  private peakButton(file: RegisterFile, pressure: PressureView, isListed: boolean): HTMLElement {
    const { count, line } = pressure.peaks[file];
    const button = document.createElement('button');
    button.className = file;
    button.textContent = `${file.toUpperCase()} peak ${count}`;
    button.disabled = count === 0;
    button.ariaPressed = String(isListed);
    if (count > 0) button.title = `Go to line ${line + 1} and list what is live there`;
    button.addEventListener('click', () => {
      this.picked = file;
      this.show(pressure);
      this.goTo(line);
    });
    return button;
  }

  private valueLink({ name, count, line }: LiveValueView): HTMLElement {
    const link = document.createElement('button');
    const size = document.createElement('small');
    size.textContent = ` ×${count}`;
    link.role = 'link';
    link.title = `Go to its definition, line ${line + 1}`;
    link.append(name, ...(count > 1 ? [size] : []));
    link.addEventListener('click', () => this.goTo(line));
    return link;
  }
}
