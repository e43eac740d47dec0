// Upgrades the YAML header of a function. Spans are relative to its document until a site is made.
import { shifted, shiftedEdits, type Span, type TextEdit } from '../../syntax/span';
import { lineBreakOf, lineStart } from '../../syntax/text';
import type { FunctionDocument, YamlEntry, YamlMapping, YamlNode } from '../../syntax/tree';
import { alignmentAt, booleanAt, numberAt, valueAt } from '../../syntax/yaml';
import type { Target } from '../../target/model';
import { headerSchema } from '../../target/release/header-keys';
import { keysNamed, releasesReading, type MappingKind, type ValueKind } from '../../target/release/header-values';
import { includes, newestOf, TRUNK } from '../../target/release/releases';
import { ALIGNMENT_IN_BYTES_SINCE } from '../../target/release/spellings';
import { entryRemoval } from '../../verify/header/remove-entry';
import { SINCE } from '../../verify/machine/since';
import { fixedSite, left, MISFIT, UNCHANGED, type Reading, type Site } from './model';
import type { Speller } from './spellings';

const LARGEST_ALIGNMENT_LOG = 31;
const SUBSTITUTED_SUBREG_SINCE = 13;
const STACK_IDS = ['default', 'sgpr-spill'];

/** The keys that took the place of another, each with its value. */
const SUCCESSORS: ReadonlyMap<string, readonly string[]> = new Map([
  ['hasEHCatchret', ['hasEHContTarget']],
  ['fp32-denormals', ['fp32-input-denormals', 'fp32-output-denormals']],
  ['fp64-fp16-denormals', ['fp64-fp16-input-denormals', 'fp64-fp16-output-denormals']],
  // The code names the register wherever it needs it.
  ['scratchWaveOffsetReg', []],
]);

/** The alignment of a function or a block, which was once written as a power of two's exponent. */
export function alignmentSite(span: Span, value: number, to: Target, respellings: readonly TextEdit[] = []): Site {
  const inBytes = ({ release }: Target): boolean => release >= ALIGNMENT_IN_BYTES_SINCE;
  const isPowerOfTwo = Number.isInteger(Math.log2(value));
  const read = (from: Target): Reading => {
    if (inBytes(from) === inBytes(to)) return UNCHANGED;
    if (value > LARGEST_ALIGNMENT_LOG) return MISFIT;
    return { kind: 'rewritten', edits: [...respellings, { ...span, text: String(2 ** value) }] };
  };
  return { ...span, fitsTarget: isPowerOfTwo || !inBytes(to), respellings, read };
}

/** `era` is the release that the file is taken for. */
export function headerSites(document: FunctionDocument, offset: number, speller: Speller, era: number): Site[] {
  if (document.form !== 'mir' || document.problems.length > 0) return [];
  const { to } = speller;
  const header = new Header(document, offset, speller);
  header.visit(headerSchema(to.architecture), document.header);
  if (era < SINCE.adjustsStack && to.release >= SINCE.adjustsStack) header.setAdjustsStack();
  const alignment = valueAt(document.header, 'alignment');
  const value = alignmentAt(alignment);
  if (alignment !== undefined && value)
    header.sites.push(alignmentSite(shifted({ start: alignment.start, end: alignment.end }, offset), value, to));
  return header.sites;
}

/** Whether a key that earlier releases print is gone from the target. */
export function isRetiredKey(name: string, to: Target, kind: ValueKind = headerSchema(to.architecture)): boolean {
  if (kind.kind === 'list') return isRetiredKey(name, to, kind.item);
  if (kind.kind !== 'mapping') return false;
  const keys = keysNamed(kind, name);
  if (keys.length > 0) return keys.every(({ releases }) => newestOf(releases) < Math.min(to.release, TRUNK));
  return kind.keys.some(({ value }) => isRetiredKey(name, to, value));
}

class Header {
  readonly sites: Site[] = [];
  private readonly release: number;

  constructor(
    private readonly document: FunctionDocument,
    private readonly offset: number,
    private readonly speller: Speller,
  ) {
    this.release = Math.min(speller.to.release, TRUNK);
  }

  visit(kind: ValueKind, node: YamlNode): void {
    if (kind.kind === 'list' && node.kind === 'sequence') for (const item of node.items) this.visit(kind.item, item);
    if (kind.kind === 'mapping' && node.kind === 'mapping') {
      for (const entry of node.entries) this.visitEntry(kind, node, entry);
      const last = node.entries.at(-1);
      const lacksSubreg = valueAt(node, 'dstop') !== undefined && valueAt(node, 'subreg') === undefined;
      if (last !== undefined && lacksSubreg && this.release >= SUBSTITUTED_SUBREG_SINCE)
        this.replace(last.value, `${this.textOf(last.value)}${this.separator(node, last)}subreg: 0`);
    }
  }

  /** Frame lowering once worked this out for itself. */
  setAdjustsStack(): void {
    const { header, body } = this.document;
    const opensFrame = body.statements.some(
      (statement) => statement.kind === 'instruction' && /^ADJCALLSTACK/.test(statement.opcode.text),
    );
    const frame = valueAt(header, 'frameInfo');
    const written = valueAt(frame, 'adjustsStack');
    if (!opensFrame || booleanAt(written) === true) return;
    if (written !== undefined) return this.replace(written, 'true');
    if (frame?.kind === 'mapping' && frame.entries[0] !== undefined)
      return this.insert(frame, frame.entries[0], 'adjustsStack: true');
    const bodyEntry = header.entries.find(({ key }) => key.text === 'body');
    if (frame === undefined && bodyEntry !== undefined)
      this.insert(header, bodyEntry, `frameInfo:${this.separator(header, bodyEntry)}  adjustsStack: true`);
  }

  private visitEntry(kind: MappingKind, mapping: YamlMapping, entry: YamlEntry): void {
    const { key, value } = entry;
    const keys = keysNamed(kind, key.text);
    const current = keys.find(({ releases }) => includes(releases, this.release));
    const former = keys.findLast(({ releases }) => newestOf(releases) < this.release);
    if (current === undefined) return former && this.retire(mapping, entry);
    const isFormerValue =
      former !== undefined &&
      releasesReading(former.value, value) !== 0 &&
      !includes(releasesReading(current.value, value), this.release);
    if (current.value.kind === 'registerClass' && value.kind === 'scalar') {
      const renamed = this.speller.classOf?.(value.text, String(numberAt(mapping, 'id')));
      if (renamed !== undefined) this.replace(value, this.textOf(value).replace(value.text, renamed));
    }
    if (!isFormerValue || value.kind !== 'scalar') return this.visit(current.value, value);

    if (current.value.kind === 'list') {
      if (value.text === '') this.remove(mapping, entry);
      else this.replace(value, `[ { point: ${this.textOf(value)} } ]`);
    } else if (key.text === 'stack-id') {
      const name = STACK_IDS[Number(value.text)];
      if (name !== undefined) this.replace(value, name);
    } else if (key.text === 'maxKernArgAlign' && value.text === '0') {
      this.replace(value, '1');
    }
  }

  private retire(mapping: YamlMapping, entry: YamlEntry): void {
    const { key, value } = entry;
    const successors = SUCCESSORS.get(key.text) ?? (booleanAt(value) === false ? [] : undefined);
    if (successors === undefined)
      return this.add(key, left(`LLVM ${this.speller.to.release} has no key for \`${key.text}\``));
    if (successors.length === 0) return this.remove(mapping, entry);
    if (successors.some((name) => valueAt(mapping, name) !== undefined)) return;
    const assignment = this.textOf({ start: key.end, end: value.end });
    this.replace(key, successors.join(assignment + this.separator(mapping, entry)));
  }

  private remove(mapping: YamlMapping, entry: YamlEntry): void {
    const span = entryRemoval(this.document.text, mapping, entry);
    if (span === undefined) return;
    const comment = mapping.flow ? -1 : this.textOf({ start: entry.value.end, end: span.end }).indexOf('#');
    const { start, end } = comment < 0 ? span : { start: entry.key.start, end: entry.value.end + comment };
    this.add(entry.key, this.rewriting({ start, end, text: '' }));
  }

  private insert(mapping: YamlMapping, before: YamlEntry, text: string): void {
    const { start } = before.key;
    this.replace({ start, end: start }, text + this.separator(mapping, before));
  }

  private separator({ flow }: YamlMapping, { key }: YamlEntry): string {
    const { text } = this.document;
    return flow ? ', ' : lineBreakOf(text) + ' '.repeat(key.start - lineStart(text, key.start));
  }

  private replace({ start, end }: Span, text: string): void {
    this.add({ start, end }, this.rewriting({ start, end, text }));
  }

  private rewriting(edit: TextEdit): Reading {
    return { kind: 'rewritten', edits: shiftedEdits([edit], this.offset) };
  }

  private add(span: Span, reading: Reading): void {
    this.sites.push(fixedSite(shifted(span, this.offset), reading));
  }

  private textOf({ start, end }: Span): string {
    return this.document.text.slice(start, end);
  }
}
