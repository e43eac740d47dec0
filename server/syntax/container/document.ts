import type { LineCache } from '../body/line-cache';
import type { SyntaxProblem } from '../body/nodes';
import { parseBody } from '../body/parse';
import { LIT_KEYWORD } from '../lit/test';
import { parseModule } from '../module/parse';
import { nameAt, type Name, type Span } from '../span';
import { lineEnd, lineStart } from '../text';
import type { Document, FunctionDocument, TriviaDocument } from '../tree';
import { readBlockScalar } from './block-scalar';
import { parseHeader, skipProperties, skipTrivia, startsKey } from './header';
import { isMarkerAt, type Chunk } from './split';

export const COMMAND_WORD = new RegExp(`${LIT_KEYWORD.source}|mir-lsp:`);
const COMMAND_LINE = new RegExp(`(?:${COMMAND_WORD.source}).*`, 'g');
const BODY_LIST = /(?:liveins|successors): *[$%]/y;
const DUMP_NAME = /^(# Machine code for function )([^\r\n]*?):/;
const DUMP_END = /^# End machine code for function /m;

export function parseDocument(chunk: Chunk, previous?: FunctionDocument, lines?: LineCache): Document {
  const { text } = chunk;
  const problems: SyntaxProblem[] = [];
  const base = { text, problems, commands: findCommands(text) };
  const trivia: TriviaDocument = { kind: 'trivia', ...base, partName: chunk.partName };
  if (chunk.role === 'other') return trivia;

  const textStart = text.startsWith('\uFEFF') ? 1 : 0;
  const content = findContent(text, textStart);
  if (content.start >= content.end) return trivia;
  if (text[content.start] === '|' || text[content.start] === '>') {
    const scalar = readBlockScalar(text, { header: content.start, limit: content.end }, problems);
    return { kind: 'module', ...base, content: scalar.content, outline: parseModule(text, scalar.content) };
  }
  if (chunk.role === 'whole' && isSnippet(text, content.start)) {
    const header = { kind: 'mapping', start: 0, end: 0, flow: false, entries: [] } as const;
    const body = parseBody(text, { start: textStart, end: text.length }, true, previous, lines);
    const name = dumpName(text);
    const form = name !== undefined && DUMP_END.test(text) ? 'dump' : 'snippet';
    return { kind: 'function', ...base, form, name, header, body };
  }
  const { mapping, body } = parseHeader(text, content, problems);
  if (mapping.entries.length === 0 && problems.length > 0) return trivia;
  const name = mapping.entries.find(({ key }) => key.text === 'name')?.value;
  return {
    kind: 'function',
    ...base,
    form: 'mir',
    name: name?.kind === 'scalar' ? name : undefined,
    header: mapping,
    body: parseBody(text, body, false, previous, lines),
  };
}

/** What stands between the markers, from its first character. */
function findContent(text: string, textStart: number): Span {
  const closing = Math.max(lineStart(text, text.trimEnd().length), textStart);
  const end = isMarkerAt(text, closing, '...') ? closing : text.length;
  let start = skipTrivia(text, isMarkerAt(text, textStart, '---') ? textStart + 3 : textStart);
  while (text.startsWith('%YAML', start) || text.startsWith('%TAG', start))
    start = skipTrivia(text, lineEnd(text, start));
  return { start: skipProperties(text, start), end };
}

/** A snippet has none of the keys that make a function, whatever its first line is. */
function isSnippet(text: string, start: number): boolean {
  BODY_LIST.lastIndex = start;
  return BODY_LIST.test(text) || !(startsKey(text, start) || text[start] === '{' || /^(?:name|body):/m.test(text));
}

function dumpName(text: string): Name | undefined {
  const [, title, name] = DUMP_NAME.exec(text) ?? [];
  if (title === undefined || name === undefined) return undefined;
  return nameAt(title.length, name);
}

function findCommands(text: string): Name[] {
  return Array.from(text.matchAll(COMMAND_LINE), ({ index }) => {
    const line = lineStart(text, index);
    const start = line + Math.max(0, text.slice(line, index).search(/[#;]/));
    const end = lineEnd(text, index);
    return { start, end, text: text.slice(start, end) };
  });
}
