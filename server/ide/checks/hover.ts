import { counted } from '../../../shared/counted';
import { patternStart, type Directive } from '../../syntax/filecheck/directives';
import { variableMentions, type VariableMention } from '../../syntax/filecheck/variables';
import type { Span } from '../../syntax/span';
import type { Hover } from '../hover/index';
import { bulleted, code, codeBlock } from '../hover/markdown';
import type { Snapshot } from '../snapshot';
import { directiveAt, functionOfLabel, readersOf, variableAt } from './navigation';

const MEANINGS: Readonly<Record<Directive['kind'], string>> = {
  plain: 'Must match somewhere after the previous match.',
  NEXT: 'Must match on the line after the previous match.',
  SAME: 'Must match on the line of the previous match.',
  EMPTY: 'The line after the previous match must be empty.',
  NOT: 'Must not occur between the matches before and after it.',
  DAG: 'Must match, in any order with the `-DAG` lines next to it.',
  LABEL: 'Is matched first, and starts a section that is checked on its own.',
  COUNT: 'Must match that many times, one after the other.',
  refused: 'FileCheck refuses this spelling.',
};

export function checkHoverAt(snapshot: Snapshot, offset: number): Hover | undefined {
  const { file, lines } = snapshot;
  const hover = ({ start, end }: Span, paragraphs: string[]): Hover => ({
    start,
    end,
    markdown: paragraphs.join('\n\n'),
  });
  const variable = variableAt(file, offset);
  if (variable !== undefined) return hover(variable, describeVariable(snapshot, variable));
  const directive = directiveAt(file, offset);
  if (directive === undefined) return undefined;
  if (offset < directive.headEnd) {
    return hover({ start: directive.start, end: directive.headEnd }, describeDirective(snapshot, directive));
  }
  const name = functionOfLabel(file, directive);
  const pattern = { start: patternStart(directive), end: directive.end };
  return name && hover(pattern, [`The function ${code(name.text)}, on line ${lines.lineOf(name.start) + 1}.`]);
}

function describeVariable({ file, lines }: Snapshot, variable: VariableMention): string[] {
  const title = `FileCheck variable ${code(variable.text)}`;
  if (variable.defines) {
    const uses = variableMentions(file).filter(({ sources }) => sources.has(variable)).length;
    return [`${title}, defined here, with ${uses === 0 ? 'no use' : counted(uses, 'use')}.`];
  }
  if (variable.sources.size === 0) return [`${title}, not defined before this line.`];
  return [...variable.sources].flatMap(({ start, directive }) => {
    const line = lines.lineOf(start);
    const origin = directive === undefined ? 'given by `-D`' : 'stands for what was matched';
    return [`${title}: ${origin} on line ${line + 1}.`, codeBlock(lines.textOf(line).trim())];
  });
}

function describeDirective({ file, lines }: Snapshot, directive: Directive): string[] {
  const readers = readersOf(file, directive).map(({ run }) => {
    const words = run.pipelines.flatMap(({ commands }) => commands.flatMap((command) => command.arguments));
    const telling = words.map(({ text }) => text).filter((word) => /^--?(?:mcpu|mattr|run-pass|passes)=/.test(word));
    return [`line ${lines.lineOf(run.start) + 1}`, ...telling.map(code)].join(' ');
  });
  const literally = directive.literal ? ' Brackets and braces in it are plain text.' : '';
  return [MEANINGS[directive.kind] + literally, 'Checked by the RUN line on:', bulleted([...new Set(readers)])];
}
