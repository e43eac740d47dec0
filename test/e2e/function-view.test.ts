// The function view in a real VS Code. The tests share one window and run in order.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useWindow } from './support/window';

/** As many SGPRs as VGPRs are live all through the loop. */
const FILE = `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s
---
name: spin
tracksRegLiveness: true
body: |
  bb.0:
    %0:vgpr_32 = IMPLICIT_DEF
    %1:sreg_32 = IMPLICIT_DEF
    %2:vreg_1024 = IMPLICIT_DEF
    %3:sgpr_1024 = IMPLICIT_DEF
  bb.1:
    S_NOP 0, implicit %0, implicit %1, implicit %2, implicit %3
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
  bb.2:
    S_ENDPGM 0
...
---
name: other
tracksRegLiveness: true
body: |
  bb.0:
    S_ENDPGM 1
...
`;

describe('the function view in VS Code', () => {
  const code = useWindow((folder) => writeFileSync(join(folder, 'spin.mir'), FILE));
  const occupancy = (text) => code.webview.locator('#occupancy', { hasText: text });
  const title = (name) => code.webview.locator('h1', { hasText: name });
  const blockWidth = async () => Math.round((await code.webview.locator('.block rect').first().boundingBox()).width);

  before(async () => {
    await code.command('View: Toggle Primary Side Bar Visibility');
    await code.openFile('spin.mir');
    await code.editor.locator('.codelens-decoration a', { hasText: /about\s7\swaves/ }).waitFor();
    await code.moveTo('‸S_NOP');
    await code.command('MIR: Show Function View');
    await code.webview.locator('.block.current').waitFor();
  });

  it('draws a loop of one block at the side of that block', async () => {
    const block = await code.webview.locator('.block.current rect').boundingBox();
    const loop = await code.webview.locator('.edge.back').boundingBox();
    assert.ok(Math.abs(loop.x - (block.x + block.width)) < 12 && loop.width > 12);
    assert.ok(loop.y > block.y - 4 && loop.y + loop.height < block.y + block.height + 4);
  });

  it('shows both of two equal series', async () => {
    const onTop = await code.webview.locator('.series.vgpr').evaluate((series) => {
      const { left, top, width } = series.getBoundingClientRect();
      const hits = Array.from({ length: 24 }, (_, step) => document.elementFromPoint(left + width * 0.6 + step, top));
      return hits.map((hit) => hit.classList[1]);
    });
    assert.ok(onTop.includes('sgpr') && onTop.includes('vgpr'), onTop.join());
  });

  it('draws the thresholds, and links the values at the peak, largest first', async () => {
    await code.webview.locator('.threshold text', { hasText: '≤ 32: 8 waves' }).waitFor();
    const links = code.webview.locator('#values').getByRole('link');
    assert.deepEqual(await links.allTextContents(), ['%2 ×32', '%0']);
    await code.webview.getByRole('button', { name: 'SGPR peak 33' }).click();
    await code.waitForCursorOn(10);
    await links.getByText('%1').click();
    await code.waitForCursorOn(8);
  });

  it('keeps the zoom to one function', async () => {
    const fullSize = await blockWidth();
    await code.webview.getByRole('button', { name: 'Zoom in' }).click();
    assert.ok((await blockWidth()) > fullSize * 1.3);
    await code.moveTo('‸S_ENDPGM 1');
    await title('other').waitFor();
    assert.equal(await blockWidth(), fullSize);
  });

  it('follows a switch of target', async () => {
    await code.moveTo('‸S_NOP');
    await occupancy('about 7 waves').waitFor();
    await code.statusItem('gfx900').click();
    await code.page.getByPlaceholder('Pick a').waitFor();
    await code.pick('gfx1030');
    await occupancy('the most on gfx1030').waitFor();
  });

  it('comes back after a reload', async () => {
    await code.reload();
    await title('spin').waitFor();
    assert.equal(await code.page.locator('.editor-group-container.empty').count(), 0);
  });
});
