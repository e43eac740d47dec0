import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The logs of this window's runs of llc. They are files, since VS Code shares no large text with an extension. */
export class LogFiles {
  private folder: string | undefined;

  /** Gives the path. The first line tells the target, which llc prints only along with IR. */
  async write(stem: string, flags: readonly string[], log: string): Promise<string> {
    this.folder ??= mkdtempSync(join(tmpdir(), 'mir-lsp-logs-'));
    const path = join(mkdtempSync(join(this.folder, 'run-')), `${stem}.log`);
    await writeFile(path, [`$ llc ${flags.join(' ')}\n`, log]);
    return path;
  }

  dispose(): void {
    if (this.folder !== undefined) rmSync(this.folder, { recursive: true, force: true });
  }
}
