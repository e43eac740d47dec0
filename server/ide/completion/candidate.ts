export interface Candidate {
  readonly label: string;
  readonly kind:
    'opcode' | 'register' | 'class' | 'index' | 'block' | 'object' | 'keyword' | 'key' | 'value' | 'skeleton';
  readonly detail?: string;
  /** What is inserted, if not the label: plain, and in LSP's snippet syntax. */
  readonly text?: string;
  readonly snippet?: string;
}

/** More would only slow the editor down; it asks again as the word grows. */
export const MAX_CANDIDATES = 150;

/** How far back from the cursor the word being typed is sought. */
export const LONGEST_WORD = 400;

export function keywords(words: Iterable<string>, kind: Candidate['kind'] = 'keyword'): Candidate[] {
  return [...words].map((label) => ({ label, kind }));
}

/** The names that start with `typed`, then those that hold it, whatever their case. */
export function* matching(names: readonly string[], typed: string): Generator<string> {
  const wanted = typed.replace(/\W/g, '\\$&');
  const starts = new RegExp(`^${wanted}`, 'i');
  const holds = new RegExp(wanted, 'i');
  for (const name of names) if (starts.test(name)) yield name;
  for (const name of names) if (holds.test(name) && !starts.test(name)) yield name;
}

/** Stops as soon as it has enough, since `items` may be every opcode. */
export function firstCandidates<Item>(items: Iterable<Item>, make: (item: Item) => Candidate | undefined): Candidate[] {
  const candidates: Candidate[] = [];
  for (const item of items) {
    const candidate = make(item);
    if (candidate !== undefined && candidates.push(candidate) === MAX_CANDIDATES) break;
  }
  return candidates;
}
