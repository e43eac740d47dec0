// Builds the dumper against one LLVM and runs it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Architecture } from '../../server/target/model';
import type { Dump, MnemonicVerdicts, SubtargetRequest } from './dump';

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

const MAX_OUTPUT = 2 ** 29;

/** Returns the path of the program. */
export function buildDumper(llvmConfig: string, architectures: readonly DumpedArchitecture[], folder: string): string {
  const ask = (...flags: string[]): string[] => run(llvmConfig, flags).split(/\s+/).filter(Boolean);
  const backends = architectures.map((architecture) => BACKENDS[architecture]);
  const compiler = process.env.CXX ?? 'g++';
  const object = join(folder, 'dumper.o');
  const program = join(folder, 'dumper');
  mkdirSync(folder, { recursive: true });
  run(compiler, [
    ...ask('--cxxflags'),
    ...['-O0', '-g0', '-w', '-fno-access-control', `-DBACKENDS=${backends.map((name) => `X(${name})`).join(' ')}`],
    ...['-c', join(__dirname, 'dumper', 'main.cpp'), '-o', object],
  ]);
  run(compiler, [
    // Relaxation by GNU ld 2.40 corrupts an instruction in conda-forge's LLVM 21.
    ...[object, '-o', program, '-s', '-Wl,--no-relax', `-Wl,-rpath,${run(llvmConfig, ['--libdir']).trim()}`],
    ...ask('--ldflags'),
    // The shared library hides the private functions of the AMDGPU back end.
    ...ask('--link-static', '--libs', ...backends.map((name) => name.toLowerCase())),
    // Naming zstd's runtime library, and dropping the unused libxml2, spares their development packages.
    ...ask('--link-static', '--system-libs')
      .filter((library) => !library.includes('xml2'))
      .map((library) => (library === '-lzstd' ? '-l:libzstd.so.1' : library)),
  ]);
  return program;
}

export function runDumper(program: string, llvmConfig: string, architecture: DumpedArchitecture): Dump {
  const requests = architecture === 'amdgpu' ? amdgpuRequests(program) : FIXED_REQUESTS[architecture];
  const flatRequests = requests.flatMap(({ triple, cpu, features }) => [triple, cpu, features]);
  const printed = JSON.parse(run(program, flatRequests)) as Dump;
  const subtargets = printed.subtargets.map((subtarget, position) => ({ ...requests[position], ...subtarget }));
  const dump = { ...printed, architecture, subtargets, mnemonics: {} };
  const assembler = join(run(llvmConfig, ['--bindir']).trim(), 'llvm-mc');
  if (architecture !== 'amdgpu' || !existsSync(assembler)) return dump;
  return { ...dump, mnemonics: askAssembler(assembler, dump) };
}

/** Each processor as it comes and in both wave sizes, and one on HSA to show what that adds. */
function amdgpuRequests(program: string): SubtargetRequest[] {
  const processors = Object.keys(JSON.parse(run(program, [PLAIN_TRIPLE, 'gfx900'])) as object);
  const variants = ['', '+wavefrontsize32,-wavefrontsize64', '-wavefrontsize32,+wavefrontsize64'];
  return [
    { triple: HSA_TRIPLE, cpu: OLDEST_HSA_PROCESSOR, features: '' },
    ...processors.flatMap((cpu) => variants.map((features) => ({ triple: PLAIN_TRIPLE, cpu, features }))),
  ];
}

/** LLVM exports no feature predicates, but its assembler tells a bare mnemonic that is absent from one that is not. */
function askAssembler(assembler: string, dump: Dump): Record<string, MnemonicVerdicts> {
  const verdicts: Record<string, MnemonicVerdicts> = {};
  for (const { triple, cpu, features, encodings } of dump.subtargets) {
    if (triple !== PLAIN_TRIPLE || features !== '') continue;
    const used = new Set(dump.encodings[encodings]?.map((encoded) => dump.opcodes[encoded]?.mnemonic ?? ''));
    const mnemonics = [...used].filter((mnemonic) => /^[a-z]\w+$/.test(mnemonic));
    if (mnemonics.length === 0) continue;
    const { stderr, error } = spawnSync(assembler, [`-triple=${triple}`, `-mcpu=${cpu}`], {
      input: mnemonics.join('\n') + '\n',
      encoding: 'utf8',
      maxBuffer: MAX_OUTPUT,
    });
    if (error !== undefined) throw error;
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

function run(program: string, parameters: readonly string[]): string {
  return execFileSync(program, parameters, {
    encoding: 'utf8',
    maxBuffer: MAX_OUTPUT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}
