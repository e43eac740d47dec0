import { memoize } from '../syntax/memoize';
import type { Opcode } from './model';

/** Works a fact out once for each opcode. */
export function perOpcode<Fact>(compute: (opcode: Opcode) => Fact): (opcode: Opcode) => Fact {
  return memoize(compute);
}
