// A bug in one rule or request must cost only itself.
import { TableError } from '../target/table/container';

type FaultLog = (message: string) => void;

let log: FaultLog = (message) => console.error(message);

/** Sends reports of internal faults elsewhere than standard error. Gives the log that took them so far. */
export function setFaultLog(newLog: FaultLog): FaultLog {
  const oldLog = log;
  log = newLog;
  return oldLog;
}

export function logFault(where: string, thrown: unknown): void {
  if (thrown instanceof TableError) return log(`mir-lsp: ${thrown.message}`);
  log(`mir-lsp: internal error in ${where}: ${thrown instanceof Error ? thrown.stack : String(thrown)}`);
}
