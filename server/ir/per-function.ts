// Analyses are kept on their function. In a weak map, one that refers to its function would keep both alive until the
// next full collection.
import type { MachineFunction } from './function';

export type Defined = NonNullable<unknown>;

type Analysis<Value> = (fn: MachineFunction) => Value;

/** Works a value out once for each state of a function: an edit drops it, and undoing that edit brings it back. */
export function perFunction<Value extends Defined>(compute: Analysis<Value>): Analysis<Value> {
  return (fn) => kept(fn.analyses, compute, fn);
}

/** For what rests on the blocks and their edges alone, which no edit changes. */
export function perCfg<Value extends Defined>(compute: Analysis<Value>): Analysis<Value> {
  return (fn) => kept(fn.cfgAnalyses, compute, fn);
}

/** What `compute` gives for the subject that owns `values`. */
export function kept<Subject, Value extends Defined>(
  values: Map<object, unknown>,
  compute: (subject: Subject) => Value,
  subject: Subject,
): Value {
  let value = values.get(compute) as Value | undefined;
  if (value === undefined) values.set(compute, (value = compute(subject)));
  return value;
}
