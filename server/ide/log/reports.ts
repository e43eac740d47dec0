// Links each "Bad machine code" report to its operand in the dump before it.
import type { Instruction } from '../../ir/instruction';
import type { MachineFunction } from '../../ir/function';
import type { Dump } from '../../syntax/log/model';
import { shifted, type Span } from '../../syntax/span';
import { lineEnd, lineStart } from '../../syntax/text';
import { normalized, readVerifierReports, type VerifierReport } from '../llc/verifier-output';
import type { Log } from './log';

export interface LinkedReport {
  readonly message: string;
  /** Its first line, and its whole paragraph. Spans are absolute. */
  readonly heading: Span;
  readonly paragraph: Span;
  /** The operand, or what the report has of instruction, block and function. */
  readonly place: Span;
  /** Whether other instructions of the block read the same, so that `place` is only the first that fits. */
  readonly isAmbiguous: boolean;
}

const MAX_REPORTS = 500;
const LONGEST_REPORT = 64 * 1024;
const END_OF_REPORT = /(?:\r\n|\n|\r(?!\n))(?=[\r\n]|LLVM ERROR:|# |\*\*\*|$)/;

export function linkReports(log: Log, dump: Dump, fn: MachineFunction): LinkedReport[] {
  const read = dump.reports.slice(0, MAX_REPORTS).flatMap((start) => {
    const [text = ''] = log.text.slice(start, start + LONGEST_REPORT).split(END_OF_REPORT, 1);
    const [report] = readVerifierReports(text.split(/\r\n?|\n/));
    if (report?.functionName !== dump.pipeline.name) return [];
    const key = JSON.stringify([report.message, report.block, report.instruction, report.operand]);
    return { report, key, heading: { start, end: start + lineEnd(text, 0) }, end: start + text.length };
  });
  return read.map(({ report, key, heading, end }, index) => {
    const fitting = fittingInstructions(fn, report);
    // As many equal reports as equal instructions are one for each.
    const alike = read.flatMap((other, at) => (other.key === key ? at : []));
    const isOneEach = alike.length === fitting.length;
    const instruction = fitting[isOneEach ? alike.indexOf(index) : 0];
    const operand = instruction?.syntax?.operands[report.operand ?? -1];
    const place =
      (operand && instruction.spanOf(operand)) ??
      instruction?.span ??
      fn.blocksByNumber.get(report.block ?? -1)?.labelSpan ??
      (fn.document.name as Span);
    return {
      message: report.message.replaceAll('\n', '; '),
      heading,
      paragraph: { start: heading.start, end },
      place: shifted(place, dump.start),
      isAmbiguous: fitting.length > 1 && !isOneEach,
    };
  });
}

/** Where the report that holds an offset points. */
export function reportTargetAt(log: Log, offset: number): Span | undefined {
  const dump = log.dumpUpTo(offset);
  const placed = dump !== undefined && dump.reports.length > 0 && offset >= dump.end && log.functionOf(dump);
  if (!placed) return undefined;
  return linkReports(log, dump, placed.model.fn).find(
    ({ paragraph }) => paragraph.start <= offset && offset <= paragraph.end,
  )?.place;
}

function fittingInstructions(fn: MachineFunction, { block, instruction }: VerifierReport): Instruction[] {
  if (instruction === undefined) return [];
  const { text } = fn.document;
  const candidates = fn.blocksByNumber.get(block ?? -1)?.instructions() ?? fn.instructions;
  const printed = ({ span }: Instruction): string =>
    normalized(text.slice(lineStart(text, span.start), lineEnd(text, span.start)));
  // A member of a bundle has a slot index in the report, but none in the dump.
  const bare = (line: string): string => line.replace(/^\d+B /, '');
  const exact = candidates.filter((each) => printed(each) === instruction);
  return exact.length > 0 ? exact : candidates.filter((each) => bare(printed(each)) === bare(instruction));
}
