const PAUSE_MS = 200;

/** Runs a refresh once a burst of events has paused. */
export class Refresher {
  private timer: NodeJS.Timeout | undefined;
  private round = 0;

  /** `refresh` drops its result if `isCurrent` says that a later one has been asked for meanwhile. */
  constructor(
    private readonly refresh: (isCurrent: () => boolean) => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  schedule(): void {
    this.dispose();
    const round = this.round;
    this.timer = setTimeout(() => this.refresh(() => round === this.round).catch(this.onError), PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.round++;
  }
}
