import type { Opcode, Target } from '../../target/model';

/** An opcode, by LLVM 22's name, that the caller knows the release to have. */
export function requiredOpcode(target: Target, name: string): Opcode {
  const opcode = target.canonicalOpcode(name);
  if (opcode === undefined) throw new Error(`the tables of LLVM ${target.release} have no ${name}`);
  return opcode;
}
