import type { MatrixRow } from '../../target/table/format';
import type { Dump } from '../dump';

/** For each opcode, its facts on each processor that has a matrix core. */
export function matrixRows({ opcodes, subtargets }: Dump): MatrixRow[] {
  const processors = subtargets.filter(({ features }) => features === '');
  return opcodes.map(({ name }) =>
    Object.fromEntries(processors.flatMap(({ cpu, matrix }) => (matrix?.[name] ? [[cpu, matrix[name]]] : []))),
  );
}
