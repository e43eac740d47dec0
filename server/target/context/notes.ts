// What the user should know about how a part's context was chosen.
import { shifted, type Span } from '../../syntax/span';
import { lineEnd, quoted } from '../../syntax/text';
import type { Document, SourceFile } from '../../syntax/tree';
import { bundledReleases } from '../load';
import { knowsProcessor } from './file-context';
import type { ContextNote, FileContext } from './model';
import type { PartRange } from './parts';
import type { SubtargetRequest } from './requests';
import { architectureOf } from './triples';

const ONLY_GENERAL_CHECKS = 'so only syntax and target-independent rules are checked';

export function contextNotes(
  file: SourceFile,
  part: PartRange,
  context: FileContext,
  requests: readonly [SubtargetRequest, ...SubtargetRequest[]],
): ContextNote[] {
  const { target, subtargets } = context;
  const note = (code: ContextNote['code'], span: Span | undefined, message: string): ContextNote[] =>
    span === undefined ? [] : [{ code, start: span.start, end: span.end, message }];
  if (context.foreign) {
    const message = "this is the Rust compiler's MIR, not LLVM's Machine IR, so nothing is checked";
    return note('foreign-mir', firstLine(file, part.span.start), message);
  }

  const anchor = firstFunction(file, part);
  if (anchor === undefined) return [];
  if (target.architecture === 'other') {
    const [{ triple, tripleSpan }] = requests;
    return note('no-tables', tripleSpan ?? anchor, `${missingTables(triple, target.release)}, ${ONLY_GENERAL_CHECKS}`);
  }

  const guessed = context.subtargetOrigin === 'guess';
  const assumption = `${subtargets[0].label} is assumed from the opcodes, and no error rests on that`;
  const unknown = new Map<string, Span>();
  for (const { cpu = '', cpuSpan } of requests) {
    if (!knowsProcessor(target, cpu) && !unknown.has(cpu)) unknown.set(cpu, cpuSpan ?? anchor);
  }
  if (unknown.size > 0) {
    const consequence = guessed ? assumption : 'this command is left out';
    return [...unknown].flatMap(([cpu, span]) =>
      note('unknown-processor', span, `LLVM ${target.release} has no processor ${quoted(cpu)}: ${consequence}`),
    );
  }
  if (!guessed) return [];
  const subject = target.architecture === 'amdgpu' ? assumption : `${subtargets[0].triple} is assumed`;
  return note('assumed-subtarget', anchor, `no RUN line or setting names a processor: ${subject}`);
}

function missingTables(triple: string, release: number): string {
  if (triple === '') return 'these names belong to no target that has tables';
  const name = quoted(triple.replace(/-.*/, ''));
  const architecture = architectureOf(triple);
  if (architecture === 'other') return `there are no tables for ${name}`;
  return `the tables for ${name} cover LLVM ${bundledReleases(architecture).join(' and ')}, not ${release}`;
}

/** The first function's name or, in a snippet, its first opcode or label. */
function firstFunction(file: SourceFile, part: PartRange): Span | undefined {
  for (let index = part.first; index < part.last; index++) {
    const document = file.documents[index] as Document;
    if (document.kind !== 'function') continue;
    const base = file.starts[index] as number;
    if (document.name !== undefined) return shifted(document.name, base);
    const { statements, starts } = document.body;
    const position = statements.findIndex((statement) => statement.kind !== 'blank');
    const first = statements[position];
    if (first !== undefined) {
      return shifted(first.kind === 'instruction' ? first.opcode : first, base + (starts[position] as number));
    }
  }
  return undefined;
}

function firstLine(file: SourceFile, offset: number): Span {
  const start = offset + Math.max(0, file.text.slice(offset).search(/\S/));
  return { start, end: lineEnd(file.text, start) };
}
