// The packaged extension in a real VS Code. The tests share one window, and leave pictures in .cache/screenshots.
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCodeServer } from './support/code-server';
import { Workbench } from './support/workbench';

const MARKUP_NAME = '<img src=x onerror=alert(1)>';
const THEMES = { dark: 'Default Dark Modern', light: 'Default Light Modern' };

let home, server, code, page;

/** Branches and loops, under a name that must stay text. */
function largeFunction(blockCount) {
  const blocks = Array.from({ length: blockCount - 1 }, (_, id) => {
    const target = id % 10 === 9 ? id - 7 : Math.min(id + 2, blockCount - 1);
    const branch = id % 3 === 0 ? `    S_CBRANCH_SCC1 %bb.${target}, implicit undef $scc\n` : '';
    return `  bb.${id}:\n    %${id}:vgpr_32 = IMPLICIT_DEF\n    S_NOP 0, implicit %${id >> 1}\n${branch}`;
  });
  return `---\nname: '${MARKUP_NAME}'\nbody: |\n${blocks.join('')}  bb.${blockCount - 1}:\n    S_ENDPGM 0\n`;
}

async function openKernel() {
  await code.openFile('kernel.mir');
  await page.keyboard.press('Control+Home');
  await code.editor.locator('.squiggly-info').first().waitFor({ state: 'attached' });
  // The lens moves the lines below it, and with them whatever a test is about to click.
  await code.editor.locator('.codelens-decoration a', { hasText: 'VGPR' }).first().waitFor({ state: 'attached' });
}

async function hover(marked, text) {
  await code.moveTo(marked);
  const shown = page.locator('.monaco-hover:visible', { hasText: text });
  await code.repeatUntil(shown, () => code.command('Show or Focus Hover'));
}

const diffLine = (side, pattern) =>
  page.locator(`.monaco-diff-editor .editor.${side} .view-line`, { hasText: pattern });
const block = (label) => code.webview.locator('.block', { has: code.webview.getByText(label, { exact: true }) });
const currentBlock = (label) => block(label).and(code.webview.locator('.current'));

describe('VS Code', function () {
  // The workbench now and then loses a key or a click. Each test starts from a reset window, so it can be repeated.
  this.retries(2);

  before(async () => {
    home = mkdtempSync(join(tmpdir(), 'mir-lsp-vscode-'));
    const folder = join(home, 'workspace');
    cpSync('test/e2e/workspace', folder, { recursive: true });
    writeFileSync(join(folder, 'large.mir'), largeFunction(300));
    server = await startCodeServer(home);
    code = await Workbench.open(server.url, folder);
    page = code.page;
    await page.locator('.explorer-item', { hasText: 'kernel.mir' }).waitFor();
    await code.statusItem('Restricted Mode').waitFor();
    await code.command('View: Toggle Primary Side Bar Visibility');
  });

  afterEach(async function () {
    if (this.currentTest.state === 'failed')
      await code.screenshot(`failed-${this.currentTest.title.replace(/\W+/g, '-')}`);
    code.configure({});
    await code.reset();
  });

  after(async () => {
    await code?.browser.close();
    await server?.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  describe('in an untrusted workspace', () => {
    it('underlines an unknown opcode and names the fault', async () => {
      await code.openFile('typo.mir');
      await code.editor.locator('.squiggly-error').waitFor({ state: 'attached' });
      await hover('CO‸PPY', 'unknown-opcode');
    });

    it('warns of a wrong setting, and makes no link of its text', async () => {
      await openKernel();
      code.configure({ 'mir-lsp.llvm': '[next](command:noop)' });
      const warning = code.notification('not a known LLVM release');
      await warning.waitFor();
      assert.equal(await warning.locator('.notification-list-item-message a').count(), 0);
    });

    it('refuses to run llc', async () => {
      await openKernel();
      await code.command('MIR: Verify with llc');
      await code.notification('only in a trusted workspace').waitFor();
    });
  });

  describe('in a trusted workspace', () => {
    before(() => code.trust());

    it("shows a register's size in a hover", async () => {
      await openKernel();
      await hover('DWORD %‸2', '64 bits');
      await code.screenshot('hover');
    });

    it('merges two loads from the lightbulb, and keeps the comment', async () => {
      await openKernel();
      await code.moveTo('%4:vgpr_32 = DS_‸READ');
      await page.locator('.lightBulbWidget:visible, .cgmr[class*="codicon-gutter-lightbulb"]').first().click();
      const action = page.locator('.action-widget .monaco-list-row', { hasText: 'Apply load-store merge' }).first();
      const { x, y, height } = await action.boundingBox();
      // An overlay takes all clicks until the mouse has moved.
      await page.mouse.move(x + 60, y + height / 2, { steps: 5 });
      await code.screenshot('merge');
      await action.click();
      await code.line(/=\sDS_READ2_B32_gfx9\s/).waitFor();
      assert.equal(await code.line(/DS_READ_B32/).count(), 0);
      assert.equal(await code.line(/the\ssecond\shalf/).count(), 1);
    });

    it('names operands in inlay hints, until a setting turns them off', async () => {
      await openKernel();
      const hinted = code.line(/GLOBAL_STORE_DWORD.*offset:\s*16/);
      await hinted.waitFor();
      code.configure({ 'mir-lsp.inlayHints.operandNames': false });
      await hinted.waitFor({ state: 'detached' });
    });

    it('renames a register at its definition and its uses', async () => {
      await openKernel();
      await code.moveTo('%‸6:vgpr_32');
      await page.keyboard.press('F2');
      await page.locator('.rename-input:focus').fill('%sum');
      await page.keyboard.press('Enter');
      await code.line(/%sum:vgpr_32/).waitFor();
      assert.equal(await code.line(/%sum\b/).count(), 3);
    });

    it('completes an opcode with its implicit operands', async () => {
      await openKernel();
      await code.moveTo('COPY $vgpr2_vgpr3‸');
      await page.keyboard.type('\n%9:vgpr_32 = V_BFREV_B32_e3');
      const suggestion = page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'V_BFREV_B32_e32' });
      await code.repeatUntil(suggestion, () => page.keyboard.press('Control+Space'));
      await code.screenshot('completion');
      await page.keyboard.press('Enter');
      await code.line(/V_BFREV_B32_e32\s.*implicit\s\$exec/).waitFor();
    });

    it('jumps from the code lens to the peak of pressure', async () => {
      await openKernel();
      await code.editor.locator('.codelens-decoration a', { hasText: 'VGPR' }).first().click();
      await code.waitForCursorOn(21);
    });

    it('previews a pass as a diff, and leaves the file alone', async () => {
      await openKernel();
      await code.commandWithPick('MIR: Preview Pass', 'Pass to preview', 'si-load-store-opt');
      await diffLine('modified', /=\sDS_READ2_B32_gfx9\s%0/).waitFor();
      await page.locator('.monaco-diff-editor .line-insert').first().waitFor({ state: 'attached' });
      await code.screenshot('preview');
      assert.equal(await page.locator('.tab.dirty').count(), 0);
    });

    it('shows the release and the subtarget, and switches them', async () => {
      const choose = async (shown, choice) => {
        await code.statusItem(shown).click();
        await code.pick(choice);
      };
      await openKernel();
      const label = await code.statusItem('LLVM 22 · gfx908').getAttribute('aria-label');
      assert.match(label, /gfx908: from a RUN line/);
      await choose('LLVM 22 · gfx908', 'gfx1100');
      await choose('LLVM 22 · gfx1100', 'LLVM 20');
      await choose('LLVM 20 · gfx1100', 'Follow the file');
      await code.statusItem('LLVM 22 · gfx908').waitFor();
      code.configure({ 'mir-lsp.mcpu': 'gfx1030' });
      await code.statusItem('LLVM 22 · gfx1030').waitFor();
    });

    it('draws a function, and follows clicks, the cursor and edits', async () => {
      await openKernel();
      await code.moveTo('‸%6:vgpr_32');
      await code.command('MIR: Show Function View');
      await currentBlock('bb.1').waitFor();
      assert.equal(await code.webview.locator('.edge').count(), 6);
      assert.equal(await code.webview.locator('.series').count(), 3);

      await code.webview.getByRole('button', { name: 'AGPR peak 1' }).click();
      await currentBlock('bb.2').waitFor();
      await block('bb.4').click();
      await code.waitForCursorOn(37);
      await currentBlock('bb.4').waitFor();
      await code.webview.locator('#plot').click({ position: { x: 36, y: 20 } });
      await code.waitForCursorOn(13);

      await code.moveTo('S_ENDPGM 0‸');
      await page.keyboard.type('\nS_NOP 0');
      await block('bb.4').getByText('2 instructions').waitFor();
    });

    it('draws 300 blocks, and keeps markup in a name as text', async () => {
      await code.openFile('large.mir');
      await code.moveTo('‸bb.150:');
      await code.command('MIR: Show Function View');
      await currentBlock('bb.150').waitFor();
      assert.equal(await code.webview.locator('.block').count(), 300);
      assert.equal(await code.webview.locator('h1').textContent(), MARKUP_NAME);
      assert.equal(await code.webview.locator('img').count(), 0);
      await block('bb.151').click();
      await currentBlock('bb.151').waitFor();
      await code.screenshot('view-large');
    });

    for (const [shade, theme] of Object.entries(THEMES)) {
      it(`tells SGPRs, VGPRs and AGPRs apart in the ${shade} theme`, async () => {
        code.configure({ 'workbench.colorTheme': theme });
        await openKernel();
        await code.moveTo('‸%6:vgpr_32');
        await code.command('MIR: Show Function View');
        await code.webview.locator(`body.vscode-${shade} .block.current`).waitFor();
        const definition = (name) => code.editor.locator('.view-line .mtkb', { hasText: name }).first();
        const colour = (name) => definition(name).evaluate((token) => getComputedStyle(token).color);
        assert.equal(new Set([await colour('%1'), await colour('%0'), await colour('%7')]).size, 3);
        await code.screenshot(`view-${shade}`);
      });
    }

    it('verifies with llc, and shows the command', async () => {
      await openKernel();
      await code.command('MIR: Verify with llc');
      await code
        .notification(/llc 22\S* accepts the file.*llc-22 -mtriple=amdgcn -mcpu=gfx908 -run-pass=none/)
        .waitFor();
    });

    it("puts llc's verifier error on its operand", async () => {
      await code.openFile('undefined.mir');
      await code.command('MIR: Verify with llc');
      await code.notification('reports 1 error').waitFor();
      await hover('$vg‸pr7', /Using an undefined physical register\s*llc/);
      await code.screenshot('llc-error');
    });

    it("runs a RUN line's pass with llc, without the flag that writes a file", async () => {
      await openKernel();
      await code.moveTo('‸-time-trace');
      await code.command("MIR: Run This RUN Line's Pass with llc");
      await diffLine('modified', /V_ADD_U32_e32/).waitFor();
      // A toast may have gone by the time the diff is drawn; the list keeps it.
      await code.command('Notifications: Show Notifications');
      await code.notification(/Not passed to llc.*-time-trace/).waitFor();
      await code.notification(/llc-22 -mtriple=amdgcn -mcpu=gfx90a -run-pass=si-shrink-instructions -x mir/).waitFor();
      await code.screenshot('llc-diff');
    });

    it('says so when the configured llc is missing', async () => {
      code.configure({ 'mir-lsp.llc.path': 'build/bin/llc' });
      await openKernel();
      await code.repeatUntil(code.notification('which is not a program'), () => code.command('MIR: Verify with llc'));
    });
  });
});
