import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { statusAt } from '../../../server/ide/status';
import { finish } from '../../../server/ir/steps';
import { OpenDocument } from '../../../server/lsp/open-document';
import { diagnosticsOf } from '../../support/checks';

const VERSION_FILE = 'cmake/Modules/LLVMVersion.cmake';
const TEST = 'llvm/test/CodeGen/AMDGPU/a.mir';
const fileWith = (line) =>
  `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\n---\nname: f\nbody: |\n  bb.0:\n    ${line}\n...\n`;
const version = (major, minor = 1, suffix = '') =>
  Object.entries({ MAJOR: major, MINOR: minor, SUFFIX: suffix })
    .map(
      ([part, value]) => `if(NOT DEFINED LLVM_VERSION_${part})\r\n  set(LLVM_VERSION_${part} ${value})\r\nendif()\r\n`,
    )
    .join('');

describe('a file in an LLVM checkout', () => {
  let root: string;
  beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'checkout é '))));
  afterEach(() => rmSync(root, { recursive: true }));

  function write(name, text) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const open = (text = fileWith('S_NOP 0'), options = {}, uri = pathToFileURL(join(root, TEST)).href) =>
    new OpenDocument({ uri, languageId: 'llvm-mir', version: 1, text }, () => options);
  function releaseOf({ snapshot }: OpenDocument) {
    const { release, trunk, releaseOrigin } = finish(statusAt(snapshot, 0))!;
    return `${trunk ? 'trunk' : release} ${releaseOrigin}`;
  }

  it('takes its version from either file, and follows a change of branch', () => {
    write('llvm/CMakeLists.txt', `# set(LLVM_VERSION_MAJOR 9)\n${version(15)}`);
    const document = open();
    assert.equal(releaseOf(document), '15 checkout');
    for (const [major, expected] of [
      [19, 19],
      [23, 23],
      [25, 'trunk'],
    ]) {
      write(VERSION_FILE, version(major));
      document.change([{ text: fileWith('S_NOP 1') }], 2);
      assert.equal(releaseOf(document), `${expected} checkout`);
    }
  });

  it('ranks it after a setting and a comment, and before detection', () => {
    write(VERSION_FILE, version(19));
    assert.equal(releaseOf(open(undefined, { llvm: '12' })), '12 option');
    assert.equal(releaseOf(open(`# mir-lsp: llvm=13\n${fileWith('S_NOP 0')}`)), '13 comment');
    assert.equal(releaseOf(open(fileWith('S_WAITCNT .Vmcnt_0'))), '19 checkout');
  });

  it('is not one that lies beside the repository, has no path, or finds no usable version', () => {
    write('llvm/CMakeLists.txt', version(9));
    write('llvm/.git/HEAD', '');
    assert.equal(releaseOf(open()), '9 checkout');
    for (const uri of [pathToFileURL(join(root, 'notes/a.mir')).href, 'untitled:1', 'file://host/a%2F.mir'])
      assert.equal(releaseOf(open(undefined, {}, uri)), '22 default');
    for (const text of [version(6), 'set(LLVM_VERSION_MAJOR ${X})']) {
      write('llvm/CMakeLists.txt', text);
      assert.equal(releaseOf(open()), '22 default');
    }
  });

  it('may have the lines of the release before, until the branch', () => {
    const severities = () =>
      diagnosticsOf(open(fileWith('$vgpr0 = V_ADD_F32_e32 1, undef $vgpr0, implicit $exec')).snapshot).map(
        ({ severity }) => severity,
      );
    write(VERSION_FILE, version(11, 0, 'git'));
    assert.deepEqual(severities(), ['warning']);
    write(VERSION_FILE, version(11, 0));
    assert.deepEqual(severities(), ['error']);
  });

  it('is known to the command, from any folder', () => {
    write(TEST, fileWith('$vgpr0 = V_ADD_I32_e32 1, undef $vgpr0, implicit-def $vcc, implicit $exec'));
    const check = () =>
      spawnSync(process.execPath, [resolve('dist/mir-lsp.js'), 'check', 'a.mir'], { cwd: dirname(join(root, TEST)) })
        .status;
    assert.equal(check(), 1);
    write('llvm/CMakeLists.txt', version(11));
    assert.equal(check(), 0);
  });
});
