import type { Settings } from '../../shared/settings';
import { LineIndex, type Lines } from '../syntax/lines';
import type { LogFile } from '../syntax/log/file';
import { textInMemory, type Dump } from '../syntax/log/model';
import { startsLog } from '../syntax/log/recognise';
import { parseFile } from '../syntax/parse';
import { applyEdits, indexAt, type Span, type TextEdit } from '../syntax/span';
import type { FunctionDocument, ModuleDocument, SourceFile } from '../syntax/tree';
import type { ContextOptions, FilePart } from '../target/context/model';
import { resolveParts } from '../target/context/resolve';
import { FunctionModel } from './function-model';
import { LOG_TOO_LARGE, MAX_OPEN_LOG_LENGTH, refusalOf, refusalOfPrefixedLog, TOO_MANY_DUMPS } from './limits';
import { Log } from './log/log';

export type Options = ContextOptions & Omit<Settings, 'tables'>;

/** A function, with the span of its document in the file. */
export interface PlacedFunction extends Span {
  readonly model: FunctionModel;
  readonly part: FilePart;
  /** In a log, where it stands among the passes. */
  readonly dump?: Dump;
}

/** One version of a file. Offsets that go in or out of the service are absolute. */
export class Snapshot {
  /** Empty for a log that stays on disk. */
  readonly text: string;
  /** A log has no documents in `file`: its functions are parsed one by one, when they are asked for. */
  readonly log: Log | undefined;
  /** Why the text was not parsed; it then has no documents. */
  readonly refusal: string | undefined;
  readonly file: SourceFile;
  readonly parts: readonly FilePart[];
  private readonly models: WeakMap<FunctionDocument, FunctionModel>;
  private partStarts: number[] | undefined;
  private lineIndex: Lines | undefined;

  /** Whatever of `previous` the new text and options leave valid is kept. */
  constructor(
    source: string | LogFile,
    readonly options: Options = {},
    previous?: Snapshot,
  ) {
    const text = (this.text = typeof source === 'string' ? source : '');
    if (typeof source !== 'string') this.log = new Log((this.lineIndex = source), options);
    else if (startsLog(text) !== true) this.refusal = refusalOf(text);
    else if (text.length > MAX_OPEN_LOG_LENGTH) this.refusal = LOG_TOO_LARGE;
    else this.log = new Log(textInMemory(text), options);
    if (this.log?.index.overflows === true) [this.log, this.refusal] = [undefined, TOO_MANY_DUMPS];
    if (this.log?.index.dumps.length === 0) {
      for (const piece of this.log.text.pieces()) this.refusal ??= refusalOfPrefixedLog(piece);
      if (this.refusal !== undefined) this.log = undefined;
    }
    this.options = this.log?.options ?? options;
    this.file = parseFile(this.refusal === undefined && this.log === undefined ? text : '', previous?.file);
    this.parts = resolveParts(this.file, options, previous?.parts);
    this.models = previous?.models ?? new WeakMap();
  }

  get lines(): Lines {
    return (this.lineIndex ??= new LineIndex(this.text));
  }

  /** The version after the edits. */
  edited(edits: readonly TextEdit[], options = this.options): Snapshot {
    return new Snapshot(applyEdits(this.text, edits), options, this);
  }

  /** The functions whose documents meet `span`; by default all. */
  functions(span: Span = { start: 0, end: Number.MAX_SAFE_INTEGER }): PlacedFunction[] {
    if (this.log !== undefined) return this.log.functions(span);
    const { starts } = this.file;
    const functions: PlacedFunction[] = [];
    for (let index = Math.max(0, indexAt(starts, span.start)); (starts[index] ?? Infinity) <= span.end; index++) {
      const placed = this.functionOf(index);
      if (placed !== undefined) functions.push(placed);
    }
    return functions;
  }

  functionAt(offset: number): PlacedFunction | undefined {
    if (this.log !== undefined) return this.log.functions({ start: offset, end: offset })[0];
    return this.functionOf(indexAt(this.file.starts, offset));
  }

  partAt(offset: number): FilePart | undefined {
    const dump = this.log?.dumpUpTo(offset) ?? this.log?.index.dumps[0];
    if (dump !== undefined) return this.log?.partOf(dump.pipeline);
    return this.partOf(indexAt(this.file.starts, offset)) ?? this.parts[0];
  }

  /** A part's IR module, with the offset of its document. */
  moduleOf(part: FilePart): { readonly document: ModuleDocument; readonly start: number } | undefined {
    for (let index = part.first; index < part.last; index++) {
      const document = this.file.documents[index];
      if (document?.kind === 'module') return { document, start: this.file.starts[index] as number };
    }
    return undefined;
  }

  private partOf(index: number): FilePart | undefined {
    const part = this.parts[indexAt((this.partStarts ??= this.parts.map(({ first }) => first)), index)];
    return part !== undefined && index < part.last ? part : undefined;
  }

  private functionOf(index: number): PlacedFunction | undefined {
    const document = this.file.documents[index];
    const part = this.partOf(index);
    if (document?.kind !== 'function' || part === undefined || part.context.foreign) return undefined;
    let model = this.models.get(document);
    if (model?.context.file !== part.context) {
      model = new FunctionModel(document, part.context.forFunction(document.name?.text));
      this.models.set(document, model);
    }
    const start = this.file.starts[index] as number;
    return { start, end: start + document.text.length, model, part };
  }
}
