import { Diagnostic, Disposable, languages, workspace, type Range, type TextDocument } from 'vscode';
import { SETTINGS_SECTION } from '../../shared/settings';

/** The settings that choose the target or the llc. */
const DECIDING_SETTINGS = ['llvm', 'mtriple', 'march', 'mcpu', 'mattr', 'subtargetIndex', 'llc.path'];

/** What llc has reported. Its word holds only for the text that it read and the target that it had. */
export class LlcErrors {
  private readonly shown = languages.createDiagnosticCollection('llc');
  private readonly latest = new WeakMap<TextDocument, Diagnostic[]>();
  private readonly resources = Disposable.from(
    this.shown,
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.forget(document);
    }),
    workspace.onDidCloseTextDocument((document) => this.forget(document)),
    workspace.onDidChangeConfiguration((change) => {
      for (const document of workspace.textDocuments) {
        const matters = (name: string): boolean => change.affectsConfiguration(`${SETTINGS_SECTION}.${name}`, document);
        if (DECIDING_SETTINGS.some(matters)) this.forget(document);
      }
    }),
  );

  /** An empty list that replaces the document's. */
  begin(document: TextDocument): Diagnostic[] {
    const errors: Diagnostic[] = [];
    this.forget(document);
    this.latest.set(document, errors);
    return errors;
  }

  /** Adds to the list and shows it, unless it is outdated. `target` sets this run apart from the list's others. */
  add(
    document: TextDocument,
    errors: Diagnostic[],
    found: readonly { range: Range; message: string }[],
    target: string,
  ): void {
    if (this.latest.get(document) !== errors) return;
    for (const { range, message } of found) {
      const same = errors.find((other) => other.message === message && other.range.isEqual(range));
      if (same === undefined)
        errors.push(Object.assign(new Diagnostic(range, message), { source: 'llc', code: target || undefined }));
      else if (same.code !== undefined && target !== '') same.code = `${same.code}, ${target}`;
    }
    this.shown.set(document.uri, errors);
  }

  forget(document: TextDocument): void {
    this.latest.delete(document);
    this.shown.delete(document.uri);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
