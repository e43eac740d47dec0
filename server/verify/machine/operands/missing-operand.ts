import { counted } from '../../../../shared/counted';
import { editsOf } from '../../../ir/edit/diff';
import { implicitOperands } from '../../../ir/edit/operand-lists';
import type { MachineFunction } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import { immediate } from '../../../ir/operands';
import { signatureOf } from '../../../target/describe';
import type { Fix, Rule } from '../../rule';

export const missingOperand: Rule = {
  code: 'missing-operand',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'An instruction has fewer explicit operands than its opcode declares.',
    why: 'MIR has no optional operands: offsets, modifiers and cache bits are all written, even as 0.',
    bad: '%0:vgpr_32 = «V_ADD_U32_e64» 1, 2, implicit $exec',
    good: '%0:vgpr_32 = V_ADD_U32_e64 1, 2, 0, implicit $exec',
    fixSafety: 'Unsafe: the operand that is missing may not be the last.',
  },
  restsOnTables: true,
  appliesTo: (opcode) => opcode.slots.length > 0,
  checkInstruction(context, instruction) {
    const { opcode, explicitCount } = instruction;
    if (explicitCount >= opcode.slots.length || fillsLastSlotImplicitly(instruction)) return;
    const wanted = `${opcode.is.variadic ? 'at least ' : ''}${counted(opcode.slots.length, 'explicit operand')}`;
    context.report(
      instruction.opcodeSpan,
      `${opcode.name} takes ${wanted}, not ${explicitCount}: \`${signatureOf(opcode, context.subtarget)}\``,
      { fixes: () => zeroFixes(context.fn, instruction) },
    );
  },
};

/** The last declared use of a variadic opcode may be any operand. */
function fillsLastSlotImplicitly({ opcode, operands, explicitCount }: Instruction): boolean {
  const { is, slots, defCount } = opcode;
  return (
    is.variadic && explicitCount === slots.length - 1 && explicitCount >= defCount && operands.length > explicitCount
  );
}

/** Offers zeros if only trailing fields are missing, and all that is written stands in a slot of its kind. */
function zeroFixes(fn: MachineFunction, instruction: Instruction): Fix[] {
  const { opcode, operands, explicitCount } = instruction;
  const missing = opcode.slots.slice(explicitCount);
  const explicit = operands.slice(0, explicitCount);
  if (opcode.is.preISel || !missing.every(({ kind }) => kind === 'immediate' || kind === 'other')) return [];
  if (opcode.is.targetIndependent || opcode.is.branch || explicitCount < opcode.defCount) return [];
  if (explicit.some(({ kind, slot }) => slot?.kind === (kind === 'register' ? 'immediate' : 'register'))) return [];
  const declared = implicitOperands(opcode);
  const implicit = operands.length > explicitCount ? operands.slice(explicitCount) : declared;
  const filled = explicit.concat(
    missing.map(() => immediate(0)),
    implicit,
  );
  const names = missing.map(({ name }) => (name === undefined ? 'the last operand' : `\`${name}\``));
  const title = `Add 0 for ${[...new Set(names)].join(', ')}`;
  return [{ title, safety: 'unsafe', edits: editsOf(fn, (copy) => copy.setOperands(instruction, filled)) }];
}
