import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { program } from './programs';

/** Every step waits for its effect, so this only bounds a failure. It is long because start-up under load is. */
const PATIENCE_MS = Number(process.env.E2E_PATIENCE_MS ?? 120_000);
const RETRY_MS = 5_000;
const OFFLINE = [
  ...['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  ...['--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
];

/** A VS Code window, driven as a user would. */
export class Workbench {
  static async open(url, folder) {
    const browser = await chromium.launch({ executablePath: program('chromium'), args: OFFLINE });
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const workbench = new Workbench(browser, page, folder);
    mkdirSync(join(folder, '.vscode'));
    workbench.configure({});
    await page.goto(`${url}?folder=${folder}`);
    return workbench;
  }

  constructor(browser, page, folder) {
    Object.assign(this, { browser, page, folder });
  }

  get editor() {
    return this.page.locator('.editor-instance .monaco-editor').first();
  }

  get webview() {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  /** The editor's lines that match. Spaces there are no-break spaces, which `\s` matches. */
  line(pattern) {
    return this.editor.locator('.view-line', { hasText: pattern });
  }

  statusItem(text) {
    return this.page.locator('.statusbar-item', { hasText: text });
  }

  notification(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  /** Types into the open quick pick, waits until the wanted row has the focus, and takes it. */
  async pick(typed, row = typed) {
    await this.page.locator('.quick-input-box input:visible').fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row.focused:visible', { hasText: row }).waitFor();
    await this.page.keyboard.press('Enter');
  }

  async command(title) {
    await this.page.keyboard.press('F1');
    await this.pick(`>${title}`, title);
  }

  /** Runs a command that asks a question, and answers it. */
  async commandWithPick(title, placeholder, typed) {
    await this.command(title);
    await this.page.getByPlaceholder(placeholder).waitFor();
    await this.pick(typed);
  }

  async trust() {
    await this.command('Workspaces: Manage Workspace Trust');
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await this.statusItem('Restricted Mode').waitFor({ state: 'detached' });
    await this.page.locator('.monaco-modal-editor-block').click({ position: { x: 2, y: 300 } });
    await this.page.locator('.workspace-trust-editor').waitFor({ state: 'detached' });
  }

  /** Replaces the workspace's settings. */
  configure(settings) {
    writeFileSync(join(this.folder, '.vscode/settings.json'), JSON.stringify(settings));
  }

  async openFile(name) {
    await this.page.keyboard.press('F1');
    await this.pick(join(this.folder, name), name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    this.text = readFileSync(join(this.folder, name), 'utf8');
  }

  /** Puts the cursor at the `‸` of a piece of the file's saved text. */
  async moveTo(marked) {
    const start = this.text.indexOf(marked.replace('‸', ''));
    if (start < 0) throw new Error(`the file has no "${marked}"`);
    const lines = this.text.slice(0, start + marked.indexOf('‸')).split('\n');
    await this.page.keyboard.press('F1');
    await this.pick(`:${lines.length}:${lines.at(-1).length + 1}`, `line ${lines.length}`);
    await this.waitForCursorOn(lines.length);
  }

  async waitForCursorOn(line) {
    await this.statusItem(`Ln ${line},`).waitFor();
  }

  /** Repeats an action whose effect is lost if it comes before the editor is ready. */
  async repeatUntil(locator, action) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      await action();
      try {
        return await locator.waitFor({ timeout: RETRY_MS });
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  /** Drops all edits, editors and notifications. */
  async reset() {
    await this.page.keyboard.press('Escape');
    await this.page.locator('.part.statusbar').click({ position: { x: 500, y: 10 } });
    await this.command('Notifications: Clear All Notifications');
    const tabs = this.page.locator('.tabs-container .tab');
    for (let count = await tabs.count(); count > 0; count--) {
      await this.command('View: Revert and Close Editor');
      await tabs.nth(count - 1).waitFor({ state: 'detached' });
    }
  }

  async screenshot(name) {
    await this.page.screenshot({ path: `.cache/screenshots/${name}.png`, animations: 'disabled' });
  }
}
