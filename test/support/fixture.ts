// Fixtures are MIR with `‸` for the cursor and `«…»` around ranges. The harness adds whatever they leave out.
import assert from 'node:assert/strict';
import { Snapshot } from '../../server/ide/snapshot';
import { setFaultLog } from '../../server/verify/faults';
import { dedent } from '../../tools/dedent';

export { dedent };

/** Makes any internal fault fail the test that caused it. */
export const failOnFaults = () => setFaultLog((message) => assert.fail(message));
failOnFaults();

export const EXEC = 'implicit $exec';

export interface FixtureOptions {
  /** Default gfx900. */
  cpu?: string;
  llvm?: string;
  mattr?: string;
  mtriple?: string;
  /** More top-level keys for a fixture that is only a body. */
  header?: string;
  /** Take the text as the whole file, and let it choose its own target. */
  verbatim?: boolean;
  /** Anything else for the service, such as `rules`. */
  options?: object;
}

const indented = (text: string) => text.replace(/^(?=.)/gm, '  ');

/** A whole file if it has `---`, a function if it has `name:`, else a body or only its instructions. */
export function wrap(fixture: string, { header, verbatim }: FixtureOptions = {}) {
  const text = dedent(fixture);
  if (verbatim || /^[«‸]*---/m.test(text)) return `${text}\n`;
  if (/^[«‸]*name[»‸]*:/m.test(text)) return `---\n${text}\n...\n`;
  const body = /^[«‸]*bb\./m.test(text) ? text : `bb.0:\n${indented(text)}`;
  const keys = header === undefined ? '' : `${dedent(header)}\n`;
  const liveness = keys.includes('tracksRegLiveness') ? '' : 'tracksRegLiveness: true\n';
  return `---\nname: f\n${liveness}${keys}body: |\n${indented(body)}\n...\n`;
}

export function unmark(marked: string) {
  const ranges: { start: number; end: number }[] = [];
  const open: number[] = [];
  let text = '';
  let cursor: number | undefined;
  for (const piece of marked.split(/([«»‸])/)) {
    if (piece === '«') open.push(text.length);
    else if (piece === '»') ranges.push({ start: open.pop()!, end: text.length });
    else if (piece === '‸') cursor = text.length;
    else text += piece;
  }
  return { text, cursor, ranges };
}

/** Puts `«…»` around spans, so that a failure shows where they are. */
export function mark(text: string, spans: readonly { start: number; end: number }[]) {
  const marks = spans.flatMap(({ start, end }) => [
    { at: start, sign: '«', order: 1 },
    { at: end, sign: '»', order: start === end ? 2 : 0 },
  ]);
  marks.sort((a, b) => b.at - a.at || b.order - a.order);
  return marks.reduce((result, { at, sign }) => result.slice(0, at) + sign + result.slice(at), text);
}

function serviceOptions(text: string, { cpu, llvm, mattr, mtriple, verbatim, options }: FixtureOptions = {}) {
  if (verbatim || text.includes('RUN:')) return { llvm, mcpu: cpu, mattr, mtriple, ...options };
  const isAmdgpu = mtriple === undefined || mtriple.startsWith('amdgcn');
  return {
    llvm: llvm ?? '22',
    mtriple: mtriple ?? 'amdgcn',
    mcpu: cpu ?? (isAmdgpu ? 'gfx900' : undefined),
    mattr,
    ...options,
  };
}

export function load(fixture: string, options: FixtureOptions = {}) {
  const marked = wrap(fixture, options);
  const { text, cursor, ranges } = unmark(marked);
  const snapshot = new Snapshot(text, serviceOptions(text, options));
  return { marked, text, snapshot, ranges, cursor: cursor ?? ranges[0]?.start ?? 0 };
}

/** The fixture's first function, for tests of analyses. */
export function loadFunction(fixture: string, options: FixtureOptions = {}) {
  const { snapshot, cursor } = load(fixture, options);
  const { model, start } = snapshot.functions()[0]!;
  return { fn: model.fn, atCursor: model.fn.instructionAt(cursor - start)! };
}
