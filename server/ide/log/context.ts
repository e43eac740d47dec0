// The release and the target of a log's functions.
import { parseDump } from '../../syntax/log/dump-text';
import type { Compilation, Dump, LogText, Pipeline } from '../../syntax/log/model';
import { fileHeadOf } from '../../syntax/log/surroundings';
import { memoize } from '../../syntax/memoize';
import { parseFile } from '../../syntax/parse';
import type { FunctionDocument } from '../../syntax/tree';
import type { ContextOptions, FilePart } from '../../target/context/model';
import { resolveParts } from '../../target/context/resolve';
import { since, until, type Releases } from '../../target/release/releases';
import type { Surroundings } from '../../target/release/surroundings';

/** The evidence comes from a sample, so that the first answer does not wait for the whole log. */
const SAMPLED_FUNCTIONS = 24;
const SAMPLED_LENGTH = 600_000;
const AMDGPU_NAME = /[$:][sva]gpr|:[sv]reg_|\$exec|S_ENDPGM|SI_RETURN/;
const PROBED_LENGTH = 20_000;

const ARGUMENTS_IN_BANNERS_SINCE = 13;
const SAVE_POINTS_SINCE = 22;

/** Gives each function its part, which is worked out once for all that share it. Its notes have no place yet. */
export class LogContexts {
  readonly partOf = memoize((pipeline: Pipeline) => this.sharedPart(pipeline));
  private readonly parts = new Map<Compilation, Map<boolean, FilePart>>();

  constructor(
    private readonly text: LogText,
    private readonly options: ContextOptions,
    private readonly comments: string,
  ) {}

  private sharedPart(pipeline: Pipeline): FilePart {
    const { compilation } = pipeline;
    const parts = this.parts.get(compilation) ?? new Map<boolean, FilePart>();
    this.parts.set(compilation, parts);
    const kind = this.kindOf(pipeline);
    const part = parts.get(kind) ?? this.resolve(pipeline);
    parts.set(kind, part);
    return part;
  }

  /** Where no module is printed, nothing else parts the device's functions from the host's. */
  private kindOf({ compilation, dumps }: Pipeline): boolean {
    const { start, end } = dumps.at(-1) as Dump;
    return (
      compilation.module === undefined && AMDGPU_NAME.test(this.text.slice(start, Math.min(end, start + PROBED_LENGTH)))
    );
  }

  private resolve(pipeline: Pipeline): FilePart {
    const { compilation } = pipeline;
    const kind = this.kindOf(pipeline);
    const alike = compilation.pipelines.filter((each) => this.kindOf(each) === kind);
    const stride = Math.ceil(alike.length / SAMPLED_FUNCTIONS);
    // Classes show only before allocation, and most processors' own opcodes only after it.
    const dumps = alike
      .filter((_, index) => index % stride === 0)
      .flatMap(({ dumps: all }) => [...new Set([all[all.length >> 2], all.at(-1)] as Dump[])]);
    const samples = dumps.map((dump) => this.sample(dump, SAMPLED_LENGTH / dumps.length));

    const head = parseFile(this.comments + fileHeadOf(this.text, compilation));
    const documents = head.documents.concat(samples);
    let offset = 0;
    const starts = documents.map(({ text }) => (offset += text.length) - text.length);
    const file = { text: documents.map(({ text }) => text).join(''), documents, starts };
    // The folder in which a log lies says nothing of the llc that wrote it.
    return resolveParts(file, { ...this.options, checkout: undefined, clues: cluesIn(dumps, samples) })[0] as FilePart;
  }

  private sample(dump: Dump, length: number): FunctionDocument {
    const text = this.text.slice(dump.start, Math.min(dump.end, dump.start + Math.floor(length)));
    return parseDump(text.slice(0, text.lastIndexOf('\n') + 1 || text.length), dump);
  }
}

function cluesIn(dumps: readonly Dump[], samples: readonly FunctionDocument[]): Surroundings {
  const styles = new Set(dumps.map(({ banner }) => banner?.style));
  const signs: Releases[] = [];
  const markers: Releases[] = [];
  if (styles.has('with argument')) markers.push(since(ARGUMENTS_IN_BANNERS_SINCE));
  else if (styles.has('without argument'))
    for (const list of [markers, signs]) list.push(until(ARGUMENTS_IN_BANNERS_SINCE - 1));
  const framed = samples.filter(({ text }) => text.includes('Frame Objects:') && /^(?:\d+B\t?)? *bb\./m.test(text));
  if (framed.some(({ text }) => text.includes('save/restore points:'))) markers.push(since(SAVE_POINTS_SINCE));
  else if (framed.length > 0) signs.push(until(SAVE_POINTS_SINCE - 1));
  return { markers, signs };
}
