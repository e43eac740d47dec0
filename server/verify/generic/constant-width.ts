import type { Rule } from '../rule';
import { replaceText } from '../suggest';
import { shown } from '../wording';
import { bitsOf, differ, isVector, reportNeed, stated, TYPE_RULES_SINCE, typedOperand, typeOf } from './types';

const FLOAT_BITS: Readonly<Record<string, number>> = {
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
  x86_fp80: 80,
  fp128: 128,
  ppc_fp128: 128,
};

export const constantWidth: Rule = {
  code: 'constant-width',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'The value of `G_CONSTANT` or `G_FCONSTANT` is not as wide as its result.',
    why: 'The constant is neither extended nor truncated, and a vector is built from scalar constants.',
    bad: '%0:_(s64) = G_CONSTANT «i32 7»',
    good: '%0:_(s64) = G_CONSTANT i64 7',
    fixSafety: "Unsafe: the slip may be in the register's type.",
  },
  appliesTo: ({ name }) => name === 'G_CONSTANT' || name === 'G_FCONSTANT',
  checkInstruction(context, instruction) {
    const result = typedOperand(instruction, 0);
    const value = instruction.operand(1);
    if (result === undefined || value?.kind !== 'symbolic' || context.target.release < TYPE_RULES_SINCE) return;
    const { node } = value;
    if (node.kind !== 'typedInteger' && node.kind !== 'float') return;
    if (isVector(typeOf(result))) return reportNeed(context, result, 'a scalar, which `G_BUILD_VECTOR` can repeat');

    const wanted = bitsOf(context, typeOf(result));
    const bits = node.kind === 'float' ? (FLOAT_BITS[node.typeName.text] ?? NaN) : Number(node.typeName.text.slice(1));
    if (!differ(bits, wanted)) return;
    const fixable = node.kind === 'typedInteger' && /^-?\d+$/.test(node.literal.text);
    context.report(value.span, `${shown(value)} has ${bits} bits, but the result has ${wanted}: ${stated(result)}`, {
      culprit: result.virtualRegister,
      fixes: fixable ? () => [replaceText(instruction.spanOf(node.typeName), `i${wanted}`)] : undefined,
    });
  },
};
