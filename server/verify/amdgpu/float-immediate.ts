import type { Operand } from '../../ir/operands';
import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { changeTo } from './operands';

export const floatImmediate: Rule = {
  code: 'float-immediate',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'A target opcode has a floating-point constant as an operand.',
    why: 'After instruction selection, a floating-point value is written as the integer with the same bits.',
    bad: '%0:vgpr_32 = V_MOV_B32_e32 «float 1.0», implicit $exec',
    good: '%0:vgpr_32 = V_MOV_B32_e32 1065353216, implicit $exec',
    fixSafety: 'Unsafe: the bits are those of the written type, which the opcode may not expect.',
  },
  appliesTo: (opcode) => !opcode.is.targetIndependent && !opcode.is.preISel,
  checkInstruction(context, instruction) {
    for (const operand of instruction.operands) {
      if (operand.kind !== 'symbolic' || operand.node.kind !== 'float' || operand.slot === undefined) continue;
      const bits = bitsOf(operand);
      const message = `${slotLabel(operand)} takes a floating-point value as the integer with its bits, not as ${shown(operand)}`;
      return context.report(operand.span, message, bits === undefined ? {} : { fixes: changeTo(operand, bits) });
    }
  },
};

function bitsOf(operand: Operand): bigint | undefined {
  if (operand.kind !== 'symbolic' || operand.node.kind !== 'float') return undefined;
  const { typeName, literal } = operand.node;
  if (/^0x[HR][\da-f]+$/i.test(literal.text)) return BigInt(`0x${literal.text.slice(3)}`);
  const view = new DataView(new ArrayBuffer(8));
  if (/^0x[\da-f]+$/i.test(literal.text)) view.setBigUint64(0, BigInt(literal.text));
  else view.setFloat64(0, Number(literal.text));
  if (typeName.text === 'double') return view.getBigInt64(0);
  view.setFloat32(0, view.getFloat64(0));
  return typeName.text === 'float' ? BigInt(view.getInt32(0)) : undefined;
}
