// Tells an operand list that a later LLVM has put in another order from operands that were mixed up.
import { RegisterFlag, type OperandSyntax } from '../../syntax/body/nodes';
import { memoize } from '../../syntax/memoize';
import type { Document, FunctionDocument } from '../../syntax/tree';
import { DWORD_BITS } from '../amdgpu/registers';
import type { Opcode, OperandSlot, RegisterFile, Subtarget } from '../model';

/** As much of an operand as tells where it can stand. What is not known of a register fits anywhere. */
type Sort = 'immediate' | 'other' | { readonly bits?: number; readonly file?: RegisterFile };

/** The lines of each opcode, none of which is in the tables' order; `null` once one is. */
type Misfits = Map<Opcode, Sort[][] | null>;

/** The opcodes with several lines, all of which are wrong as they are, and right if the same operand moves. */
export function reorderedOpcodes(subtarget: Subtarget, documents: readonly Document[]): string[] {
  const all: Misfits = new Map();
  for (const document of documents) {
    if (document.kind !== 'function') continue;
    for (const [opcode, lines] of misfitsIn(subtarget)(document)) {
      if (all.get(opcode) !== null) all.set(opcode, lines && (all.get(opcode) ?? []).concat(lines));
    }
  }
  return [...all]
    .filter(([opcode, lines]) => lines !== null && lines.length > 1 && fitsAnotherOrder(subtarget, opcode, lines))
    .map(([{ name }]) => name);
}

const misfitsIn = memoize((subtarget: Subtarget) =>
  memoize(({ body }: FunctionDocument): Misfits => {
    const misfits: Misfits = new Map();
    const classes = new Map<string, string>();
    for (const statement of body.statements) {
      if (statement.kind !== 'instruction' || statement.problem !== undefined) continue;
      for (const operand of statement.operands) {
        if (operand.kind === 'register' && operand.registerClass)
          classes.set(operand.name.text, operand.registerClass.text);
      }
      const opcode = subtarget.target.opcode(statement.opcode.text);
      if (opcode === undefined || misfits.get(opcode) === null) continue;
      const line = statement.operands
        .filter((operand) => operand.kind !== 'register' || (operand.flags & RegisterFlag.Implicit) === 0)
        .map((operand) => sortOf(subtarget, operand, classes));
      const lines = misfits.get(opcode) ?? [];
      lines.push(line);
      misfits.set(opcode, line.length !== opcode.slots.length || fits(subtarget, line, opcode.slots) ? null : lines);
    }
    return misfits;
  }),
);

function sortOf({ target }: Subtarget, operand: OperandSyntax, classes: ReadonlyMap<string, string>): Sort {
  if (operand.kind !== 'register') return operand.kind === 'immediate' ? 'immediate' : 'other';
  const { virtual, name, subReg } = operand;
  const whole = virtual ? target.registerClass(classes.get(name.text) ?? '') : target.register(name.text);
  return { bits: (subReg ? target.subRegIndex(subReg.text) : whole)?.bits, file: whole?.file };
}

/** One operand has moved, or two have changed places. */
function fitsAnotherOrder(subtarget: Subtarget, { slots, defCount }: Opcode, lines: readonly Sort[][]): boolean {
  const uses = [...slots.entries()].slice(defCount);
  return uses.some(([from, moved]) =>
    uses.some(([to, other]) => {
      // No release will renumber the sources, and a constant in the wrong one is a common slip.
      if ([moved, other].every(({ name }) => name?.startsWith('src'))) return false;
      const orders = [slots.toSpliced(from, 1).toSpliced(to, 0, moved), slots.with(from, other).with(to, moved)];
      return orders.some((order) => lines.every((line) => fits(subtarget, line, order)));
    }),
  );
}

function fits(subtarget: Subtarget, line: readonly Sort[], slots: readonly OperandSlot[]): boolean {
  return slots.every((slot, index) => {
    const sort = line[index] as Sort;
    if (typeof sort === 'string') return sort === 'other' || slot.kind !== 'register';
    if (slot.kind === 'immediate' || slot.kind === 'modifiers') return false;
    const wanted = subtarget.slotClass(slot);
    if (wanted === undefined || !sort.bits) return true;
    const isOnItsSide = wanted.file === 'vs' || (wanted.file === 'sgpr') === (sort.file === 'sgpr');
    return isOnItsSide && Math.ceil(sort.bits / DWORD_BITS) === Math.ceil(wanted.bits / DWORD_BITS);
  });
}
