import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { configuredPath, findFileCheck, findLlc } from '../../../client/llc/find';
import { describeOnPosix } from '../../support/posix';
import { useMockPrograms } from './mock-llc';

const saying = (version: string, build = 'Optimized build.') =>
  `console.log('LLVM version ${version}\\n  ${build}\\n  Registered Targets:\\n    amdgcn - AMD GCN GPUs')`;

describeOnPosix('finding llc', () => {
  const mocks = useMockPrograms();
  const described = (search = {}) =>
    findLlc({ configured: '', folder: mocks.folder, release: 20, searchPath: mocks.folder, ...search });
  const find = async (search = {}) => (await described(search))?.program;

  it("takes the nearest to the file's release, and of two the newer", async () => {
    assert.equal(await find(), undefined);
    for (const name of ['llc-11', 'llc', 'llc-19', 'llc-21', 'llc-20']) {
      const path = mocks.add(name, saying('14.0.6'));
      assert.equal(await find(), path);
    }
  });

  it('asks a plain llc for its version', async () => {
    mocks.add('llc-19');
    const program = mocks.add('llc', saying('20.0.0git', 'DEBUG build with assertions.'));
    assert.deepEqual(await described(), { program, version: '20.0.0git', hasAssertions: true, targets: ['amdgcn'] });
  });

  it('takes the setting as a name, a path from the workspace or an absolute path', async () => {
    const [named, built] = [mocks.add('my-llc'), mocks.add('build/bin/llc')];
    assert.equal(await find({ configured: 'my-llc' }), named);
    assert.equal(await find({ configured: 'build/bin/llc' }), built);
    assert.equal(await find({ configured: '${workspaceFolder}/build/bin/llc' }), built);
    assert.equal(await find({ configured: built, folder: undefined }), built);
    assert.equal(configuredPath('~/llvm/llc', undefined), join(homedir(), 'llvm/llc'));
    assert.equal(configuredPath('${workspaceFolder}/llc', undefined), undefined);
  });

  it("finds Windows' llc.exe, with or without its extension", async () => {
    const [onPath, built] = [mocks.add('llc.exe'), mocks.add('bin/llc.exe')];
    const onWindows = (configured: string) => find({ configured, platform: 'win32', searchPath: `"${mocks.folder}"` });
    for (const configured of ['', 'llc', 'llc.exe']) assert.equal(await onWindows(configured), onPath);
    for (const configured of ['bin/llc', 'bin/llc.exe']) assert.equal(await onWindows(configured), built);
  });

  it('does not replace a configured llc that cannot run by another', async () => {
    mocks.add('llc');
    mocks.add('build/text', '', 0o644);
    for (const configured of ['build/missing', 'build/text', './build']) {
      assert.equal(await find({ configured }), undefined);
    }
  });

  it('ignores relative entries of the PATH', async () => {
    mocks.add('llc');
    assert.equal(await find({ searchPath: relative('.', mocks.folder) }), undefined);
  });

  it("prefers the FileCheck of llc's own build", async () => {
    symlinkSync(mocks.add('build/llc', saying('20.1.0')), join(mocks.folder, 'llc'));
    const llc = (await described())!;
    assert.equal(findFileCheck(llc, mocks.folder), undefined);
    for (const name of ['FileCheck-22', 'FileCheck', 'FileCheck-20', 'build/FileCheck']) {
      const path = mocks.add(name);
      assert.equal(findFileCheck(llc, mocks.folder), path);
    }
  });
});
