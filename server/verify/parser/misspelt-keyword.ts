// The parser takes a misspelt keyword for a name and stumbles on what follows, which is not where the fault is.
import type { MachineFunction } from '../../ir/function';
import { Lexer } from '../../syntax/body/lexer';
import type { Statement } from '../../syntax/body/nodes';
import { parseStatement } from '../../syntax/body/statement';
import { KEYWORDS, unknownWordsIn } from '../../syntax/body/unknown-words';
import { applyEdits, shifted, type Name } from '../../syntax/span';
import { closestNames } from '../suggest';

interface Misspelling {
  /** Its span is in the document. */
  readonly word: Name;
  /** The close keywords with which the statement has no syntax error. */
  readonly meant: readonly string[];
}

export function findMisspeltKeyword(
  fn: MachineFunction,
  statement: Statement,
  offset: number,
): Misspelling | undefined {
  const { problem } = statement;
  if (problem === undefined) return undefined;
  const written = fn.document.text.slice(offset, offset + statement.length);
  const word = unknownWordsIn(written, statement).findLast(({ start }) => start <= problem.start);
  if (word === undefined) return undefined;
  const meant = closestNames(word.text, KEYWORDS).filter((text) => {
    const corrected = applyEdits(written, [{ ...word, text }]);
    return parseStatement(new Lexer(corrected), 0, fn.form !== 'mir').problem === undefined;
  });
  return meant.length === 0 ? undefined : { word: { ...word, ...shifted(word, offset) }, meant };
}
