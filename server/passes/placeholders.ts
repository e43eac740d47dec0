import type { MachineFunction } from '../ir/function';
import type { Name } from '../syntax/span';

/** Each line up to its comment, in the header or the body. */
const CODE = /^[^#;\r\n]+/gm;

/**
 * The first word of the function that a RUN line's `sed` replaces. It may stand for any number, register or opcode, and
 * a rewrite of one line depends on others, so no pass is given such a function.
 */
export function findPlaceholder({ context, document }: MachineFunction): Name | undefined {
  const { placeholders } = context.file;
  if (placeholders.length === 0) return undefined;
  for (const { 0: code, index } of document.text.matchAll(CODE)) {
    const text = placeholders.find((word) => code.includes(word));
    if (text === undefined) continue;
    const start = index + code.indexOf(text);
    return { start, end: start + text.length, text };
  }
  return undefined;
}
