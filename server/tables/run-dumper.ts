// Builds the dumper against one LLVM and runs it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Architecture } from '../target/model';
import type { Dump, MnemonicVerdicts, SubtargetRequest } from './dump';
import { libraryQuery, ToolchainError, type Toolchain } from './toolchain';

export type DumpedArchitecture = Exclude<Architecture, 'other'>;

const BACKENDS: Readonly<Record<DumpedArchitecture, string>> = {
  amdgpu: 'AMDGPU',
  x86: 'X86',
  aarch64: 'AArch64',
  riscv: 'RISCV',
};

export const PLAIN_TRIPLE = 'amdgcn--';
export const HSA_TRIPLE = 'amdgcn-amd-amdhsa';
/** Later ones have some of HSA's features on any triple. */
export const OLDEST_HSA_PROCESSOR = 'gfx700';

/**
 * Other back ends abort on a processor that does not fit the triple, so only their defaults are asked for, and
 * after each the features that free more registers.
 */
const FIXED_REQUESTS: Readonly<Record<Exclude<DumpedArchitecture, 'amdgpu'>, readonly SubtargetRequest[]>> = {
  x86: ['x86_64--', 'x86_64-unknown-linux-gnux32', 'i386--'].flatMap((triple) =>
    ['', '+avx512f,+egpr'].map((features) => ({ triple, cpu: '', features })),
  ),
  aarch64: [{ triple: 'aarch64--', cpu: '', features: '' }],
  riscv: ['riscv64--', 'riscv32--'].map((triple) => ({ triple, cpu: '', features: '' })),
};

/** Returns the path of the program. */
export async function buildDumper(
  toolchain: Toolchain,
  architectures: readonly DumpedArchitecture[],
  folder: string,
): Promise<string> {
  const backends = architectures.map((architecture) => BACKENDS[architecture]);
  await toolchain.require(backends);
  const object = join(folder, 'dumper.o');
  const program = join(folder, 'dumper');
  const source = join(__dirname, 'dumper', 'main.cpp');
  const compiling = [
    ...(await toolchain.askWords('--cxxflags')),
    ...['-O0', '-g0', '-w', '-fno-access-control', `-DBACKENDS=${backends.map((name) => `X(${name})`).join(' ')}`],
    ...['-c', source, '-o', object],
  ];
  await toolchain.run(toolchain.compiler, compiling, `${source} does not compile against this LLVM's headers`);
  const linking = [
    // Relaxation by GNU ld 2.40 corrupts an instruction in conda-forge's LLVM 21.
    ...[object, '-o', program, '-s', '-Wl,--no-relax', `-Wl,-rpath,${await toolchain.ask('--libdir')}`],
    ...(await toolchain.askWords('--ldflags')),
    ...(await toolchain.askWords(...libraryQuery(backends))),
    // Naming zstd's runtime library, and dropping the unused libxml2, spares their development packages.
    ...(await toolchain.askWords('--link-static', '--system-libs'))
      .filter((library) => !library.includes('xml2'))
      .map((library) => (library === '-lzstd' ? '-l:libzstd.so.1' : library)),
  ];
  await toolchain.run(toolchain.compiler, linking, 'linking failed; set CXX to the compiler that built this LLVM');
  return program;
}

export async function runDumper(
  toolchain: Toolchain,
  program: string,
  architecture: DumpedArchitecture,
  doubt: (message: string) => void,
): Promise<Dump> {
  const read = async (parameters: readonly string[]): Promise<object> =>
    JSON.parse(await toolchain.run(program, parameters, "the program that reads this LLVM's tables failed"));
  const requests =
    architecture === 'amdgpu'
      ? amdgpuRequests(Object.keys(await read([PLAIN_TRIPLE, 'gfx900'])))
      : FIXED_REQUESTS[architecture];
  const printed = (await read(requests.flatMap(({ triple, cpu, features }) => [triple, cpu, features]))) as Dump;
  const subtargets = printed.subtargets.map((subtarget, position) => ({ ...requests[position], ...subtarget }));
  const dump = { ...printed, architecture, subtargets, mnemonics: {} };
  if (architecture !== 'amdgpu') return dump;
  const assembler = join(await toolchain.ask('--bindir'), 'llvm-mc');
  if (existsSync(assembler)) return { ...dump, mnemonics: await askAssembler(toolchain, assembler, dump) };
  doubt(`${assembler} is missing, so the table cannot tell all opcodes that a processor lacks`);
  return dump;
}

/** Each processor as it comes and in both wave sizes, and one on HSA to show what that adds. */
function amdgpuRequests(processors: readonly string[]): SubtargetRequest[] {
  const variants = ['', '+wavefrontsize32,-wavefrontsize64', '-wavefrontsize32,+wavefrontsize64'];
  return [
    { triple: HSA_TRIPLE, cpu: OLDEST_HSA_PROCESSOR, features: '' },
    ...processors.flatMap((cpu) => variants.map((features) => ({ triple: PLAIN_TRIPLE, cpu, features }))),
  ];
}

/** LLVM exports no feature predicates, but its assembler tells a bare mnemonic that is absent from one that is not. */
async function askAssembler(
  toolchain: Toolchain,
  assembler: string,
  dump: Dump,
): Promise<Record<string, MnemonicVerdicts>> {
  const verdicts: Record<string, MnemonicVerdicts> = {};
  for (const { triple, cpu, features, encodings } of dump.subtargets) {
    if (triple !== PLAIN_TRIPLE || features !== '') continue;
    const used = new Set(dump.encodings[encodings]?.map((encoded) => dump.opcodes[encoded]?.mnemonic ?? ''));
    const mnemonics = [...used].filter((mnemonic) => /^[a-z]\w+$/.test(mnemonic));
    if (mnemonics.length === 0) continue;
    const input = `${mnemonics.join('\n')}\n`;
    const { stderr, error } = await toolchain.attempt(assembler, [`-triple=${triple}`, `-mcpu=${cpu}`], input);
    // It exits with a status for the errors that are asked for.
    if (typeof error?.code === 'string') throw new ToolchainError(`${assembler} cannot be run (${error.code})`);
    const errors = new Map<number, string | undefined>();
    for (const [, line, message] of stderr.matchAll(/^<stdin>:(\d+):\d+: error: (.*)/gm))
      errors.set(Number(line) - 1, message);
    verdicts[cpu] = {
      present: mnemonics.filter((_, line) => errors.get(line)?.startsWith('too few operands') ?? true),
      absent: mnemonics.filter((_, line) => errors.get(line)?.startsWith('instruction not supported on this GPU')),
    };
  }
  return verdicts;
}
