// Reads a file as lit, LLVM's test runner, does. Offsets are absolute.
import { memoize } from '../memoize';
import type { Name, Span } from '../span';
import type { SourceFile } from '../tree';
import { readShellLine, type Pipeline } from './shell';
import {
  branchesOf,
  unknownSubstitutions,
  withDefinitions,
  withPlainPaths,
  type Assumption,
  type Definitions,
} from './substitutions';
import { joined, nameOf, sliced, traced, trimmed, type Traced } from './traced';

export interface LitTest {
  /** A line with `%if` is here once for each outcome, first with all its conditions true. */
  readonly runs: readonly RunLine[];
  /** The expressions over features after `XFAIL:`, `REQUIRES:` and `UNSUPPORTED:`. */
  readonly xfail: readonly Name[];
  readonly requires: readonly Name[];
  readonly unsupported: readonly Name[];
  /** The first directive for which lit refuses the whole test. */
  readonly refusal: Refusal | undefined;
}

interface Refusal {
  readonly start: number;
  /** A clause about the directive. */
  readonly fault: string;
}

/** The span goes from its `RUN:` to the end of the last line that continues it. */
export interface RunLine extends Span {
  /** What is assumed of its `%if`s. */
  readonly assumptions: readonly Assumption[];
  readonly pipelines: readonly Pipeline[];
  /** What could not be expanded or read. If there is any, the line cannot be run as `pipelines` has it. */
  readonly unexpanded: readonly Name[];
}

interface Directive extends Span {
  readonly keyword: string;
  /** What follows the keyword, on each of its lines, without the `\` between them. */
  readonly lines: Traced[];
  end: number;
  /** The final `\`, as long as no line has continued it. */
  open: Name | undefined;
  /** Whether a command of another kind stands among its lines. */
  isInterrupted: boolean;
}

/** Lit takes these anywhere on a line, even inside a word. */
export const LIT_KEYWORD = /RUN:|(?:RE)?DEFINE:|XFAIL:|REQUIRES:|UNSUPPORTED:|END[.]/;

const DEFINITION = /^(%[{][A-Za-z_][\w:-]*[}])\s*=/;
/** How much the definitions may add to all lines of a file together. */
const MOST_EXPANDED = 1_000_000;

export const readLitTest = memoize((file: SourceFile): LitTest => {
  const directives = directivesOf(file);
  const definitions = new Map<string, Traced>();
  const runs: RunLine[] = [];
  const budget = { left: MOST_EXPANDED };
  let refusal: Refusal | undefined;
  for (const directive of directives) {
    if (directive.keyword === 'RUN:') runs.push(...readRun(directive, definitions, budget));
    const malformed = directive.keyword.endsWith('DEFINE:') ? define(directive, definitions) : undefined;
    const isUnfinished = directive.open !== undefined || directive.isInterrupted;
    const fault = isUnfinished ? 'has a `\\` that the next directive does not continue' : malformed;
    if (fault !== undefined) refusal ??= { start: directive.start, fault: `\`${directive.keyword}\` ${fault}` };
  }
  const expressions = (keyword: string): Name[] =>
    directives.flatMap((directive) => (directive.keyword === keyword ? expressionsOf(directive) : []));
  return {
    runs,
    xfail: expressions('XFAIL:'),
    requires: expressions('REQUIRES:'),
    unsupported: expressions('UNSUPPORTED:'),
    refusal,
  };
});

function directivesOf(file: SourceFile): Directive[] {
  const directives: Directive[] = [];
  const latest = new Map<string, Directive>();
  for (const [index, document] of file.documents.entries()) {
    for (const comment of document.commands) {
      const match = LIT_KEYWORD.exec(comment.text);
      if (match === null) continue;
      const [keyword] = match;
      const start = (file.starts[index] as number) + comment.start + match.index;
      const rest = comment.text.slice(match.index + keyword.length).trimEnd();
      if (keyword === 'END.' && rest === '') return directives;

      let directive = latest.get(keyword);
      if (directive?.open === undefined) {
        directive = { keyword, start, end: start, lines: [], open: undefined, isInterrupted: false };
        directives.push(directive);
        latest.set(keyword, directive);
      } else directive.isInterrupted ||= isCommand(directive) && directives.findLast(isCommand) !== directive;
      directive.end = start + keyword.length + rest.length;
      directive.open = rest.endsWith('\\') ? { start: directive.end - 1, end: directive.end, text: '\\' } : undefined;
      directive.lines.push(traced(directive.open ? rest.slice(0, -1) : rest, start + keyword.length));
    }
  }
  return directives;
}

function isCommand({ keyword }: Directive): boolean {
  return keyword === 'RUN:' || keyword.endsWith('DEFINE:');
}

function readRun(
  { start, end, lines, open }: Directive,
  definitions: Definitions,
  budget: { left: number },
): RunLine[] {
  return branchesOf(joined(lines)).map(({ script: written, assumptions }) => {
    const expanded = (budget.left > 0 ? withDefinitions(written, definitions) : undefined) ?? written;
    budget.left -= expanded.text.length - written.text.length;
    const { pipelines, unread } = readShellLine(withPlainPaths(expanded));
    const unexpanded = unknownSubstitutions(expanded).concat(unread, open ?? []);
    return { start, end, assumptions, pipelines, unexpanded };
  });
}

/** A name that is defined again keeps its place in the order, as in lit. Gives what lit has against the directive. */
function define({ keyword, lines, start }: Directive, definitions: Map<string, Traced>): string | undefined {
  const blank = traced(' ', start);
  const body = trimmed(joined(lines.flatMap((line) => [trimmed(line), blank])));
  const [head, name] = DEFINITION.exec(body.text) ?? [];
  if (head === undefined || name === undefined) return 'is not followed by `%{name} =`';
  const isDefined = definitions.has(name);
  definitions.set(name, trimmed(sliced(body, head.length)));
  if (isDefined && keyword === 'DEFINE:') return `defines \`${name}\` again`;
  if (!isDefined && keyword === 'REDEFINE:') return `names \`${name}\`, which the test has not defined`;
  return lines.at(-1)?.text.trim() === '' ? 'is continued by an empty line' : undefined;
}

function expressionsOf({ lines }: Directive): Name[] {
  const list = joined(lines);
  return Array.from(list.text.matchAll(/[^\s,](?:[^,]*[^\s,])?/g), ({ 0: text, index }) =>
    nameOf(sliced(list, index, index + text.length)),
  );
}
