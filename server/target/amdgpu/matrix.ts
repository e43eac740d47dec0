import { bundledTarget } from '../load';
import { NEWEST_RELEASE, type MatrixFacts, type Opcode, type Subtarget } from '../model';

/** The processor that a feature came with, the latest first. */
const MATRIX_CORES = [
  ['gfx1250-insts', 'gfx1250'],
  ['gfx950-insts', 'gfx950'],
  ['gfx940-insts', 'gfx942'],
  ['gfx90a-insts', 'gfx90a'],
  ['mai-insts', 'gfx908'],
] as const;

/** A table without these facts takes those of the newest bundled one. Nothing if that lacks the opcode too. */
export function matrixFacts(subtarget: Subtarget, opcode: Opcode): MatrixFacts | undefined {
  const own = opcode.matrixFacts(subtarget.cpu);
  if (own !== undefined) return own;
  const core = MATRIX_CORES.find(([feature]) => subtarget.has(feature))?.[1];
  return core && bundledTarget('amdgpu', NEWEST_RELEASE)?.opcode(opcode.canonical)?.matrixFacts(core);
}
