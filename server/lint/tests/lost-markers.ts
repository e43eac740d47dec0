// The update script finds a generated test's functions by their `---` and `...` alone, where llc needs only one.
import { MIR_UPDATE_SCRIPT } from '../../syntax/filecheck/checks';
import { shifted } from '../../syntax/span';
import { lineBreakOf, lineStart } from '../../syntax/text';
import type { FileRuleContext, Fix } from '../../verify/rule';

export function reportLostMarkers(context: FileRuleContext): void {
  const { text, documents, starts } = context.file;
  const adding = (marker: string, start: number, end = start): (() => Fix[]) => {
    const edits = [{ start, end, text: marker + lineBreakOf(text) }];
    return () => [{ title: `Add \`${marker}\``, safety: 'unsafe', restores: true, edits }];
  };
  for (const [index, document] of documents.entries()) {
    if (document.kind !== 'function' || document.name === undefined) continue;
    const start = starts[index] as number;
    const name = shifted(document.name, start);
    if (!document.text.startsWith('---')) {
      const fixes = adding('---', lineStart(text, start + document.header.start));
      context.report(name, `${MIR_UPDATE_SCRIPT} passes over a function without \`---\` before it`, { fixes });
    } else if (/^--- +#/.test(document.text)) {
      const fixes = adding('---', start, start + document.text.indexOf('#'));
      context.report(name, `${MIR_UPDATE_SCRIPT} passes over a function with a comment after its \`---\``, { fixes });
    } else if (documents[index + 1]?.kind === 'function' && !/[\r\n][.]{3}\s*$/.test(document.text.slice(-80))) {
      const message = `this function has no \`...\` after it, so ${MIR_UPDATE_SCRIPT} leaves the next one without checks`;
      context.report(name, message, { fixes: adding('...', start + document.text.length) });
    }
  }
}
