import type { MachineFunction } from './function';

export type Defined = NonNullable<unknown>;

/**
 * Works a value out once for each function, and keeps it there. In a weak map, a value that refers to its function
 * would keep both alive until the next full collection.
 */
export function perFunction<Value extends Defined>(
  compute: (fn: MachineFunction) => Value,
): (fn: MachineFunction) => Value {
  return (fn) => kept(fn.derived, compute, fn);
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
