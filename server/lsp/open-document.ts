import { fileURLToPath } from 'node:url';
import {
  ErrorCodes,
  ResponseError,
  type Position,
  type Range,
  type TextDocumentContentChangeEvent,
  type TextDocumentItem,
  type TextEdit,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { TargetOptions } from '../../shared/settings';
import { Snapshot, type Options } from '../ide/snapshot';
import { applyEdits, type Span, type TextEdit as OffsetEdit } from '../syntax/span';
import { findCheckoutRoot, readCheckout } from '../target/checkout';

/** A document that the client has open, and the conversion between its positions and the service's offsets. */
export class OpenDocument {
  readonly uri: string;
  /** Grows whenever results for it go stale: on an edit, a change of options, and when it closes. */
  generation = 0;
  /** What `mir-lsp/setTarget` has set. */
  overrides: TargetOptions = {};
  private readonly content: TextDocument;
  private readonly checkoutRoot: string | undefined;
  private latest: { readonly snapshot: Snapshot; readonly generation: number } | undefined;

  constructor(
    item: TextDocumentItem,
    private readonly options: () => Options,
  ) {
    this.uri = item.uri;
    this.checkoutRoot = checkoutRootOf(item.uri);
    this.content = TextDocument.create(item.uri, item.languageId, item.version, item.text);
  }

  get version(): number {
    return this.content.version;
  }

  /** Made when first asked for, so that a burst of edits is parsed once. */
  get snapshot(): Snapshot {
    if (this.latest?.generation !== this.generation) {
      // Read anew each time, as a change of branch changes it.
      const checkout = this.checkoutRoot === undefined ? undefined : readCheckout(this.checkoutRoot);
      const picked = this.overrides.mcpu !== undefined || this.overrides.subtargetIndex !== undefined;
      const snapshot = new Snapshot(
        this.content.getText(),
        { ...this.options(), ...this.overrides, picked, checkout },
        this.latest?.snapshot,
      );
      this.latest = { snapshot, generation: this.generation };
    }
    return this.latest.snapshot;
  }

  change(changes: TextDocumentContentChangeEvent[], version: number): void {
    TextDocument.update(this.content, this.asOneChange(changes) ?? changes, version);
    this.generation++;
  }

  offsetAt(position: Position | undefined): number {
    if (typeof position?.line !== 'number' || typeof position.character !== 'number')
      throw new ResponseError(ErrorCodes.InvalidParams, 'a position needs a line and a character');
    return this.content.offsetAt(position);
  }

  spanOf(range: Range | undefined): Span {
    return { start: this.offsetAt(range?.start), end: this.offsetAt(range?.end) };
  }

  positionAt(offset: number): Position {
    return this.content.positionAt(offset);
  }

  rangeOf({ start, end }: Span): Range {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  editOf(edit: OffsetEdit): TextEdit {
    return { range: this.rangeOf(edit), newText: edit.text };
  }

  /** Each change copies the whole text. Editors send a rename's changes last first, so all can be made in one copy. */
  private asOneChange(
    changes: readonly TextDocumentContentChangeEvent[],
  ): TextDocumentContentChangeEvent[] | undefined {
    if (changes.length < 2) return undefined;
    const edits: OffsetEdit[] = [];
    for (const change of changes) {
      if (!('range' in change)) return undefined;
      const edit = { ...this.spanOf(change.range), text: change.text };
      if (edit.start > edit.end || edit.end >= (edits.at(-1)?.start ?? Infinity)) return undefined;
      edits.push(edit);
    }
    return [{ text: applyEdits(this.content.getText(), edits) }];
  }
}

function checkoutRootOf(uri: string): string | undefined {
  try {
    return findCheckoutRoot(fileURLToPath(uri));
  } catch {
    // It names no file of this machine.
    return undefined;
  }
}
