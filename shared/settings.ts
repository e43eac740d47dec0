/** The section of the editor's configuration that holds the settings below. */
export const SETTINGS_SECTION = 'mir-lsp';
export const LANGUAGE_ID = 'llvm-mir';

export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];
export const RULE_LEVELS = [...SEVERITIES, 'off'] as const;
export type RuleLevel = (typeof RULE_LEVELS)[number];

/** Whether llc has inserted a function's waits and nops. */
export const STAGES = ['finished', 'unfinished'] as const;
export type Stage = (typeof STAGES)[number];

/** Overrides of what a file says about itself. An absent field leaves the decision to the file. */
export interface TargetOptions {
  /** A major release such as `22`, or `trunk`. */
  readonly llvm?: string;
  readonly mtriple?: string;
  readonly march?: string;
  readonly mcpu?: string;
  readonly mattr?: string;
  /** Which of the file's subtargets drives the passes, counted from 0. */
  readonly subtargetIndex?: number;
  readonly stage?: Stage;
}

export interface Settings extends TargetOptions {
  /** Paths of tables made from the user's own LLVM build. They replace the bundled ones for their target. */
  readonly tables?: readonly string[];
  readonly rules?: Readonly<Record<string, RuleLevel>>;
  readonly inlayHints?: { readonly operandNames?: boolean; readonly registerSizes?: boolean; readonly waits?: boolean };
  readonly codeLens?: { readonly pressure?: boolean };
  /** Read by the VS Code extension alone: the server never runs llc. `timeout` is in seconds. */
  readonly llc?: { readonly path?: string; readonly timeout?: number; readonly allowedFlags?: readonly string[] };
  /** The path of `update_mir_test_checks.py`, for the VS Code extension. */
  readonly updateScript?: string;
}

export const DEFAULT_LLC_TIMEOUT_SECONDS = 20;
