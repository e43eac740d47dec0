import { unescape } from 'node:querystring';
import { DidChangeConfigurationNotification, MessageType, type InitializeParams } from 'vscode-languageserver';
import { SETTINGS_SECTION } from '../../shared/settings';
import { logFault } from '../verify/faults';
import type { Session } from './session';
import { fieldsOf, isAbsent, readSettings } from './settings';

const FILE_URI = /^file:(?:\/\/([^/]*))?(\/.*)$/is;
const DRIVE = /^\/(?=[a-z]:)/i;

/** Keeps a session's options in step with what its client says. */
export class Configuration {
  private readonly folder: string;
  private readonly initial: Record<string, unknown>;
  private appliedText: string | undefined;
  private problems = new Set<string>();
  /** Until the client has finished starting, it may have no handler for a warning. */
  private following = false;

  constructor(
    private readonly session: Session,
    { initializationOptions, workspaceFolders, rootUri }: InitializeParams,
    private readonly onChange: () => void,
  ) {
    this.folder = folderOf(workspaceFolders?.[0]?.uri ?? rootUri ?? '') ?? process.cwd();
    this.initial = fieldsOf(fieldsOf(initializationOptions)[SETTINGS_SECTION] ?? initializationOptions);
    this.apply(undefined);
  }

  follow(): void {
    const { connection, capabilities } = this.session;
    this.following = true;
    for (const problem of this.problems) this.session.tell(MessageType.Warning, problem);
    const fail = (thrown: unknown): void => logFault('reading the settings', thrown);
    const ask = (): void => {
      if (capabilities.workspace?.configuration !== true) return;
      connection.workspace.getConfiguration(SETTINGS_SECTION).then((sent) => sent && this.apply(sent), fail);
    };
    connection.onDidChangeConfiguration(({ settings }) => {
      const sent = fieldsOf(settings)[SETTINGS_SECTION];
      if (sent === undefined) ask();
      else this.apply(sent);
    });
    if (capabilities.workspace?.didChangeConfiguration?.dynamicRegistration === true) {
      connection.client.register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION }).catch(fail);
    }
    ask();
  }

  private apply(sent: unknown): void {
    const { session } = this;
    // A client that cannot be asked has no other way to take a setting back than to send all the others.
    const keepsInitial = isAbsent(sent) || session.capabilities.workspace?.configuration === true;
    const given = Object.entries(fieldsOf(sent)).filter(([, value]) => value !== null);
    const settings = { ...(keepsInitial && this.initial), ...Object.fromEntries(given) };
    const text = JSON.stringify(settings);
    if (text === this.appliedText) return;
    this.appliedText = text;

    const known = this.problems;
    this.problems = new Set();
    session.options = readSettings(settings, this.folder, (problem) => this.problems.add(problem));
    for (const problem of this.problems) {
      if (this.following && !known.has(problem)) session.tell(MessageType.Warning, problem);
    }
    this.onChange();
  }
}

/** `fileURLToPath` throws on a host and on a bare `%`, both of which editors send. */
function folderOf(uri: string): string | undefined {
  const [, host = '', written] = FILE_URI.exec(uri) ?? [];
  if (written === undefined) return undefined;
  const path = unescape(written);
  // The server runs where the files are, so a host matters only as that of a Windows share.
  if (process.platform !== 'win32') return path;
  return host === '' || DRIVE.test(path) ? path.replace(DRIVE, '') : `//${host}${path}`;
}
