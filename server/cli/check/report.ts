import { BATCH_CAPS, capped } from '../../ide/cap';
import { diagnoseOnce, refusal } from '../../ide/diagnostics';
import { indexAt } from '../../syntax/span';
import { partsMeantToFail } from '../../target/context/meant-to-fail';
import { logFault, setFaultLog } from '../../verify/faults';
import { CommandError } from '../arguments';
import { readFileOrLog, type Input } from '../files';
import { tallyOf, type Outcome, type Tally } from '../formats/summary';
import { diagnoseLog } from '../log-check';
import { complaint } from '../output';
import type { Source } from '../paths';
import type { Plan } from './plan';

/** All that `check` has to say about one file, as plain data that can pass between threads. */
export interface Report {
  readonly outcome: Outcome;
  readonly text: string;
  /** For standard error. */
  readonly complaints: string;
  readonly tally: Tally;
}

export function reportOn(source: Source, plan: Plan): Report {
  // One cause often makes every function fail alike.
  const faults = new Set<string>();
  const outerLog = setFaultLog((message) => faults.add(`${message}\n`));
  const complaints = (): string => complaint(`while checking ${source.name}:`) + [...faults].join('');
  try {
    const report = examine(source, plan);
    return faults.size === 0 ? report : { ...report, outcome: 'failed', complaints: complaints() };
  } catch (thrown) {
    if (thrown instanceof CommandError) return emptyReport('failed', complaint(thrown.message));
    logFault('the command', thrown);
    return emptyReport('failed', complaints());
  } finally {
    setFaultLog(outerLog);
  }
}

export function emptyReport(outcome: Outcome, complaints = ''): Report {
  return { outcome, text: '', complaints, tally: tallyOf([]) };
}

function examine({ name, path }: Source, plan: Plan): Report {
  const input = readFileOrLog(name, plan.options, { onDisk: path });
  try {
    return examineInput(input, plan);
  } finally {
    input.close();
  }
}

function examineInput(input: Input, { format, severities, lit }: Plan): Report {
  const parts = lit ? partsMeantToFail(input.snapshot.file) : [];
  if (lit && input.snapshot.log === undefined && parts.every(({ fails }) => fails)) return emptyReport('meant to fail');

  const starts = parts.map(({ start }) => start);
  const diagnose = input.snapshot.log === undefined ? diagnoseOnce : diagnoseLog;
  const diagnostics = (input.refusal === undefined ? diagnose(input.snapshot) : [refusal(input.refusal)]).filter(
    ({ severity, start }) => severities.includes(severity) && parts[indexAt(starts, start)]?.fails !== true,
  );
  const text = format.file(input, capped(diagnostics, BATCH_CAPS));
  return { outcome: 'checked', text, complaints: '', tally: tallyOf(diagnostics) };
}
