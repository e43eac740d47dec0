// Writing and running a test in a real VS Code, with the real llc and FileCheck. The steps build on each other.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { functionWith, litTest } from '../support/lit-test';
import { program } from './support/programs';
import { useWindow } from './support/window';

const IR = 'define float @twice(float %x) {\n  %sum = fadd float %x, %x\n  ret float %sum\n}\n';
const LLC = '# RUN: llc -mtriple=amdgcn';

/** Stands in for LLVM's script, which no package has. */
const UPDATE_SCRIPT = `import sys
path = sys.argv[3]
checks = '''name: twice
  ; CHECK: [[COPY:%[0-9]+]]:vgpr_32 = COPY $vgpr0
  ; CHECK-NEXT: [[SUM:%[0-9]+]]:vgpr_32 = nofpexcept V_ADD_F32_e64 0, [[COPY]], 0, [[COPY]]
  ; CHECK-NEXT: $vgpr0 = COPY [[SUM]]{{$}}
  bb.0:'''
text = open(path).read().replace('name: twice\\n  bb.0:', checks)
open(path, 'w').write(text)
print('WARNING: only a stand-in', file=sys.stderr)
`;

/** Only the last target wants the second part's register aligned. */
const SPLIT = `# RUN: split-file %s %t
${LLC} -mcpu=gfx900 -start-before=si-insert-waitcnts -o - %t/a.mir
${LLC} -mcpu=gfx900 -run-pass=none -o - %t/b.mir
${LLC} -mcpu=gfx90a -run-pass=none -o - %t/b.mir | sed s/a/b/
#--- a.mir
${functionWith('f', 'first')}#--- b.mir
${functionWith('f', 'second').replace('S_ENDPGM', '$vgpr1_vgpr2 = V_LSHLREV_B64_e64 0, 0, implicit $exec\n    S_ENDPGM')}`;

let code, page;

const lens = () => code.editor.locator('.codelens-decoration a', { hasText: 'Run' });
const glyph = (state) => code.editor.locator(`.codicon-testing-${state}-icon`).first();
const treeItem = (name) => page.locator('.test-explorer .monaco-list-row', { hasText: name });

describe('a test in VS Code', () => {
  code = useWindow((folder) => {
    mkdirSync(join(folder, 'llvm/utils'), { recursive: true });
    writeFileSync(join(folder, 'llvm/utils/update_mir_test_checks.py'), UPDATE_SCRIPT);
    writeFileSync(join(folder, 'split.mir'), SPLIT);
    writeFileSync(join(folder, 'llvm/closed.mir'), litTest('CHECK: S_ENDPGM 0'));
    const flags = ['-mtriple=amdgcn', '-mcpu=gfx900', '-stop-after=finalize-isel', '-o', join(folder, 'dump.mir')];
    execFileSync(program('llc-22'), flags, { input: IR });
    program('FileCheck-22');
  });
  before(() => void (page = code.page));

  it('runs neither the test nor the script in an untrusted workspace', async () => {
    await code.openFile('split.mir');
    await lens().first().waitFor();
    for (const command of ['MIR: Update CHECK Lines', 'MIR: Run Test']) {
      await code.command(command);
      await code.notification('only in a trusted workspace').waitFor();
      await code.command('Notifications: Clear All Notifications');
      await code.notification('only in a trusted workspace').waitFor({ state: 'detached' });
    }
    await code.trust();
  });

  it('tidies a dump into a test that passes', async () => {
    await code.openFile('dump.mir');
    // The lens shows that the server has the file.
    await code.editor.locator('.codelens-decoration a', { hasText: 'peak 1 VGPR' }).waitFor();
    await code.command('Source Action...');
    await code.chooseAction('Tidy into a test');
    await page.locator('.tab.active.dirty').waitFor();
    await page.keyboard.press('Control+Home');
    await code.line(/RUN:\sllc/).waitFor();
    await lens().click();
    await glyph('passed').waitFor();
  });

  it("applies the script's CHECK lines as one edit, and shows its warning", async () => {
    await code.command('MIR: Update CHECK Lines');
    await code.notification(/updated with llc 22.*only a stand-in/).waitFor();
    await code.editor.click();
    await page.keyboard.press('Control+End');
    await code.line(/CHECK-NEXT:\s\$vgpr0/).waitFor();
    await page.keyboard.press('Control+z');
    await code.line(/CHECK:/).waitFor({ state: 'detached' });
    await code.line(/CHECK-LABEL/).waitFor();
    await page.keyboard.press('Control+y');
    await code.line(/CHECK-NEXT:\s\$vgpr0/).waitFor();
    await page.keyboard.press('Control+s');
    await page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
    code.text = readFileSync(join(code.folder, 'dump.mir'), 'utf8');
    assert.match(code.text, /\[\[SUM:/);
  });

  it('shows a broken CHECK line failing, beside what llc printed', async () => {
    await code.command('Notifications: Clear All Notifications');
    await code.moveTo('CHECK-NEXT: $vgpr‸0');
    await page.keyboard.press('Delete');
    await page.keyboard.type('7');
    await page.keyboard.press('Escape');
    await code.line(/CHECK-NEXT:\s\$vgpr7/).waitFor();
    await code.command('Testing: Focus on Test Explorer View');
    await treeItem('dump.mir').hover();
    await treeItem('dump.mir')
      .getByRole('button', { name: /^Run Test/ })
      .click();
    const failure = code.editor.locator('.test-error-content-widget', { hasText: 'llc printed: $vgpr0 = COPY %1' });
    await failure.waitFor();
    const [shown, line] = [
      await failure.boundingBox(),
      await code
        .line(/CHECK-NEXT:\s\$vgpr7/)
        .first()
        .boundingBox(),
    ];
    await code.screenshot('failed-check');
    assert.ok(Math.abs(shown.y - line.y) < line.height / 2);
  });

  it('runs a folder whose test was never opened', async () => {
    const folder = treeItem(/^llvm/);
    await folder.hover();
    await folder.getByRole('button', { name: /^Run Test/ }).click();
    await folder.locator('.codicon-testing-passed-icon').waitFor();
  });

  it('says why it skips a line', async () => {
    await code.openFile('split.mir');
    await lens().nth(3).click();
    await code.notification(/line 4 was skipped: it needs `sed`/).waitFor();
  });

  it('verifies every part for every RUN line, and forgets the errors with the target', async () => {
    await code.command('MIR: Verify with llc');
    await code.notification(/llc 22\S* reports \d+ errors?.*gfx90a/).waitFor();
    await code.command('Problems: Focus on Problems View');
    const errors = page.locator('.markers-panel .monaco-list-row', { hasText: /llc-mcpu=gfx90a.*Ln 19/ });
    await errors.first().waitFor();
    await code.editor.click();
    await code.commandWithPick('MIR: Switch Release or Subtarget', 'Pick a', 'gfx906');
    await errors.first().waitFor({ state: 'detached' });
  });

  it('shows assembly on its own, with no diff', async () => {
    await code.moveTo('‸-start-before');
    await code.command("MIR: Run This RUN Line's Pass with llc");
    await page.locator('.monaco-editor[data-uri*="split.s"] .view-line', { hasText: 's_endpgm' }).waitFor();
    assert.equal(await page.locator('.monaco-diff-editor').count(), 0);
  });
});
