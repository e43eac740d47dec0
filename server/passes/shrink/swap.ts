// Writes the swaps for an exchange.
import { implicitOperands } from '../../ir/edit/operand-lists';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { isDef, overlap, registerDef, RegisterOperand, type Operand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { Opcode, PhysicalRegister, SubRegIndex, Target } from '../../target/model';
import { isLabelled } from '../common/labels';
import { requiredOpcode } from '../common/required-opcode';
import { swapOpcodeName, type Exchange } from './exchange';
import { extraOperands } from './facts';

/** The exchange must have no blocker. */
export function replaceWithSwap(copy: WorkingCopy, exchange: Exchange): void {
  const { save, overwrite, restore } = exchange;
  const { target } = copy;
  const opcode = requiredOpcode(target, swapOpcodeName(exchange));
  const options = { implicit: implicitOf(opcode, overwrite.instruction), notes: debugLocationOf(save.instruction) };
  keepAlive(copy, exchange);
  const firsts = dwordsOf(target, save.from);
  const swaps = dwordsOf(target, overwrite.from).map((y, index) => {
    const x = firsts[index] as RegisterOperand;
    const operands = [registerDef(x.register, x.subReg), registerDef(y.register, y.subReg), y, x];
    return copy.insertBefore(overwrite.instruction, copy.create(opcode, operands, options));
  });
  copy.erase(overwrite.instruction);
  eraseKeepingDefs(copy, restore.instruction, swaps.at(-1));

  const isUnused = save.to.virtualRegister?.uses.count === 0 && !copy.fn.isSnippet;
  const definesSwapped = extraOperands(save.instruction).some(
    (operand) => isDef(operand) && (overlap(operand, save.from) || overlap(operand, restore.to)),
  );
  if (isUnused && !definesSwapped && !isLabelled(save.instruction)) eraseKeepingDefs(copy, save.instruction);
}

function implicitOf(swap: Opcode, overwrite: Instruction): Operand[] {
  const written = overwrite.operands.slice(overwrite.explicitCount);
  const readsExec = written.some(
    (operand) => operand.kind === 'register' && !operand.isDef && operand.register.name === 'exec',
  );
  return readsExec ? written : [...implicitOperands(swap), ...written.filter(isDef)];
}

/** The swap reads X later than the first move did, and keeps the other parts of a virtual X and Y. */
function keepAlive(copy: WorkingCopy, { save, restore }: Exchange): void {
  const endsLife = (operand: Operand): operand is RegisterOperand =>
    operand.kind === 'register' &&
    operand.has(RegisterFlag.Killed) &&
    (operand.register.virtual
      ? operand.register === save.from.register || operand.register === restore.to.register
      : overlap(operand, save.from));
  for (let at: Instruction | undefined = save.instruction; at && at !== restore.instruction; at = at.next) {
    for (const operand of at.operands.filter(endsLife)) {
      const isSpare = at === save.instruction && operand.isImplicit && overlap(operand, save.from);
      if (isSpare) copy.setOperands(at, at.operands.toSpliced(operand.index, 1));
      else copy.updateOperand(operand, { flags: operand.flags & ~RegisterFlag.Killed });
    }
  }
}

/** Uses of each dword, lowest first; of the register itself if it is no wider. */
function dwordsOf(target: Target, { register, subReg, bits = 0, flags }: RegisterOperand): RegisterOperand[] {
  const undef = flags & RegisterFlag.Undef;
  if (bits <= DWORD_BITS) return [new RegisterOperand(register, subReg, undef)];
  return Array.from({ length: bits / DWORD_BITS }, (_, dword) => {
    const index = target.subRegIndexAt((subReg?.offset ?? 0) + dword * DWORD_BITS, DWORD_BITS) as SubRegIndex;
    return register.virtual
      ? new RegisterOperand(register, index, undef)
      : new RegisterOperand(register.subRegister(index) as PhysicalRegister, undefined, undef);
  });
}

function eraseKeepingDefs(copy: WorkingCopy, move: Instruction, heir?: Instruction): void {
  const implicitDef = requiredOpcode(copy.target, 'IMPLICIT_DEF');
  for (const { register } of extraOperands(move).filter(isDef)) {
    copy.insertBefore(move, copy.create(implicitDef, [registerDef(register)], { notes: debugLocationOf(move) }));
  }
  copy.erase(move, heir);
}
