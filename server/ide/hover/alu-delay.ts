import { counted } from '../../../shared/counted';
import { aluDelaysOf, aluDelayValue, type AluDelay } from '../../analysis/alu-delay';
import type { Instruction } from '../../ir/instruction';
import { decodeAluDelay } from '../../target/amdgpu/decode/alu-delay';
import { code } from './markdown';
import { quoteInstructions, type Scene } from './scene';

const ORDINALS = ['last', 'second last', 'third last', 'fourth last'];
const MOST_QUOTED = 4;

/** An `S_DELAY_ALU` in the assembler's words, with the instructions that it ties together. */
export function aluDelaySection(scene: Scene, instruction: Instruction): string[] {
  const value = aluDelayValue(instruction);
  const meaning = value === undefined ? undefined : decodeAluDelay(value);
  if (meaning === undefined) return [];
  return [code(meaning), ...aluDelaysOf(instruction).flatMap((delay) => describe(scene, delay))];
}

function describe(scene: Scene, delay: AluDelay): string[] {
  const { waiter, producers } = delay;
  if (waiter === undefined) return [`An instruction past the block's end waits ${awaited(delay)}.`];
  const sentence = `${code(waiter.opcode.name)} on line ${scene.lineOf(waiter)} waits ${awaited(delay)}`;
  if (producers.length === 0) return [`${sentence}.`];
  const lines = producers.map((producer) => scene.lineOf(producer)).join(' or ');
  const link = delay.kind === 'SALU' ? ' for its source from' : ', on';
  return [`${sentence}${link} line ${lines}:`, quoteInstructions(scene, producers.slice(0, MOST_QUOTED))];
}

function awaited({ kind, count }: AluDelay): string {
  if (kind === 'SALU') return counted(count, 'SALU cycle');
  if (kind === 'FMA') return 'a cycle for an FMA accumulator';
  return `for the ${ORDINALS[count - 1]} ${kind === 'VALU' ? 'VALU' : 'transcendental'} instruction`;
}
