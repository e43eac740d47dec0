// The index of a log: where its dumps are and what their banners say. Offsets are absolute, and lines count from 0.
import type { Span } from '../span';

/** A log's text, which may be too large to hold. */
export interface LogText {
  /** All of it, in order. Each piece ends with a line. */
  pieces(): Iterable<string>;
  slice(start: number, end: number): string;
}

export interface LogIndex {
  /** In the log's order. */
  readonly dumps: readonly Dump[];
  readonly pipelines: readonly Pipeline[];
  /** Whether reading stopped at `MAX_DUMPS`. */
  readonly overflows: boolean;
}

export interface Banner {
  readonly when: 'after' | 'before';
  /** As printed. */
  readonly name: string;
  /** What `-run-pass` takes, where the banner or a table tells. */
  readonly argument: string | undefined;
  /** The old manager's banner has the argument from LLVM 13. */
  readonly style: 'with argument' | 'without argument' | 'other';
}

/** The span runs from the line after the banner to the end of the last line. */
export interface Dump extends Span {
  /** Its position in the log. */
  readonly index: number;
  readonly banner: Banner | undefined;
  /** The offset and the line of its banner, or without one of its first line. */
  readonly head: number;
  readonly line: number;
  readonly pipeline: Pipeline;
  /** Its position in the pipeline. */
  readonly position: number;
  /** How many of the pipeline's passes have run. */
  readonly passCount: number;
  /** Whether each line starts with a blank, `-` or `+`. */
  readonly isDiff: boolean;
  /** The new manager's diff has no properties and no frame, and loses blocks that share a name. */
  readonly isBlocksOnly: boolean;
  /** Whether it lacks its last line. */
  readonly isCut: boolean;
  /** The offsets of the verifier's reports on it. */
  readonly reports: readonly number[];
}

/** One function's way through the passes. */
export interface Pipeline {
  readonly index: number;
  readonly name: string;
  readonly compilation: Compilation;
  readonly dumps: readonly Dump[];
  /** Those that the log shows to have run, with or without a dump. */
  readonly passes: readonly Banner[];
  /** The function's IR as the selector got it, if the log shows that. */
  readonly ir: Span | undefined;
}

/** One module for one target. A HIP compile logs several. */
export interface Compilation {
  /** The last dump of the whole IR module. */
  readonly module: Span | undefined;
  /** From a crash trace, or from the log's first line. */
  readonly commandLine: string | undefined;
  readonly pipelines: readonly Pipeline[];
}

export const MAX_DUMPS = 500_000;
export const MAX_DUMP_LENGTH = 8 * 1024 * 1024;

/** The pass's argument where it is known, and else its name. */
export function passOf({ banner }: Dump): string {
  return banner?.argument ?? banner?.name ?? '';
}

/** Such as "after si-fold-operands". */
export function momentOf(dump: Dump): string | undefined {
  return dump.banner && `${dump.banner.when} ${passOf(dump)}`;
}

/** The same function's dump before. */
export function dumpBefore({ pipeline, position }: Dump): Dump | undefined {
  return pipeline.dumps[position - 1];
}

/** Whether it shows all of the function. */
export function isWhole({ isCut, isBlocksOnly }: Dump): boolean {
  return !isCut && !isBlocksOnly;
}

export function textInMemory(text: string): LogText {
  return { pieces: () => [text], slice: (start, end) => text.slice(start, end) };
}
