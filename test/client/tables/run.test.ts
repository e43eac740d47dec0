// Drives the built `mir-lsp tables` as the extension does, against mock builds of LLVM.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runTables } from '../../../client/tables/run';
import { describeOnPosix } from '../../support/posix';
import { useMockPrograms } from '../llc/mock-llc';

describeOnPosix('mir-lsp tables', () => {
  const mocks = useMockPrograms();
  const environment = process.env;
  beforeEach(() => void (process.env = { ...environment }));
  afterEach(() => void (process.env = environment));

  function llvmConfig({ targets = 'AMDGPU X86', headers = true, libraries = true, version = '24.0.0git' } = {}) {
    if (headers) mocks.add('include/llvm/CodeGen/TargetInstrInfo.h');
    const answers = { '--version': version, '--cxxflags': `-I${mocks.folder}/include`, '--targets-built': targets };
    return mocks.add(
      'llvm-config',
      `if (process.argv.includes('--libs') && ${!libraries}) {
        console.error('llvm-config: error: missing: /lib/libLLVMAMDGPUCodeGen.a');
        process.exit(1);
      }
      console.log(${JSON.stringify(answers)}[process.argv[2]] ?? '');`,
    );
  }

  async function make(
    config,
    compiler,
    { output = join(mocks.folder, 'own.table'), stop = new AbortController() } = {},
  ) {
    process.env.CXX = compiler;
    process.env.TMPDIR = mocks.folder;
    const steps: string[] = [];
    const progress = (step, count) => steps.push(`${step}/${count}`);
    const job = { program: resolve('dist/mir-lsp.js'), llvmConfig: config, output, signal: stop.signal, progress };
    const { succeeded, complaints } = await runTables(job);
    assert.equal(succeeded, false);
    assert.deepEqual(
      readdirSync(mocks.folder).filter((name) => name.startsWith('mir-lsp-tables-')),
      [],
    );
    return { said: complaints.join('\n'), steps };
  }

  it('names all that is missing at once', async () => {
    const { said, steps } = await make(llvmConfig({ headers: false, libraries: false }), join(mocks.folder, 'no-c++'));
    assert.match(said, /headers are not in .*llvm-24-dev\n.*libLLVMAMDGPUCodeGen\.a.*\n.*compiler '.*no-c\+\+'/);
    assert.deepEqual(steps, ['1/3']);
  });

  it('names a missing back end, program or library', async () => {
    const linker = `if (!process.argv.includes('-s')) process.exit(0); console.error('ld: cannot find -ltinfo: No such file'); process.exit(1);`;
    const compiler = mocks.add('c++', linker);
    assert.match((await make(llvmConfig({ targets: 'X86' }), compiler)).said, /no AMDGPU back end/);
    assert.match((await make(join(mocks.folder, 'absent'), compiler)).said, /absent' cannot be run/);
    assert.match((await make(llvmConfig({ version: 'LLVM version 22' }), compiler)).said, /is not llvm-config/);
    assert.match((await make(llvmConfig(), compiler)).said, /links with tinfo; install/);
  });

  it('quotes the compiler on an interface that has changed, and keeps the old table', async () => {
    const output = join(mocks.folder, 'own.table');
    writeFileSync(output, 'old');
    const compiler = mocks.add(
      'c++',
      `if (process.argv.includes('-c')) { console.error('a.h:1: error: gone'); process.exit(1); }`,
    );
    assert.match((await make(llvmConfig(), compiler)).said, /main\.cpp does not compile.*\n {2}a\.h:1: error: gone/);
    assert.equal(readFileSync(output, 'utf8'), 'old');
  });

  it('refuses an output that cannot be written before it starts', async () => {
    const { said, steps } = await make(llvmConfig(), 'g++', { output: join(mocks.folder, 'no/own.table') });
    assert.match(said, /no\/own\.table: no such file/);
    assert.deepEqual(steps, []);
  });

  it('leaves nothing behind when it is cancelled', async () => {
    const started = join(mocks.folder, 'started');
    const waits = `if (process.argv.includes('-c')) { require('fs').writeFileSync('${started}', ''); setTimeout(() => {}, 60000); }`;
    const stop = new AbortController();
    const poll = setInterval(() => existsSync(started) && stop.abort(), 20);
    await make(llvmConfig(), mocks.add('c++', waits), { stop }).finally(() => clearInterval(poll));
    assert.ok(stop.signal.aborted && !existsSync(join(mocks.folder, 'own.table')));
  });

  it('ships its sources, and is in neither front end', () => {
    assert.deepEqual(readdirSync('dist/dumper'), readdirSync('server/tables/dumper'));
    const holdsMaker = (bundle) => readFileSync(`dist/${bundle}.js`, 'utf8').includes('no anchor names operand');
    assert.deepEqual(['table-maker', 'cli', 'lsp'].map(holdsMaker), [true, false, false]);
  });
});
