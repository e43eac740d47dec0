// Makes a table from the user's own LLVM. It is a bundle of its own, which only `mir-lsp tables` loads.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundledTarget } from '../target/load';
import { NEWEST_RELEASE } from '../target/model';
import { compact } from './compact';
import { buildDumper, runDumper, type DumpedArchitecture } from './run-dumper';
import { Toolchain } from './toolchain';

export { ToolchainError } from './toolchain';

export interface TableJob {
  readonly llvmConfig: string;
  readonly architecture: DumpedArchitecture;
  readonly signal: AbortSignal;
  /** Told as each step starts, counted from 1. */
  progress(step: number, steps: number, doing: string): void;
  /** A fork or a later release has things that no anchor labels, which costs the checks on those and no more. */
  doubt(message: string): void;
}

export interface MadeTable {
  readonly bytes: Buffer;
  readonly version: string;
  readonly opcodeCount: number;
}

const STEPS = 3;

export async function makeTable({ llvmConfig, architecture, signal, progress, doubt }: TableJob): Promise<MadeTable> {
  const toolchain = new Toolchain(llvmConfig, signal);
  const scratch = mkdtempSync(join(tmpdir(), 'mir-lsp-tables-'));
  try {
    progress(1, STEPS, "building a program against LLVM's libraries");
    const dumper = await buildDumper(toolchain, [architecture], scratch);
    progress(2, STEPS, 'reading opcodes, registers and processors');
    const dump = await runDumper(toolchain, dumper, architecture, doubt);
    progress(3, STEPS, 'packing the table');
    const newest = dump.release < NEWEST_RELEASE ? bundledTarget(architecture, NEWEST_RELEASE) : undefined;
    return { bytes: compact(dump, { newest, doubt }), version: dump.version, opcodeCount: dump.opcodes.length };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
