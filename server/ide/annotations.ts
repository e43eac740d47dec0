// What the editor draws over the text: inlay hints, and the colours of registers.
import type { RegisterFile } from '../../shared/requests';
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { SLICE, type Steps } from '../ir/steps';
import type { Register } from '../ir/virtual-register';
import { meets, shifted, type Span } from '../syntax/span';
import { operandBits } from './hover/sizes';
import type { Snapshot } from './snapshot';
import { waitHint } from './wait-hint';

interface InlayHint {
  readonly offset: number;
  readonly kind: 'name' | 'size' | 'wait';
  readonly label: string;
}

interface RegisterToken extends Span {
  readonly file: RegisterFile | undefined;
  readonly defines: boolean;
}

const VAGUE_NAMES = new Set<string | undefined>(['src0', 'simm16']);

export function* inlayHints(snapshot: Snapshot, span: Span): Steps<InlayHint[]> {
  const { operandNames = true, registerSizes = false, waits = true } = snapshot.options.inlayHints ?? {};
  const hints: InlayHint[] = [];
  yield* forEachInstruction(snapshot, span, (instruction, fn, base) => {
    const named = operandNames && namesHelp(instruction);
    for (const operand of instruction.operands) {
      const { start, end } = shifted(operand.span, base);
      const name = named && operand.index >= instruction.opcode.defCount ? operand.slot?.name : undefined;
      if (name !== undefined) hints.push({ offset: start, kind: 'name', label: `${name}:` });
      const bits =
        registerSizes && operand.kind === 'register' && !operand.isImplicit ? operandBits(fn, operand) : undefined;
      if (bits !== undefined) hints.push({ offset: end, kind: 'size', label: `${bits}b` });
    }
    const wait = waits ? waitHint(instruction) : undefined;
    if (wait !== undefined) hints.push({ offset: base + wait.operand.span.end, kind: 'wait', label: wait.label });
  });
  return hints;
}

/** In the order of the text. */
export function* registerTokens(snapshot: Snapshot, span: Span): Steps<RegisterToken[]> {
  const tokens: RegisterToken[] = [];
  yield* forEachInstruction(snapshot, span, (instruction, _fn, base) => {
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || operand.syntax === undefined) continue;
      const { start, end } = shifted(operand.syntax.name, base + instruction.offset);
      tokens.push({ start, end, file: fileOf(operand.register), defines: operand.isDef });
    }
  });
  for (const { model, start } of snapshot.functions(span)) {
    for (const { span: place, register } of model.fn.blocks.flatMap((block) => block.liveIns)) {
      if (meets(shifted(place, start), span))
        tokens.push({ ...shifted(place, start), file: fileOf(register), defines: false });
    }
  }
  return tokens.sort((a, b) => a.start - b.start);
}

/** Names are noise on `COPY` and its like and on a lone source, and wrong where operands are missing from the text. */
function namesHelp(instruction: Instruction): boolean {
  const { opcode, syntax } = instruction;
  const isLoneSource = opcode.slots.length - opcode.defCount === 1 && VAGUE_NAMES.has(opcode.slots.at(-1)?.name);
  const lacksDefs = syntax?.defCount === 0 && opcode.defCount > 0 && instruction.register(0)?.isDef !== true;
  return !opcode.is.targetIndependent && !isLoneSource && !lacksDefs;
}

function fileOf(register: Register): RegisterFile | undefined {
  const file = register.virtual ? (register.registerClass?.file ?? register.bank?.name) : register.file;
  if (file === 'vcc') return 'sgpr';
  return file === 'sgpr' || file === 'vgpr' || file === 'agpr' ? file : undefined;
}

function* forEachInstruction(
  snapshot: Snapshot,
  span: Span,
  visit: (instruction: Instruction, fn: MachineFunction, base: number) => void,
): Steps {
  for (const { model, start } of snapshot.functions(span)) {
    const fn = yield* model.build();
    const local = shifted(span, -start);
    for (const instruction of fn.instructions) {
      if (instruction.offset > local.end) break;
      if (meets(instruction.span, local)) visit(instruction, fn, start);
      if (instruction.id % SLICE === 0) yield;
    }
  }
}
