import type { RegisterOperand } from '../../../ir/operands';
import type { VirtualRegister } from '../../../ir/virtual-register';
import type { Fix, Rule, RuleContext } from '../../rule';
import { genericRegisters } from '../facts';

export const missingType: Rule = {
  code: 'missing-type',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: 'A generic register, one with `_` or a bank in place of a class, has no type.',
    why: 'Only the type gives such a register a size. Each def must state it; uses may leave it out.',
    bad: '«%0:_» = G_IMPLICIT_DEF',
    good: '%0:_(s32) = G_IMPLICIT_DEF',
    fixSafety: 'Safe: it copies the type that the register has elsewhere.',
  },
  checkFunction(context) {
    for (const register of genericRegisters(context)) checkRegister(context, register);
  },
};

function checkRegister(context: RuleContext, register: VirtualRegister): void {
  const { fn } = context;
  const name = `\`%${register.name}\``;
  for (let def = register.defs.first; def !== undefined; def = def.next) {
    if (def.showsType || def.parent.syntax?.problem !== undefined || !isKnownGenericAt(register, def)) continue;
    const untyped = def;
    const message = `${name} is a generic register, so its def needs a type such as \`(${register.type?.text ?? 's32'})\``;
    return context.report(def.span, message, { culprit: register, fixes: () => addType(register, untyped) });
  }
  const use = register.uses.first;
  if (register.type !== undefined || use === undefined || fn.isSnippet || fn.info.properties.failedISel === true)
    return;
  if (register.mentions().some(({ parent }) => parent.syntax?.problem !== undefined)) return;
  context.report(use.span, `${name} is a generic register, but nothing gives it a type`, { culprit: register });
}

/** llc reads in order, so it lets a def pass that comes before the register's first annotation. */
function isKnownGenericAt({ declaration, classSpan }: VirtualRegister, def: RegisterOperand): boolean {
  return declaration !== undefined || (classSpan?.start ?? Infinity) < def.span.end;
}

function addType({ type }: VirtualRegister, def: RegisterOperand): Fix[] {
  if (type === undefined) return [];
  const { end } = def.span;
  return [
    { title: `Add the type \`${type.text}\``, safety: 'safe', edits: [{ start: end, end, text: `(${type.text})` }] },
  ];
}
