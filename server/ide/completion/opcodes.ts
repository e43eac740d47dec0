import { firstFreeNumber } from '../../ir/edit/working-copy';
import type { MachineFunction } from '../../ir/function';
import { vectorClass } from '../../target/amdgpu/registers';
import { signatureOf } from '../../target/describe';
import type { Opcode, OperandSlot, RegisterClass, Subtarget } from '../../target/model';
import { firstCandidates, matching, type Candidate } from './candidate';

interface OpcodeSite {
  readonly typed: string;
  /** Whether to write the defs, as nothing stands before the opcode. */
  readonly withDefs: boolean;
  /** Whether to write the operands, as nothing stands after it. */
  readonly withOperands: boolean;
}

export function opcodeCandidates(fn: MachineFunction, { typed, withDefs, withOperands }: OpcodeSite): Candidate[] {
  const { target, subtarget } = fn;
  const freeNumber = firstFreeNumber(fn);
  return firstCandidates(matching(target.opcodeNames(), typed), (name) => {
    const opcode = target.opcode(name);
    if (opcode === undefined || !isWritable(opcode, fn)) return undefined;
    const candidate: Candidate = { label: name, kind: 'opcode', detail: signatureOf(opcode, subtarget) };
    if (!withOperands) return candidate;
    let stop = 0;
    const placeholder = (text: string): string => `\${${++stop}:${text.replace(/[$}\\]/g, '\\$&')}}`;
    const defs = withDefs ? defTexts(opcode, fn, freeNumber) : [];
    const snippet = instructionText(opcode, defs, placeholder, '\\$');
    const text = instructionText(opcode, defs, (field) => field, '$');
    // To an editor any snippet is a change, which Enter would then make in place of a new line.
    return { ...candidate, text, snippet: stop > 0 ? snippet : undefined };
  });
}

/** AMDGPU's MIR is written in pseudos; their encoded twins, one for each generation, only get in the way. */
function isWritable(opcode: Opcode, { target, subtarget, context }: MachineFunction): boolean {
  if (target.architecture !== 'amdgpu' || opcode.is.targetIndependent) return true;
  const isEncodedTwin =
    !opcode.is.pseudo && opcode.image === undefined && /_(?:si|ci|vi|gfx[\da]+\w*)$/.test(opcode.name);
  return !isEncodedTwin && (context.guessed || subtarget.supports(opcode) !== false);
}

function defTexts(opcode: Opcode, { subtarget }: MachineFunction, freeNumber: number): string[] {
  return opcode.slots.slice(0, opcode.defCount).map((slot, index) => {
    const registerClass = resultClass(slot, subtarget);
    const annotation =
      slot.kind === 'generic' ? ':_(s32)' : registerClass?.allocatable === true ? `:${registerClass.name}` : '';
    return `%${freeNumber + index}${annotation}`;
  });
}

/** Few operands take a class that mixes VGPRs and AGPRs, so a result that may be either becomes a VGPR. */
function resultClass(slot: OperandSlot, subtarget: Subtarget): RegisterClass | undefined {
  const listed = subtarget.slotClass(slot);
  if (listed === undefined || (listed.file !== 'av' && listed.file !== 'vgpr')) return listed;
  const plain = vectorClass(subtarget, 'vgpr', listed.bits);
  return plain !== undefined && listed.hasSubclass(plain) ? plain : listed;
}

function instructionText(
  opcode: Opcode,
  defs: readonly string[],
  field: (text: string) => string,
  dollar: string,
): string {
  const head = defs.length > 0 ? `${defs.map(field).join(', ')} = ${opcode.name}` : opcode.name;
  const operands = [
    ...opcode.slots.slice(opcode.defCount).map((slot) => field(defaultOperand(slot))),
    ...opcode.implicitDefs.map(({ name }) => `implicit-def ${dollar}${name}`),
    ...opcode.implicitUses.map(({ name }) => `implicit ${dollar}${name}`),
  ];
  return operands.length > 0 ? `${head} ${operands.join(', ')}` : head;
}

function defaultOperand({ kind, name }: OperandSlot): string {
  // The tables give no kind for a buffer's `swz`, nor for the `target` of the control flow pseudos.
  if (kind === 'immediate' || kind === 'literal' || kind === 'modifiers' || name === 'swz') return '0';
  return kind === 'pcRelative' || (kind === 'other' && name === 'target') ? '%bb.0' : `%${name ?? 'src'}`;
}
