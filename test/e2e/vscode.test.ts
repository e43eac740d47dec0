// The packaged extension in a real VS Code. The tests share one window, and leave pictures in .cache/screenshots.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useWindow } from './support/window';

const MARKUP_NAME = '<img src=x onerror=alert(1)>';
const THEMES = { dark: 'Dark 2026', light: 'Light 2026', 'dark-modern': 'Dark Modern', 'light-modern': 'Light Modern' };
/** Two shades of one colour are too alike. */
const LEAST_DEGREES_OF_HUE = 45;

let code, page;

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
  await code.openMir('kernel.mir');
  await page.keyboard.press('Control+Home');
  await code.editor.locator('.squiggly-info').first().waitFor({ state: 'attached' });
  // The lens moves the lines below it, and with them whatever a test is about to click.
  await code.editor.locator('.codelens-decoration a', { hasText: 'VGPR' }).first().waitFor({ state: 'attached' });
}

async function hover(marked, text) {
  await code.moveTo(marked);
  await code.command('Show or Focus Hover');
  await page.locator('.monaco-hover:visible', { hasText: text }).waitFor();
}

async function switchTo(shown, choice) {
  await code.statusItem(shown).click();
  await page.getByPlaceholder('Pick a').waitFor();
  await code.pick(choice);
}

async function openLightbulb(marked) {
  await code.moveTo(marked);
  await page.locator('.lightBulbWidget:visible, .cgmr[class*="codicon-gutter-lightbulb"]').first().click();
}

const diffLine = (side, pattern) =>
  page.locator(`.monaco-diff-editor .editor.${side} .view-line`, { hasText: pattern });
const block = (label) => code.webview.locator('.block', { has: code.webview.getByText(label, { exact: true }) });
const currentBlock = (label) => block(label).and(code.webview.locator('.current'));

describe('VS Code', () => {
  code = useWindow((folder) => {
    cpSync('test/e2e/workspace', folder, { recursive: true });
    cpSync('examples/merge.mir', join(folder, 'merge.mir'));
    writeFileSync(join(folder, 'large.mir'), largeFunction(300));
  });

  before(async () => {
    page = code.page;
    await code.command('View: Toggle Primary Side Bar Visibility');
  });

  afterEach(() => code.reset());

  describe('in an untrusted workspace', () => {
    it('underlines an unknown opcode and names the fault', async () => {
      await code.openMir('typo.mir');
      await code.editor.locator('.squiggly-error').waitFor({ state: 'attached' });
      await hover('CO‸PPY', 'unknown-opcode');
      await hover('S_END‸PGM', 'hidden, since the function has an error on line 7');
    });

    it('warns of a wrong setting, and makes no link of its text', async () => {
      await openKernel();
      await code.configure({ 'mir-lsp.llvm': '[next](command:noop)' });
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
      await openLightbulb('%4:vgpr_32 = DS_‸READ');
      await code.chooseAction('Apply load-store merge', 'merge');
      await code.line(/=\sDS_READ2_B32_gfx9\s/).waitFor();
      assert.equal(await code.line(/DS_READ_B32/).count(), 0);
      assert.equal(await code.line(/the\ssecond\shalf/).count(), 1);
    });

    it('says why not in the lightbulb', async () => {
      await code.openMir('merge.mir');
      await code.editor.locator('.codelens-decoration a', { hasText: 'VGPR' }).first().waitFor();
      await openLightbulb(`‸${code.text.split('\n')[27].trim()}`);
      await code.chooseAction('Why not? Not merged with line 25', 'why-not');
      await code.notification('the store on line 27 may alias').waitFor();
      assert.equal(await page.locator('.tab.dirty').count(), 0);
    });

    it('shows every inlay hint of a VOP3 and a DPP line', async () => {
      await code.openMir('clang.mir');
      await code.line(/V_MOV_B32_dpp.*bound_ctrl:\s*0/).waitFor();
      await code.line(/V_ADD_F32_e64.*omod:\s*0/).waitFor();
    });

    it('names operands in inlay hints, until a setting turns them off', async () => {
      await openKernel();
      const hinted = code.line(/GLOBAL_STORE_DWORD.*offset:\s*16/);
      await hinted.waitFor();
      await code.configure({ 'mir-lsp.inlayHints.operandNames': false });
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
      await openKernel();
      const label = await code.statusItem('LLVM 22 · gfx908').getAttribute('aria-label');
      assert.match(label, /gfx908: from a RUN line/);
      await switchTo('LLVM 22 · gfx908', 'gfx1100');
      await switchTo('LLVM 22 · gfx1100', 'LLVM 20');
      await switchTo('LLVM 20 · gfx1100', 'Follow the file');
      await code.statusItem('LLVM 22 · gfx908').waitFor();
      await code.configure({ 'mir-lsp.mcpu': 'gfx1030' });
      await code.statusItem('LLVM 22 · gfx1030').waitFor();
    });

    it("lets a pick win over a function's processor, also after a restart", async () => {
      await code.openMir('clang.mir');
      await code.moveTo('‸S_ENDPGM');
      await switchTo('LLVM 22 · gfx90a', 'gfx1030');
      const picked = code.statusItem('LLVM 22 · gfx1030');
      assert.match(await picked.getAttribute('aria-label'), /gfx1030: chosen for this file/);
      const [old] = code.serverProcesses();
      await code.command('MIR: Restart Language Server');
      await code.waitUntil(() => code.serverProcesses().some((id) => id !== old));
      // The list of choices is the new server's.
      await switchTo('LLVM 22 · gfx1030', 'LLVM 21');
      await switchTo('LLVM 21 · gfx1030', 'Follow the file');
      await code.statusItem('LLVM 22 · gfx90a').waitFor();
    });

    it('switches the stage, and with it the check of waits', async () => {
      await code.openMir('clang.mir');
      await code.moveTo('‸S_ENDPGM');
      const warning = code.editor.locator('.squiggly-warning').first();
      await switchTo('· unfinished', 'Finished code');
      await warning.waitFor({ state: 'attached' });
      assert.match(await code.statusItem('· finished').getAttribute('aria-label'), /finished: chosen for this file/);
      await switchTo('· finished', 'Follow the file');
      await warning.waitFor({ state: 'detached' });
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
      await code.openMir('large.mir');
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

    for (const [name, theme] of Object.entries(THEMES)) {
      it(`tells SGPRs, VGPRs and AGPRs apart in the theme ${theme}`, async () => {
        await code.configure({ 'workbench.colorTheme': theme });
        await openKernel();
        await code.moveTo('‸%6:vgpr_32');
        await code.command('MIR: Show Function View');
        await code.webview.locator(`body[data-vscode-theme-id="${theme}"] .block.current`).waitFor();
        const hueOf = async (register) => {
          const token = code.editor.locator('.view-line .mtkb', { hasText: register }).first();
          const [r, g, b] = (await token.evaluate((shown) => getComputedStyle(shown).color)).match(/\d+/g).map(Number);
          return (Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI;
        };
        const hues = [await hueOf('%1'), await hueOf('%0'), await hueOf('%7')];
        for (const [index, hue] of hues.entries()) {
          const apart = Math.abs(hue - hues.at(index - 1));
          assert.ok(Math.min(apart, 360 - apart) > LEAST_DEGREES_OF_HUE, `the hues are ${hues}`);
        }
        await code.screenshot(`view-${name}`);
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
      await code.openMir('undefined.mir');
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
      await code.configure({ 'mir-lsp.llc.path': 'build/bin/llc' });
      await openKernel();
      await code.command('MIR: Verify with llc');
      await code.notification('which is not a program').waitFor();
    });

    it('restarts a server that has failed to start', async () => {
      const installed = readdirSync(code.extensions).find((name) => name.startsWith('mir-lsp'));
      const bundle = join(code.extensions, installed, 'dist/lsp.js');
      await openKernel();
      renameSync(bundle, `${bundle}.gone`);
      try {
        await code.reload();
        await code.editor.waitFor();
        await page.locator('.statusbar-item .codicon-bell-dot, .notification-toast').first().waitFor();
        await code.command('Notifications: Show Notifications');
        await code.notification('will not be restarted').waitFor();
      } finally {
        renameSync(`${bundle}.gone`, bundle);
      }
      await code.command('MIR: Restart Language Server');
      await code.statusItem('LLVM 22 · gfx908').waitFor();
    });
  });
});
