import { quoted } from '../../syntax/text';
import type { YamlScalar } from '../../syntax/tree';
import { scalarAt } from '../../syntax/yaml';
import { describeClass, describeRegister } from '../../target/describe';
import type { RegisterKind } from '../../target/release/header-values';
import { registerFixes } from '../parser/name-fixes';
import { isClassOrBank, reportUnknownClass } from '../parser/unknown-class';
import { registerNovelty } from '../parser/unknown-register';
import type { Rule, RuleContext } from '../rule';
import { codeOf, headerFields, inQuotes, type Field } from './fields';
import { isWellFormed } from './invalid-value';

export const headerRegister: Rule = {
  code: 'header-register',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  restsOnTables: true,
  docs: {
    what: "A function's header names a register or a class that the target lacks, or a register that its key does not take.",
    why: 'llc rejects the file.',
    bad: 'name: f\nmachineFunctionInfo:\n  stackPtrOffsetReg: «$vgpr32»',
    good: 'name: f\nmachineFunctionInfo:\n  stackPtrOffsetReg: $sgpr32',
  },
  checkFunction(context) {
    for (const field of headerFields(context.fn).strings) {
      const { kind, node } = field;
      if (node.text === '' || !isWellFormed(kind, node)) continue;
      if (kind.kind === 'registerClass') checkClass(context, node);
      else if (kind.kind === 'register') checkRegister(context, field, kind);
    }
  },
};

function checkClass(context: RuleContext, node: YamlScalar): void {
  if (!isClassOrBank(context.target, node.text)) reportUnknownClass(context, node, node.text, inQuotes(node));
}

function checkRegister(context: RuleContext, { section, entry, node }: Field<YamlScalar>, kind: RegisterKind): void {
  const { target } = context;
  const owner = entry.key.text === 'preferred-register' ? scalarAt(section.node, 'class')?.text : undefined;
  if (owner !== undefined && target.registerClass(owner) === undefined && (owner === '_' || target.bank(owner))) {
    context.report(node, 'only a virtual register with a class can have a `preferred-register`');
    return;
  }
  const code = codeOf(node);
  const name = code.slice(1);
  if (!code.startsWith('$') || name === kind.placeholder) return;
  const register = target.register(name);
  if (register === undefined) {
    context.report(node, `there is no register ${quoted(code)}`, {
      novelty: registerNovelty(name),
      fixes: () => registerFixes(target, inQuotes(node), name),
    });
    return;
  }
  const wanted = kind.registerClass === undefined ? undefined : target.registerClass(kind.registerClass);
  if (wanted === undefined || wanted.contains(register)) return;
  const placeholder = kind.placeholder === undefined ? '' : ` or \`$${kind.placeholder}\``;
  const sameKind = register.bits === wanted.bits && register.file === wanted.file;
  const got = sameKind || register.bits === 0 ? 'not in that class' : describeRegister(register.bits, register.file);
  context.report(
    node,
    `\`${entry.key.text}\` needs ${describeClass(wanted)} (\`${wanted.name}\`)${placeholder}; \`${code}\` is ${got}`,
  );
}
