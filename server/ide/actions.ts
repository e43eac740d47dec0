import { editsOf } from '../ir/edit/diff';
import type { Instruction } from '../ir/instruction';
import { atOnce, type Steps } from '../ir/steps';
import { PASSES } from '../passes/index';
import type { Attempt } from '../passes/attempt';
import { meets, shifted, shiftedEdits, type Span, type TextEdit } from '../syntax/span';
import { logFault } from '../verify/faults';
import { diagnose, type Diagnostic } from './diagnostics';
import { offerFor, safeEdits } from './fixes';
import { renumber } from './navigation/renumber';
import { lineFinder, runPass, tellingAttemptsAt, whyNotRewritable } from './passes';
import { releaseFixes } from './release-fixes';
import type { PlacedFunction, Snapshot } from './snapshot';
import { tidy, whyNotTidy } from './tidy/index';
import { upgradeActions, withUpgrades } from './upgrade-actions';

/** Of a larger selection, only the first few instructions and findings get quick fixes. */
const MAX_SITES = 20;

export interface QuickFix {
  readonly title: string;
  /** The finding that it mends. */
  readonly finding?: Span & { readonly code: string };
  readonly preferred?: boolean;
  readonly edits?: readonly TextEdit[];
  /** Why it cannot be applied; it then has no edits. */
  readonly disabled?: string;
}

/** An action on a whole function or file, whose edits are worked out when it is chosen. */
export interface SourceAction {
  readonly kind: string;
  readonly title: string;
  readonly disabled?: string;
  /** `warn` takes what the user must know once the edits are applied. */
  edits(warn?: (message: string) => void): Steps<readonly TextEdit[]>;
}

export const SourceKind = {
  fixAll: 'source.fixAll.mir-lsp',
  pass: 'source.runPass',
  renumber: 'source.renumber',
  upgrade: 'source.upgrade',
  tidy: 'source.tidy',
} as const;

export function* quickFixes(snapshot: Snapshot, span: Span): Steps<QuickFix[]> {
  if (snapshot.log !== undefined) return [];
  const diagnostics = (yield* diagnose(snapshot, span))
    .filter((diagnostic) => meets(diagnostic, span))
    .slice(0, MAX_SITES);
  const fixes: QuickFix[] = [];
  for (const diagnostic of diagnostics) fixes.push(...(yield* fixesOf(snapshot, diagnostic)));
  const placed = snapshot.functionAt(span.start);
  // At an error it is no news that no pass runs.
  const isAtError = diagnostics.some(({ severity }) => severity === 'error');
  if (placed === undefined || (isAtError && (yield* placed.model.firstError()) !== undefined)) return fixes;
  return fixes.concat(yield* passFixes(snapshot, placed, span));
}

export function* sourceActions(snapshot: Snapshot, offset: number): Steps<SourceAction[]> {
  if (snapshot.log !== undefined) return [];
  const actions: SourceAction[] = [
    { kind: SourceKind.fixAll, title: 'Apply all safe fixes', edits: () => safeEdits(snapshot) },
  ];
  const placed = snapshot.functionAt(offset);
  if (placed !== undefined) actions.push(renumberAction(snapshot, placed));
  actions.push(yield* tidyAction(snapshot, placed));
  actions.push(...upgradeActions(snapshot, offset).map((action) => ({ ...action, kind: SourceKind.upgrade })));
  if (snapshot.partAt(offset)?.context.target.architecture !== 'amdgpu') return actions;
  const disabled = placed && (yield* whyNotRewritable(snapshot, placed));
  for (const pass of PASSES) {
    const on = (scope: string, functions: () => PlacedFunction[]): SourceAction => ({
      kind: SourceKind.pass,
      title: `Run ${pass.name} on this ${scope}`,
      *edits() {
        return (yield* runPass(snapshot, pass, functions())).edits;
      },
    });
    if (placed !== undefined) actions.push({ ...on('function', () => [placed]), disabled });
    actions.push(on('file', () => snapshot.functions()));
  }
  return actions;
}

/** In a file of several functions it keeps the one at the cursor; from outside any, it keeps all. */
function* tidyAction(snapshot: Snapshot, placed: PlacedFunction | undefined): Steps<SourceAction> {
  const only = snapshot.functions().length > 1 ? placed : undefined;
  return {
    kind: SourceKind.tidy,
    title: only === undefined ? 'Tidy into a test' : 'Tidy into a test of this function alone',
    disabled: yield* whyNotTidy(snapshot, { only }),
    *edits(warn) {
      const { edits, notes } = yield* tidy(snapshot, { only });
      if (notes.length > 0) warn?.(`Tidy: ${notes.join('. ')}.`);
      return edits;
    },
  };
}

function renumberAction(snapshot: Snapshot, placed: PlacedFunction): SourceAction {
  const { problems, body } = placed.model.document;
  const isSound = problems.length === 0 && body.statements.every(({ problem }) => problem === undefined);
  return {
    kind: SourceKind.renumber,
    title: 'Renumber registers and blocks',
    disabled: isSound ? undefined : 'the function has a syntax error, which may hide a register',
    edits: () => atOnce(renumber(snapshot, placed)),
  };
}

function* fixesOf(snapshot: Snapshot, diagnostic: Diagnostic): Steps<QuickFix[]> {
  const { fixes, preferred, rejected } = yield* withUpgrades(
    snapshot,
    diagnostic,
    yield* offerFor(snapshot, diagnostic),
  );
  const offered = fixes.map(({ title, edits }): QuickFix => ({ title, edits, finding: diagnostic, preferred }));
  if (rejected !== undefined) {
    offered.push({
      title: rejected.title,
      finding: diagnostic,
      disabled: `it would leave an error: ${rejected.error}`,
    });
  }
  return offered.concat(yield* releaseFixes(snapshot, diagnostic, fixes));
}

function* passFixes(snapshot: Snapshot, placed: PlacedFunction, span: Span): Steps<QuickFix[]> {
  const { model, start } = placed;
  const local = shifted(span, -start);
  const instructions = instructionsIn(placed, local);
  if (instructions.length === 0 || model.context.file.target.architecture !== 'amdgpu') return [];
  const disabled = yield* whyNotRewritable(snapshot, placed);
  if (disabled !== undefined) return [{ title: 'Merge, shrink or fold here', disabled }];

  const attempts: Attempt[] = [];
  for (const instruction of instructions) {
    attempts.push(...tellingAttemptsAt(instruction));
    yield;
  }
  const rank = (attempt: Attempt): number =>
    (attempt.kind === 'blocked' ? 2 : 0) + (meets(attempt.span, local) ? 0 : 1);
  const distinct = new Map<string, Attempt>();
  for (const attempt of attempts.sort((a, b) => rank(a) - rank(b))) {
    const key = `${attempt.title} ${attempt.span.start} ${attempt.kind === 'blocked' ? attempt.culprit?.start : ''}`;
    if (!distinct.has(key)) distinct.set(key, attempt);
  }
  const fixes: QuickFix[] = [];
  for (const attempt of distinct.values()) {
    fixes.push(...asQuickFix(snapshot, placed, attempt));
    yield;
  }
  return fixes;
}

function instructionsIn({ model: { fn } }: PlacedFunction, span: Span): Instruction[] {
  const first =
    fn.instructionAt(span.start) ?? fn.instructions.find(({ offset }) => span.start <= offset && offset < span.end);
  if (first === undefined) return [];
  return fn.instructions
    .slice(first.id, first.id + MAX_SITES)
    .filter((each) => each === first || each.offset < span.end);
}

function asQuickFix(snapshot: Snapshot, placed: PlacedFunction, attempt: Attempt): QuickFix[] {
  const { title } = attempt;
  try {
    if (attempt.kind === 'blocked') return [{ title, disabled: attempt.explain(lineFinder(snapshot, placed)) }];
    const edits = shiftedEdits(
      editsOf(placed.model.fn, (copy) => attempt.apply(copy)),
      placed.start,
    );
    return [{ title, edits, finding: { ...shifted(attempt.span, placed.start), code: attempt.code } }];
  } catch (thrown) {
    logFault(`the action "${title}"`, thrown);
    return [];
  }
}
