import type { Severity, TargetOptions } from '../../shared/settings';
import type { Block, MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import type { VirtualRegister } from '../ir/virtual-register';
import type { Span, TextEdit } from '../syntax/span';
import type { SourceFile } from '../syntax/tree';
import type { FilePart } from '../target/context/model';
import type { Architecture, Opcode, Subtarget, Target } from '../target/model';
import type { Releases } from '../target/release/releases';

export interface Rule {
  readonly code: string;
  readonly severity: Severity;
  /**
   * Stages run in this order, and within one the rules run in their table's order.
   * - `parser`: every rule sees every instruction, broken ones too.
   * - `verifier`: skipped, as by llc, where ISel failed. An instruction with an error is not checked further.
   * - `lint`: as `verifier`, but always run.
   * - `pass`: only for a function without errors.
   */
  readonly stage: 'parser' | 'verifier' | 'lint' | 'pass';
  readonly docs: RuleDocs;
  /** It is right on any run of lines taken alone. Only such rules check a snippet for errors, or a line as it is typed. */
  readonly local?: boolean;
  /** What it reads beyond the body and `fn.info`. A dump has neither, so the rule is skipped there; all others run. */
  readonly needs?: 'header' | 'module';
  /** It needs the target's tables: it is skipped without them, and after the last tables its errors need proof. */
  readonly restsOnTables?: boolean;
  /** Its verdict depends on `context.subtarget`, so it runs once for each. */
  readonly perSubtarget?: boolean;
  /** It runs only on code that llc has finished, errors or not; with `waits`, as soon as that has its waits. */
  readonly finishedOnly?: true | 'waits';
  readonly architecture?: Architecture;
  /** Editors fade what it reports. */
  readonly unnecessary?: boolean;
  /** Asked once for each opcode, which keeps `checkInstruction` away from the others. */
  appliesTo?(opcode: Opcode): boolean;
  checkInstruction?(context: RuleContext, instruction: Instruction): void;
  checkBlock?(context: RuleContext, block: Block): void;
  /** A rule has at most one of these two, which run after the stage's instruction and block checks. */
  checkFunction?(context: RuleContext): void;
  checkFunctionInSteps?(context: RuleContext): Steps;
  /** For what no single function shows. It runs after every edit, so it must be cheap. Spans are absolute. */
  checkFile?(context: FileRuleContext): void;
}

/** It is also shown in the settings and in SARIF, so it links to no page. */
export interface RuleDocs {
  readonly what: string;
  readonly why: string;
  /**
   * `bad` must get this rule's findings on its `«…»` ranges and no error besides; `good` must get neither.
   * Each is a whole file if it has `---`, a function if it has `name:`, else a body or only its instructions.
   */
  readonly bad: string;
  readonly good: string;
  /** The target of both examples, if not gfx900 in the newest release. */
  readonly options?: TargetOptions;
  /** Both examples are whole files that choose their own target, and `bad` need not mark its ranges. */
  readonly verbatim?: boolean;
  readonly fixSafety?: string;
}

export interface Reporter {
  /** The message must not hold a line number: findings are kept while their function moves in the file. */
  report(span: Span, message: string, details?: FindingDetails): void;
}

/** Spans are relative to the function's document. */
export interface RuleContext extends Reporter {
  readonly fn: MachineFunction;
  readonly target: Target;
  readonly subtarget: Subtarget;
  /** What `oncePerRun` has worked out. */
  readonly derived: Map<object, unknown>;
  /** Whether an error has been reported inside the instruction, so that whatever follows from it is no news. */
  isFaulty(instruction: Instruction): boolean;
}

export interface FileRuleContext extends Reporter {
  readonly file: SourceFile;
  readonly part: FilePart;
}

export interface FindingDetails {
  readonly related?: readonly Related[];
  /** Candidates, the best first. Called only when the user asks; each is then tried before it is offered. */
  readonly fixes?: () => readonly Fix[];
  /** In place of the rule's, for a case that llc lets through. */
  readonly severity?: Severity;
  /** A register whose class or type is the fault. Its other mentions then count as faulty, and get no errors. */
  readonly culprit?: VirtualRegister;
  /** The releases that take it, if the rule knows and its message says so. */
  readonly acceptedBy?: Releases;
  /** What to call it if the file's release may well have it, such as "the key `x`". It then joins the file's one note. */
  readonly novelty?: string;
  /** Whether a pass that did not know the novelty could go wrong, so that none runs. */
  readonly stopsPasses?: boolean;
  /** Whether it is of a kind that releases keep changing, so that one without tables may take it though none did before. */
  readonly mayChange?: boolean;
}

export interface Related extends Span {
  readonly message: string;
}

export interface Fix {
  readonly title: string;
  /** A safe fix keeps behaviour and needs no judgement, so it may be applied along with all others. */
  readonly safety: 'safe' | 'unsafe';
  readonly edits: readonly TextEdit[];
  /** Of the candidates that pass their trial, only those of the lowest rank are offered. By default 0. */
  readonly rank?: number;
  /** If it is the only one offered, it is what was meant. Without this, only a safe fix is ever preferred. */
  readonly restores?: boolean;
}

export interface Finding extends Span {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly message: string;
  /** Whether llc rejects the function for it, or would if its release had no more than the tables. */
  readonly blocking: boolean;
  /** Other releases that accept the line. */
  readonly acceptedBy: Releases;
  readonly novelty: string | undefined;
  readonly mayChange: boolean;
  readonly related: readonly Related[];
  readonly fixes: (() => readonly Fix[]) | undefined;
}
