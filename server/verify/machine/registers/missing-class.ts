import type { MachineFunction } from '../../../ir/function';
import type { VirtualRegister } from '../../../ir/virtual-register';
import type { Span } from '../../../syntax/span';
import type { Fix, Rule, RuleContext } from '../../rule';
import { suitableClass } from '../classes';
import { hasUnreadableDef, unallocatableRegisters } from '../facts';
import { setClass } from '../fixes';

export const missingClass: Rule = {
  code: 'missing-class',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: 'A virtual register gets a class or a bank nowhere in its function.',
    why: 'llc needs one annotation for each, on any operand or in `registers:`. Often the register is misspelt, or its def is gone.',
    bad: '«%0» = S_MOV_B32 1',
    good: '%0:sreg_32 = S_MOV_B32 1',
    fixSafety: 'Unsafe: several classes may suit the operands.',
  },
  checkFunction(context) {
    // The class may be in a part of the header that could not be read.
    if (context.fn.document.problems.length > 0) return;
    for (const register of unallocatableRegisters(context)) {
      if (register.className === undefined && register.declaration === undefined) report(context, register);
    }
  },
};

function report(context: RuleContext, register: VirtualRegister): void {
  const { fn, target } = context;
  const mentions = register.mentions();
  if (mentions.some(({ parent }) => parent.syntax?.problem !== undefined)) return;
  const span = mentions[0]?.span ?? liveInEntry(fn, register);
  if (span === undefined) return;
  const name = `\`%${register.name}\``;
  if (!/^\d/.test(register.name) && target.register(register.name) !== undefined) {
    const message = `${name} is a virtual register with no class; the physical one is \`$${register.name}\``;
    return context.report(span, message, { culprit: register, fixes: () => [makePhysical(register)] });
  }
  const undefinedToo = register.defs.count === 0 && mentions.length > 0;
  if (undefinedToo && hasUnreadableDef(context)) return;
  const message = undefinedToo
    ? `${name} is never defined, and has no class`
    : `${name} has no class: write one after it, such as \`%${register.name}:${exampleFor(fn, register)}\``;
  context.report(span, message, { culprit: register, fixes: () => (undefinedToo ? [] : classFixes(fn, register)) });
}

function exampleFor(fn: MachineFunction, register: VirtualRegister): string {
  if (register.type !== undefined) return `_(${register.type.text})`;
  return suitableClass(fn, register)?.name ?? (fn.target.architecture === 'amdgpu' ? 'vgpr_32' : '_(s32)');
}

function classFixes(fn: MachineFunction, register: VirtualRegister): Fix[] {
  const def = register.defs.first;
  if (def?.syntax?.type !== undefined && def.subReg === undefined) {
    const at = def.parent.offset + def.syntax.name.end;
    const edits = [{ start: at, end: at, text: ':_' }];
    return [{ title: `Make \`%${register.name}\` a generic register`, safety: 'unsafe', edits }];
  }
  const suitable = suitableClass(fn, register);
  return suitable === undefined ? [] : [setClass(fn, register, suitable)];
}

function makePhysical(register: VirtualRegister): Fix {
  const text = `$${register.name}`;
  const edits = register
    .mentions()
    .flatMap(({ parent, syntax }) => (syntax ? [{ ...parent.spanOf(syntax.name), text }] : []));
  return { title: `Change to \`${text}\``, safety: 'unsafe', restores: true, edits };
}

function liveInEntry(fn: MachineFunction, register: VirtualRegister): Span | undefined {
  return fn.info.liveIns.find(({ virtual }) => virtual?.text === `%${register.name}`)?.virtual;
}
