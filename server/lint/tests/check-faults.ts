// What one FileCheck command makes of one document. It is kept, so a keystroke reads only the edited function's checks.
import { labelledFunction, perDocument, stretchesIn, type Checks } from '../../syntax/filecheck/checks';
import type { FileCheckCommand } from '../../syntax/filecheck/commands';
import { patternStart, placed, type Directive } from '../../syntax/filecheck/directives';
import { mentionsIn, piecesOf, type Piece } from '../../syntax/filecheck/pattern';
import { regexProblem } from '../../syntax/filecheck/regex';
import { endsScope, isGlobal } from '../../syntax/filecheck/variables';
import { memoize } from '../../syntax/memoize';
import type { Name, Span } from '../../syntax/span';
import type { Document } from '../../syntax/tree';

export interface Fault extends Span {
  readonly message: string;
}

/** Spans are relative to the document. */
export interface Reading {
  readonly faults: Fault[];
  readonly refused: Directive[];
  /** The prefixes that have a directive. */
  readonly prefixes: Set<string>;
  /** The first directive that matches in order: neither a `-NOT` nor a `-DAG`. */
  firstInOrder: Directive | undefined;
  readonly labels: Name[];
  /** The variables that it leaves defined. */
  readonly defined: Set<string>;
  /** Whether a label has ended the scope of earlier documents' variables. */
  forgets: boolean;
  readonly free: FreeUse[];
}

/** A use of a variable that the document has not defined by then, and whether an earlier document can have. */
interface FreeUse {
  readonly use: Name;
  readonly mayBeEarlier: boolean;
}

const USUAL_MENTION = /\[\[\w+:?/g;

const readingsOf = perDocument(() => new Map<string, Reading>());

export function readingOf(document: Document, checks: Checks, command: FileCheckCommand): Reading {
  const readings = readingsOf(document, checks);
  const key = keyOf(command);
  let reading = readings.get(key);
  if (reading === undefined) readings.set(key, (reading = read(document, checks, command)));
  return reading;
}

const keyOf = memoize(
  ({ prefixes, flags }: FileCheckCommand) =>
    `${prefixes.map(({ text }) => text).join()} ${flags.has('enable-var-scope')}`,
);

function read(document: Document, checks: Checks, command: FileCheckCommand): Reading {
  const named = new Set(command.prefixes.map(({ text }) => text));
  const reading: Reading = {
    faults: [],
    refused: [],
    prefixes: new Set(),
    firstInOrder: undefined,
    labels: [],
    defined: new Set(),
    forgets: false,
    free: [],
  };
  /** The free uses in `-NOT` lines that FileCheck has yet to try. It first matches what follows, which may define them. */
  let waiting: FreeUse[] = [];
  const tryNots = (): void => {
    for (const free of waiting) if (!reading.defined.has(free.use.text)) reading.free.push(free);
    waiting = [];
  };
  for (const { first: directive, end } of stretchesIn(document, checks)) {
    const { prefix, kind } = directive;
    if (!named.has(prefix)) continue;
    reading.prefixes.add(prefix);
    if (kind !== 'NOT' && kind !== 'DAG') reading.firstInOrder ??= directive;
    if (kind === 'LABEL') tryNots();
    if (kind === 'refused') reading.refused.push(directive);
    else if (kind === 'LABEL') readLabel(directive, command, reading);
    else readPattern(directive, reading, kind === 'NOT' ? waiting : reading.free);
    if (waiting.length > 0 && kind !== 'NOT' && kind !== 'DAG') tryNots();
    const tail = document.text.slice(directive.end, end);
    if (reading.firstInOrder !== undefined && definesAllUses(tail, reading.defined)) continue;
    for (const next of checks.reader.read(tail).map((each) => placed(each, directive.end))) {
      reading.firstInOrder ??= next;
      readPattern(next, reading);
    }
  }
  tryNots();
  return reading;
}

function readLabel(directive: Directive, command: FileCheckCommand, reading: Reading): void {
  const name = labelledFunction(directive);
  if (name === undefined) readPattern(directive, reading);
  else reading.labels.push(name);
  if (!endsScope(command, directive)) return;
  reading.forgets = true;
  for (const variable of reading.defined) if (!isGlobal(variable)) reading.defined.delete(variable);
}

/** Notes what usual patterns define, and says whether all that they use is defined. */
function definesAllUses(lines: string, defined: Set<string>): boolean {
  for (const mention of lines.match(USUAL_MENTION) ?? []) {
    if (mention.endsWith(':')) defined.add(mention.slice(2, -1));
    else if (!defined.has(mention.slice(2))) return false;
  }
  return true;
}

function readPattern(directive: Directive, reading: Reading, free = reading.free): void {
  const { start, end, headEnd, kind, pattern } = directive;
  const { faults, defined } = reading;
  if (kind === 'EMPTY') {
    if (pattern !== '') faults.push({ start: patternStart(directive), end, message: '`-EMPTY` takes no pattern' });
    return;
  }
  if (pattern === '') faults.push({ start, end: headEnd, message: 'the pattern is empty' });
  const pieces = piecesOf(directive);
  for (const piece of pieces) {
    const message = problemOf(piece, directive);
    if (message !== undefined) faults.push({ start: piece.start, end: piece.end, message });
  }
  for (const use of kind === 'LABEL' ? [] : mentionsIn(pieces)) {
    // A `-NOT` that matches fails the test, so what it defines never has a value.
    if (use.defines && kind !== 'NOT') defined.add(use.text);
    if (use.defines || defined.has(use.text)) continue;
    if (pieces.some((piece) => piece.kind === 'definition' && piece.name.text === use.text && piece.end <= use.start))
      continue;
    free.push({ use, mayBeEarlier: !reading.forgets || isGlobal(use.text) });
  }
}

function problemOf(piece: Piece, { kind }: Directive): string | undefined {
  if (piece.kind === 'text') return undefined;
  if (piece.kind === 'malformed') return piece.problem;
  if (kind === 'LABEL' && mentionsIn([piece]).length > 0) return 'a label can neither define nor use a variable';
  if (piece.kind === 'use' || piece.kind === 'numeric') return undefined;
  const problem = piece.kind === 'definition' && piece.regex.text === '' ? undefined : regexProblem(piece.regex.text);
  return problem && `FileCheck refuses this regular expression: ${problem}`;
}
