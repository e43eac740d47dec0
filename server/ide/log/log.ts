import { LineCache } from '../../syntax/body/line-cache';
import { parseDump, plainText } from '../../syntax/log/dump-text';
import {
  dumpBefore,
  MAX_DUMP_LENGTH,
  type Dump,
  type LogIndex,
  type LogText,
  type Pipeline,
} from '../../syntax/log/model';
import { indexLog } from '../../syntax/log/scan';
import { leadingCommands } from '../../syntax/log/surroundings';
import type { IrModule } from '../../syntax/module/outline';
import { parseModule } from '../../syntax/module/parse';
import { parseFile } from '../../syntax/parse';
import { indexAt, type Span } from '../../syntax/span';
import { readDirectives } from '../../target/context/directives';
import type { FilePart } from '../../target/context/model';
import { FunctionModel } from '../function-model';
import type { Options, PlacedFunction, Snapshot } from '../snapshot';
import { LogContexts } from './context';
import { Recent } from './recent';

/** How many characters of dumps stay parsed, or in plain form. */
const KEPT_LENGTH = 2 * 1024 * 1024;

/** A log with its index. A dump is read and parsed when it is asked for, and only the latest are kept. */
export class Log {
  readonly index: LogIndex;
  /** The given ones, with the rule levels and the stage that comments at the top of the log set. */
  readonly options: Options;
  private readonly heads: readonly number[];
  private readonly contexts: LogContexts;
  private readonly changes = new Map<Dump, boolean>();
  private readonly plainTexts = new Recent(KEPT_LENGTH, lengthOf, (dump: Dump) => plainText(this.raw(dump), dump));
  private readonly models = new Recent(KEPT_LENGTH, lengthOf, (dump: Dump) => this.freshModel(dump));
  /** Most lines of a dump stand in the one before. The cache holds on to their texts, so it is renewed. */
  private lines = { cache: new LineCache(), length: 0 };

  constructor(
    readonly text: LogText,
    options: Options,
  ) {
    this.index = indexLog(text);
    this.heads = this.index.dumps.map(({ head }) => head);
    const comments = leadingCommands(text);
    const { rules, stages } = readDirectives(parseFile(comments));
    const levels = Object.fromEntries(rules.map(({ code, level }) => [code, level]));
    this.options = { ...options, rules: { ...options.rules, ...levels }, stage: options.stage ?? stages.at(-1)?.stage };
    this.contexts = new LogContexts(text, options, comments);
  }

  /** The last dump whose banner starts at or before an offset. */
  dumpUpTo(offset: number): Dump | undefined {
    return this.index.dumps[indexAt(this.heads, offset)];
  }

  /** The dump that holds an offset, in its text or its banner. */
  dumpAt(offset: number): Dump | undefined {
    const dump = this.dumpUpTo(offset);
    return dump !== undefined && offset < dump.end ? dump : undefined;
  }

  /** The functions of the dumps that meet a span. */
  functions({ start, end }: Span): PlacedFunction[] {
    const dumps = this.index.dumps.slice(Math.max(0, indexAt(this.heads, start)), indexAt(this.heads, end) + 1);
    return dumps.flatMap((dump) => (dump.end > start && this.functionOf(dump)) || []);
  }

  /** Nothing for a dump that is too large. */
  functionOf(dump: Dump): PlacedFunction | undefined {
    if (isTooLarge(dump)) return undefined;
    const { models, contexts } = this;
    return {
      start: dump.start,
      end: dump.end,
      dump,
      get model() {
        return models.get(dump);
      },
      get part() {
        return contexts.partOf(dump.pipeline);
      },
    };
  }

  partOf(pipeline: Pipeline): FilePart {
    return this.contexts.partOf(pipeline);
  }

  /** The function's IR as a module of its own, with the offset of its text. */
  irOf({ ir }: Pipeline): { readonly outline: IrModule; readonly start: number } | undefined {
    if (ir === undefined || lengthOf(ir) > MAX_DUMP_LENGTH) return undefined;
    const text = this.text.slice(ir.start, ir.end);
    return { outline: parseModule(text, { start: 0, end: text.length }), start: ir.start };
  }

  /** For work that passes over every dump, and so must not push out those that the user is reading. */
  freshModel(dump: Dump): FunctionModel {
    const document = parseDump(this.raw(dump), dump, this.lines.cache);
    if ((this.lines.length += lengthOf(dump)) > KEPT_LENGTH) this.lines = { cache: new LineCache(), length: 0 };
    return new FunctionModel(document, this.partOf(dump.pipeline).context.forFunction(dump.pipeline.name));
  }

  raw({ start, end }: Dump): string {
    return this.text.slice(start, end);
  }

  /** Its text free of slot indexes and addresses. */
  plain(dump: Dump): string {
    return this.plainTexts.get(dump);
  }

  /** Whether it differs from the same function's dump before. The first does, and one too large to compare. */
  isChanged(dump: Dump): boolean {
    let changed = this.changes.get(dump);
    if (changed === undefined) this.changes.set(dump, (changed = this.differs(dumpBefore(dump), dump)));
    return changed;
  }

  private differs(before: Dump | undefined, dump: Dump): boolean {
    if (before === undefined || isTooLarge(before) || isTooLarge(dump)) return true;
    const [old, now] = [this.plain(before), this.plain(dump)];
    // As far as a dump that is cut short goes, it may show no change.
    return dump.isCut ? !old.startsWith(now.slice(0, now.lastIndexOf('\n', now.length - 2) + 1)) : old !== now;
  }
}

/** Whether a request about all of the text would parse more dumps than are kept. */
export function isLongLog({ log, text }: Snapshot): boolean {
  return log !== undefined && text.length > KEPT_LENGTH / 2;
}

export function isTooLarge(dump: Dump): boolean {
  return lengthOf(dump) > MAX_DUMP_LENGTH;
}

export function lengthOf({ start, end }: Span): number {
  return end - start;
}
