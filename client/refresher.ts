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
    const isCurrent = (): boolean => round === this.round;
    // The server gives a request up when the document changes, which is no fault once a later refresh is due.
    const onError = (error: unknown): unknown => isCurrent() && this.onError(error);
    this.timer = setTimeout(() => this.refresh(isCurrent).catch(onError), PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.round++;
  }
}
