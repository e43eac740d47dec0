// Which function's output each CHECK line is about. Offsets are absolute.
import { allDirectives, readChecks } from './checks';
import { patternStart, type Directive } from './directives';
import { memoize } from '../memoize';
import { indexAt, matchesIn, nameAt, type Name } from '../span';
import type { FunctionDocument, SourceFile } from '../tree';

export interface OwnedCheck {
  readonly directive: Directive;
  /** Undefined if the file does not show which. */
  readonly owner: FunctionDocument | undefined;
  /** Where it names its function, if that is what it does. This may be only the start of the name. */
  readonly label: Name | undefined;
}

const NAME_KEY = /^((?:[{][{].*?[}][}])?name:[ \t]*(?:[{][{].*?[}][}])?['"]?)([^\s'"{[]+)/;
const WORD = /[\w.$-]+/g;

export const ownedChecks = memoize((file: SourceFile): readonly OwnedCheck[] => {
  const functions: FunctionDocument[] = [];
  const bodyStarts: number[] = [];
  const bodyEnds: number[] = [];
  for (const [index, document] of file.documents.entries()) {
    if (document.kind !== 'function') continue;
    functions.push(document);
    bodyStarts.push((file.starts[index] as number) + document.body.start);
    bodyEnds.push((file.starts[index] as number) + document.body.end);
  }
  const byName = new Map(functions.map((document) => [document.name?.text ?? '', document]));
  const companions = companionsOf(file);
  /** By prefix, the last label that a command reads along with it. */
  const labels = new Map<string, { owner: FunctionDocument; after: number }>();

  const places = allDirectives(file).map((directive) => {
    const after = indexAt(bodyStarts, directive.start);
    return { directive, after, isInBody: directive.start < (bodyEnds[after] ?? 0) };
  });
  const gaps = new Set(places.flatMap(({ after, isInBody }) => (isInBody ? [] : after)));
  const standAbove = functions.every((_, index) => gaps.has(index - 1)) && !gaps.has(functions.length - 1);

  return places.map(({ directive, after, isInBody }): OwnedCheck => {
    const named = namedFunction(directive, byName);
    if (named !== undefined) {
      for (const prefix of companions.get(directive.prefix) ?? []) labels.set(prefix, { owner: named.owner, after });
      return { directive, ...named };
    }
    const label = labels.get(directive.prefix);
    const ownedBy = (owner: FunctionDocument | undefined): OwnedCheck => ({ directive, owner, label: undefined });
    if (label?.after === after) return ownedBy(label.owner);
    if (isInBody) return ownedBy(functions[after]);
    if (functions.length === 1 || (after === functions.length - 1 && label?.owner === functions[after]))
      return ownedBy(functions.at(-1));
    // Between two functions it may end the one's checks or start the other's. The file's habit tells.
    return ownedBy(standAbove ? functions[after + 1] : undefined);
  });
});

/** Those that are about the function, or may be. */
export function checksOf(file: SourceFile, document: FunctionDocument): readonly OwnedCheck[] {
  const groups = byOwner(file);
  return (groups.get(document) ?? []).concat(groups.get(undefined) ?? []);
}

const byOwner = memoize((file: SourceFile) => {
  const groups = new Map<FunctionDocument | undefined, OwnedCheck[]>();
  for (const check of ownedChecks(file)) {
    const group = groups.get(check.owner) ?? [];
    group.push(check);
    groups.set(check.owner, group);
  }
  return groups;
});

function companionsOf(file: SourceFile): Map<string, Set<string>> {
  const companions = new Map<string, Set<string>>();
  for (const { prefixes } of readChecks(file).commands) {
    const names = prefixes.map(({ text }) => text);
    for (const name of names) companions.set(name, new Set([...(companions.get(name) ?? []), ...names]));
  }
  return companions;
}

/** `name: f` in any directive that must match, or the name as a word of a LABEL, such as assembly's `f:`. */
function namedFunction(
  directive: Directive,
  byName: ReadonlyMap<string, FunctionDocument>,
): { owner: FunctionDocument; label: Name } | undefined {
  const { pattern, kind } = directive;
  const start = patternStart(directive);
  const found = (owner: FunctionDocument | undefined, label: Name): ReturnType<typeof namedFunction> =>
    owner && { owner, label };
  const [, key, name] = (kind !== 'NOT' && NAME_KEY.exec(pattern)) || [];
  if (key !== undefined && name !== undefined)
    return found(
      byName.get(name) ?? [...byName].find(([whole]) => whole.startsWith(name))?.[1],
      nameAt(start + key.length, name),
    );
  const word =
    kind === 'LABEL' ? matchesIn({ text: pattern, start }, WORD).findLast(({ text }) => byName.has(text)) : undefined;
  return word && found(byName.get(word.text), word);
}
