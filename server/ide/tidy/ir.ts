// Finds the least IR with which a file still does what it did, and drops the rest.
import type { Steps } from '../../ir/steps';
import { checkOfIr, checkOfModule } from '../../rewrite/tidy/check-needs';
import { dropImpliedFeatures } from '../../rewrite/tidy/features';
import { dropIrReferences, hasIrPointers, whatNeedsIr } from '../../rewrite/tidy/ir-references';
import { dropModule, keptBesideSignatures, pruneModule, type ModulePlan } from '../../rewrite/tidy/module';
import type { PassNeeds } from '../../rewrite/tidy/pass-needs';
import { isWellCut } from '../../syntax/module/items';
import { shiftedEdits, type TextEdit } from '../../syntax/span';
import type { ModuleDocument } from '../../syntax/tree';
import type { FilePart } from '../../target/context/model';
import { flagValue, readRunLines } from '../../target/context/run-lines';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { behavioursOf, changedFunctions } from './behaviour';
import { nameOf, type Revision } from './revision';

export interface IrRequest {
  readonly needs: PassNeeds;
  readonly keepIr: boolean;
  /** The names of the machine functions that have been removed. */
  readonly removed: ReadonlySet<string>;
  note(message: string): void;
}

/** From this release on, llc puts its own data layout in place before it reads the module. */
const LAYOUT_IGNORED_SINCE = 17;
const SUBTARGET_ATTRIBUTE = /^target-(?:cpu|features)$/;
/** The attributes that no built-in pass reads, or whose effect the header repeats. */
const UNREAD_ATTRIBUTE =
  /^(?:(?:local_)?unnamed_addr|no(?:unwind|recurse|free|sync|inline|callback)|convergent|mustprogress|willreturn|memory|uniform-work-group-size|amdgpu-(?:no-(?!agpr).*|lds-size|memory-bound|wave-limiter))$/;
const UNREAD_ITEM = /^!(?:\d+|llvm\.module\.flags)$/;

export function* withLeastIr(base: Revision, request: IrRequest): Steps<Revision> {
  const { snapshot } = base;
  const module = moduleIn(snapshot)?.document;
  if (module === undefined) return base;
  if (!isWellCut(module)) {
    request.note('kept the IR module as it is: it has a syntax error');
    return base;
  }
  if (checkOfModule(snapshot.file) !== undefined) {
    request.note('kept the IR module as it is: a CHECK line rests on it');
    return base;
  }
  const functions = snapshot.functions();
  const reasons = new Map<string, string>();
  for (const placed of functions) {
    const reason = request.keepIr ? '' : yield* whyWhole(snapshot, placed, request.needs);
    if (reason !== undefined) reasons.set(nameOf(placed), reason);
  }
  const { builtIn } = request.needs;
  const expected = reasons.size < functions.length ? yield* behavioursOf(snapshot, builtIn) : undefined;
  const changedIn = function* (revision: Revision): Steps<string[]> {
    const changed = expected && changedFunctions(expected, yield* behavioursOf(revision.snapshot, builtIn));
    return changed?.filter((name) => !reasons.has(name)) ?? [];
  };
  const attempt = function* (): Steps<Revision> {
    const plain = yield* base.withEach((placed) =>
      reasons.has(nameOf(placed)) ? [] : dropIrReferences(placed.model.fn),
    );
    return withModule(plain, (document) => pruneModule(document, planOf(plain.snapshot, reasons, request)));
  };

  let least = yield* attempt();
  const changed = yield* changedIn(least);
  const differs = builtIn.length > 0 ? 'the passes would do something else' : 'it would gain a finding';
  for (const name of changed) reasons.set(name, `without it ${differs}`);
  if (changed.length > 0) least = yield* attempt();
  explain(functions, reasons, request);
  if (reasons.size === 0 && mayDropModule(least.snapshot, request)) {
    const bare = withModule(least, dropModule);
    if ((yield* changedIn(bare)).length === 0) return bare;
  }
  const [subtarget] = (snapshot.parts[0] as FilePart).context.subtargets;
  return withModule(least, (document) => dropImpliedFeatures(document, subtarget));
}

function* whyWhole(snapshot: Snapshot, { model }: PlacedFunction, needs: PassNeeds): Steps<string | undefined> {
  const own = whatNeedsIr(yield* model.build());
  if (own !== undefined) return `it has ${own}`;
  if (needs.ir !== undefined) return `${needs.ir} may read it`;
  if (checkOfIr(snapshot.file, model.document) !== undefined) return 'a CHECK line names it';
  const isUntried = needs.builtIn.length > 0 && (yield* model.firstError()) !== undefined;
  return isUntried ? 'an error keeps the passes from being tried' : undefined;
}

function explain(functions: readonly PlacedFunction[], reasons: ReadonlyMap<string, string>, request: IrRequest): void {
  if (request.keepIr) return;
  for (const reason of new Set(reasons.values())) {
    const names = [...reasons].flatMap(([name, own]) => (own === reason ? `\`${name}\`` : []));
    request.note(`kept the IR of ${names.length > 2 ? `${names.length} functions` : names.join(' and ')}: ${reason}`);
  }
  const lostPointers = functions.some((placed) => !reasons.has(nameOf(placed)) && hasIrPointers(placed.model.fn));
  if (lostPointers && !request.needs.namesPass)
    request.note('dropped the IR pointers; for a pass that reads them, name it in a RUN line first, or give --keep-ir');
}

/** Without a module, llc takes each function for one with the default calling convention and no attributes. */
function mayDropModule(snapshot: Snapshot, request: IrRequest): boolean {
  const { onlyBuiltIn } = request.needs;
  const module = moduleIn(snapshot)?.document as ModuleDocument;
  const others = keptBesideSignatures(module, planOf(snapshot, new Map(), request));
  if (!others.every((key) => onlyBuiltIn && UNREAD_ITEM.test(key))) return false;
  return snapshot.functions().every(({ model: { context } }) => {
    const { callingConvention, attributes } = context.irFunction ?? {};
    const own = [...(attributes?.keys() ?? [])].filter((name) => !SUBTARGET_ATTRIBUTE.test(name));
    return onlyBuiltIn ? own.every((name) => UNREAD_ATTRIBUTE.test(name)) : own.length === 0 && !callingConvention;
  });
}

function planOf(snapshot: Snapshot, reasons: ReadonlyMap<string, string>, { removed }: IrRequest): ModulePlan {
  const { commands } = readRunLines(snapshot.file);
  const hasTriple = commands.length > 0 && commands.every((command) => flagValue(command, 'mtriple')?.text);
  const { release } = (snapshot.parts[0] as FilePart).context.target;
  return {
    functions: snapshot.functions().map(({ model }) => model.document),
    whole: new Set(reasons.keys()),
    removed,
    overridden: hasTriple ? ['target triple', ...(release >= LAYOUT_IGNORED_SINCE ? ['target datalayout'] : [])] : [],
  };
}

function withModule(revision: Revision, editsOf: (module: ModuleDocument) => TextEdit[]): Revision {
  const module = moduleIn(revision.snapshot);
  return module === undefined ? revision : revision.with(shiftedEdits(editsOf(module.document), module.start));
}

function moduleIn(snapshot: Snapshot): ReturnType<Snapshot['moduleOf']> {
  return snapshot.moduleOf(snapshot.parts[0] as FilePart);
}
