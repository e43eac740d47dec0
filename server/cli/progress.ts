const QUIET_MS = 500;
const ERASE_LINE = '\r\x1b[K';

/** A counter on the terminal's last line, which appears only once a run turns out to be long. */
export class Progress {
  private readonly started = Date.now();
  private done = 0;
  private shown = false;

  constructor(
    private readonly total: number,
    private readonly verb = 'checking',
  ) {}

  advance(): void {
    if (++this.done === this.total || Date.now() - this.started < QUIET_MS || !process.stderr.isTTY) return;
    process.stderr.write(`${ERASE_LINE}${this.verb} file ${this.done + 1} of ${this.total}`);
    this.shown = true;
  }

  clear(): void {
    if (this.shown) process.stderr.write(ERASE_LINE);
    this.shown = false;
  }
}
