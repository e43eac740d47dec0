// Which definition each use of a `[[VARIABLE]]` takes. Offsets are absolute.
import { memoize } from '../memoize';
import { indexAt, type Name } from '../span';
import type { SourceFile } from '../tree';
import { allDirectives, documentsReadBy, readChecks } from './checks';
import type { FileCheckCommand } from './commands';
import type { Directive } from './directives';
import { mentionsIn, piecesOf } from './pattern';

export interface VariableMention extends Name {
  readonly defines: boolean;
  /** Absent for a `-D` on a RUN line. */
  readonly directive: Directive | undefined;
  /** The offset of the label above it, or -1. */
  readonly section: number;
  /** For a use, the definition that it takes under each command that reads it. */
  readonly sources: Set<VariableMention>;
}

/** Every mention in the file. It reads all patterns, so it is for what the user asks for. */
export const variableMentions = memoize((file: SourceFile): readonly VariableMention[] => {
  const byStart = new Map<number, VariableMention>();
  const labels = allDirectives(file).flatMap(({ kind, start }) => (kind === 'LABEL' ? start : []));
  const mentionOf = ({ start, end, text }: Name, defines: boolean, directive?: Directive): VariableMention => {
    const section = labels[indexAt(labels, start)] ?? -1;
    const mention = byStart.get(start) ?? { start, end, text, defines, directive, section, sources: new Set() };
    byStart.set(start, mention);
    return mention;
  };
  for (const command of readChecks(file).commands) {
    const latest = new Map(command.defines.map((define) => [define.text, mentionOf(define, true)]));
    for (const directive of inOrderOfMatching(directivesReadBy(file, command))) {
      if (endsScope(command, directive)) for (const name of latest.keys()) if (!isGlobal(name)) latest.delete(name);
      for (const written of mentionsIn(piecesOf(directive))) {
        const mention = mentionOf(written, written.defines, directive);
        const source = latest.get(mention.text);
        if (mention.defines) latest.set(mention.text, mention);
        else if (source !== undefined) mention.sources.add(source);
      }
    }
  }
  return [...byStart.values()].sort((a, b) => a.start - b.start);
});

export function endsScope(command: FileCheckCommand, directive: Directive): boolean {
  return directive.kind === 'LABEL' && command.flags.has('enable-var-scope');
}

export function isGlobal(name: string): boolean {
  return name.startsWith('$');
}

/** FileCheck tries a `-NOT` after the match that follows it, so it sees what that defines. */
function inOrderOfMatching(directives: readonly Directive[]): Directive[] {
  const ordered: Directive[] = [];
  const nots: Directive[] = [];
  for (const [index, directive] of directives.entries()) {
    const { kind } = directive;
    if (kind === 'LABEL') ordered.push(...nots.splice(0));
    (kind === 'NOT' ? nots : ordered).push(directive);
    const goesOn = kind === 'NOT' || (kind === 'DAG' && directives[index + 1]?.kind === 'DAG');
    if (!goesOn) ordered.push(...nots.splice(0));
  }
  return ordered.concat(nots);
}

function directivesReadBy(file: SourceFile, command: FileCheckCommand): Directive[] {
  const { first, last } = documentsReadBy(file, command) ?? { first: 0, last: file.documents.length };
  const [from = 0, to = Infinity] = [file.starts[first], file.starts[last]];
  return allDirectives(file).filter(
    ({ start, prefix }) => from <= start && start < to && command.prefixes.some(({ text }) => text === prefix),
  );
}
