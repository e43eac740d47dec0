import type { TargetOptions } from '../../../shared/settings';
import type { IrFunction, IrModule } from '../../syntax/module/outline';
import type { Span } from '../../syntax/span';
import type { Subtarget, Target } from '../model';
import type { Releases } from '../release/releases';
import type { Surroundings } from '../release/surroundings';

export interface ContextOptions extends TargetOptions {
  /** Whether the user has picked the subtarget for this very file. It then wins over `target-cpu`, as no flag does. */
  readonly picked?: boolean;
  /** Tables of the user's own, which replace the bundled ones for their architecture. */
  readonly customTargets?: readonly Target[];
  /** What a log shows of the release outside its functions. */
  readonly clues?: Surroundings;
  /** The LLVM checkout that holds the file. */
  readonly checkout?: Checkout;
}

export interface Checkout {
  readonly release: number;
  /** Whether it is from before that release branched, so that its files mix it with the one before. */
  readonly unreleased: boolean;
}

/** One file, or one `split-file` part of it. */
export interface FilePart {
  /** The indices of its documents in the source file: `first` up to but not including `last`. */
  readonly first: number;
  readonly last: number;
  readonly context: FileContext;
  /** The releases that it may as well be for. What one of them accepts is no error. */
  readonly alternatives: Releases;
  /** What the user should know about how the context was chosen. Spans are absolute. */
  readonly notes: readonly ContextNote[];
}

/**
 * Everything outside a function that its results depend on. It holds no positions, and an edit that changes none of
 * it yields the same object, so results can be cached by its identity.
 */
export interface FileContext {
  readonly target: Target;
  readonly releaseOrigin: 'option' | 'comment' | 'checkout' | 'detected' | 'default' | 'custom tables';
  /** Whether the file is for a release after the last that is known. */
  readonly trunk: boolean;
  /** Whether its release has no tables, so that a name which `target` lacks may well exist. */
  readonly beyondTables: boolean;
  /** The opcodes whose operands such a release seems to have changed. They count as unknown. */
  readonly reshaped: readonly string[];
  /** Distinct and never empty: those meant to succeed, if there are any. The first drives the passes. */
  readonly subtargets: readonly [Subtarget, ...Subtarget[]];
  /** The same subtargets in the file's order, for the user to choose from by `subtargetIndex`. */
  readonly choices: readonly Subtarget[];
  /** No error may rest on a `guess`, which comes from the opcodes alone. */
  readonly subtargetOrigin: 'option' | 'run line' | 'module' | 'guess';
  /** Whether the user's pick is in force, in every function. */
  readonly picked: boolean;
  readonly module: IrModule | undefined;
  /** The words that a RUN line's `sed` replaces before llc reads the file. */
  readonly placeholders: readonly string[];
  /** Whether the text is the Rust compiler's MIR, which gets a note and nothing else. */
  readonly foreign: boolean;
  forFunction(name: string | undefined): FunctionContext;
}

export interface FunctionContext {
  readonly file: FileContext;
  readonly irFunction: IrFunction | undefined;
  /** The file's, with the function's own attributes applied. */
  readonly subtargets: readonly [Subtarget, ...Subtarget[]];
  /** Whether neither the file nor the function names a processor or a command. */
  readonly guessed: boolean;
  pointerBits(addressSpace: number): number;
}

export interface ContextNote extends Span {
  readonly code: 'assumed-subtarget' | 'no-tables' | 'foreign-mir' | 'unknown-processor' | 'bad-directive';
  readonly message: string;
}
