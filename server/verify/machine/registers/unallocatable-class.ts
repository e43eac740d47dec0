import type { Rule } from '../../rule';
import { suitableClass } from '../classes';
import { unallocatableRegisters } from '../facts';
import { setClass } from '../fixes';
import { SINCE } from '../since';

export const unallocatableClass: Rule = {
  code: 'unallocatable-class',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'A virtual register has a class that the allocator never uses.',
    why: 'Classes such as `vs_32` only say what an operand takes. From LLVM 16, llc refuses them on a register.',
    bad: '%0:«vs_32» = V_MOV_B32_e32 0, implicit $exec',
    good: '%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec',
    fixSafety: 'Unsafe: several classes may suit the operands.',
  },
  checkFunction(context) {
    const { fn, target } = context;
    if (target.release < SINCE.allocatableClasses) return;
    for (const register of unallocatableRegisters(context)) {
      const { registerClass, classSpan } = register;
      if (registerClass === undefined || classSpan === undefined) continue;
      context.report(classSpan, `\`${registerClass.name}\` is not allocatable, so no virtual register can have it`, {
        culprit: register,
        fixes: () => {
          const suitable = suitableClass(fn, register);
          return suitable === undefined ? [] : [setClass(fn, register, suitable)];
        },
      });
    }
  },
};
