import {
  ProgressType,
  WorkDoneProgressCreateRequest,
  type WorkDoneProgressBegin,
  type WorkDoneProgressEnd,
  type WorkDoneProgressReport,
} from 'vscode-languageserver';
import { verificationOf } from '../ide/log/verify';
import type { Snapshot } from '../ide/snapshot';
import type { Session } from './session';

/** A log that is verified within this time shows no progress. */
const INTERVAL_MS = 300;
const PROGRESS = new ProgressType<WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd>();

let count = 0;

/** Waits for work on a snapshot. If that is a log, the client meanwhile shows how much of it is verified. */
export async function withLogProgress<Result>(
  session: Session,
  snapshot: Snapshot,
  work: Promise<Result>,
): Promise<Result> {
  if (snapshot.log === undefined || session.capabilities.window?.workDoneProgress !== true) return work;
  const { connection } = session;
  const token = `mir-lsp/log/${count++}`;
  let begun: Promise<boolean> | undefined;
  const send = (value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): Promise<void> =>
    connection.sendProgress(PROGRESS, token, value);
  const timer = setInterval(() => {
    const percentage = Math.min(100, Math.floor(100 * verificationOf(snapshot).progress));
    const state = { percentage, message: `${percentage}%` };
    if (begun !== undefined)
      return void begun.then((isShown) => (isShown ? send({ kind: 'report', ...state }) : undefined));
    begun = connection
      .sendRequest(WorkDoneProgressCreateRequest.type, { token })
      .then(() => send({ kind: 'begin', title: 'Verifying the log', ...state }))
      .then(
        () => true,
        () => false,
      );
  }, INTERVAL_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    void begun?.then((isShown) => (isShown ? send({ kind: 'end' }) : undefined));
  }
}
