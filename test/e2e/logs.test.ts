// Logs in a real VS Code. Each test goes on where the one before has stopped. Pictures go to .cache/screenshots.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useWindow } from './support/window';

const PAST_THE_EDITORS_LIMIT = 51 * 1024 * 1024;

let code, page, large;

const row = (text) => page.locator('.part.sidebar .monaco-list-row', { hasText: text });
const tab = (text) => page.locator('.tabs-container .tab.active', { hasText: text });
const diffLine = (side, pattern) =>
  page.locator(`.monaco-diff-editor .editor.${side} .view-line`, { hasText: pattern });
const choice = (text) => page.locator('.quick-input-list .monaco-list-row:visible', { hasText: text });

describe('logs in VS Code', function () {
  this.bail(true);

  code = useWindow((folder) => {
    // No opcode of this kernel tells gfx906, so only the log does.
    writeFileSync(join(folder, 'pair.ll'), readFileSync('examples/pair.ll', 'utf8').replace('gfx900', 'gfx906'));
    const log = readFileSync('examples/pipeline.log', 'utf8');
    // From the merge on, a register is read that nothing defines.
    writeFileSync(join(folder, 'broken.txt'), log.replace(/(?<=DS_READ2_B32_gfx9 )(?:killed )?%17/g, '%40'));
    large = join(folder, 'large.txt');
    writeFileSync(large, log + `${'noise '.repeat(100)}\n`.repeat(PAST_THE_EDITORS_LIMIT / 600));
  });
  before(() => void (page = code.page));

  it('reads a text file as a log, and lists its changes with the first broken one', async () => {
    await code.openFile('broken.txt');
    await code.command('MIR: Read This File as a Log');
    await row(/^si-load-store-opt\s*first broken · \+3 −2 · v\d+ s\d+/).waitFor();
    assert.equal(await row('first broken').count(), 1);
    assert.equal(await row('gcn-dpp-combine').count(), 0);
  });

  it('folds the unchanged dumps', async () => {
    await code.moveTo('‸# *** IR Dump After GCN DPP Combine');
    await code
      .line(/GCN\sDPP\sCombine/)
      .locator('.inline-folded')
      .waitFor({ state: 'attached' });
  });

  it("lists an instruction's history, and goes to a step", async () => {
    await code.moveTo('‸V_MUL_F32_e32');
    await code.command("MIR: Show This Instruction's History");
    await choice(/amdgpu-isel\s*made/).waitFor();
    await choice(/si-shrink-instructions\s*new opcode/).waitFor();
    await code.pick('amdgpu-isel');
    await code.waitForCursorOn(code.text.slice(0, code.text.indexOf('V_MUL_F32_e64')).split('\n').length);
  });

  it('opens a diff on a click, and steps through the changes', async () => {
    await row('first broken').click();
    await diffLine('modified', /DS_READ2_B32/).waitFor();
    await diffLine('original', /DS_READ_B32/)
      .first()
      .waitFor();
    await code.command('MIR: Go to the Next Change');
    await tab('pair: si-fold-operands').waitFor();
    await code.command('MIR: Go to the Previous Change');
    await tab('pair: si-load-store-opt').waitFor();
  });

  it('leaves slot indexes out of a diff', async () => {
    await row('register-coalescer').click();
    await tab('pair: register-coalescer').waitFor();
    await diffLine('modified', /^bb\.0/).waitFor();
  });

  it('extracts a dump', async () => {
    await code.command('MIR: Extract This Dump as a .mir File');
    await page.locator('.view-line', { hasText: /RUN:\sllc.*-run-pass=machine-scheduler/ }).waitFor();
  });

  it('shows the dumps of a log that is too large for an editor', async () => {
    await code.command('MIR: Open Log from Disk');
    await page.locator('.quick-input-title', { hasText: 'Open Log' }).waitFor();
    await page.locator('.quick-input-list .monaco-list-row:visible', { hasText: 'large.txt' }).click();
    await page
      .locator('.part.sidebar .title', { hasText: /MIR Pipeline.*large\.txt/i })
      .first()
      .waitFor();
    await row(/^si-load-store-opt\s*\+3 −2/).click();
    await tab('pair: si-load-store-opt').waitFor();
    await diffLine('modified', /DS_READ2_B32_gfx9.*%17/).waitFor();
  });

  it('reads a log again when it is rewritten', async () => {
    writeFileSync(large, readFileSync(large, 'utf8').replaceAll('function pair', 'function again'));
    await row(/^again\s*\d+ of \d+ dumps changed/).waitFor();
    assert.equal(await row(/^pair/).count(), 0);
  });

  it('runs llc on an IR file only in a trusted workspace', async () => {
    await code.openFile('pair.ll');
    await code.command('MIR: Show the Pipeline with llc');
    await code.notification('only in a trusted workspace').waitFor();
    await code.trust();
    await code.openFile('pair.ll');
    await code.command('MIR: Show the Pipeline with llc');
    await tab('pair.log').waitFor();
    await row(/^pair\s*\d+ of \d+ dumps changed/).waitFor();
  });

  it("reads a dump for its log's processor, also after a restart", async () => {
    await row(/^si-load-store-opt/).click();
    await tab('pair: si-load-store-opt').waitFor();
    await code.statusItem('LLVM 22 · gfx906').waitFor();
    const [old] = code.serverProcesses();
    await code.command('MIR: Restart Language Server');
    await code.waitUntil(() => code.serverProcesses().some((id) => id !== old));
    // The title of the choices is the new server's word.
    await code.statusItem(/LLVM \w+ ·/).click();
    assert.match(await page.locator('.quick-input-title:visible', { hasText: 'LLVM' }).innerText(), /gfx906/);
  });
});
