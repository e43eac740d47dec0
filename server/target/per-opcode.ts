import type { Opcode } from './model';

/** Works a fact out once for each opcode. */
export function perOpcode<Fact>(compute: (opcode: Opcode) => Fact): (opcode: Opcode) => Fact {
  const facts = new WeakMap<Opcode, { readonly fact: Fact }>();
  return (opcode) => {
    let known = facts.get(opcode);
    if (known === undefined) facts.set(opcode, (known = { fact: compute(opcode) }));
    return known.fact;
  };
}
