// No package has LLVM's script, so stand-ins take its arguments and rewrite the file as it does.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { changedLines, findUpdateScript, runUpdateScript, UPDATE_SCRIPT } from '../../../client/testing/update-script';
import { describeOnPosix } from '../../support/posix';
import { useMockPrograms } from '../llc/mock-llc';

describeOnPosix('the update script', () => {
  const mocks = useMockPrograms();
  const run = (code: string, timeoutSeconds = 100) => {
    const script = mocks.add('script.js', code);
    return runUpdateScript({
      python: process.execPath,
      script,
      llc: 'llc',
      name: 'a b.mir',
      text: 'é\r\n',
      timeoutSeconds,
    });
  };

  it('is that of the nearest checkout above the file', () => {
    const tests = join(mocks.folder, 'fork/llvm/test/CodeGen');
    for (const utils of ['llvm/utils', 'fork/llvm/utils']) {
      const script = mocks.add(`${utils}/${UPDATE_SCRIPT}`);
      assert.equal(findUpdateScript(tests), script);
    }
  });

  it("rewrites a copy, and warns under the file's own name", async () => {
    const { text, stderr, failure } = await run(`const [flag, llc, file] = process.argv.slice(2);
      require('fs').appendFileSync(file, flag + ' ' + llc + '\\n');
      console.error('WARNING: ' + file);`);
    assert.deepEqual([text, stderr, failure], ['é\n--llc-binary llc\n', 'WARNING: a b.mir\n', undefined]);
  });

  it('is stopped at the time limit, along with what it has started', async () => {
    // The run ends only when the child has let go of the pipes too.
    const code = `require('child_process').spawnSync(process.execPath, ['-e', 'setTimeout(() => {}, 200000)'], { stdio: 'inherit' })`;
    assert.match((await run(code, 1)).failure!, /time limit/);
  });

  it('changes one run of lines, whatever their ends', () => {
    assert.deepEqual(changedLines('a\r\nb\r\nc\r\n', 'a\nx\ny\nc\n'), { first: 1, last: 2, text: 'x\ny\n' });
    assert.deepEqual(changedLines('a\na', 'a\na\n'), { first: 1, last: 2, text: 'a\n' });
    assert.equal(changedLines('a\r\n', 'a\n'), undefined);
  });
});
