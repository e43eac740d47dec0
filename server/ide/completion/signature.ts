import { touches } from '../../syntax/span';
import { lineStart } from '../../syntax/text';
import { signatureOf, slotSignature } from '../../target/describe';
import { describeSlot } from '../hover/opcode';
import type { Snapshot } from '../snapshot';
import { positionAfter } from './position';

interface Signature {
  readonly label: string;
  /** The explicit operands, each with its place in the label. */
  readonly parameters: readonly { readonly start: number; readonly end: number; readonly documentation: string }[];
  /** Past the last parameter once the cursor is among the implicit operands. */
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
  return { label, parameters, active: isImplicit ? parameters.length : index };
}
