import { Disposable, languages, StatusBarAlignment, window, workspace } from 'vscode';
import { Command } from '../shared/commands';
import { Method } from '../shared/requests';
import { activeMirEditor, cursorOf } from './editor';
import { withoutIcons } from '../shared/plain-text';
import { Refresher } from './refresher';
import type { Server } from './server';
import { releaseLabel, releaseOrigin, stageLabel, stageSummary, subtargetOrigin } from './status-text';

/** Just left of the editor's own items, such as the language. */
const PRIORITY = 101;

/** Shows the release, the subtarget and the stage in force at the cursor. */
export class StatusItem {
  private readonly item = window.createStatusBarItem('target', StatusBarAlignment.Right, PRIORITY);
  private readonly refresher = new Refresher(
    (isCurrent) => this.update(isCurrent),
    (error) => this.server.error('The status item was not updated.', error, false),
  );
  private readonly resources: Disposable;

  constructor(private readonly server: Server) {
    this.resources = Disposable.from(
      this.item,
      this.refresher,
      server.onDidChangeState(() => this.refresh()),
      window.onDidChangeActiveTextEditor(() => this.refresh()),
      window.onDidChangeTextEditorSelection(() => this.refresh()),
      workspace.onDidChangeConfiguration(() => this.refresh()),
      // New diagnostics are the sign that the server has taken in an edit or a setting.
      languages.onDidChangeDiagnostics(() => this.refresh()),
    );
    this.item.name = 'MIR release, subtarget and stage';
    this.item.command = Command.selectTarget;
    this.refresh();
  }

  refresh(): void {
    this.refresher.schedule();
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async update(isCurrent: () => boolean): Promise<void> {
    const editor = this.server.isRunning() ? activeMirEditor() : undefined;
    const status = editor && (await this.server.ask(Method.status, editor.document, { position: cursorOf(editor) }));
    if (!isCurrent()) return;
    if (!status) return this.item.hide();

    const doubt = status.subtargetOrigin === 'guess' ? '?' : '';
    const { stage } = status;
    const parts = [releaseLabel(status), withoutIcons(status.subtarget) + doubt, ...(stage ? [stageLabel(stage)] : [])];
    this.item.text = `$(chip) ${parts.join(' · ')}`;
    this.item.tooltip = [
      `${releaseLabel(status)}: ${releaseOrigin(status)}`,
      `${status.subtarget}: ${subtargetOrigin(status)}`,
      ...(stage ? [stageSummary(stage, status)] : []),
      'Click to switch.',
    ].join('\n');
    this.item.show();
  }
}
