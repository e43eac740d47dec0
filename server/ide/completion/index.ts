import type { Steps } from '../../ir/steps';
import type { Span } from '../../syntax/span';
import { lineEnd, lineStart } from '../../syntax/text';
import type { FileContext, FilePart } from '../../target/context/model';
import { Snapshot } from '../snapshot';
import { bodySuggestions, type Suggestions } from './body';
import { keywords, LONGEST_WORD, MAX_CANDIDATES, type Candidate } from './candidate';
import { firstKeys, headerSuggestions } from './header';
import { functionSkeleton, testSkeleton } from './skeletons';

/** The span is the text that a candidate replaces: the whole word at the cursor. */
interface Completions extends Span {
  /** The likeliest first. */
  readonly candidates: readonly Candidate[];
}

const REST_OF_WORD = /^[\w.$-]*/;
const WHOLE_WORD = /^[%$@]?[\w.$-]*/;
const BLANK_OR_COMMENT = /^\s*(?:#|$)/;

export function* completionsAt(snapshot: Snapshot, offset: number): Steps<Completions> {
  const { typed, candidates } = yield* suggest(snapshot, offset);
  const cut = candidates.length > MAX_CANDIDATES;
  const shown = cut
    ? candidates.filter(({ label }) => label.toLowerCase().includes(typed.replace(/^[$%]/, '').toLowerCase()))
    : candidates;
  const after = snapshot.text.slice(offset, offset + LONGEST_WORD);
  const tail = tailOf(typed, after, shown);
  const fitted = shown.slice(0, MAX_CANDIDATES).map(after[tail.length] === ':' ? withoutColon : (each) => each);
  // Enter takes the first, so a finished word must not turn into a longer one.
  const isWritten = ({ label }: Candidate): number => Number(label === typed + tail);
  fitted.sort((a, b) => isWritten(b) - isWritten(a));
  return { start: offset - typed.length, end: offset + tail.length, candidates: fitted };
}

function tailOf(typed: string, after: string, [first]: readonly Candidate[]): string {
  // A flag that is typed up against the opcode leaves that alone.
  if (first?.kind === 'keyword' && /^[A-Z]/.test(after)) return '';
  return (typed === '' ? WHOLE_WORD : REST_OF_WORD).exec(after)?.[0] ?? '';
}

function withoutColon(candidate: Candidate): Candidate {
  const { text = candidate.label } = candidate;
  return /: ?$/.test(text) ? { ...candidate, text: text.replace(/: ?$/, '') } : candidate;
}

function* suggest(snapshot: Snapshot, offset: number): Steps<Suggestions> {
  const { text } = snapshot;
  if (snapshot.log !== undefined) return { typed: '', candidates: [] };
  const before = text.slice(lineStart(text, offset), offset);
  const after = text.slice(offset, lineEnd(text, offset));
  if (/^\uFEFF?\s*[#;]/.test(before)) return runLineSuggestions(snapshot, before, offset);
  const typed = before.replace(/^\uFEFF/, '');
  const openers = /^[a-zA-Z]*$/.test(typed) && after.trim() === '' ? openersAt(snapshot, offset, typed) : [];
  if (openers.length > 0) return { typed, candidates: openers };

  const placed = snapshot.functionAt(offset) ?? snapshot.functionAt(offset - 1);
  if (placed === undefined) return { typed: '', candidates: [] };
  const { model } = placed;
  const local = offset - placed.start;
  const { body, form } = model.document;
  if (local < body.start || local > body.end || (form === 'mir' && !/^\s/.test(before)))
    return headerSuggestions(yield* model.build(), local);
  return bodySuggestions(yield* model.build(), before, after, local);
}

/** What can stand where no function has begun. `typed` is all that the cursor's line holds. */
function openersAt(snapshot: Snapshot, offset: number, typed: string): Candidate[] {
  const { text } = snapshot;
  const context = snapshot.partAt(offset)?.context;
  if (context === undefined) return [];
  const previous = lineAbove(text, offset);
  if (previous === '---') return snapshot.functionAt(offset)?.model.document.name ? [] : firstKeys(context.target);
  if (previous !== '...' && (previous !== '' || text.slice(offset).trim() !== '')) return [];

  const names = new Set(snapshot.functions().map(({ model }) => model.document.name?.text));
  let number = 1;
  while (names.has(`f${number}`)) number++;
  const isEmpty = text.trim() === typed;
  const skeleton = isEmpty ? testSkeleton(blankContext(snapshot)) : functionSkeleton(context, `f${number}`);
  // Any other word in an empty file starts a snippet.
  return skeleton.label.startsWith(typed) ? [skeleton] : [];
}

/** The word being typed would pass for an opcode of some unknown target. */
function blankContext({ options }: Snapshot): FileContext {
  return (new Snapshot('', options).parts[0] as FilePart).context;
}

/** The nearest one that is neither blank nor a comment; empty if there is none. */
function lineAbove(text: string, offset: number): string {
  for (let end = lineStart(text, offset); end > 0; end = lineStart(text, end - 1)) {
    const line = text.slice(lineStart(text, end - 1), end);
    if (!BLANK_OR_COMMENT.test(line)) return line.trimEnd().replace(/^\uFEFF/, '');
  }
  return '';
}

function runLineSuggestions(snapshot: Snapshot, before: string, offset: number): Suggestions {
  const target = snapshot.partAt(offset)?.context.target;
  const lastWord = before.includes('RUN:') ? before.slice(before.lastIndexOf(' ') + 1) : '';
  const [, flag, value = ''] = /^--?(mcpu|mattr)=(.*)$/.exec(lastWord) ?? [];
  if (target === undefined || flag === undefined) return { typed: '', candidates: [] };
  if (flag === 'mcpu') return { typed: value, candidates: keywords(target.processorNames(), 'value') };
  return {
    typed: value.slice(value.lastIndexOf(',') + 1).replace(/^[+-]/, ''),
    candidates: keywords(target.featureNames(), 'value'),
  };
}
