// Remakes the bundled tables, or makes one from an LLVM build of one's own.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundledTarget } from '../../server/target/load';
import { NEWEST_RELEASE } from '../../server/target/model';
import { TABLED_ARCHITECTURES } from '../../server/target/release-index';
import { remakeBundledTables } from './bundled';
import { compact } from './compact';
import { buildDumper, runDumper, type DumpedArchitecture } from './run-dumper';

const USAGE = `usage: npm run tables -- [--cache FOLDER]
       npm run tables -- --llvm-config PROGRAM --output FILE [--architecture ${TABLED_ARCHITECTURES.join('|')}]`;

const scratch = mkdtempSync(join(tmpdir(), 'mir-lsp-tables-'));
try {
  main();
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}

function main(): void {
  const { values } = parseArgs({
    options: {
      cache: { type: 'string', default: '.cache/llvm' },
      'llvm-config': { type: 'string' },
      output: { type: 'string' },
      architecture: { type: 'string', default: 'amdgpu' },
      help: { type: 'boolean' },
    },
  });
  const { cache, 'llvm-config': llvmConfig, output, help } = values;
  const architecture = TABLED_ARCHITECTURES.find((name) => name === values.architecture);
  if (help) console.log(USAGE);
  else if (architecture === undefined) throw new Error(`unknown architecture "${values.architecture}"\n${USAGE}`);
  else if (llvmConfig !== undefined && output !== undefined) makeOwnTable(llvmConfig, architecture, output);
  else if (llvmConfig === undefined && output === undefined) remakeBundledTables(cache, scratch);
  else throw new Error(`--llvm-config and --output go together\n${USAGE}`);
}

/** A fork or a later release has things that no anchor labels, which costs the checks on those and no more. */
function makeOwnTable(llvmConfig: string, architecture: DumpedArchitecture, output: string): void {
  const dump = runDumper(buildDumper(llvmConfig, [architecture], scratch), llvmConfig, architecture);
  const newest = dump.release < NEWEST_RELEASE ? bundledTarget(architecture, NEWEST_RELEASE) : undefined;
  writeFileSync(output, compact(dump, { newest, doubt: (message) => console.warn(`warning: ${message}`) }));
  console.log(`${output}: ${dump.opcodes.length} opcodes of LLVM ${dump.version}`);
}
