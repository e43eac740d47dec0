// Remakes `tables/` from packaged releases of LLVM.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { bundledReleases } from '../../server/target/load';
import type { Target } from '../../server/target/model';
import { RELEASE_INDEX, TABLED_ARCHITECTURES } from '../../server/target/release-index';
import { Container } from '../../server/target/table/container';
import { TableTarget } from '../../server/target/table/target';
import { compact, targetIndependentPart } from '../../server/tables/compact';
import { buildDumper, runDumper } from '../../server/tables/run-dumper';
import { Toolchain } from '../../server/tables/toolchain';
import { indexReleases } from './index-releases';

const DESTINATION = join(__dirname, '../../tables');

/** The versions of conda-forge's `llvmdev`. Any other release comes from an installed `llvm-config-N`. */
const CONDA_VERSIONS: Readonly<Record<number, string>> = {
  8: '8.0.1',
  9: '9.0.0',
  10: '10.0.0',
  11: '11.1.0',
  12: '12.0.1',
  13: '13.0.1',
  14: '14.0.6',
  15: '15.0.7',
  16: '16.0.6',
  17: '17.0.6',
  18: '18.1.8',
  19: '19.1.7',
  20: '20.1.8',
  21: '21.1.8',
};

/** The two levels above take minutes longer. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 } };

export async function remakeBundledTables(cache: string, scratch: string): Promise<void> {
  const files = new Map<string, Buffer>();
  const targets: Target[] = [];
  // The newest goes first, as the others take their canonical names from it.
  for (const release of bundledReleases('amdgpu').reverse()) {
    console.log(`LLVM ${release}`);
    const toolchain = new Toolchain(installLlvm(release, cache));
    const architectures = TABLED_ARCHITECTURES.filter((name) => bundledReleases(name).includes(release));
    const dumper = await buildDumper(toolchain, architectures, scratch);
    for (const architecture of architectures) {
      const whole = await runDumper(toolchain, dumper, architecture, fail);
      for (const dump of architecture === 'amdgpu' ? [whole, targetIndependentPart(whole)] : [whole]) {
        const name = `${dump.architecture}-${release}`;
        const newest = targets.find((target) => target.architecture === dump.architecture);
        const table = compact(dump, { newest, doubt: (message) => fail(`${name}: ${message}`) });
        files.set(name, table);
        targets.push(new TableTarget(new Container(table, name)));
      }
    }
  }
  files.set(RELEASE_INDEX, indexReleases(targets.reverse()));
  // Nothing is written until all are made, so a failure leaves the old set whole.
  mkdirSync(DESTINATION, { recursive: true });
  for (const [name, table] of files)
    writeFileSync(join(DESTINATION, `${name}.table.br`), brotliCompressSync(table, BROTLI));
}

/** Returns its `llvm-config`. */
function installLlvm(release: number, cache: string): string {
  const version = CONDA_VERSIONS[release];
  if (version === undefined) return `llvm-config-${release}`;
  const prefix = resolve(cache, String(release));
  const llvmConfig = join(prefix, 'bin/llvm-config');
  if (existsSync(llvmConfig)) return llvmConfig;
  const parameters = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--channel',
    'conda-forge',
    `llvmdev=${version}`,
  ];
  execFileSync('micromamba', parameters, { stdio: 'inherit' });
  return llvmConfig;
}

function fail(message: string): never {
  throw new Error(message);
}
