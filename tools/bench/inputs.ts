// Generated inputs: ordinary ones at a large size, and shapes that would expose quadratic work.
import { EXEC } from '../generators/builder';

const RUN_LINE = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s\n';
const LDS_LOAD = `${EXEC} :: (load (s32), addrspace 3)`;
const LDS_STORE = `${EXEC} :: (store (s32), addrspace 3)`;
const STEP_LENGTH = 8;
const STEPS_PER_BLOCK = 40;
const CHECK_LINES_PER_INSTRUCTION = 3;

export const TARGET_FLAGS = ['-mtriple=amdgcn', '-mcpu=gfx900'];

/** One SSA function of about `size` instructions, with a merge, a fold and a shrink in every step. */
export function unrolledKernel(size: number): string {
  return RUN_LINE + machineFunction('unrolled', kernelLines(size));
}

/** The same with a comment of its own on each instruction, so that no two lines share any work. */
export function withUnlikeLines(text: string): string {
  return text.replace(/(?<=^ {4}[%A-Z].*)$/gm, (_, offset: number) => ` ; ${offset}`);
}

/** A test as people write them: many short functions, and more CHECK lines than code. */
export function testFile(functions: number): string {
  const lines = kernelLines(STEP_LENGTH);
  const checks = lines.flatMap((line) => times(CHECK_LINES_PER_INSTRUCTION, (run) => `; CHECK${run}-NEXT: ${line}`));
  return RUN_LINE + times(functions, (index) => machineFunction(`f${index}`, checks.concat(lines))).join('');
}

export const AWKWARD_SHAPES: Readonly<Record<string, (count: number) => string>> = {
  blocks: (count) =>
    oneFunction(count, (index) => [
      `%${index + 2}:vgpr_32 = V_XOR_B32_e32 %0, %${index + 1}, ${EXEC}`,
      `S_CBRANCH_SCC1 %bb.${Math.max(1, index - 1)}, implicit undef $scc`,
      `bb.${index + 1}:`,
    ]),
  'accesses on one base': (count) =>
    oneFunction(count, (index) => [
      index % 3 === 0
        ? `DS_WRITE_B32_gfx9 %0, %1, ${(index * 28) % 65536}, 0, ${LDS_STORE}`
        : `%${index + 2}:vgpr_32 = DS_READ_B32_gfx9 %0, ${(index * 28) % 65536}, 0, ${LDS_LOAD}`,
    ]),
  'uses of one register': (count) =>
    oneFunction(count, (index) => [
      index === 0 ? '%2:sreg_32 = S_MOV_B32 7' : `%${index + 2}:vgpr_32 = V_ADD_U32_e64 %2, %0, 0, ${EXEC}`,
    ]),
  functions: (count) => RUN_LINE + times(count, (index) => machineFunction(`f${index}`, [])).join(''),
};

function kernelLines(size: number): string[] {
  return times(Math.ceil(size / STEP_LENGTH), (step) => {
    const [carried, address, first, second, factor, product, result] = times(7, (index) => `%${6 * step + 1 + index}`);
    return [
      ...(step > 0 && step % STEPS_PER_BLOCK === 0 ? [`bb.${step / STEPS_PER_BLOCK}:`] : []),
      `${address}:vgpr_32 = V_SUB_U32_e64 ${carried}, %0, 0, ${EXEC}`,
      `${first}:vgpr_32 = DS_READ_B32_gfx9 ${address}, 16, 0, ${LDS_LOAD}`,
      `${second}:vgpr_32 = DS_READ_B32_gfx9 ${address}, 32, 0, ${LDS_LOAD}`,
      `${factor}:sreg_32 = S_MOV_B32 ${step % 128}`,
      `${product}:vgpr_32 = V_MUL_HI_U32_e64 ${factor}, ${first}, ${EXEC}`,
      `${result}:vgpr_32 = V_OR_B32_e32 ${second}, ${product}, ${EXEC}`,
      `DS_WRITE_B32_gfx9 ${address}, ${result}, 0, 0, ${LDS_STORE}`,
      'S_BARRIER',
    ];
  }).flat();
}

function oneFunction(count: number, step: (index: number) => string[]): string {
  return RUN_LINE + machineFunction('f', times(count, step).flat());
}

function machineFunction(name: string, lines: readonly string[]): string {
  const entry = ['bb.0:', 'liveins: $vgpr0, $vgpr1', '%0:vgpr_32 = COPY $vgpr0', '%1:vgpr_32 = COPY $vgpr1'];
  const body = entry.concat(lines, 'S_ENDPGM 0').map((line) => `${line.startsWith('bb.') ? '  ' : '    '}${line}\n`);
  return `---\nname: ${name}\ntracksRegLiveness: true\nbody: |\n${body.join('')}...\n`;
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
