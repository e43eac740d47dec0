// Nearly every keystroke changes only lines amid a body. The YAML around them then stays, and is not read again.
import { parseBody } from '../body/parse';
import type { Span } from '../span';
import { lineEnd, lineStart } from '../text';
import type { FunctionDocument } from '../tree';
import { COMMAND_WORD } from './document';

/** These mean something to the container wherever they stand. */
const SIGNIFICANT_WORD = new RegExp(`${COMMAND_WORD.source}|split-file|--- `);

/** The document after `changed`, a span of its text, has been replaced to give `text`; nothing if more may have changed. */
export function afterBodyEdit(previous: FunctionDocument, text: string, changed: Span): FunctionDocument | undefined {
  const { body, header, commands } = previous;
  const last = header.entries.at(-1);
  if (previous.problems.length > 0 || last?.value.kind !== 'scalar' || last.value.style !== 'block') return undefined;
  const start = lineStart(previous.text, changed.start);
  const end = lineEnd(previous.text, changed.end);
  // The first line sets the indent, so it has to come before the edit.
  const indent = /^( *)[^ \r\n]/m.exec(previous.text.slice(body.start, start))?.[1];
  if (indent === undefined || last.value.end !== body.end || end >= body.end) return undefined;

  const growth = text.length - previous.text.length;
  const isPlain = (lines: string): boolean =>
    !SIGNIFICANT_WORD.test(lines) &&
    lines.split(/[\r\n]/).every((line) => /^ *$/.test(line) || (line.startsWith(indent) && /^ +[^\s#]/.test(line)));
  if (!isPlain(previous.text.slice(start, end)) || !isPlain(text.slice(start, end + growth))) return undefined;

  const grown = <Node extends Span>(node: Node): Node => ({ ...node, end: node.end + growth });
  return {
    ...previous,
    text,
    commands: commands.map((command) =>
      command.start < start ? command : { ...grown(command), start: command.start + growth },
    ),
    header: { ...grown(header), entries: header.entries.with(-1, { key: last.key, value: grown(last.value) }) },
    body: parseBody(text, { start: body.start, end: body.end + growth }, false, previous),
  };
}
