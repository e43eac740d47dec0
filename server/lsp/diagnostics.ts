import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import {
  DiagnosticSeverity,
  DiagnosticTag,
  DocumentDiagnosticRequest,
  LSPErrorCodes,
  ResponseError,
  type Diagnostic as LspDiagnostic,
  type DocumentDiagnosticParams,
  type FullDocumentDiagnosticReport,
} from 'vscode-languageserver';
import type { Severity } from '../../shared/settings';
import { capped, EDITOR_CAPS } from '../ide/cap';
import { diagnose, type Diagnostic } from '../ide/diagnostics';
import { interimDiagnostics } from '../ide/interim';
import { PRODUCT } from '../ide/version';
import { logFault } from '../verify/faults';
import { withLogProgress } from './log-progress';
import type { OpenDocument } from './open-document';
import type { Session } from './session';
import { advance, inSlices } from './slices';

/** The protocol library hands over a waiting message within so many turns. Of a burst of edits, only the last is parsed. */
const TURNS_BETWEEN_MESSAGES = 3;
/** An analysis that ends within this time is pushed once, with no interim result before it. */
const PROMPT_MS = 3;
/** In a longer file that would only delay the interim result. */
const PROMPT_LENGTH = 200_000;
/** A long analysis waits for this pause in the typing, as the next key would throw it away. */
const PAUSE_MS = 300;
/** A short one waits only for the client to take the interim result, for which it may need the same core. */
const BREATH_MS = 5;

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** What the client shows for a document. */
interface Shown {
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
  /** Where the user last typed. */
  readonly focus: number;
}

/** Both together would double every finding, so pull is offered only to a client that has nothing else. */
export function pullsDiagnostics({ capabilities: { textDocument } }: Session): boolean {
  return textDocument?.publishDiagnostics === undefined && textDocument?.diagnostic !== undefined;
}

export class Diagnostics {
  private readonly shown = new WeakMap<OpenDocument, Shown>();

  constructor(private readonly session: Session) {
    const pull = session.guarded((params: DocumentDiagnosticParams, token) =>
      this.pull(params.textDocument.uri, () => token.isCancellationRequested),
    );
    session.connection.onRequest(DocumentDiagnosticRequest.method, pull);
  }

  /** Pushes a document's diagnostics as they become known, unless it changes first. */
  refresh(document: OpenDocument): void {
    if (!pullsDiagnostics(this.session)) this.push(document).catch((thrown) => logFault('diagnostics', thrown));
  }

  clear(uri: string): void {
    if (!pullsDiagnostics(this.session)) void this.session.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  private async push(document: OpenDocument): Promise<void> {
    const { generation } = document;
    const isCurrent = (): boolean => document.generation === generation && this.session.state === 'running';
    for (let turn = 0; turn < TURNS_BETWEEN_MESSAGES && isCurrent(); turn++) await nextTurn();
    if (!isCurrent()) return;
    const { snapshot } = document;
    const last = this.shown.get(document);
    const interim =
      last !== undefined && last.text !== snapshot.text
        ? interimDiagnostics(snapshot, last.text, last.diagnostics)
        : undefined;
    const focus = interim?.edited.start ?? last?.focus ?? 0;
    const send = (diagnostics: Diagnostic[]): Promise<void> => {
      this.shown.set(document, { text: snapshot.text, diagnostics, focus });
      const { uri, version } = document;
      return this.session.connection.sendDiagnostics({
        uri,
        version,
        diagnostics: diagnostics.map((each) => this.convert(document, each)),
      });
    };

    const steps = diagnose(snapshot);
    const prompt = snapshot.text.length <= PROMPT_LENGTH ? advance(steps, PROMPT_MS) : undefined;
    if (prompt?.done !== true && interim !== undefined) {
      await send(interim.diagnostics);
      await sleep(snapshot.functionAt(focus)?.model.isQuickToCheck === false ? PAUSE_MS : BREATH_MS);
    }
    const result =
      prompt?.done === true ? prompt : await withLogProgress(this.session, snapshot, inSlices(steps, isCurrent));
    if (result !== undefined) await send(capped(result.value, EDITOR_CAPS, focus));
  }

  /** An edit starts the work afresh, so that the answer is always a finished list. */
  private async pull(uri: string, isCancelled: () => boolean): Promise<FullDocumentDiagnosticReport> {
    for (
      let document = this.session.documents.get(uri);
      document !== undefined;
      document = this.session.documents.get(uri)
    ) {
      if (isCancelled()) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'cancelled');
      const open = document;
      const { generation } = open;
      const work = inSlices(diagnose(open.snapshot), () => !isCancelled() && open.generation === generation);
      const result = await withLogProgress(this.session, open.snapshot, work);
      if (result !== undefined)
        return { kind: 'full', items: capped(result.value, EDITOR_CAPS).map((each) => this.convert(open, each)) };
    }
    return { kind: 'full', items: [] };
  }

  private convert(document: OpenDocument, diagnostic: Diagnostic): LspDiagnostic {
    const { code, message, severity, related, rule } = diagnostic;
    const { textDocument } = this.session.capabilities;
    const support = textDocument?.publishDiagnostics ?? textDocument?.diagnostic;
    const converted: LspDiagnostic = {
      range: document.rangeOf(diagnostic),
      severity: SEVERITIES[severity],
      code,
      source: PRODUCT.name,
      message,
    };
    if (related.length > 0 && support?.relatedInformation === true) {
      converted.relatedInformation = related.map((place) => ({
        location: { uri: document.uri, range: document.rangeOf(place) },
        message: place.message,
      }));
    }
    if (rule?.unnecessary === true && support?.tagSupport !== undefined) converted.tags = [DiagnosticTag.Unnecessary];
    return converted;
  }
}
