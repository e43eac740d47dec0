import { posix } from 'node:path';
import {
  CancellationTokenSource,
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  type TreeDataProvider,
} from 'vscode';
import { Command } from '../../shared/commands';
import { Method } from '../../shared/requests';
import type { Server } from '../server';
import { dumpDescription, dumpTooltip, functionDescription, LEGEND } from './labels';
import { askLog, type DumpNode, type FunctionNode, type OpenLog } from './open-log';

export type PipelineNode = FunctionNode | DumpNode;

const VIEW = 'mir-lsp.pipeline';
const HAS_LOG = 'mir-lsp.hasLog';
const BROKEN = new ThemeIcon('error', new ThemeColor('list.errorForeground'));

/** Lists each function's changes at once, and fills in figures and faults as the server finds them. */
export class PipelineTree implements TreeDataProvider<PipelineNode> {
  log: OpenLog | undefined;
  private readonly changes = new EventEmitter<PipelineNode | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = window.createTreeView(VIEW, { treeDataProvider: this, showCollapseAll: true });
  private readonly measured = new WeakSet<FunctionNode>();
  private work = new CancellationTokenSource();

  constructor(private readonly server: Server) {}

  get selected(): DumpNode | undefined {
    return this.view.selection.find((node) => 'owner' in node);
  }

  async show(log: OpenLog | undefined): Promise<void> {
    this.work.cancel();
    this.work = new CancellationTokenSource();
    this.log = log;
    this.view.title = log && posix.basename(log.uri.path);
    this.view.message = LEGEND;
    this.changes.fire(undefined);
    await commands.executeCommand('setContext', HAS_LOG, log !== undefined);
    if (log !== undefined) this.inBackground(() => this.findFaults(log));
  }

  async focus(): Promise<void> {
    await commands.executeCommand(`${VIEW}.focus`);
  }

  async select(node: DumpNode): Promise<void> {
    const isListed = node.owner.log === this.log && this.log.changesOf(node.owner).includes(node);
    if (this.view.visible && isListed) await this.view.reveal(node);
  }

  getChildren(node?: PipelineNode): PipelineNode[] {
    if (node === undefined) return [...(this.log?.functions ?? [])];
    if ('owner' in node) return [];
    if (!this.measured.has(node)) this.inBackground(() => this.measure(node));
    return node.log.changesOf(node);
  }

  getParent(node: PipelineNode): FunctionNode | undefined {
    return 'owner' in node ? node.owner : undefined;
  }

  getTreeItem(node: PipelineNode): TreeItem {
    return 'owner' in node ? dumpItem(node) : functionItem(node);
  }

  dispose(): void {
    this.work.cancel();
    this.view.dispose();
    this.changes.dispose();
  }

  private async measure(node: FunctionNode): Promise<void> {
    this.measured.add(node);
    const { log, index } = node;
    const figures = await askLog(this.server, Method.logFigures, log.uri, { pipeline: index }, this.work.token);
    for (const each of figures ?? []) log.figures.set(each.dump, each);
    this.changes.fire(node);
  }

  private async findFaults(log: OpenLog): Promise<void> {
    const { token } = this.work;
    for (const node of log.functions) {
      const fault = await askLog(this.server, Method.logFirstFault, log.uri, { pipeline: node.index }, token);
      if (token.isCancellationRequested) return;
      if (fault === null) continue;
      log.faults.set(node, fault);
      this.changes.fire(node);
    }
  }

  private inBackground(task: () => Promise<void>): void {
    const { token } = this.work;
    const report = (error: unknown): unknown =>
      token.isCancellationRequested || this.server.error('The pipeline was not completed.', error, false);
    void window.withProgress({ location: { viewId: VIEW } }, () => task().catch(report));
  }
}

function functionItem(node: FunctionNode): TreeItem {
  const { log, entry, index } = node;
  const fault = log.faults.get(node);
  const state = log.functions.length === 1 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
  return Object.assign(new TreeItem(entry.name || 'unnamed function', state), {
    id: `${log.uri.toString()} ${index}`,
    description: functionDescription(entry, fault && log.dumps[fault.dump]?.entry),
    iconPath: fault === undefined ? new ThemeIcon('symbol-function') : BROKEN,
  });
}

function dumpItem(node: DumpNode): TreeItem {
  const { owner, entry } = node;
  const { log } = owner;
  const first = log.faults.get(owner);
  const fault = first?.dump === entry.index ? first : undefined;
  const figures = log.figures.get(entry.index);
  return Object.assign(new TreeItem(entry.label), {
    id: `${log.uri.toString()} ${owner.index} ${entry.index}`,
    description: [fault && 'first broken', dumpDescription(entry, figures)].filter(Boolean).join(' · '),
    tooltip: dumpTooltip(entry, figures, fault),
    iconPath: fault === undefined ? new ThemeIcon('git-commit') : BROKEN,
    contextValue: 'dump',
    command: { title: 'Compare with the Dump Before', command: Command.diffDump, arguments: [node] },
  });
}
