// Which instructions an `S_DELAY_ALU` holds up, and which they wait for.
import type { Instruction } from '../ir/instruction';
import { isDef, overlap } from '../ir/operands';
import { aluDependencies, symbolicAluDelay, type Dependency } from '../target/amdgpu/decode/alu-delay';
import { isNoCode } from '../target/amdgpu/opcode-classes';

export interface AluDelay extends Dependency {
  /** Absent if the block ends first. */
  readonly waiter: Instruction | undefined;
  /** One for each path that has one, in file order. */
  readonly producers: readonly Instruction[];
}

/** No scalar result takes longer than this many instructions. */
const SALU_REACH = 8;

/** The operand's value, however it is written; nothing for another opcode. */
export function aluDelayValue({ opcode, operands: [operand] }: Instruction): number | undefined {
  if (opcode.canonical !== 'S_DELAY_ALU') return undefined;
  if (operand?.kind === 'immediate') return Number(BigInt.asUintN(16, operand.value));
  return operand?.kind === 'symbolic' ? symbolicAluDelay(operand.text) : undefined;
}

export function aluDelaysOf(delay: Instruction): AluDelay[] {
  return aluDependencies(aluDelayValue(delay) ?? 0).map((dependency) => {
    const waiter = waiterOf(delay, dependency.skip);
    return { ...dependency, waiter, producers: waiter === undefined ? [] : producersOf(waiter, dependency) };
  });
}

function waiterOf(delay: Instruction, skip: number): Instruction | undefined {
  let left = skip;
  for (let each = delay.next; each !== undefined; each = each.next) {
    if (!isNoCode(each.opcode) && left-- === 0) return each;
  }
  return undefined;
}

function producersOf(waiter: Instruction, { kind, count }: Dependency): Instruction[] {
  if (kind === 'FMA') return [];
  if (kind !== 'SALU')
    return searchBack(
      waiter,
      count,
      (each) => unitOf(each) === kind,
      (_, left) => left === 1,
    );
  return searchBack(
    waiter,
    SALU_REACH,
    () => true,
    (each) => each.opcode.is.SALU && feeds(each, waiter),
  );
}

/** On each path, the first wanted instruction among the last `reach` that count. */
function searchBack(
  from: Instruction,
  reach: number,
  counts: (instruction: Instruction) => boolean,
  isWanted: (instruction: Instruction, left: number) => boolean,
): Instruction[] {
  const found = new Set<Instruction>();
  const entered = new Set<string>();
  const paths = [{ block: from.block, start: from.previous, left: reach }];
  for (const path of paths) {
    let { left } = path;
    for (let each = path.start; each !== undefined && left > 0; each = each.previous) {
      if (isNoCode(each.opcode) || !counts(each)) continue;
      if (isWanted(each, left--)) {
        found.add(each);
        left = 0;
      }
    }
    for (const block of left > 0 ? path.block.predecessors : []) {
      const state = `${block.index} ${left}`;
      if (!entered.has(state)) paths.push({ block, start: block.last, left });
      entered.add(state);
    }
  }
  return [...found].sort((a, b) => a.id - b.id);
}

/** gfx1250 counts its matrix instructions with the transcendental ones, apart from those on 32-bit floats. */
function unitOf({ opcode: { is, canonical }, block }: Instruction): Dependency['kind'] | undefined {
  const isMatrix =
    (is.WMMA || is.SWMMAC) && block.fn.subtarget.has('gfx1250-insts') && !/X4_F(?:32|64)/.test(canonical);
  return is.TRANS || isMatrix ? 'TRANS32' : is.VALU ? 'VALU' : undefined;
}

function feeds(producer: Instruction, { operands }: Instruction): boolean {
  const sources = operands.filter((operand) => operand.kind === 'register' && operand.reads && !operand.isImplicit);
  return producer.operands.some(
    (def) => isDef(def) && sources.some((use) => use.kind === 'register' && overlap(def, use)),
  );
}
