import { detached } from '../../syntax/text';

/** Every half-typed name is a miss, so only so many are remembered. */
const MAX_MISSES = 4096;

/** Remembers the answers of a lookup by name. */
export class NameCache<T> {
  private readonly found = new Map<string, T>();
  private readonly missed = new Set<string>();

  constructor(private readonly lookUp: (name: string) => T | undefined) {}

  get(name: string): T | undefined {
    return this.found.get(name) ?? (this.missed.has(name) ? undefined : this.fill(name));
  }

  private fill(name: string): T | undefined {
    // A name cut from a file's text would keep all that text alive.
    const key = detached(name);
    const value = this.lookUp(key);
    if (this.missed.size >= MAX_MISSES) this.missed.clear();
    if (value === undefined) this.missed.add(key);
    else this.found.set(key, value);
    return value;
  }
}
