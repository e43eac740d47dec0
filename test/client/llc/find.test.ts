import assert from 'node:assert/strict';
import { relative } from 'node:path';
import { findLlc } from '../../../client/llc/find';
import { useMockPrograms } from './mock-llc';

describe('finding llc', () => {
  const mocks = useMockPrograms();
  const find = (search = {}) =>
    findLlc({ configured: '', folder: mocks.folder, releases: [11, 22, 21], searchPath: mocks.folder, ...search });

  it("prefers the file's release, then plain llc, then the newest", () => {
    assert.equal(find(), undefined);
    for (const name of ['llc-21', 'llc-22', 'llc', 'llc-11']) {
      const path = mocks.add(name);
      assert.equal(find(), path);
    }
  });

  it('takes the setting as a name, a path from the workspace or an absolute path', () => {
    const [named, built] = [mocks.add('my-llc'), mocks.add('build/bin/llc')];
    assert.equal(find({ configured: 'my-llc' }), named);
    assert.equal(find({ configured: 'build/bin/llc' }), built);
    assert.equal(find({ configured: built, folder: undefined }), built);
  });

  it('does not replace a configured llc that cannot run by another', () => {
    mocks.add('llc');
    mocks.add('build/text', '', 0o644);
    for (const configured of ['build/missing', 'build/text', './build']) assert.equal(find({ configured }), undefined);
  });

  it('ignores relative entries of the PATH', () => {
    mocks.add('llc');
    assert.equal(find({ searchPath: relative('.', mocks.folder) }), undefined);
  });
});
