// Removes all functions but one, with their comments and CHECK lines. Offsets are absolute.
import { readChecks } from '../../syntax/filecheck/checks';
import type { Directive } from '../../syntax/filecheck/directives';
import { checksOf, ownedChecks } from '../../syntax/filecheck/owners';
import { mentionsIn, piecesOf } from '../../syntax/filecheck/pattern';
import { LIT_KEYWORD } from '../../syntax/lit/test';
import { indexAt, type Span, type TextEdit } from '../../syntax/span';
import { lineBreakOf, lineEnd, lineStart, nextLineStart } from '../../syntax/text';
import type { Document, FunctionDocument, SourceFile } from '../../syntax/tree';
import { checkOfModule } from './check-needs';

export interface CheckFault {
  readonly offset: number;
  /** What is wrong with the line there, as a predicate. */
  readonly fault: string;
}

/** What speaks for the whole file, wherever it stands. */
const FILE_COMMAND = new RegExp(`(?:${LIT_KEYWORD.source}|mir-lsp:(?=.*\\bllvm=)).*`, 'g');

/** Assembly's labels, such as `.LBB1_0` in the second function. */
const NUMBERED_BY_FUNCTION = /(?:BB|CPI|JTI)\d+_|\.L(?:func_(?:begin|end)|tmp|post_getpc)\d/;

/** Why the CHECK lines would not hold with this function alone. */
export function whyChecksNeedOthers(file: SourceFile, kept: FunctionDocument): CheckFault | undefined {
  const checks = checksOf(file, kept);
  const unowned = checks.find(({ owner }) => owner === undefined);
  if (unowned !== undefined) return faultAt(unowned.directive, 'has no LABEL that says which function it checks');
  const ofModule = checkOfModule(file, kept);
  if (ofModule !== undefined) return faultAt(ofModule, 'rests on the whole IR module');
  const isFirst = file.documents.find(({ kind }) => kind === 'function') === kept;
  const counting = isFirst ? undefined : checks.find(({ directive }) => NUMBERED_BY_FUNCTION.test(directive.pattern));
  if (counting !== undefined)
    return faultAt(counting.directive, 'has a label whose number counts the functions before');

  const { commands } = readChecks(file);
  const used = new Set(checks.map(({ directive }) => directive.prefix));
  const defined = new Set(commands.flatMap(({ defines }) => defines.map(({ text }) => text)));
  for (const { directive } of checks) {
    for (const { text, defines } of mentionsIn(piecesOf(directive))) {
      if (defines) defined.add(text);
      else if (!defined.has(text)) return faultAt(directive, `uses \`${text}\` from another function's checks`);
    }
  }
  for (const { prefixes, flags } of commands) {
    const lost = prefixes.filter(
      ({ text }) => !used.has(text) && ownedChecks(file).some(({ directive }) => directive.prefix === text),
    );
    const [first] = lost;
    if (first !== undefined && (!flags.has('allow-unused-prefixes') || lost.length === prefixes.length))
      return {
        offset: first.start,
        fault: `needs a line with the prefix \`${first.text}\`, and only other functions have one`,
      };
  }
  return undefined;
}

export function keepOnly(file: SourceFile, kept: FunctionDocument): TextEdit[] {
  const { text, documents, starts } = file;
  const lineBreak = lineBreakOf(text);
  const own = checksOf(file, kept).map(({ directive }) => directive);
  const edits: TextEdit[] = [];
  /** A function goes with the comments above it, unless those open the file. */
  let previousEnd: number | undefined;
  for (const [index, document] of documents.entries()) {
    if (document.kind === 'trivia') continue;
    const start = starts[index] as number;
    const span = {
      start: previousEnd ?? start + (document.text.startsWith('\uFEFF') ? 1 : 0),
      end: start + endOfContent(document),
    };
    if (document === kept && edits.length > 0 && !document.text.startsWith('---'))
      edits.push({ start, end: start, text: `---${lineBreak}` });
    if (document.kind === 'function' && document !== kept)
      edits.push({
        ...span,
        text: survivors(text, span, own)
          .map((line) => `# ${line}${lineBreak}`)
          .join(''),
      });
    previousEnd = span.end;
  }
  const removedStarts = edits.map(({ start }) => start);
  const strays = ownedChecks(file).filter(
    ({ owner, directive: { start } }) => owner !== kept && start >= (edits[indexAt(removedStarts, start)]?.end ?? 0),
  );
  return edits.concat(strays.map(({ directive }) => withoutComment(text, directive)));
}

function faultAt({ start }: Directive, fault: string): CheckFault {
  return { offset: start, fault };
}

/** A document without a closing `...` takes in the comments of the next one. */
function endOfContent(document: Exclude<Document, { kind: 'trivia' }>): number {
  const { text } = document;
  const marker = /^\.\.\./m.exec(text)?.index;
  if (marker !== undefined) return nextLineStart(text, marker);
  if (document.kind === 'module') return document.content.end;
  const last = document.header.entries.at(-1)?.value.end ?? text.length;
  return nextLineStart(text, text.slice(0, last).trimEnd().length);
}

function survivors(text: string, { start, end }: Span, own: readonly Directive[]): string[] {
  const commands: string[] = text.slice(start, end).match(FILE_COMMAND) ?? [];
  const checks = own.filter((directive) => start <= directive.start && directive.start < end);
  return commands.concat(checks.map((directive) => text.slice(directive.start, directive.end)));
}

function withoutComment(text: string, { start }: Directive): TextEdit {
  const line = lineStart(text, start);
  const code = text.slice(line, start).replace(/[ \t]*[#;]+[^#;]*$/, '');
  if (code.trim() === '') return { start: line, end: nextLineStart(text, start), text: '' };
  return { start: line + code.length, end: lineEnd(text, start), text: '' };
}
