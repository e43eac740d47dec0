import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCodeServer } from './code-server';
import { Workbench } from './workbench';

/** Gives a suite one window of its own, on an untrusted folder that `fill` has filled. A failure leaves a picture. */
export function useWindow(fill: (folder: string) => void) {
  const code = new Workbench();
  let home, server;

  before(async () => {
    home = mkdtempSync(join(tmpdir(), 'mir-lsp-vscode-'));
    const folder = join(home, 'workspace');
    mkdirSync(folder);
    fill(folder);
    server = await startCodeServer(home);
    await code.open(server, folder);
  });

  afterEach(async function () {
    const { state, title } = this.currentTest;
    if (state === 'failed') await code.screenshot(`failed-${title.replace(/\W+/g, '-')}`);
  });

  after(async () => {
    await code.browser?.close();
    await server?.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  return code;
}
