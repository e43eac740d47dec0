// Moving about in CHECK lines. Each function gives nothing if the cursor is not on something of theirs.
import { directivesIn, labelledFunction, readChecks } from '../../syntax/filecheck/checks';
import type { FileCheckCommand } from '../../syntax/filecheck/commands';
import { placed, type Directive } from '../../syntax/filecheck/directives';
import { variableMentions, type VariableMention } from '../../syntax/filecheck/variables';
import { indexAt, shifted, touches, type Name, type Span } from '../../syntax/span';
import type { SourceFile } from '../../syntax/tree';

export function directiveAt(file: SourceFile, offset: number): Directive | undefined {
  const index = indexAt(file.starts, offset);
  const [document, base = 0] = [file.documents[index], file.starts[index]];
  const found = document && directivesIn(document, readChecks(file)).find((each) => touches(each, offset - base));
  return found && placed(found, base);
}

export function variableAt(file: SourceFile, offset: number): VariableMention | undefined {
  const isHere = (span: Span): boolean => touches(span, offset);
  const mayBe =
    directiveAt(file, offset) !== undefined || readChecks(file).commands.some(({ defines }) => defines.some(isHere));
  return mayBe ? variableMentions(file).find(isHere) : undefined;
}

/** A variable's definitions, a label's function, or the places where RUN lines name a prefix. */
export function checkDefinitionsAt(file: SourceFile, offset: number): Span[] | undefined {
  const variable = variableAt(file, offset);
  if (variable !== undefined) return variable.defines ? [variable] : [...variable.sources];
  const directive = directiveAt(file, offset);
  if (directive === undefined) return undefined;
  if (offset < directive.headEnd) {
    return readersOf(file, directive).flatMap(({ prefixes }) =>
      prefixes.filter(({ text }) => text === directive.prefix),
    );
  }
  const target = functionOfLabel(file, directive);
  return target === undefined ? [] : [target];
}

/**
 * The mentions that are one variable to a reader. Every function of a generated test has its own `[[COPY]]`, so those
 * are the ones that a value links, and those under the same label with the same prefix.
 */
export function sameVariable(file: SourceFile, variable: VariableMention): VariableMention[] {
  const named = variableMentions(file).filter(({ text }) => text === variable.text);
  const links = new Map(named.map((mention) => [mention, [...mention.sources]]));
  const latest = new Map<string | undefined, VariableMention>();
  for (const mention of named) {
    const before = latest.get(mention.directive?.prefix);
    if (before !== undefined && before.section === mention.section) links.get(mention)?.push(before);
    latest.set(mention.directive?.prefix, mention);
    for (const other of [...(links.get(mention) ?? [])]) links.get(other)?.push(mention);
  }
  const same = new Set([variable]);
  for (const mention of same) for (const other of links.get(mention) ?? []) same.add(other);
  return named.filter((mention) => same.has(mention));
}

export function readersOf(file: SourceFile, { prefix }: Directive): FileCheckCommand[] {
  return readChecks(file).commands.filter(({ prefixes }) => prefixes.some(({ text }) => text === prefix));
}

/** The name of the function that a label stands for, in MIR or, as `f:`, in assembly. */
export function functionOfLabel(file: SourceFile, directive: Directive): Name | undefined {
  if (directive.kind !== 'LABEL') return undefined;
  const label =
    labelledFunction(directive)?.text ??
    /[\w.$-]+(?=:?$)/.exec(directive.pattern.replace(/[{][{].*?[}][}]/g, ' ').trim())?.[0];
  if (label === undefined) return undefined;
  const names = file.documents.flatMap((document, index) => {
    const name = document.kind === 'function' ? document.name : undefined;
    return name === undefined ? [] : { ...shifted(name, file.starts[index] as number), text: name.text };
  });
  // `split-file` parts may repeat a name, and a label may give only a name's beginning: the nearest one is meant.
  const own = file.starts[indexAt(file.starts, directive.start)] as number;
  const nearest = (fitting: Name[]): Name | undefined => fitting.find(({ start }) => start >= own) ?? fitting.at(-1);
  return (
    nearest(names.filter(({ text }) => text === label)) ?? nearest(names.filter(({ text }) => text.startsWith(label)))
  );
}
