import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { commandLine, runLlc } from '../../../client/llc/run';
import { describeOnPosix } from '../../support/posix';
import { useMockPrograms } from './mock-llc';

const HANG = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 100000);`;

describeOnPosix('running llc', () => {
  const mocks = useMockPrograms();
  const run = (code, job = {}) =>
    runLlc({ program: mocks.add('my llc', code), flags: [], input: '', timeoutSeconds: 100, ...job });

  it('hands over the flags untouched by a shell, and the text on standard input', async () => {
    const echo = `console.log(JSON.stringify([process.argv.slice(2), require('fs').readFileSync(0, 'utf8')]))`;
    const { stdout, failure } = await run(echo, { flags: ['-passes=a<b;c>(d)'], input: 'é\r\n' });
    assert.deepEqual(JSON.parse(stdout), [['-passes=a<b;c>(d)', '-x', 'mir', '-o', '-', '-'], 'é\r\n']);
    assert.equal(failure, undefined);
  });

  it('removes whatever llc leaves in its folder', async () => {
    const { stdout } = await run(`require('fs').writeFileSync('core', ''); process.stdout.write(process.cwd())`);
    assert.match(stdout, /mir-lsp-/);
    assert.equal(existsSync(stdout), false);
  });

  it('reports the status of an llc that exits without reading', async () => {
    const result = await run(`console.error('bad flag'); process.exit(1)`, { input: 'x'.repeat(1 << 22) });
    assert.deepEqual(result, { stdout: '', stderr: 'bad flag\n', ending: 'failure', failure: 'exited with status 1' });
  });

  it('reports a crash', async () => {
    assert.equal((await run(`process.kill(process.pid, 'SIGHUP')`)).failure, 'ended with SIGHUP');
  });

  it('stops an llc that hangs', async () => {
    assert.equal((await run(HANG, { timeoutSeconds: 0.3 })).failure, 'was stopped at the time limit of 0.3 s');
  });

  it('stops when cancelled', async () => {
    assert.equal((await run(HANG, { signal: AbortSignal.timeout(100) })).failure, 'was cancelled');
  });

  it('reports a program that has gone', async () => {
    assert.equal((await run('', { program: `${mocks.folder}/gone` })).failure, 'could not be started (ENOENT)');
  });

  it('shows a command that a shell would run alike', () => {
    assert.equal(
      commandLine({ program: '/my llvm/llc', flags: ['-mcpu=gfx900', '-passes=a<b>'] }, "it's.mir"),
      `'/my llvm/llc' -mcpu=gfx900 '-passes=a<b>' -x mir -o - - < 'it'\\''s.mir'`,
    );
  });
});
