import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import type { Steps } from '../../ir/steps';
import { matchesIn, shifted, touches, type Span } from '../../syntax/span';
import { lineEnd, lineStart } from '../../syntax/text';
import { waitOpcode } from '../../target/amdgpu/counters';
import { historySection } from '../log/history-text';
import { checkHoverAt } from '../checks/hover';
import { occurrenceAt } from '../navigation/occurrences';
import { lineFinder } from '../passes';
import type { Snapshot } from '../snapshot';
import { hazardSection } from './hazard';
import { aluDelaySection } from './alu-delay';
import { constantHover, immediateHover } from './immediate';
import { code } from './markdown';
import { memoryAccessSection } from './memory-access';
import { memoryOperandHover } from './memory-operand';
import { describeSlot, opcodeHover, whyNotSection } from './opcode';
import { classHover, physicalHover, registerOperandHover, subRegIndexHover } from './register';
import type { Scene } from './scene';
import { symbolHover } from './symbol';
import { waitsSection } from './waits';

export interface Hover extends Span {
  readonly markdown: string;
}

/** Paragraphs about a span of the function's document. */
type Found = readonly [Span, readonly string[]] | undefined;

export function* hoverAt(snapshot: Snapshot, offset: number): Steps<Hover | undefined> {
  const inCheck = checkHoverAt(snapshot, offset);
  if (inCheck !== undefined) return inCheck;
  const placed = snapshot.functionAt(offset);
  if (placed === undefined) return undefined;
  const fn = yield* placed.model.build();
  const scene: Scene = { snapshot, placed, fn, lineOf: lineFinder(snapshot, placed) };
  const [span, paragraphs = []] = (yield* find(scene, offset - placed.start)) ?? [];
  const markdown = paragraphs.filter((paragraph) => paragraph !== '').join('\n\n');
  return span === undefined || markdown === '' ? undefined : { ...shifted(span, placed.start), markdown };
}

function operandAt(instruction: Instruction | undefined, offset: number): Operand | undefined {
  return instruction?.operands.find(({ span }) => touches(span, offset));
}

function* find(scene: Scene, offset: number): Steps<Found> {
  const { fn } = scene;
  const instruction = fn.instructionAt(offset);
  const operand = operandAt(instruction, offset);
  const inOperand = operand && (yield* inOperandAt(scene, operand, offset));
  if (inOperand !== undefined) return inOperand;
  const occurrence = occurrenceAt(fn.document, offset);
  if (occurrence !== undefined) return [occurrence, symbolHover(scene, occurrence)];
  return (
    (instruction && (yield* inInstruction(scene, instruction, offset))) ??
    declaredClassAt(scene, offset) ??
    physicalNameAt(scene, offset)
  );
}

function declaredClassAt({ fn }: Scene, offset: number): Found {
  const name = fn.info.registers.find((each) => touches(each, offset))?.className;
  if (name === undefined || !touches(name, offset)) return undefined;
  const registerClass = fn.target.registerClass(name.text);
  return registerClass && [name, classHover(registerClass)];
}

/** A physical register that is no operand: a live-in, one in a CFI directive or a mask, or one in the header. */
function physicalNameAt(scene: Scene, offset: number): Found {
  const { document, target } = scene.fn;
  const start = lineStart(document.text, offset);
  for (const name of matchesIn({ start, text: document.text.slice(start, lineEnd(document.text, offset)) }, /\$\w+/g)) {
    const register = touches(name, offset) ? target.register(name.text.slice(1)) : undefined;
    if (register !== undefined) return [name, physicalHover(scene, register)];
  }
  return undefined;
}

function* inInstruction(scene: Scene, instruction: Instruction, offset: number): Steps<Found> {
  if (touches(instruction.opcodeSpan, offset)) {
    const about = opcodeHover(scene, instruction).concat(
      memoryAccessSection(scene, instruction),
      aluDelaySection(scene, instruction),
    );
    return [
      instruction.opcodeSpan,
      about.concat(
        yield* waitsSection(scene, instruction),
        yield* hazardSection(scene, instruction),
        yield* whyNotSection(scene, instruction),
        yield* historySection(scene, instruction),
      ),
    ];
  }
  const memory = instruction.syntax?.memory.find(({ source }) => touches(instruction.spanOf(source), offset));
  return memory && [instruction.spanOf(memory.source), memoryOperandHover(scene, memory)];
}

function* inOperandAt(scene: Scene, operand: Operand, offset: number): Steps<Found> {
  const { span, parent, slot } = operand;
  const delay = operand.index === 0 ? aluDelaySection(scene, parent) : [];
  if (delay.length > 0) return [span, delay];
  if (operand.kind === 'immediate') {
    const waits = waitOpcode(parent.opcode) === undefined ? [] : yield* waitsSection(scene, parent);
    return [span, immediateHover(scene, operand).concat(waits)];
  }
  if (operand.kind === 'subRegIndex') return [span, subRegIndexHover(operand.subRegIndex)];
  const node = operand.kind === 'symbolic' ? operand.node : undefined;
  if (node?.kind === 'typedInteger' || node?.kind === 'float') return [span, constantHover(node)];
  if (operand.kind !== 'register') return undefined;
  const className = operand.syntax?.registerClass;
  const registerClass = className && scene.fn.target.registerClass(className.text);
  if (className !== undefined && registerClass !== undefined && touches(parent.spanOf(className), offset)) {
    return [parent.spanOf(className), classHover(registerClass)];
  }
  const named = slot?.name !== undefined && !parent.opcode.is.targetIndependent;
  const role = named ? `Here it is ${code(slot.name)}, which takes ${describeSlot(slot, scene.fn.subtarget)}.` : '';
  return [span, registerOperandHover(scene, operand).concat(role, yield* whyNotSection(scene, parent, span.start))];
}
