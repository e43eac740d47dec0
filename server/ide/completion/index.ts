import type { Steps } from '../../ir/steps';
import type { Span } from '../../syntax/span';
import { lineEnd, lineStart } from '../../syntax/text';
import type { Snapshot } from '../snapshot';
import { bodySuggestions, type Suggestions } from './body';
import { keywords, MAX_CANDIDATES, type Candidate } from './candidate';
import { headerSuggestions } from './header';

/** The span is the text that a candidate replaces. */
interface Completions extends Span {
  /** The likeliest first. */
  readonly candidates: readonly Candidate[];
}

export function* completionsAt(snapshot: Snapshot, offset: number): Steps<Completions> {
  const { typed, candidates } = yield* suggest(snapshot, offset);
  const cut = candidates.length > MAX_CANDIDATES;
  const shown = cut
    ? candidates.filter(({ label }) => label.toLowerCase().includes(typed.replace(/^[$%]/, '').toLowerCase()))
    : candidates;
  return { start: offset - typed.length, end: offset, candidates: shown.slice(0, MAX_CANDIDATES) };
}

function* suggest(snapshot: Snapshot, offset: number): Steps<Suggestions> {
  const { text } = snapshot;
  if (snapshot.log !== undefined) return { typed: '', candidates: [] };
  const before = text.slice(lineStart(text, offset), offset);
  if (/^\uFEFF?\s*[#;]/.test(before)) return runLineSuggestions(snapshot, before, offset);
  const placed = snapshot.functionAt(offset) ?? snapshot.functionAt(offset - 1);
  if (placed === undefined) return { typed: '', candidates: [] };
  const { model } = placed;
  const local = offset - placed.start;
  const { body, form } = model.document;
  if (local < body.start || local > body.end || (form === 'mir' && !/^\s/.test(before)))
    return headerSuggestions(yield* model.build(), local);
  return bodySuggestions(yield* model.build(), before, text.slice(offset, lineEnd(text, offset)), local);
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
