/** Work that can be paused: it yields often enough that a keystroke never waits long. */
export type Steps<Result = void> = Generator<undefined, Result, undefined>;

/** How many instructions' worth of work to do between two pauses. */
export const SLICE = 128;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done === true) return step.value;
  }
}

/** Work that several callers advance together. One of them giving up loses nothing. */
export class SharedSteps<Result> {
  private steps: Steps<Result> | undefined;
  private outcome: { readonly value: Result } | undefined;

  constructor(private readonly start: () => Steps<Result>) {}

  get isDone(): boolean {
    return this.outcome !== undefined;
  }

  *get(): Steps<Result> {
    while (this.outcome === undefined) {
      // If the work throws, the next caller starts it afresh.
      const steps = this.steps ?? this.start();
      this.steps = undefined;
      const step = steps.next();
      if (step.done === true) {
        this.outcome = { value: step.value };
      } else {
        this.steps = steps;
        yield;
      }
    }
    return this.outcome.value;
  }
}

/** For work too short to need a pause, where steps are expected. */
export function* atOnce<Result>(result: Result): Steps<Result> {
  yield;
  return result;
}
