// Text from a file goes through these, so that it stays text.
const LONGEST_CODE_BLOCK = 2000;

export function code(text: string): string {
  const line = text.replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
  const fence = longerThanAnyRun(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function codeBlock(text: string, language = 'llvm-mir'): string {
  const shown = text.length > LONGEST_CODE_BLOCK ? `${text.slice(0, LONGEST_CODE_BLOCK).toWellFormed()}…` : text;
  const fence = longerThanAnyRun(shown, 3);
  return `${fence}${language}\n${shown}\n${fence}`;
}

/** A message in which backquotes set off code. Nothing else in it has any effect. */
export function prose(message: string): string {
  const pieces = message.replace(/[\r\n]+/g, ' ').split('`');
  const isCode = (index: number): boolean => index % 2 === 1 && index < pieces.length - 1;
  return pieces
    .map((piece, index) => (isCode(index) && piece !== '' ? code(piece) : piece.replace(/[\\*_[\]<>#|~&$!]/g, '\\$&')))
    .join('');
}

export function bulleted(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** For a client that shows no Markdown. */
export function asPlainText(markdown: string): string {
  return markdown
    .replace(/^`{3,}[\w-]*$\n?/gm, '')
    .replace(/(`+) ?(.+?) ?\1|\\(.)|\*\*/g, (_, _fence, inCode?: string, escaped?: string) => inCode ?? escaped ?? '');
}

function longerThanAnyRun(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), least));
}
