import { counted } from '../../../../shared/counted';
import type { RegisterOperand } from '../../../ir/operands';
import type { LowLevelType } from '../../../syntax/body/nodes';
import { sameType, typeBits } from '../../../syntax/body/types';
import { DWORD_BITS, HALF_BITS } from '../../../target/amdgpu/registers';
import type { Rule, RuleContext } from '../../rule';
import { shown } from '../../wording';
import { SINCE } from '../since';

export const copyMismatch: Rule = {
  code: 'copy-mismatch',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'A COPY joins two types that differ, or a type and a register of another size.',
    why: 'A COPY converts nothing. Use `G_BITCAST`, `G_TRUNC` or an extension, or a sub-register index.',
    bad: 'liveins: $vgpr0\n%0:_(s64) = COPY «$vgpr0»',
    good: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0',
  },
  appliesTo: ({ name }) => name === 'COPY',
  checkInstruction(context, instruction) {
    const [result, source] = [instruction.register(0), instruction.register(1)];
    if (result === undefined || source === undefined) return;
    const resultType = result.virtualRegister?.type;
    const sourceType = source.virtualRegister?.type;
    if (sameType(resultType, sourceType)) return;
    const absent = [result, source].find(({ register }) => register === context.target.noRegister);
    if (absent !== undefined) {
      // llc takes the size of `%0`'s class for it, so it may pass, fail or crash.
      return context.report(absent.span, '`$noreg` has no size to match the type on the other side', {
        severity: 'warning',
      });
    }
    const typed = resultType !== undefined && sourceType !== undefined;
    if (!typed && (result.subReg !== undefined || source.subReg !== undefined)) return;
    if (!typed && !differInSize(context, (resultType ?? sourceType) as LowLevelType, resultType ? source : result))
      return;
    const def = source.virtualRegister?.defs.first;
    context.report(
      source.span,
      `COPY needs the same ${typed ? 'type' : 'size'} on both sides: ${describe(context, result)}, ${describe(context, source)}`,
      {
        related: def === undefined ? [] : [{ ...def.span, message: 'defined here' }],
        culprit: result.virtualRegister,
      },
    );
  },
};

/** Other targets' registers take types of several sizes, which the tables do not list. */
function differInSize(context: RuleContext, type: LowLevelType, { register, bits, file }: RegisterOperand): boolean {
  const { architecture, release } = context.target;
  if (architecture !== 'amdgpu' || bits === undefined || type.scalable) return false;
  const size = typeBits(type, context.fn.context.pointerBits);
  if (register.virtual) return size !== bits;
  if (file === 'other' || (size === 1 && file === 'sgpr')) return false;
  const holdsHalf = release >= SINCE.narrowTypeInRegister && size === HALF_BITS && bits === DWORD_BITS;
  return size !== bits && !holdsHalf;
}

function describe({ fn }: RuleContext, operand: RegisterOperand): string {
  const type = operand.virtualRegister?.type;
  if (type === undefined) return `${shown(operand)} has ${counted(operand.bits ?? 0, 'bit')}`;
  return `${shown(operand)} is \`${type.text}\`${type.scalarBits > 0 ? '' : ` (${typeBits(type, fn.context.pointerBits)} bits)`}`;
}
