import type { InstructionStatement } from '../../syntax/body/nodes';
import { shifted, type Span } from '../../syntax/span';
import { lineEnd } from '../../syntax/text';
import type { FunctionDocument, SourceFile } from '../../syntax/tree';
import { opcodeOf, readVerifierReports, type VerifierReport } from './verifier-output';

interface LocatedError extends Span {
  readonly message: string;
}

/** A function as written. Spans and offsets are absolute. */
interface WrittenFunction {
  readonly name: Span;
  readonly blocks: readonly WrittenBlock[];
}

interface WrittenBlock {
  readonly label: Span;
  readonly instructions: { readonly statement: InstructionStatement; readonly offset: number }[];
}

/** Locating a report reads its whole block, and nobody reads past this many. */
const MAX_REPORTS = 200;
const POSITIONED_ERROR = /^(?:error: (?:<stdin>|YAML):(\d+):(\d+):|<stdin>:(\d+):(\d+): error:) (.*)$/;
const OTHER_ERROR = /^(?:LLVM ERROR:|(?:\S+: )*?error:)(?: \S+: error:)?(?: <stdin>:| <unknown>:0:0:)? (\S.*)$/;
const NAMED_FUNCTION = /function:? '?@?([^\s':)]+)/;

/** Finds where in the file each error belongs that llc printed when it read the file from standard input. */
export function locateLlcErrors(
  file: SourceFile,
  stderr: string,
  part: Span = { start: 0, end: file.text.length },
): LocatedError[] {
  const lines = stderr.split(/\r?\n/);
  const reports = readVerifierReports(lines).slice(0, MAX_REPORTS);
  const functions = writtenFunctions(file, part);
  const firstLine = { start: part.start, end: lineEnd(file.text, part.start) };
  if (reports.length > 0) return locateReports(reports, functions, firstLine);

  return lines
    .filter((line) => POSITIONED_ERROR.test(line) || OTHER_ERROR.test(line))
    .slice(0, MAX_REPORTS)
    .map((line) => {
      const [row, column, text] = POSITIONED_ERROR.exec(line)?.slice(1).filter(Boolean) ?? [];
      if (text !== undefined) return { ...tokenAt(file.text, Number(row), Number(column)), message: text };
      const message = OTHER_ERROR.exec(line)?.[1] ?? line;
      return { ...(functions.get(NAMED_FUNCTION.exec(message)?.[1])?.name ?? firstLine), message };
    });
}

function locateReports(
  reports: readonly VerifierReport[],
  functions: ReadonlyMap<string | undefined, WrittenFunction>,
  fallback: Span,
): LocatedError[] {
  // Instructions that print alike give reports that read alike: the nth report is taken for the nth of them.
  const keys = reports.map(({ functionName, block, instruction, operand, message }) =>
    JSON.stringify([functionName, block, instruction, operand, message]),
  );
  return reports.map((report, index) => {
    const written = functions.get(report.functionName);
    // llc numbers blocks by position, which holds until a pass adds or removes one.
    const block = written?.blocks.length === report.dump.size ? written.blocks[report.block ?? -1] : undefined;
    const alike = keys.flatMap((key, other) => (key === keys[index] ? [other] : []));
    const span = block && instructionSpan(report, block, alike.indexOf(index), alike.length);
    if (span !== undefined) return { ...span, message: report.message };

    const message = report.instruction === undefined ? report.message : `${report.message}\nIn: ${report.instruction}`;
    return { ...(block?.label ?? written?.name ?? fallback), message };
  });
}

/** Gives nothing if a pass has changed the block too much to tell, or if several instructions fit. */
function instructionSpan(report: VerifierReport, block: WrittenBlock, nth: number, count: number): Span | undefined {
  if (report.instruction === undefined) return undefined;
  const opcode = opcodeOf(report.instruction);
  const printed = report.dump.get(report.block ?? -1)?.filter((line) => opcodeOf(line) === opcode) ?? [];
  const written = block.instructions.filter(({ statement }) => statement.opcode.text === opcode);
  if (printed.length !== written.length) return undefined;

  const fitting = written.filter((_, index) => written.length === 1 || printed[index] === report.instruction);
  const found = fitting.length === 1 ? fitting[0] : fitting.length === count ? fitting[nth] : undefined;
  return found && shifted(found.statement.operands[report.operand ?? -1] ?? found.statement, found.offset);
}

function writtenFunctions(file: SourceFile, part: Span): Map<string | undefined, WrittenFunction> {
  const functions = new Map<string | undefined, WrittenFunction>();
  file.documents.forEach((document, index) => {
    if (document.kind !== 'function' || document.name === undefined) return;
    const start = file.starts[index] as number;
    if (start < part.start || start >= part.end) return;
    functions.set(document.name.text, { name: shifted(document.name, start), blocks: writtenBlocks(document, start) });
  });
  return functions;
}

function writtenBlocks({ body }: FunctionDocument, start: number): WrittenBlock[] {
  const blocks: WrittenBlock[] = [];
  body.statements.forEach((statement, index) => {
    const offset = start + (body.starts[index] as number);
    if (statement.kind === 'label')
      blocks.push({ label: shifted(statement.id ?? statement, offset), instructions: [] });
    if (statement.kind === 'instruction') blocks.at(-1)?.instructions.push({ statement, offset });
  });
  return blocks;
}

/** llc counts lines by line feeds and columns in bytes, both from 1. */
function tokenAt(text: string, row: number, column: number): Span {
  const before = text.split('\n', Math.max(0, row - 1));
  const first = Math.min(text.length, before.join('\n').length + Math.min(1, before.length));
  const line = text.slice(first, lineEnd(text, first));
  const skipped = Buffer.from(line).toString('utf8', 0, Math.max(0, column - 1)).length;
  const token = /^[^\s,()]*/.exec(line.slice(skipped))?.[0] ?? '';
  return { start: first + skipped, end: first + skipped + token.length };
}
