// The requests that the server answers beyond LSP. Lines and characters count from 0, as in LSP.
import type { PassName } from './commands';
import type { DumpFigures, DumpTexts, FirstFault, History, PipelineEntry, Refusal } from './logs';
import type { TestScript } from './lit';
import type { Stage, TargetOptions } from './settings';

export const Method = {
  status: 'mir-lsp/status',
  setTarget: 'mir-lsp/setTarget',
  previewPass: 'mir-lsp/previewPass',
  functionView: 'mir-lsp/functionView',
  runLines: 'mir-lsp/runLines',
  locateLlcErrors: 'mir-lsp/locateLlcErrors',
  litTest: 'mir-lsp/litTest',
  logPipelines: 'mir-lsp/log/pipelines',
  logFigures: 'mir-lsp/log/figures',
  logFirstFault: 'mir-lsp/log/firstFault',
  logDump: 'mir-lsp/log/dump',
  logExtract: 'mir-lsp/log/extract',
  logHistory: 'mir-lsp/log/history',
} as const;

/** Each method's parameters and result. The result is `null` for a document that is not open. */
export interface Requests {
  [Method.status]: { params: DocumentParams & { readonly position?: Position }; result: Status | null };
  /** Replaces the document's own options, which win over the settings and `target-cpu` until it is closed. `{}` clears them. */
  [Method.setTarget]: { params: DocumentParams & { readonly options: TargetOptions }; result: null };
  /** With a position, only the function there is rewritten. */
  [Method.previewPass]: {
    params: DocumentParams & { readonly pass: PassName; readonly position?: Position };
    result: PassPreview | null;
  };
  /** The result is also `null` where the position is in no function. */
  [Method.functionView]: { params: DocumentParams & { readonly position: Position }; result: FunctionView | null };
  /** `text` is for a document that the server does not have, such as an IR file. */
  [Method.runLines]: { params: DocumentParams & { readonly text?: string }; result: RunLines | null };
  /**
   * `stderr` is what llc printed when it read the document's text from standard input, or only a `part` of it after as
   * many empty lines as stand before that.
   */
  [Method.locateLlcErrors]: {
    params: DocumentParams & { readonly stderr: string; readonly part?: Range };
    result: LlcError[] | null;
  };
  [Method.litTest]: { params: DocumentParams; result: TestScript | null };
  [Method.logPipelines]: LogRequest<object, readonly PipelineEntry[]>;
  [Method.logFigures]: LogRequest<{ readonly pipeline: number }, readonly DumpFigures[]>;
  /** The result is `null` for a function without an error. */
  [Method.logFirstFault]: LogRequest<{ readonly pipeline: number }, FirstFault>;
  [Method.logDump]: LogRequest<{ readonly dump: number }, DumpTexts>;
  [Method.logExtract]: LogRequest<{ readonly dump: number }, { readonly text: string }>;
  /** `line` is the log's, or with `dump` one of `DumpTexts.text`. The result is `null` if it holds no instruction. */
  [Method.logHistory]: LogRequest<{ readonly line: number; readonly dump?: number }, History>;
}

export type LogMethod = Extract<keyof Requests, `mir-lsp/log/${string}`>;

/** A log that is not open is read from disk. */
interface LogRequest<Params, Result> {
  params: DocumentParams & Params;
  result: Result | Refusal | null;
}

export interface DocumentParams {
  readonly textDocument: { readonly uri: string };
}

export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface Status {
  /** The major LLVM release that the file is checked against. */
  readonly release: number;
  readonly releaseOrigin: 'option' | 'comment' | 'checkout' | 'detected' | 'default' | 'custom tables';
  /** Whether the file is taken to be for a release after `release`. */
  readonly trunk: boolean;
  /** The label of the subtarget that drives the passes, such as `gfx1100 +wavefrontsize64`. */
  readonly subtarget: string;
  readonly subtargetOrigin: 'option' | 'run line' | 'module' | 'guess';
  /** The labels of the file's subtargets. `TargetOptions.subtargetIndex` picks one. */
  readonly choices: readonly string[];
  /** The releases that are known for the file's architecture. */
  readonly releases: readonly number[];
  /** The processors of the release in use. */
  readonly processors: readonly string[];
  /** Of the AMDGPU function at the position, or else of the file's first; absent if there is none. */
  readonly stage?: StageStatus;
  /** What `mir-lsp/setTarget` last set for the document. */
  readonly overrides: TargetOptions;
}

export interface StageStatus {
  /** `waits` lies between the other two: the waits are in place, but the nops may not be. */
  readonly stage: Stage | 'waits';
  readonly origin: 'option' | 'comment' | 'run line' | 'log' | 'text';
  /** A clause such as "it has virtual registers". */
  readonly reason: string;
}

/** The whole document after the pass, or why the pass changes nothing. */
export type PassPreview = ({ readonly text: string } | { readonly reason: string }) & {
  /** The functions that the pass was not run on, if there are any. */
  readonly skipped?: readonly { readonly name: string; readonly reason: string }[];
};

export const REGISTER_FILES = ['sgpr', 'vgpr', 'agpr'] as const;
export type RegisterFile = (typeof REGISTER_FILES)[number];

export interface FunctionView {
  readonly name: string;
  readonly range: Range;
  /** In the file's order. */
  readonly blocks: readonly BlockView[];
  /** Absent for a target other than AMDGPU. */
  readonly pressure?: PressureView;
  /** Of an AMDGPU kernel or shader. */
  readonly occupancy?: OccupancyView;
}

export interface OccupancyView {
  /** Per execution unit. */
  readonly waves: number;
  /** As in the lens: the waves, how sure they are, what limits them and what must go for more. */
  readonly summary: string;
  readonly thresholds: readonly ThresholdView[];
}

/** With more than `count` registers of this file, fewer than `waves` fit. */
export interface ThresholdView {
  readonly file: 'sgpr' | 'vgpr';
  readonly count: number;
  readonly waves: number;
}

export interface BlockView {
  /** Such as `bb.3.exit`. */
  readonly label: string;
  /** The lines of its label and of its last statement. */
  readonly firstLine: number;
  readonly lastLine: number;
  readonly instructionCount: number;
  /** Indices into `FunctionView.blocks`. */
  readonly successors: readonly number[];
}

/** Counts of live 32-bit registers. The arrays are parallel, with one entry for each instruction. */
export interface PressureView extends Readonly<Record<RegisterFile, readonly number[]>> {
  /** Ascending. */
  readonly lines: readonly number[];
  readonly peaks: Readonly<Record<RegisterFile, PeakView>>;
}

/** The highest count of a file, the first line that has it, and what is live there, largest first. */
export interface PeakView {
  readonly count: number;
  readonly line: number;
  readonly values: readonly LiveValueView[];
}

export interface LiveValueView {
  /** Such as `%7` or `$vgpr[4:7]`. */
  readonly name: string;
  /** How many of its 32-bit registers are live. */
  readonly count: number;
  /** Of its definition. */
  readonly line: number;
}

export interface RunLines {
  readonly commands: readonly LlcCommand[];
  /** The flags that select the subtarget in force, such as `-mtriple=amdgcn` and `-mcpu=gfx900`. */
  readonly targetFlags: readonly string[];
  /** Whether a setting has chosen that subtarget. */
  readonly isTargetChosen: boolean;
  /** The releases whose llc may read the file, the best first. */
  readonly releases: readonly [number, ...number[]];
  /** Every subtarget of the file, or of each `split-file` part that holds MIR. */
  readonly targets: readonly { readonly flags: readonly string[]; readonly part?: Range }[];
}

export interface LlcCommand {
  /** The line of its `RUN:`. */
  readonly line: number;
  /** The words after `llc`, unquoted, without redirections. They come from the file and are not to be trusted. */
  readonly arguments: readonly string[];
  /** The `split-file` part that it reads. */
  readonly part?: Range;
}

interface LlcError {
  readonly range: Range;
  readonly message: string;
}
