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
