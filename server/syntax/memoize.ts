/** Works a value out once for each object, and forgets it with the object. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const entries = new WeakMap<Key, { readonly value: Value }>();
  return (key) => {
    let entry = entries.get(key);
    if (entry === undefined) entries.set(key, (entry = { value: compute(key) }));
    return entry.value;
  };
}
