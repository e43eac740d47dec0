// What one FileCheck command makes of one document. It is kept, so a keystroke reads only the edited function's checks.
import { labelledFunction } from '../../syntax/filecheck/checks';
import type { FileCheckCommand } from '../../syntax/filecheck/commands';
import { patternStart, type Directive } from '../../syntax/filecheck/directives';
import { mentionsIn, piecesOf, type Piece } from '../../syntax/filecheck/pattern';
import { regexProblem } from '../../syntax/filecheck/regex';
import { endsScope, isGlobal } from '../../syntax/filecheck/variables';
import { memoize } from '../../syntax/memoize';
import type { Name, Span } from '../../syntax/span';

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
  /** The uses of variables that the document has not defined by then, and whether an earlier document can have. */
  readonly free: { readonly use: Name; readonly mayBeEarlier: boolean }[];
}

/** A pattern as the update script writes it, with no fault but for an undefined variable. */
const USUAL_PATTERN = /^(?:[^[{]+(?![^[{])|\[\[[A-Za-z_]\w*(?::%\[0-9\]\+)?\]\]|[{][{] *[$][}][}]|[{]$)+$/;
const USUAL_MENTION = /\[\[\w+:?/g;

const readingsOf = memoize<readonly Directive[], Map<string, Reading>>(() => new Map());

export function readingOf(directives: readonly Directive[], command: FileCheckCommand): Reading {
  const readings = readingsOf(directives);
  const key = keyOf(command);
  let reading = readings.get(key);
  if (reading === undefined) readings.set(key, (reading = read(directives, command)));
  return reading;
}

const keyOf = memoize(
  ({ prefixes, flags }: FileCheckCommand) => `${prefixes.map(({ text }) => text).join()} ${flags.has('enable-var-scope')}`,
);

function read(directives: readonly Directive[], command: FileCheckCommand): Reading {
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
  for (const directive of directives) {
    const { prefix, kind } = directive;
    if (!named.has(prefix)) continue;
    reading.prefixes.add(prefix);
    if (kind !== 'NOT' && kind !== 'DAG') reading.firstInOrder ??= directive;
    if (kind === 'refused') reading.refused.push(directive);
    else if (kind === 'LABEL') readLabel(directive, command, reading);
    else if (kind === 'NOT' || kind === 'EMPTY' || !readUsual(directive, reading)) readPattern(directive, reading);
  }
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

/** Half of a generated test is such lines, and taking each apart would add a tenth to the time of `check`. */
function readUsual({ pattern, literal }: Directive, { defined }: Reading): boolean {
  if (literal || !USUAL_PATTERN.test(pattern)) return false;
  const mentions = pattern.match(USUAL_MENTION);
  if (mentions === null) return true;
  for (const mention of mentions) if (!mention.endsWith(':') && !defined.has(mention.slice(2))) return false;
  for (const mention of mentions) if (mention.endsWith(':')) defined.add(mention.slice(2, -1));
  return true;
}

function readPattern(directive: Directive, reading: Reading): void {
  const { start, end, headEnd, kind, pattern } = directive;
  const { faults, defined, free } = reading;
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
