/** Makes values on demand, and keeps the latest as long as their weights fit a budget: at least two, for comparing. */
export class Recent<Key, Value> {
  private readonly values = new Map<Key, Value>();
  private weight = 0;

  constructor(
    private readonly budget: number,
    private readonly weightOf: (key: Key) => number,
    private readonly make: (key: Key) => Value,
  ) {}

  get(key: Key): Value {
    const { values } = this;
    const value = values.get(key) ?? this.make(key);
    if (!values.delete(key)) this.weight += this.weightOf(key);
    values.set(key, value);
    for (const oldest of values.keys()) {
      if (this.weight <= this.budget || values.size <= 2) break;
      values.delete(oldest);
      this.weight -= this.weightOf(oldest);
    }
    return value;
  }
}
