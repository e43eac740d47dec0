import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { program } from './programs';

/** Every step waits for its effect, so this only bounds a failure. It is long because start-up under load is. */
const PATIENCE_MS = Number(process.env.E2E_PATIENCE_MS ?? 120_000);
const POLL_MS = 200;
const ZERO_WIDTH_SPACE = '\u200b';
const OFFLINE = [
  ...['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  ...['--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
];

/** A VS Code window, driven as a user would. No step is repeated: each waits for what the next one needs. */
export class Workbench {
  async open({ url, extensions }, folder) {
    this.browser = await chromium.launch({ executablePath: program('chromium'), args: OFFLINE });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 760 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    Object.assign(this, { folder, extensions, revision: 0 });
    mkdirSync(join(folder, '.vscode'));
    this.writeSettings({});
    await this.page.goto(`${url}?folder=${folder}`);
    await this.page.locator('.explorer-item').first().waitFor();
    await this.statusItem('Restricted Mode').waitFor();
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
    await this.page.locator('.quick-input-box input:focus').fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row.focused:visible', { hasText: row }).waitFor();
    await this.page.keyboard.press('Enter');
  }

  /** Picks in the palette, where `typed` starts with the sign of a command or a line, or is a path. */
  async quickOpen(typed, row) {
    // A webview hands keys on late, or not at all while it loads.
    await this.page.evaluate(
      () => document.activeElement instanceof HTMLIFrameElement && document.activeElement.blur(),
    );
    await this.page.keyboard.press('F1');
    // The commands are listed late, and would then take the place of the rows for what is typed.
    await this.page.locator('.quick-input-list .monaco-list-row.focused:visible').waitFor();
    await this.pick(typed, row);
  }

  async command(title) {
    await this.quickOpen(`>${title}`, title);
  }

  /** Clicks a row of the open menu of actions. */
  async chooseAction(title, screenshot) {
    const action = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    const { x, y, height } = await action.boundingBox();
    // An overlay takes all clicks until the mouse has moved.
    await this.page.mouse.move(x + 60, y + height / 2, { steps: 5 });
    if (screenshot !== undefined) await this.screenshot(screenshot);
    await action.click();
  }

  /** The ids of the processes that run this window's language server. */
  serverProcesses() {
    const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
    return rows.filter((row) => row.includes(this.extensions) && row.includes('--stdio')).map((row) => parseInt(row));
  }

  /** For what does not show in the page. */
  async waitUntil(condition) {
    for (const deadline = Date.now() + PATIENCE_MS; !condition(); await this.page.waitForTimeout(POLL_MS))
      if (Date.now() > deadline) throw new Error(`gave up waiting for ${condition}`);
  }

  async reload() {
    const reloaded = this.page.waitForEvent('load');
    await this.command('Developer: Reload Window');
    await reloaded;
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

  /** Replaces the workspace's settings, and waits until the window has read them. */
  async configure(settings) {
    if (JSON.stringify(settings) === this.settings) return;
    await this.page.waitForFunction((title) => document.title === title, this.writeSettings(settings));
  }

  /** Each version sets a title of its own, which all look alike in a picture. */
  writeSettings(settings) {
    const title = `workspace${ZERO_WIDTH_SPACE.repeat(++this.revision)}`;
    this.settings = JSON.stringify(settings);
    writeFileSync(join(this.folder, '.vscode/settings.json'), JSON.stringify({ ...settings, 'window.title': title }));
    return title;
  }

  /** Opens a file in an empty window, and waits until the server answers for it. */
  async openMir(name) {
    await this.openFile(name);
    await this.statusItem(/LLVM \w+ ·/).waitFor();
  }

  async openFile(name) {
    await this.quickOpen(join(this.folder, name), name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    this.text = readFileSync(join(this.folder, name), 'utf8');
  }

  /** Puts the cursor at the `‸` of a piece of the file's saved text. */
  async moveTo(marked) {
    const start = this.text.indexOf(marked.replace('‸', ''));
    if (start < 0) throw new Error(`the file has no "${marked}"`);
    const lines = this.text.slice(0, start + marked.indexOf('‸')).split('\n');
    const [line, column] = [lines.length, lines.at(-1).length + 1];
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
    // The status bar counts an emoji once.
    await this.statusItem(new RegExp(`Ln ${line}, Col ${[...lines.at(-1)].length + 1}\\b`)).waitFor();
  }

  async waitForCursorOn(line) {
    await this.statusItem(`Ln ${line},`).waitFor();
  }

  /** Drops all edits, editors, settings and notifications. */
  async reset() {
    await this.configure({});
    await this.page.keyboard.press('Escape');
    await this.page.locator('.part.statusbar').click({ position: { x: 500, y: 10 } });
    const tabs = this.page.locator('.tabs-container .tab');
    for (let count = await tabs.count(); count > 0; count--) {
      await this.command('View: Revert and Close Editor');
      await tabs.nth(count - 1).waitFor({ state: 'detached' });
    }
    await this.statusItem(/LLVM \w+ ·/).waitFor({ state: 'hidden' });
    await this.command('Notifications: Clear All Notifications');
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
  }

  async screenshot(name) {
    await this.page.screenshot({ path: `.cache/screenshots/${name}.png`, animations: 'disabled' });
  }
}
