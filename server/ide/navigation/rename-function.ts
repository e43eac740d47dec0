// Renames a machine function, with its IR definition, its callers and its CHECK lines. Offsets are absolute.
import { writesAssembly } from '../../rewrite/tidy/pass-needs';
import { patternStart } from '../../syntax/filecheck/directives';
import { ownedChecks } from '../../syntax/filecheck/owners';
import { itemsOf, symbolOf } from '../../syntax/module/items';
import { matchesIn, shifted, touches, shiftedEdits, type Name, type Span, type TextEdit } from '../../syntax/span';
import type { ModuleDocument } from '../../syntax/tree';
import { itemsAt, scalarAt } from '../../syntax/yaml';
import type { FilePart } from '../../target/context/model';
import { readRunLines } from '../../target/context/run-lines';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { occurrenceAt, occurrencesIn } from './occurrences';
import type { RenameResult } from './rename';

export interface NamedFunction {
  /** The name at the cursor. */
  readonly span: Span;
  readonly placed: PlacedFunction;
}

const PLAIN_NAME = /^[A-Za-z_][\w.]*$/;
/** YAML would quote these in llc's output. */
const YAML_WORD = /^(?:null|Null|NULL|true|True|TRUE|false|False|FALSE)$/;
const WORD = /[\w.$-]+/g;
/** What stands before a function's name in MIR and in llc's messages. */
const LEAD_IN = /(?:@|\b[Ff]unction:? +['"]?|\bcallee: +)$/;
/** What stands before and after it in assembly. */
const ASSEMBLY_LEAD_IN = /\.(?:globl|protected|hidden|type|size|set|amdhsa_kernel|name:|symbol:)\s+$/;
const ASSEMBLY_FOLLOWER = /^(?:@|:(?!\w))/;

/** The function whose name is at the cursor: after `name:`, as `@name` in a body or in the module, or in its LABEL. */
export function functionNamedAt(snapshot: Snapshot, offset: number): NamedFunction | undefined {
  const part = snapshot.partAt(offset);
  const name = part && nameAt(snapshot, part, offset);
  const placed = name && functionsOf(snapshot, part).find(({ model }) => model.document.name?.text === name.text);
  return placed?.model.document.form === 'mir' && name !== undefined ? { span: name, placed } : undefined;
}

export function renameFunction(snapshot: Snapshot, { placed }: NamedFunction, typed: string): RenameResult {
  const { part, model } = placed;
  const old = model.document.name?.text ?? '';
  const name = typed.trim().replace(/^@/, '');
  if (name === old) return { edits: [] };
  if (!PLAIN_NAME.test(name) || YAML_WORD.test(name) || name.startsWith('llvm.'))
    return { refusal: 'A function takes a name of letters, digits, _ and dots, such as fold_imm.' };
  const functions = functionsOf(snapshot, part);
  if (part.context.module?.globals.has(name) || functions.some(({ model }) => model.document.name?.text === name))
    return { refusal: `This file already has @${name}.` };

  const stuckAt = (offset: number): RenameResult => ({
    refusal: `Line ${snapshot.lines.lineOf(offset) + 1} may name ${old} in a way that cannot be updated. Change that line first.`,
  });
  const checks = checkEdits(snapshot, placed, old, name);
  if (typeof checks === 'number') return stuckAt(checks);
  const flag = flagNaming(snapshot, old);
  if (flag !== undefined) return stuckAt(flag);
  const module = snapshot.moduleOf(part);
  const inModule = module === undefined ? [] : shiftedEdits(moduleEdits(module.document, old, name), module.start);
  return { edits: functions.flatMap((each) => functionEdits(each, old, name)).concat(inModule, checks) };
}

function functionsOf(snapshot: Snapshot, part: FilePart): PlacedFunction[] {
  return snapshot.functions().filter((placed) => placed.part === part);
}

function nameAt(snapshot: Snapshot, part: FilePart, offset: number): Name | undefined {
  const placed = snapshot.functionAt(offset);
  const occurrence = placed && occurrenceAt(placed.model.document, offset - placed.start);
  if (placed !== undefined && occurrence?.kind === 'global')
    return { ...shifted(occurrence, placed.start), text: occurrence.name };
  const module = snapshot.moduleOf(part);
  if (module !== undefined && touches({ start: 0, end: module.document.text.length }, offset - module.start)) {
    const tokens = itemsOf(module.document).find((item) => touches(item, offset - module.start))?.tokens;
    const token = tokens?.find((each) => each.text.startsWith('@') && touches(each, offset - module.start));
    if (token !== undefined) return { ...shifted(token, module.start), text: symbolOf(token).slice(1) };
  }
  const check = ownedChecks(snapshot.file).find(({ label }) => label !== undefined && touches(label, offset));
  return check?.label && { ...check.label, text: check.owner?.name?.text ?? '' };
}

function functionEdits({ model: { document }, start }: PlacedFunction, old: string, name: string): TextEdit[] {
  const { header, text } = document;
  const callees = itemsAt(header, 'calledGlobals').flatMap((entry) => scalarAt(entry, 'callee') ?? []);
  const spans: Span[] = [
    ...occurrencesIn(document).filter((each) => each.kind === 'global' && each.name === old),
    ...callees.filter((callee) => callee.text === old),
  ];
  const edits = spans.map((span) => ({ ...shifted(span, 0), text: text[span.start] === '@' ? `@${name}` : name }));
  // IR that stands in a memory operand or a constant.
  const constants: Span[] = itemsAt(header, 'constants').flatMap((entry) => scalarAt(entry, 'value') ?? []);
  for (const [index, statement] of document.body.statements.entries()) {
    for (const { pointer } of statement.kind === 'instruction' ? statement.memory : [])
      if (pointer?.kind === 'irConstant') constants.push(shifted(pointer, document.body.starts[index] as number));
  }
  for (const constant of constants) {
    for (const word of matchesIn({ start: constant.start, text: text.slice(constant.start, constant.end) }, WORD))
      if (word.text === old && text[word.start - 1] === '@') edits.push({ ...word, text: name });
  }
  return shiftedEdits(edits, start);
}

/** llc finds a kernel's LDS by names that it makes of the kernel's. */
function moduleEdits(module: ModuleDocument, old: string, name: string): TextEdit[] {
  const symbols = (own: string): string[] => [`@${own}`, `@llvm.amdgcn.${own}.dynlds`];
  const [before, after] = [symbols(old), symbols(name)];
  return itemsOf(module).flatMap(({ key, tokens }) =>
    tokens.flatMap((token, index) => {
      // A `comdat` without a name has that of its function.
      if (key === `@${old}` && token.text === 'comdat' && tokens[index + 1]?.text !== '(')
        return { ...shifted(token, 0), text: `comdat($"${old}")` };
      const text = token.text.startsWith('@') ? after[before.indexOf(symbolOf(token))] : undefined;
      return text === undefined ? [] : { ...shifted(token, 0), text };
    }),
  );
}

/** The edits, or the offset of a line that has the name where it may or may not mean the function. */
function checkEdits({ file, text }: Snapshot, placed: PlacedFunction, old: string, name: string): TextEdit[] | number {
  const hasAssembly = readRunLines(file).commands.some(writesAssembly);
  const edits: TextEdit[] = [];
  for (const { directive, owner, label } of ownedChecks(file)) {
    if (label !== undefined && owner === placed.model.document) {
      const isQuoted = /['"]/.test(text.charAt(label.start - 1));
      if (label.text !== old && label.end !== directive.end) return directive.start;
      edits.push({ start: label.start - Number(isQuoted), end: label.end + Number(isQuoted), text: name });
    }
    if (!directive.pattern.includes(old)) continue;
    for (const word of matchesIn({ start: patternStart(directive), text: directive.pattern }, WORD)) {
      if (word.start === label?.start) continue;
      const before = text.slice(directive.headEnd, word.start);
      // Assembly has symbols such as `f.num_vgpr` and `.Lfunc_end0-f`.
      const at = hasAssembly
        ? word.text.search(new RegExp(`(?<=^|-|^\\.L)${escaped(old)}(?=$|[.$])`))
        : word.text === old
          ? 0
          : -1;
      if (at < 0) continue;
      const isSymbol =
        hasAssembly &&
        (word.text !== old ||
          ASSEMBLY_LEAD_IN.test(before) ||
          ASSEMBLY_FOLLOWER.test(text.slice(word.end, word.end + 2)));
      if (isSymbol || LEAD_IN.test(before))
        edits.push({ start: word.start + at, end: word.start + at + old.length, text: name });
      else if (hasAssembly) return directive.start;
    }
  }
  return edits;
}

/** Such as `-filter-print-funcs=f`. */
function flagNaming({ file }: Snapshot, old: string): number | undefined {
  const flags = readRunLines(file).commands.flatMap((command) => command.flags);
  return flags.find(({ name, value }) => name.includes('func') && value?.text.split(',').includes(old))?.value?.start;
}

function escaped(text: string): string {
  return text.replace(/[^\w-]/g, '\\$&');
}
