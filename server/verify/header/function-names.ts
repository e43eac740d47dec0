import { shifted, type Name, type Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { Document } from '../../syntax/tree';
import { scalarAt } from '../../syntax/yaml';
import { isAbsent } from '../../target/release/header-values';
import type { Rule } from '../rule';
import { spellingFixes } from '../suggest';
import { inQuotes } from './fields';

const MODULE = '--- |\n  define void @reduce() { ret void }\n...';

export const duplicateFunction: Rule = {
  code: 'duplicate-function',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'Two functions have the same name.',
    why: 'llc rejects the second.',
    bad: '---\nname: f\n...\n---\nname: «f»\n...',
    good: '---\nname: f\n...\n---\nname: g\n...',
  },
  checkFile(context) {
    const { file, part } = context;
    const firsts = new Map<string, number>();
    const nameSpan = (index: number, name: Span): Span => shifted(name, file.starts[index] as number);
    for (let index = part.first; index < part.last; index++) {
      const name = nameOf(file.documents[index]);
      if (name === undefined || name.text === '') continue;
      const first = firsts.get(name.text);
      if (first === undefined) {
        firsts.set(name.text, index);
        continue;
      }
      context.report(nameSpan(index, name), `there already is a function ${quoted(name.text)}`, {
        related: [{ ...nameSpan(first, nameOf(file.documents[first]) ?? name), message: 'the first one' }],
      });
    }
  },
};

export const undefinedFunction: Rule = {
  code: 'undefined-function',
  severity: 'error',
  stage: 'parser',
  needs: 'module',
  docs: {
    what: 'The file has an IR module, and the module has no function of this name.',
    why: 'llc makes up IR functions only for a file without a module.',
    bad: `${MODULE}\n---\nname: «reduse»\n...`,
    good: `${MODULE}\n---\nname: reduce\n...`,
  },
  checkFunction(context) {
    const { irFunction, file } = context.fn.context;
    const { module } = file;
    const name = scalarAt(context.fn.document.header, 'name');
    if (module === undefined || irFunction !== undefined || name === undefined || isAbsent(name)) return;
    context.report(name, `the IR module has no function ${quoted(`@${name.text}`)}`, {
      fixes: () => spellingFixes(inQuotes(name), name.text, module.functions.keys()),
    });
  },
};

/** Successive dumps of one function have the same name, and are not for llc to read. */
function nameOf(document: Document | undefined): Name | undefined {
  return document?.kind === 'function' && document.form === 'mir' ? document.name : undefined;
}
