// Inputs that need no llc: a test as people write them, and shapes that would expose quadratic work.
import { EXEC, PROCESSORS, type Processor } from '../generators/builder';
import { BLOCK_PASSES, generateFunction, type BlockPass } from '../generators/index';
import { forSeeds, functionDocument } from '../generators/text';

const RUN_LINE = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s\n';
const LDS_LOAD = `${EXEC} :: (load (s32), addrspace 3)`;
const LDS_STORE = `${EXEC} :: (store (s32), addrspace 3)`;
const PREFIXES = ['FIRST', 'SECOND'];
const GFX900 = PROCESSORS.find(({ name }) => name === 'gfx900') as Processor;

/** A test as people write them: many short functions, and more CHECK lines than code. */
export function testFile(functions: number): string {
  const withChecks = (document: string): string => {
    const instructions = document.match(/(?<=^ {4})[%$A-Z].*/gm) ?? [];
    const checks = PREFIXES.flatMap((prefix) => instructions.map((line) => `    ; ${prefix}: ${line}\n`));
    return document.replace(/^ {4}[%$A-Z]/m, (first) => checks.join('') + first);
  };
  const runLines = PREFIXES.map((prefix) => `${RUN_LINE.trimEnd()} | FileCheck -check-prefix=${prefix} %s\n`);
  const passOf = (seed: number): BlockPass => BLOCK_PASSES[seed % BLOCK_PASSES.length] as BlockPass;
  return runLines.join('') + forSeeds(0, functions, (seed) => withChecks(generateFunction(passOf(seed), GFX900, seed)));
}

export const AWKWARD_SHAPES = {
  blocks: (count: number) =>
    oneFunction(count, (index) => [
      `%${index + 2}:vgpr_32 = V_XOR_B32_e32 %0, %${index + 1}, ${EXEC}`,
      `S_CBRANCH_SCC1 %bb.${Math.max(1, index - 1)}, implicit undef $scc`,
      `bb.${index + 1}:`,
    ]),
  'accesses on one base': (count: number) =>
    oneFunction(count, (index) => [
      index % 3 === 0
        ? `DS_WRITE_B32_gfx9 %0, %1, ${(index * 28) % 65536}, 0, ${LDS_STORE}`
        : `%${index + 2}:vgpr_32 = DS_READ_B32_gfx9 %0, ${(index * 28) % 65536}, 0, ${LDS_LOAD}`,
    ]),
  'uses of one register': (count: number) =>
    oneFunction(count, (index) => [
      index === 0 ? '%2:sreg_32 = S_MOV_B32 7' : `%${index + 2}:vgpr_32 = V_ADD_U32_e64 %2, %0, 0, ${EXEC}`,
    ]),
  functions: (count: number) => RUN_LINE + times(count, (index) => machineFunction(`f${index}`, [])).join(''),
  '`split-file` parts': (count: number) =>
    '# RUN: split-file %s %t\n' +
    times(count, (index) => `#--- ${index}.mir\n${runLineOf(index)}${machineFunction('f', [])}`).join(''),
};

function runLineOf(part: number): string {
  return RUN_LINE.replace('%s', `%t/${part}.mir`);
}

function oneFunction(count: number, step: (index: number) => string[]): string {
  return RUN_LINE + machineFunction('f', times(count, step).flat());
}

function machineFunction(name: string, lines: readonly string[]): string {
  const entry = ['bb.0:', 'liveins: $vgpr0, $vgpr1', '%0:vgpr_32 = COPY $vgpr0', '%1:vgpr_32 = COPY $vgpr1'];
  return functionDocument(name, ['tracksRegLiveness: true'], entry.concat(lines, 'S_ENDPGM 0'));
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
