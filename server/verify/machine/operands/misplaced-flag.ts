import type { RegisterOperand } from '../../../ir/operands';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { Rule, RuleContext } from '../../rule';
import { shown } from '../../wording';
import { isGenericRegister } from '../classes';
import { removeFlag } from '../fixes';
import { SINCE } from '../since';

const { Undef, DebugUse } = RegisterFlag;

export const misplacedFlag: Rule = {
  code: 'misplaced-flag',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: '`undef` is on a def of a whole virtual register, or `debug-use` is outside a debug instruction.',
    why: 'On a def, `undef` says that the other parts of the register hold nothing, so it needs a sub-register index.',
    bad: '«undef %0:sreg_32» = S_MOV_B32 0',
    good: 'undef %0.sub0:sreg_64 = S_MOV_B32 0',
    fixSafety: 'Unsafe: an index may be what is missing.',
  },
  appliesTo: (opcode) => !opcode.is.debug,
  checkInstruction(context, { operands }) {
    for (const operand of operands) {
      if (operand.kind !== 'register' || !operand.has(Undef | DebugUse)) continue;
      const fault = faultOf(context, operand);
      if (fault === undefined) continue;
      return context.report(operand.span, fault.message, {
        fixes: () => [removeFlag(context.fn, operand, fault.flag, 'unsafe')],
      });
    }
  },
};

function faultOf({ target }: RuleContext, operand: RegisterOperand): { flag: number; message: string } | undefined {
  if (operand.has(DebugUse) && target.release >= SINCE.debugUseFlag) {
    return { flag: DebugUse, message: 'only an operand of a debug instruction can be `debug-use`' };
  }
  if (!operand.register.virtual || !operand.has(Undef)) return undefined;
  const since = isGenericRegister(operand.register) ? SINCE.undefGenericRegister : SINCE.undefWholeDef;
  if (operand.isDef && operand.subReg === undefined && target.release >= since) {
    return { flag: Undef, message: `only a def of a part can be \`undef\`, and this defines all of ${shown(operand)}` };
  }
  return undefined;
}
