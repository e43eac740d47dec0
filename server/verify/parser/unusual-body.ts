import { scalarAt } from '../../syntax/yaml';
import type { Rule } from '../rule';
import { replaceText } from '../suggest';

export const unusualBody: Rule = {
  code: 'unusual-body',
  severity: 'warning',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: 'YAML changes the text of this body before llc reads it: it follows `>`, or it has escapes or line breaks in quotes.',
    why: 'Lines that YAML joins are seldom valid, and what llc gets is not what is checked here. A body belongs after `|`.',
    bad: 'name: f\nbody: «>»\n  bb.0:\n    S_ENDPGM 0',
    good: 'name: f\nbody: |\n  bb.0:\n    S_ENDPGM 0',
  },
  checkFunction(context) {
    const { header, body, text } = context.fn.document;
    const value = scalarAt(header, 'body');
    if (value === undefined) return;
    if (value.style === 'block' && text[value.start] === '>') {
      const indicator = { start: value.start, end: value.start + 1 };
      context.report(indicator, '`>` joins the lines of the body, which llc then reads as one', {
        fixes: () => [{ ...replaceText(indicator, '|'), restores: true }],
      });
    } else if (body.start === body.end && value.text.trim() !== '') {
      context.report(value, 'a body with escapes or line breaks is checked only after `|`', { severity: 'info' });
    }
  },
};
