import { counted } from '../../../shared/counted';
import type { Instruction } from '../../ir/instruction';
import type { Steps } from '../../ir/steps';
import { encodedBytes } from '../../passes/shrink/facts';
import { describeClass, signatureOf } from '../../target/describe';
import type { Opcode, OpcodeTrait, OperandSlot, Subtarget } from '../../target/model';
import { tellingAttemptsAt, whyNotRewritable } from '../passes';
import { bulleted, code, codeBlock, prose } from './markdown';
import type { Scene } from './scene';

/** The more particular come first, since an opcode can carry several. */
const ENCODINGS: readonly OpcodeTrait[] = [
  ...(['SDWA', 'DPP', 'VOPD3', 'VOPD', 'VOP3P', 'VINTERP', 'VOP3', 'VOPC', 'VOP2', 'VOP1', 'VINTRP'] as const),
  ...(['SOP1', 'SOP2', 'SOPC', 'SOPK', 'SOPP', 'SMRD', 'MUBUF', 'MTBUF', 'VSAMPLE', 'VIMAGE', 'MIMG'] as const),
  ...(['FLAT', 'DS', 'LDSDIR', 'EXP'] as const),
];
const PROPERTIES: Readonly<Partial<Record<OpcodeTrait, string>>> = {
  mayLoad: 'may load',
  mayStore: 'may store',
  sideEffects: 'has side effects',
  terminator: 'terminator',
  call: 'call',
  commutable: 'commutable',
  convergent: 'convergent',
};
const TAKES: Readonly<Partial<Record<OperandSlot['kind'], string>>> = {
  source: ', or a constant',
  inline: ', or an inline constant',
  accumulator: ', or an inline constant',
};

export function opcodeHover({ fn: { subtarget } }: Scene, instruction: Instruction): string[] {
  const { opcode } = instruction;
  if (!opcode.known) return [];
  const bytes = sizeOf(instruction, subtarget);
  const encoding = ENCODINGS.find((trait) => opcode.is[trait]);
  const properties = Object.entries(PROPERTIES).flatMap(([trait, words]) =>
    opcode.is[trait as OpcodeTrait] ? [words] : [],
  );
  const facts = [
    opcode.is.targetIndependent
      ? 'Target-independent'
      : encoding === undefined
        ? 'Target opcode'
        : `Encoding ${encoding}`,
    ...(bytes > 0 ? [counted(bytes, 'byte')] : []),
    ...properties,
  ];
  const registers = opcode.slots.filter((slot) => slot.name !== undefined && subtarget.slotClass(slot) !== undefined);
  return [
    codeBlock(signatureOf(opcode, subtarget)),
    `${facts.join(', ')}.`,
    bulleted(registers.map((slot) => `${code(slot.name ?? '')}: ${describeSlot(slot, subtarget)}`)),
    availability(opcode, subtarget),
  ];
}

/** What an operand takes, in words. */
export function describeSlot(slot: OperandSlot, subtarget: Subtarget): string {
  const registerClass = subtarget.slotClass(slot);
  if (registerClass !== undefined) return describeClass(registerClass) + (TAKES[slot.kind] ?? '');
  if (slot.kind === 'generic') return 'a typed register';
  return slot.kind === 'immediate' || slot.kind === 'literal' || slot.kind === 'modifiers'
    ? 'an immediate'
    : 'any operand';
}

/** Why the passes leave an instruction, or the operand that starts at `operandStart`, alone. */
export function* whyNotSection(scene: Scene, instruction: Instruction, operandStart?: number): Steps<string[]> {
  const { snapshot, placed, lineOf } = scene;
  if (scene.fn.target.architecture !== 'amdgpu') return [];
  const refusal = yield* whyNotRewritable(snapshot, placed);
  if (refusal !== undefined)
    return operandStart === undefined ? [prose(`Merges, shrinks and folds are hidden, since ${refusal}`)] : [];
  const misses = tellingAttemptsAt(instruction)
    .filter((attempt) => attempt.kind === 'blocked')
    .filter(({ span }) => operandStart === undefined || span.start === operandStart);
  return [bulleted([...new Set(misses.map((miss) => prose(miss.explain(lineOf))))])];
}

/** Without any optional literal. The tables give a pseudo one size for all generations, or none. */
function sizeOf(instruction: Instruction, subtarget: Subtarget): number {
  const { is, bytes, slots } = instruction.opcode;
  if (is.FLAT || is.MUBUF || is.MTBUF) return subtarget.generation >= 12 ? 12 : 8;
  if (is.SMRD) return subtarget.generation >= 8 ? 8 : 4;
  if (is.EXP) return 8;
  if (is.MIMG && !is.VIMAGE && !is.VSAMPLE) return encodedBytes(subtarget, instruction);
  return bytes === 4 && slots.some(({ kind }) => kind === 'literal') ? 8 : bytes;
}

function availability(opcode: Opcode, current: Subtarget): string {
  const { target, triple } = current;
  if (target.architecture !== 'amdgpu' || opcode.is.targetIndependent) return '';
  const processors = target.processorNames().filter((name) => /^gfx[\da-f]+$/.test(name));
  processors.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const verdicts = processors.map((cpu) => target.subtarget(triple, cpu, '').supports(opcode));
  if (verdicts.every((verdict) => verdict === undefined)) return '';
  if (verdicts.every((verdict) => verdict === true)) return 'On every processor.';
  const sure = runsOf(processors, (index) => verdicts[index] === true);
  const unsure = runsOf(processors, (index) => verdicts[index] === undefined);
  const places = [sure && `On ${sure}.`, unsure && `Perhaps on ${unsure}.`].filter(Boolean).join(' ');
  const missing = current.supports(opcode) === false ? ` **Not on ${prose(current.label)}.**` : '';
  return `${places || 'On no processor.'}${missing}`;
}

function runsOf(processors: readonly string[], belongs: (index: number) => boolean): string {
  const runs: string[][] = [];
  for (const [index, cpu] of processors.entries()) {
    if (!belongs(index)) continue;
    if (index === 0 || !belongs(index - 1)) runs.push([]);
    runs.at(-1)?.push(cpu);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.join(', '))).join(', ');
}
