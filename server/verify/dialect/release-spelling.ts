import { pointerPreposition } from '../../syntax/body/memory';
import type { Statement } from '../../syntax/body/nodes';
import { typeBits } from '../../syntax/body/types';
import { shifted, touches, type Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import { mayHaveNewSyntax } from '../../target/context/file-context';
import { describeReleases, includes } from '../../target/release/releases';
import { forEachSpelling, MARKS, TYPED_ACCESS, type Spelling } from '../../target/release/spellings';
import { detailsFor, releaseOf } from '../header/fields';
import type { Fix, Rule, RuleContext } from '../rule';
import { replaceText } from '../suggest';

export const releaseSpelling: Rule = {
  code: 'release-spelling',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: "The file's release does not read this spelling. It is a warning if the release prints it, or if a later one reads it.",
    why: 'llc cannot read the line.',
    bad: 'bb.0 («address-taken»):\n  S_ENDPGM 0',
    good: 'bb.0 (machine-block-address-taken):\n  S_ENDPGM 0',
  },
  checkFunction(context) {
    const { document, context: functionContext } = context.fn;
    const release = releaseOf(functionContext.file);
    for (const word of context.fn.unknownWords)
      context.report(word, `no known release reads ${quoted(word.text)} here`, {
        novelty: `the word ${quoted(word.text)}`,
      });
    const { statements, starts } = document.body;
    const lastOffset = starts[statements.findLastIndex(({ kind }) => kind !== 'blank')];
    for (const { statement, offset } of context.fn.statements) {
      if (statement.problem !== undefined) continue;
      forEachSpelling(statement, (spelling, span) => {
        if (includes(spelling.read, release)) return;
        // Nothing follows the body's last line for the expression to run into.
        if (spelling === MARKS['expression-ends-line'] && offset === lastOffset) return;
        // A later release may have learnt to read what it prints, and a snippet is mostly a piece of llc's output.
        if (
          includes(spelling.printedOnly, release) &&
          (mayHaveNewSyntax(functionContext.file) || document.form !== 'mir')
        )
          return;
        report(context, spelling, shifted(span, offset), replacement(context, spelling, statement, span, offset));
      });
    }
  },
};

function report(context: RuleContext, spelling: Spelling, span: Span, text?: string): void {
  const { label, read, printedOnly } = spelling;
  const { file } = context.fn.context;
  const release = releaseOf(file);
  const own = describeReleases(1 << release);
  // An old `address-taken` may as well have become `ir-block-address-taken`.
  const restores = text !== 'machine-block-address-taken';
  const fixes = (): Fix[] => (text === undefined ? [] : [{ ...replaceText(span, text), restores }]);
  if (includes(printedOnly, release)) {
    context.report(span, `${own} prints ${label} but cannot read it back`, { severity: 'warning', fixes });
    return;
  }
  const message = read === 0 ? `llc cannot read ${label}` : `only ${describeReleases(read)} reads ${label}, not ${own}`;
  // Far more often than a number printed by a later release, this is one that was typed.
  const isSlip = spelling === MARKS['inexact-float'];
  context.report(span, message, { ...detailsFor(file, read, label), ...(isSlip && { severity: 'error' }), fixes });
}

/** How the file's release says the same, where there is one plain way. */
function replacement(
  context: RuleContext,
  spelling: Spelling,
  statement: Statement,
  span: Span,
  offset: number,
): string | undefined {
  const written = context.fn.document.text.slice(offset + span.start, offset + span.end);
  if (written === 'address-taken') return 'machine-block-address-taken';
  if (written === 'machine-block-address-taken') return 'address-taken';
  if (spelling === MARKS['typed-scalar']) return written.replace(/^[a-z]+/, 's');
  if (statement.kind !== 'instruction') return undefined;
  const memory = statement.memory.find(({ source }) => touches(source, span.start));
  if (memory === undefined) return undefined;
  if (spelling === MARKS['offset-without-pointer'] && !includes(spelling.printedOnly, context.target.release)) {
    return `${pointerPreposition(memory.flags)} unknown-address ${written}`;
  }
  if (spelling !== TYPED_ACCESS || typeof memory.size !== 'object' || memory.size.scalable) return undefined;
  return String(Math.ceil(typeBits(memory.size, context.fn.context.pointerBits) / 8));
}
