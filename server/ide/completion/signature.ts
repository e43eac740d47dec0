import { touches } from '../../syntax/span';
import { lineStart } from '../../syntax/text';
import { signatureOf, slotSignature } from '../../target/describe';
import { describeSlot } from '../hover/opcode';
import type { Snapshot } from '../snapshot';
import { positionAfter } from './position';

interface Signature {
  readonly label: string;
  /** The explicit operands, each with its place in the label, and one for the rest if the cursor is past them. */
  readonly parameters: readonly { readonly start: number; readonly end: number; readonly documentation: string }[];
  /** Always one of the parameters: an editor takes any other number for the first. */
  readonly active: number;
}

export function signatureAt(snapshot: Snapshot, offset: number): Signature | undefined {
  const placed = snapshot.functionAt(offset);
  if (placed === undefined || !touches(placed.model.document.body, offset - placed.start)) return undefined;
  const [subtarget] = placed.model.context.subtargets;
  const position = positionAfter(snapshot.text.slice(lineStart(snapshot.text, offset), offset), subtarget.target);
  if (position.kind !== 'operand' || position.opcode === undefined) return undefined;
  const { opcode, index, isImplicit } = position;
  const label = signatureOf(opcode, subtarget);
  let end = 0;
  const parameters = opcode.slots.map((slot) => {
    const text = slotSignature(slot, subtarget);
    const start = label.indexOf(text, end);
    end = start + text.length;
    return { start, end, documentation: describeSlot(slot, subtarget) };
  });
  if (!isImplicit && index < parameters.length) return { label, parameters, active: index };

  const isVariadic = opcode.is.variadic && !isImplicit;
  const rest = isVariadic ? /\u2026/ : /(?<= )implicit[ -].*/;
  const documentation = isVariadic ? 'Any further operands' : 'Implicit operands';
  const whole = rest.test(label) ? label : `${label}${label.endsWith(opcode.name) ? '' : ','} implicit …`;
  const { index: start, 0: text } = rest.exec(whole) as RegExpExecArray;
  const last = { start, end: start + text.length, documentation };
  return { label: whole, parameters: [...parameters, last], active: parameters.length };
}
