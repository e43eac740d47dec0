import type { RegisterOperand } from '../../ir/operands';
import type { Steps } from '../../ir/steps';
import { shifted, touches, type Span } from '../../syntax/span';
import { reportTargetAt } from '../log/reports';
import { checkDefinitionsAt, sameVariable, variableAt } from '../checks/navigation';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { occurrenceAt, occurrencesIn, sameSymbol, type Occurrence } from './occurrences';
import { physicalMentions, reachingSources } from './physical';

interface Mention extends Span {
  /** Whether it gives the name its meaning or its value. */
  readonly defines: boolean;
}

export function* definitionsAt(snapshot: Snapshot, offset: number): Steps<Span[]> {
  const reported = snapshot.log && reportTargetAt(snapshot.log, offset);
  if (reported !== undefined) return [reported];
  const inCheck = checkDefinitionsAt(snapshot.file, offset);
  if (inCheck !== undefined) return inCheck;
  const placed = snapshot.functionAt(offset);
  if (placed === undefined) return [];
  const { document } = placed.model;
  const target = occurrenceAt(document, offset - placed.start);
  if (target === undefined) {
    const operand = yield* physicalOperandAt(placed, offset);
    const sources = operand === undefined ? [] : operand.isDef ? [operand] : reachingSources(placed.model.fn, operand);
    return sources.map(({ span }) => shifted(span, placed.start));
  }
  const inModule = irDefinition(snapshot, placed, target);
  if (inModule !== undefined) return [inModule];
  const same = occurrencesIn(document).filter((other) => other.role !== 'use' && sameSymbol(other, target));
  const defined = same.filter(({ role }) => role === 'definition');
  return (defined.length > 0 ? defined : same).map((occurrence) => shifted(occurrence, placed.start));
}

/** The mentions in the cursor's function, and a definition in the IR module. */
export function* mentionsAt(snapshot: Snapshot, offset: number): Steps<Mention[]> {
  const variable = variableAt(snapshot.file, offset);
  if (variable !== undefined) return sameVariable(snapshot.file, variable);
  const placed = snapshot.functionAt(offset);
  if (placed === undefined) return [];
  const { document } = placed.model;
  const place = (span: Span, defines: boolean): Mention => ({ ...shifted(span, placed.start), defines });
  const target = occurrenceAt(document, offset - placed.start);
  if (target === undefined) {
    const operand = yield* physicalOperandAt(placed, offset);
    return operand === undefined
      ? []
      : physicalMentions(placed.model.fn, operand).map((mention) => place(mention, mention.defines));
  }
  const inModule = irDefinition(snapshot, placed, target);
  const same = occurrencesIn(document).filter((other) => sameSymbol(other, target));
  return (inModule === undefined ? [] : [{ ...inModule, defines: true }]).concat(
    same.map((each) => place(each, each.role !== 'use')),
  );
}

/** Where the IR module defines what an occurrence names. */
export function irDefinition(
  snapshot: Snapshot,
  { part, model, dump }: PlacedFunction,
  occurrence: Occurrence,
): Span | undefined {
  const inFile = snapshot.moduleOf(part);
  const isOfFunction = occurrence.kind === 'irValue' || occurrence.kind === 'irBlock';
  const module = inFile
    ? { outline: inFile.document.outline, start: inFile.start }
    : dump && isOfFunction && snapshot.log?.irOf(dump.pipeline);
  if (!module) return undefined;
  const { functions, globals, metadata } = module.outline;
  const { kind, name, numbered = false } = occurrence;
  const owner = functions.get(occurrence.owner ?? model.document.name?.text ?? '');
  let span: Span | undefined;
  if (kind === 'global') span = globals.get(name)?.name;
  else if (kind === 'metadata') span = metadata.get(Number(name));
  else if (kind === 'irValue') span = owner?.value(name, numbered)?.name;
  else if (kind === 'irBlock') span = owner?.block(name, numbered);
  return span && shifted(span, module.start);
}

function* physicalOperandAt({ model, start }: PlacedFunction, offset: number): Steps<RegisterOperand | undefined> {
  const instruction = (yield* model.build()).instructionAt(offset - start);
  const operand = instruction?.operands.find(({ span }) => touches(span, offset - start));
  return operand?.kind === 'register' && !operand.register.virtual ? operand : undefined;
}
