import { referencesOf } from '../../ir/statements';
import { NUMBERED_KINDS, type ObjectKind } from '../../syntax/body/references';
import { quoted } from '../../syntax/text';
import type { Rule } from '../rule';
import { replaceText } from '../suggest';

const LIST_KEYS: Readonly<Record<ObjectKind, string>> = {
  stack: 'stack',
  fixedStack: 'fixedStack',
  constant: 'constants',
  jumpTable: 'jumpTable',
};

export const undefinedObject: Rule = {
  code: 'undefined-object',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: "The function's header has no stack object, constant or jump table with this id, or the object has another name.",
    why: 'llc cannot resolve the reference.',
    bad: 'name: f\nstack:\n  - { id: 0, size: 4 }\nbody: |\n  bb.0:\n    $sgpr0 = S_MOV_B32 «%stack.1»',
    good: 'name: f\nstack:\n  - { id: 0, size: 4 }\nbody: |\n  bb.0:\n    $sgpr0 = S_MOV_B32 %stack.0',
  },
  checkFunction(context) {
    const { objects } = context.fn.info;
    for (const reference of referencesOf(context.fn)) {
      const { kind } = reference;
      if (kind !== 'stack' && kind !== 'fixedStack' && kind !== 'constant' && kind !== 'jumpTable') continue;
      const { value, suffix } = reference.token;
      const { prefix, noun } = NUMBERED_KINDS[kind];
      const entry = objects[kind]?.get(value);
      if (entry === undefined) {
        if (objects[kind] === undefined) continue;
        context.report(reference, `\`${LIST_KEYS[kind]}:\` has no ${noun} with id ${value}`);
      } else if (suffix !== undefined && suffix.text !== entry.name && context.fn.form === 'mir') {
        // A dump lists its objects without their names.
        context.report(reference, `\`${prefix}${value}\` is not named ${quoted(suffix.text)}`, {
          related: [{ start: entry.start, end: entry.end, message: 'its entry' }],
          fixes: () => [replaceText(reference, prefix + value, 'Remove the name')],
        });
      }
    }
  },
};
