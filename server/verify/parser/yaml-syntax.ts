import type { Span } from '../../syntax/span';
import { lineEnd } from '../../syntax/text';
import type { Document } from '../../syntax/tree';
import type { Rule } from '../rule';
import { reportProblem } from './syntax-error';

export const yamlSyntax: Rule = {
  code: 'yaml-syntax',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'The YAML around the functions is malformed, a line of a body is wrongly indented, or the IR module is not first.',
    why: 'llc reads the file as YAML before it looks at any instruction.',
    bad: 'name: f\nbody: |\n  bb.0:\n    S_NOP 0\n«; a comment»\n    S_ENDPGM 0',
    good: 'name: f\nbody: |\n  bb.0:\n    S_NOP 0\n    ; a comment\n    S_ENDPGM 0',
  },
  checkFile(context) {
    const { file, part } = context;
    let isFirst = true;
    for (let index = part.first; index < part.last; index++) {
      const document = file.documents[index] as Document;
      const offset = file.starts[index] as number;
      for (const problem of document.problems) {
        if (!followsFromLostLabel(document, problem)) reportProblem(context, problem, offset);
      }
      if (document.kind === 'module' && !isFirst) {
        context.report(
          { start: offset, end: lineEnd(file.text, offset) },
          'only the first document can be an IR module',
        );
      }
      isFirst &&= document.kind === 'trivia';
    }
  },
};

/** Without its first label a body takes the indent of its code, and every other label seems to be out of line. */
function followsFromLostLabel(document: Document, { start }: Span): boolean {
  if (document.kind !== 'function' || !document.text.startsWith('bb.', start)) return false;
  const first = document.body.statements.find(({ kind }) => kind !== 'blank');
  return first !== undefined && first.kind !== 'label' && document.text[start - 1] === ' ';
}
