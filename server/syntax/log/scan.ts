// Indexes a log in one pass over its text. Only the few lines that mark something are looked at.
import { withLineFeeds } from '../lines';
import { NONE } from '../lists';
import type { Span } from '../span';
import { detached } from '../text';
import { BannerReader, changedFunction, precedesFinalIr } from './banners';
import { COLOUR, lengthOfCutDump, startsBlocksOnly, TITLE } from './dump-text';
import {
  MAX_DUMP_LENGTH,
  MAX_DUMPS,
  type Banner,
  type Compilation,
  type Dump,
  type LogIndex,
  type LogText,
  type Pipeline,
} from './model';
import { followsSelection } from './pass-names';

const MARK =
  /\*\*\*[ \xa0](?:IR|Bad)|\*{10} |#[ \xa0](?:Machine code|End machine|After|Before)|; ModuleID = |target triple = |"target-cpu"=|Program arguments: /g;
const FIRST_LINE = new RegExp(`^([ +-]?)${TITLE}(.*):([\\w, ]*)$`);
const LAST_LINE = /^[ +]?# End machine code for function /;
const BANNER = /^(?:[#;] )?\*\*\* IR |^# (?:After|Before) /;
const COMMAND_LINE = /^\d+\.\s+Program arguments: (.*)/;
const ECHOED_COMMAND = /^\uFEFF?[$+] (\S*(?:llc|clang)\S* .*)/;
const DEFINITION = /^define [^@\n]*@(?:"([^"]*)"|([\w.$-]+))\(/m;
const ENDS_IN_BLANK_LINE = /(?:\n\r?\n|\r\r)$/;
const PROBED_LENGTH = 8192;
const INTERVALS = '********** INTERVALS **********';
const INSTRUCTIONS = '********** MACHINEINSTRS **********';

type Growing<Shape> = { -readonly [Key in keyof Shape]: Shape[Key] };
type GrowingPipeline = Pipeline & { dumps: Growing<Dump>[]; passes: Banner[]; isSsa: boolean };
type GrowingCompilation = Growing<Compilation> & { pipelines: Pipeline[]; identity?: string };

interface Line {
  /** Without colours and blanks at its end. A web page's no-break spaces are plain ones. */
  readonly text: string;
  readonly number: number;
  readonly start: number;
  /** Where the next one starts. */
  readonly end: number;
}

export function indexLog(text: LogText): LogIndex {
  const scanner = new Scanner(text);
  let base = 0;
  let number = 0;
  for (const written of text.pieces()) {
    const piece = withLineFeeds(written);
    if (base === 0) scanner.readFirstLine(piece);
    let start = 0;
    let feed = piece.indexOf('\n');
    const advanceTo = (offset: number): void => {
      for (; feed >= 0 && feed < offset; feed = piece.indexOf('\n', start), number++) start = feed + 1;
    };
    const mark = new RegExp(MARK);
    for (let found = mark.exec(piece); found !== null; found = mark.exec(piece)) {
      advanceTo(found.index);
      mark.lastIndex = feed < 0 ? piece.length : feed + 1;
      const line = piece
        .slice(start, mark.lastIndex)
        .replace(COLOUR, '')
        .replace(/^\uFEFF/, '')
        .replaceAll('\u00a0', ' ')
        .trimEnd();
      if (!scanner.read({ text: line, number, start: base + start, end: base + mark.lastIndex }))
        return scanner.finish(base + start, true);
    }
    advanceTo(piece.length);
    base += piece.length;
  }
  return scanner.finish(base, false);
}

class Scanner {
  private readonly dumps: Growing<Dump>[] = [];
  private readonly pipelines: Pipeline[] = [];
  private readonly banners = new BannerReader();
  /** The latest of each name in the current compilation. */
  private readonly pipelinesByName = new Map<string, GrowingPipeline>();
  private readonly finalIr = new Map<string, Span>();
  private compilation: GrowingCompilation = { module: undefined, commandLine: undefined, pipelines: [] };
  /** The last banner, with the line on which its dump would start. */
  private banner: { readonly line: Line; next: number | 'after the intervals' } | undefined;
  private open: { readonly dump: Growing<Dump>; awaitsNewTitle: boolean } | undefined;
  private module: { readonly start: number; identity: string; hasProcessor: boolean } | undefined;

  constructor(private readonly text: LogText) {}

  /** A log may start with its command, as a shell echoes it. */
  readFirstLine(piece: string): void {
    const commandLine = ECHOED_COMMAND.exec(piece)?.[1];
    this.compilation.commandLine = commandLine && detached(commandLine);
  }

  /** Says whether there is room for more. */
  read(line: Line): boolean {
    const { text } = line;
    const title = FIRST_LINE.exec(text);
    if (title !== null) return this.readTitle(line, title);
    if (LAST_LINE.test(text)) this.readLastLine(line);
    else if (BANNER.test(text)) this.readBanner(line);
    else if (text.startsWith('*** Bad machine code: ')) this.readReport(line);
    else if (text.startsWith('; ModuleID = ')) this.openModule(line);
    else if (text === INTERVALS && this.banner?.next === line.number) this.banner.next = 'after the intervals';
    else if (text === INSTRUCTIONS && this.banner?.next === 'after the intervals') this.banner.next = line.number + 1;
    else this.readTarget(text);
    return this.dumps.length <= MAX_DUMPS;
  }

  finish(end: number, overflows: boolean): LogIndex {
    this.close(end);
    for (const dump of this.dumps) {
      if (!dump.isCut) continue;
      const text = this.text.slice(dump.start, Math.min(dump.end, dump.start + MAX_DUMP_LENGTH + 1));
      const length = lengthOfCutDump(text, dump.isDiff);
      dump.end = dump.start + length;
      dump.isCut = !dump.isBlocksOnly || !ENDS_IN_BLANK_LINE.test(text.slice(Math.max(0, length - 3), length));
    }
    return { dumps: this.dumps, pipelines: this.pipelines, overflows };
  }

  private readTitle(line: Line, [, sign, name = '', properties = '']: RegExpExecArray): boolean {
    const isSsa = properties.includes('IsSSA');
    // A diff has the first line twice when the properties have changed, and what else it removes there between them.
    if (sign === '+' && this.open?.awaitsNewTitle === true) {
      this.open.awaitsNewTitle = false;
      (this.open.dump.pipeline as GrowingPipeline).isSsa = isSsa;
      return true;
    }
    if (this.dumps.length >= MAX_DUMPS) return false;
    const head = this.banner?.next === line.number ? this.banner.line : undefined;
    this.close(line.start);
    const banner = head && this.banners.before(head.text, name);
    const dump = this.addDump(this.pipelineOf(name, isSsa), banner, banner && head ? head : line, line);
    dump.isDiff = sign !== '';
    this.open = { dump, awaitsNewTitle: sign === '-' };
    return true;
  }

  /** It counts as cut short until its end is found. */
  private addDump(pipeline: GrowingPipeline, banner: Banner | undefined, head: Line, span: Span): Growing<Dump> {
    if (banner?.when === 'after') addPass(pipeline, banner);
    const dump = {
      start: span.start,
      end: span.end,
      index: this.dumps.length,
      banner,
      head: head.start,
      line: head.number,
      pipeline,
      position: pipeline.dumps.length,
      passCount: pipeline.passes.length,
      isDiff: false,
      isBlocksOnly: false,
      isCut: true,
      reports: NONE,
    };
    if (banner?.when === 'before') pipeline.passes.push(banner);
    pipeline.dumps.push(dump);
    this.dumps.push(dump);
    return dump;
  }

  /** What follows a banner and has no first line is IR, or the new manager's diff. */
  private readUntitled(head: Line, span: Span): void {
    const probe = (): string => this.text.slice(span.start, Math.min(span.end, span.start + PROBED_LENGTH));
    const name = changedFunction(head.text);
    if (name !== undefined && startsBlocksOnly(probe())) {
      const banner = this.banners.before(head.text, name) as Banner;
      const dump = this.addDump(this.pipelineOf(name, followsSelection(banner)), banner, head, span);
      dump.isDiff = dump.isBlocksOnly = true;
    } else if (precedesFinalIr(head.text)) {
      const [, quoted, bare = quoted] = DEFINITION.exec(probe()) ?? [];
      if (bare !== undefined) this.finalIr.set(detached(bare), span);
    }
  }

  /** A function never returns to SSA form, so one that does is being compiled again. */
  private pipelineOf(name: string, isSsa: boolean): GrowingPipeline {
    let pipeline = this.pipelinesByName.get(name);
    if (pipeline === undefined || (isSsa && !pipeline.isSsa)) {
      const { compilation } = this;
      const [index, ir] = [this.pipelines.length, this.finalIr.get(name)];
      this.finalIr.delete(name);
      pipeline = { index, name: detached(name), compilation, dumps: [], passes: [], ir, isSsa };
      this.pipelinesByName.set(pipeline.name, pipeline);
      this.pipelines.push(pipeline);
      compilation.pipelines.push(pipeline);
    }
    pipeline.isSsa = isSsa;
    return pipeline;
  }

  private readLastLine({ text, end }: Line): void {
    const dump = this.open?.dump;
    if (dump === undefined) return;
    // If it ends another function, what stood between the two is missing.
    dump.isCut = !text.endsWith(` ${dump.pipeline.name}.`) && text.endsWith('.');
    dump.end = end;
    this.open = undefined;
  }

  private readBanner(line: Line): void {
    this.close(line.start);
    this.banner = { line, next: line.number + 1 };
    const unchanged = this.banners.unchanged(line.text);
    if (unchanged !== undefined) this.pipelinesByName.get(unchanged.functionName)?.passes.push(unchanged.banner);
  }

  private readReport({ start }: Line): void {
    this.close(start);
    const dump = this.dumps.at(-1);
    if (dump === undefined) return;
    if (dump.reports === NONE) dump.reports = [];
    (dump.reports as number[]).push(start);
  }

  private openModule({ text, start }: Line): void {
    this.close(start);
    this.module = { start, identity: text, hasProcessor: false };
  }

  private readTarget(text: string): void {
    const commandLine = COMMAND_LINE.exec(text)?.[1];
    if (commandLine !== undefined) this.compilation.commandLine = detached(commandLine);
    const { module } = this;
    if (module === undefined || module.hasProcessor) return;
    const processor = /"target-cpu"="[^"]*"/.exec(text)?.[0];
    module.hasProcessor = processor !== undefined;
    module.identity += processor ?? (text.startsWith('target triple') ? text : '');
  }

  /** Ends whatever has no last line of its own. */
  private close(end: number): void {
    const { open, module, banner } = this;
    this.open = this.module = this.banner = undefined;
    if (open !== undefined) open.dump.end = end;
    if (banner !== undefined && banner.line.end < end) this.readUntitled(banner.line, { start: banner.line.end, end });
    if (module === undefined) return;
    if (this.compilation.pipelines.length > 0 && this.compilation.identity !== module.identity) {
      this.compilation = { module: undefined, commandLine: undefined, pipelines: [] };
      this.pipelinesByName.clear();
    }
    this.compilation.identity = detached(module.identity);
    this.compilation.module = { start: module.start, end };
  }
}

/** The same run of a pass may have a dump before it, one after it, and the verifier's. */
function addPass({ passes }: GrowingPipeline, banner: Banner): void {
  const last = passes.at(-1);
  if (last === banner || last?.name !== banner.name || last.argument !== banner.argument) passes.push(banner);
}
