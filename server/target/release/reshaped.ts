// Tells an operand list that a later LLVM has changed from a slip.
import type { Opcode, Target } from '../model';
import { opcodeShapes } from '../release-index';
import { writtenShape, type Census, type WrittenShape } from './census';
import { isWritten } from './fit';

/** The opcodes that a file writes in one way throughout, which is not that of the tables. Sorted. */
export function reshapedOpcodes(target: Target, census: Census): string[] {
  const byOpcode = new Map<Opcode, { shapes: WrittenShape[]; lines: number }>();
  for (const [fact, { count }] of census.facts('instruction')) {
    const shape = writtenShape(fact);
    const opcode = target.opcode(shape.opcode);
    if (opcode === undefined || opcode.is.variadic || opcode.is.call || opcode.name === 'COPY') continue;
    const { shapes, lines } = byOpcode.get(opcode) ?? { shapes: [], lines: 0 };
    byOpcode.set(opcode, { shapes: [...shapes, shape], lines: lines + count });
  }
  return [...byOpcode]
    .filter(([opcode, { shapes, lines }]) => isReshaped(target, opcode, shapes, lines))
    .map(([{ name }]) => name)
    .sort();
}

function isReshaped(target: Target, opcode: Opcode, shapes: readonly WrittenShape[], lines: number): boolean {
  const lacking = (shape: WrittenShape): string[] =>
    [...opcode.implicitUses, ...opcode.implicitDefs].map(({ name }) => name).filter((name) => !isWritten(shape, name));
  const ways = new Set(shapes.map((shape) => `${shape.defs} ${shape.explicit} ${lacking(shape)}`));
  const [shape] = shapes;
  // No release will let a vector instruction do without its lanes.
  if (shape === undefined || ways.size > 1 || lacking(shape).includes('exec')) return false;
  const added = shape.explicit - opcode.slots.length;
  const hasImplicit = lacking(shape).length === 0;
  const hasDefs = shape.defs === opcode.defCount;
  if (lines > 1) return added !== 0 || !hasImplicit || !hasDefs;
  // One line agrees with itself, so it must show the usual kind of change: a new operand, or a field that goes.
  if (added >= 0 || !hasImplicit || !hasDefs) return added > 0 && hasImplicit;
  const fields = opcode.slots.filter(({ kind }) => kind === 'immediate' || kind === 'other').length;
  return -added <= fields && opcodeShapes(target.architecture, opcode.name).length > 1;
}
