// Reads what llc's machine verifier prints: a dump of the function, then one paragraph for each fault.

export interface VerifierReport {
  readonly message: string;
  readonly functionName: string | undefined;
  /** The printed instructions of each block, by llc's number for it. */
  readonly dump: ReadonlyMap<number, readonly string[]>;
  readonly block: number | undefined;
  /** Printed as in the dump. */
  readonly instruction: string | undefined;
  readonly operand: number | undefined;
}

const HEADING = /^\*\*\* Bad machine code: (.*) \*\*\*$/;
const FIELD = /^- ([a-z. ]+?)(?: (\d+))?:\s*(.*)$/;
/** With live intervals, labels and instructions follow a slot index such as `16B`. */
const LABEL = /^(?:\d+B\s+)?bb\.(\d+)/;
const NO_INSTRUCTION = /^(?:$|;|\}|successors:|liveins:)/;
const END_OF_REPORT = /^(?:$|LLVM ERROR:|# |\*\*\*)/;

export function readVerifierReports(lines: readonly string[]): VerifierReport[] {
  const reports: VerifierReport[] = [];
  let dump = new Map<number, string[]>();
  let block: string[] | undefined;
  lines.forEach((line, index) => {
    const heading = HEADING.exec(line)?.[1];
    const label = LABEL.exec(line)?.[1];
    if (heading !== undefined) reports.push(readReport(heading, lines, index + 1, dump));
    else if (line.startsWith('# Machine code for function')) dump = new Map();
    else if (line.startsWith('# End machine code')) block = undefined;
    else if (label !== undefined) dump.set(Number(label), (block = []));
    else if (!NO_INSTRUCTION.test(line.trim())) block?.push(normalized(line));
  });
  return reports;
}

/** Registers, flags and types are all in lower case, so the opcode is the first word with a capital. */
export function opcodeOf(printed: string): string | undefined {
  return /(?:^| )([a-z\d]*[A-Z]\w*)(?= |$)/.exec(printed.replace(/^\d+B /, ''))?.[1];
}

function readReport(
  heading: string,
  lines: readonly string[],
  first: number,
  dump: VerifierReport['dump'],
): VerifierReport {
  const message = [heading];
  const fields = new Map<string, string>();
  for (let index = first; !END_OF_REPORT.test(lines[index] ?? ''); index++) {
    const line = lines[index] as string;
    const [, name, number, value] = FIELD.exec(line) ?? [];
    if (name === undefined || value === undefined) message.push(normalized(line));
    else if (name.endsWith('register')) message.push(`${name}: ${value}`);
    else fields.set(name, number ?? value);
  }
  const block = /^%bb\.(\d+)/.exec(fields.get('basic block') ?? '')?.[1];
  const instruction = fields.get('instruction');
  return {
    message: message.join('\n'),
    functionName: fields.get('function'),
    dump,
    block: block === undefined ? undefined : Number(block),
    instruction: instruction === undefined ? undefined : normalized(instruction),
    operand: fields.has('operand') ? Number(fields.get('operand')) : undefined,
  };
}

export function normalized(line: string): string {
  return line.trim().replace(/\s+/g, ' ').replace(/ \{$/, '');
}
