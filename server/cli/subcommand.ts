/** One of `mir-lsp`'s commands. The table in `run.ts` lists them, and the help is made from it. */
export interface Subcommand {
  readonly name: string;
  /** What follows the name in a call. Further lines are aligned with the first. */
  readonly usage: string;
  /** In lines of at most 68 characters. */
  readonly help: string;
  /** Gives the exit status, or throws a `CommandError`. */
  run(args: readonly string[]): Promise<number>;
}
