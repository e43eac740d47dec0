import type { Intrinsic } from '../model';
import type { Container, Lines } from './container';
import type { IntrinsicRow } from './format';
import { NameCache } from './name-cache';

export class IntrinsicTable {
  readonly names: Lines;
  readonly byName = new NameCache((name) => this.find(name));
  private readonly rowOf: (position: number) => IntrinsicRow;
  private readonly made = new Map<number, Intrinsic>();

  constructor(container: Container) {
    this.names = container.lines('intrinsicNames');
    this.rowOf = container.column('intrinsics', (row: IntrinsicRow) => row);
  }

  /** The longest listed name that `name` starts with decides; only an overloaded intrinsic may have more after it. */
  private find(name: string): Intrinsic | undefined {
    for (let end = name.length; end > 0; end = name.lastIndexOf('.', end - 1)) {
      const position = this.names.find(name.slice(0, end));
      if (position < 0) continue;
      const [accessesMemory, convergent, overloaded] = this.rowOf(position);
      if (end < name.length && !overloaded) return undefined;
      if (!this.made.has(position))
        this.made.set(position, { name: this.names.at(position), accessesMemory, convergent });
      return this.made.get(position);
    }
    return undefined;
  }
}
