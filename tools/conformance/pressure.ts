// Compares register pressure with what llc's `amdgpu-print-rp` reports, instruction by instruction.
import { computePressure } from '../../server/analysis/pressure';
import { Snapshot } from '../../server/ide/snapshot';
import type { MachineFunction } from '../../server/ir/function';
import { finish } from '../../server/ir/steps';
import type { Llc } from './llc';
import type { Sample } from './sample';
import type { Tally } from './tally';

export const PRESSURE = 'pressure';

/** An instruction's line of the report, and the line after it and any debug instructions. */
const ROW = /^ {4}(\d+) +(\d+) +(\S.*)\n(?: +DBG_.*\n)* {4}(\d+) +(\d+) *$/gm;
const GENERAL_REGISTER = /\$[sva]gpr\d\w*/g;

interface Row {
  readonly text: string;
  readonly at: string;
  readonly after: string;
}

export function comparePressure(llc: Llc, tally: Tally, sample: Sample): void {
  // llc adds the peak of the `av` classes to that of the VGPRs, though one may come before an instruction and one after.
  const text = sample.text.replace(/(?<=:|class: )av_(\d+)/g, (_, bits) =>
    bits === '32' ? 'vgpr_32' : `vreg_${bits}`,
  );
  // It counts only virtual registers.
  const snapshot = new Snapshot(text.replace(GENERAL_REGISTER, '$$noreg'), sample.target);
  if (snapshot.parts[0]?.context.target.architecture !== 'amdgpu') return;
  const answer = llc.run('amdgpu-print-rp', text, sample.target);
  const reports = answer.printed === undefined ? undefined : readReports(answer.log);
  for (const { model } of snapshot.functions()) {
    if (model.fn.registers.length === 0) continue;
    const name = model.document.name?.text ?? '';
    const rows = reports?.get(name);
    const difference = rows && findDifference(model.fn, rows);
    if (rows === undefined) tally.add(PRESSURE, 'rejected');
    else if (difference === undefined) tally.add(PRESSURE, 'same');
    else tally.add(PRESSURE, 'different', [`${sample.label} ${name}`, difference]);
  }
}

function readReports(log: string): Map<string, Row[]> {
  const reports = new Map<string, Row[]>();
  for (const report of log.split(/^---\nname: /m).slice(1)) {
    const rows = Array.from(report.matchAll(ROW), ([, sgprs, vgprs, text = '', sgprsAfter, vgprsAfter]) => ({
      text,
      at: `${sgprs} ${vgprs}`,
      after: `${sgprsAfter} ${vgprsAfter}`,
    }));
    reports.set(report.slice(0, report.indexOf('\n')), rows);
  }
  return reports;
}

function findDifference(fn: MachineFunction, rows: readonly Row[]): string | undefined {
  const pressure = finish(computePressure(fn));
  const listed = fn.instructions.filter(({ bundle, opcode }) => bundle === undefined && !opcode.is.debug);
  if (listed.length !== rows.length) return `llc lists ${rows.length} instructions of ${listed.length}`;
  for (const [index, instruction] of listed.entries()) {
    // At a PHI llc counts the inputs of all edges, and says itself that this contradicts its live intervals.
    let last = index;
    while (instruction.isPhi && listed[last]?.next?.isPhi === true) last++;
    const row = rows[last] as Row;
    const theirs = instruction.isPhi ? row.after : row.at;
    const { sgpr, vgpr, agpr } = pressure.at(instruction);
    // Its one column for vector registers holds the fuller file.
    const ours = `${sgpr} ${Math.max(vgpr, agpr)}`;
    if (ours !== theirs) return `SGPRs and VGPRs are ${theirs} for llc and ${ours} for us at ${rows[index]?.text}`;
  }
  return undefined;
}
