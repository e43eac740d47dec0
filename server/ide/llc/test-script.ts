import type { TestBranch, TestPart, TestScript } from '../../../shared/lit';
import type { Position, Range } from '../../../shared/requests';
import { readLitTest, type RunLine } from '../../syntax/lit/test';
import type { Name, Span } from '../../syntax/span';
import { nextLineStart } from '../../syntax/text';
import { splitParts, type PartRange } from '../../target/context/parts';
import type { Snapshot } from '../snapshot';

export function testScriptOf(snapshot: Snapshot): TestScript {
  const { runs, requires, unsupported, xfail, refusal } = readLitTest(snapshot.file);
  const lines = new Map<number, { range: Range; branches: TestBranch[] }>();
  for (const run of runs) {
    const line = lines.get(run.start) ?? { range: rangeOf(snapshot, run), branches: [] };
    line.branches.push(branchOf(run));
    lines.set(run.start, line);
  }
  return {
    runs: [...lines.values()],
    parts: splitParts(snapshot.file).flatMap((part) => partOf(snapshot, part) ?? []),
    requires: texts(requires),
    unsupported: texts(unsupported),
    xfail: texts(xfail),
    refusal: refusal && `lit would refuse line ${snapshot.lines.lineOf(refusal.start) + 1}: ${refusal.fault}`,
  };
}

/** Nothing for a file that is not split. */
export function partOf(snapshot: Snapshot, { name, span }: PartRange): TestPart | undefined {
  if (name === undefined) return undefined;
  return { name, range: rangeOf(snapshot, { start: nextLineStart(snapshot.text, span.start), end: span.end }) };
}

function branchOf({ assumptions, unexpanded, pipelines }: RunLine): TestBranch {
  return {
    assumptions,
    unexpanded: texts(unexpanded),
    pipelines: pipelines.map(({ after, commands }) => ({
      after,
      commands: commands.map((command) => ({
        wrappers: texts(command.wrappers),
        expects: command.expects,
        program: command.program.text,
        arguments: texts(command.arguments),
        redirections: command.redirections.map(({ operator, target }) => ({ operator, target: target.text })),
      })),
    })),
  };
}

function texts(names: readonly Name[]): string[] {
  return names.map(({ text }) => text);
}

function rangeOf({ lines }: Snapshot, { start, end }: Span): Range {
  const positionOf = (offset: number): Position => {
    const line = lines.lineOf(offset);
    return { line, character: offset - lines.startOf(line) };
  };
  return { start: positionOf(start), end: positionOf(end) };
}
