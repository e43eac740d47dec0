// What can make a register read at a use differ from its copy made earlier.
import { findWrite } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import type { VirtualRegister } from '../../ir/virtual-register';
import { specialRegister } from '../../target/amdgpu/registers';
import type { Folder } from './folder';
import { blocker, type Blocker } from '../blocker';

/** How many instructions llc looks past for a change of `$exec`. */
const WINDOW = 20;

/** Why the lanes that are active at `user` may not be those at `move`. */
export function findExecHazard(folder: Folder, move: Instruction, user: Instruction): Blocker | undefined {
  const exec = specialRegister(folder.target, 'exec');
  const found = scanBetween(move, user, (between) => findWrite(between, exec, folder.target));
  if (found === 'clear') return undefined;
  if (found !== 'too far') {
    return blocker('exec-may-change', found, (lineOf) => `line ${lineOf(found)} changes $exec after the move`);
  }
  const where = move.block === user.block ? `more than ${WINDOW} instructions away` : 'in another block';
  return blocker(
    'exec-may-change',
    move,
    (lineOf) => `the move on line ${lineOf(move)} is ${where}, so $exec may differ`,
  );
}

export function readsExec(instruction: Instruction): boolean {
  return instruction.operands.some(
    (operand) => operand.kind === 'register' && !operand.isDef && operand.physicalRegister?.name.startsWith('exec'),
  );
}

/** Why `user` cannot read `value` itself in place of what `reader` made of it. llc makes neither test. */
export function findValueHazard(
  folder: Folder,
  value: RegisterOperand,
  reader: Instruction,
  user: Instruction,
): Blocker | undefined {
  const register = value.virtualRegister;
  if (register === undefined) return undefined;
  return findRedefinition(folder, register, reader, user) ?? findDivergentExit(folder, value, reader, user);
}

function findRedefinition(
  { facts }: Folder,
  register: VirtualRegister,
  reader: Instruction,
  user: Instruction,
): Blocker | undefined {
  const def = register.defs.last;
  if (def === undefined) return undefined;
  // Outside SSA form, even a single def may run again in a loop before the use.
  if (register.defs.count === 1 && (facts.loops.loopOf(def.parent.block) === undefined || facts.isSsa)) {
    return undefined;
  }
  const found = scanBetween(reader, user, ({ operands }) =>
    operands.find((operand) => operand.kind === 'register' && operand.isDef && operand.register === register),
  );
  if (found === 'clear') return undefined;
  const culprit = found === 'too far' ? def : found;
  return blocker('redefined', culprit, (lineOf) => `line ${lineOf(culprit)} may write %${register.name} again first`);
}

/** A vector copy keeps, for each lane, the scalar's value on the trip when that lane left. The scalar has only the last. */
function findDivergentExit(
  { facts }: Folder,
  value: RegisterOperand,
  reader: Instruction,
  user: Instruction,
): Blocker | undefined {
  if (reader.block === user.block || value.file !== 'sgpr' || reader.register(0)?.file === 'sgpr') return undefined;
  const definition = value.virtualRegister?.definition;
  if (definition === undefined) return undefined;
  const { loops } = facts;
  let around = facts.divergentLoop(loops.loopOf(reader.block));
  while (around !== undefined && !loops.holds(around.loop, definition.block)) {
    around = facts.divergentLoop(around.loop.parent);
  }
  if (around === undefined || loops.holds(around.loop, user.block)) return undefined;
  const { exit } = around;
  return blocker(
    'divergent-loop',
    exit,
    (lineOf) =>
      `lanes leave the loop at line ${lineOf(exit)} on different trips, ` +
      `and ${operandName(value)} keeps only the value of the last`,
  );
}

function scanBetween(
  first: Instruction,
  last: Instruction,
  find: (between: Instruction) => Operand | undefined,
): Operand | 'clear' | 'too far' {
  if (first.block !== last.block) return 'too far';
  let count = 0;
  for (let between = first.next; between !== last; between = between.next) {
    if (between === undefined) return 'too far';
    if (between.opcode.is.debug) continue;
    if (++count > WINDOW) return 'too far';
    const found = find(between);
    if (found !== undefined) return found;
  }
  return 'clear';
}
