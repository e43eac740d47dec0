import { counted } from '../../../shared/counted';
import { ALIAS_REASONS, AliasAnalysis } from '../../analysis/memory/alias';
import { clusterOf } from '../../analysis/memory/cluster';
import { baseOperands, dataWidth, locate, offsetUnit, pairOffsets } from '../../analysis/memory/location';
import { nearbyAliases } from '../../analysis/memory/neighbours';
import { memoryOpcode } from '../../analysis/memory/opcodes';
import { addressSpaceOf, describeAddressSpace } from '../../analysis/memory/operands';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { operandName } from '../../ir/print';
import { bulleted, code } from './markdown';
import type { Scene } from './scene';

const MAX_ALIASES_SHOWN = 4;

/** Where a memory instruction accesses, what it may alias and what it is scheduled with. */
export function memoryAccessSection(scene: Scene, instruction: Instruction): string[] {
  const { fn } = scene;
  const { mayLoad, mayStore } = instruction.opcode.is;
  const base = (mayLoad || mayStore) && !instruction.isBroken ? baseOperands(instruction) : undefined;
  if (base === undefined) return [];
  const facts = [
    base.length === 0 ? 'no base' : `base ${base.map((operand) => code(operandName(operand))).join(', ')}`,
    describeOffset(instruction, fn),
    describeWidth(instruction, fn),
    describeSpaces(instruction, fn),
  ];
  return [
    `**Memory:** ${facts.filter((fact) => fact !== undefined).join('; ')}.`,
    bulleted(describeAliases(scene, instruction).concat(describeCluster(scene, instruction))),
  ];
}

function describeOffset(instruction: Instruction, { subtarget }: MachineFunction): string {
  const location = locate(instruction, subtarget);
  const { twoOffsets, st64 } = memoryOpcode(instruction.opcode);
  if (twoOffsets && (st64 || location === undefined)) {
    const [first, second] = pairOffsets(instruction, subtarget);
    return `offset ${first} and offset ${second}`;
  }
  const offset = location?.offset ?? instruction.field('offset');
  const unit = offsetUnit(instruction.opcode, subtarget);
  return unit === 1 ? `offset ${offset}` : `offset ${offset} in dwords (${counted(offset * unit, 'byte')})`;
}

function describeWidth(instruction: Instruction, { subtarget }: MachineFunction): string | undefined {
  const width = dataWidth(instruction, subtarget);
  const { bytes } = memoryOpcode(instruction.opcode);
  if (width === undefined) return undefined;
  return `width ${counted(width, 'byte')}${bytes !== undefined && bytes < width ? ` in registers, ${bytes} in memory` : ''}`;
}

function describeSpaces({ memory }: Instruction, fn: MachineFunction): string | undefined {
  if (memory.length === 0) return 'no memory operand';
  const spaces = [...new Set(memory.map((operand) => addressSpaceOf(operand, fn)))].filter(
    (space) => space !== undefined,
  );
  return spaces.length === 0 ? undefined : `address space ${spaces.map(describeAddressSpace).join(' and ')}`;
}

function describeAliases({ fn, lineOf }: Scene, instruction: Instruction): string[] {
  const alias = new AliasAnalysis(fn, fn.target.release);
  const aliases = [...nearbyAliases(instruction, alias)];
  if (aliases.length === 0) return [`Aliases no nearby ${instruction.opcode.is.mayStore ? 'access' : 'store'}.`];
  const lines = aliases
    .slice(0, MAX_ALIASES_SHOWN)
    .sort((a, b) => a.instruction.id - b.instruction.id)
    .map(({ instruction: other, reason }) => {
      const changed = alias.baseWrites.between(instruction, other);
      const change = changed ? `line ${lineOf(changed.writer)} writes ${code(operandName(changed.base))}, and ` : '';
      return `May alias ${code(other.opcode.name)} on line ${lineOf(other)}: ${change}${ALIAS_REASONS[reason]}.`;
    });
  const more = aliases.length - lines.length;
  return more > 0 ? lines.concat(`May alias ${more} more nearby.`) : lines;
}

function describeCluster({ fn, lineOf }: Scene, instruction: Instruction): string[] {
  const cluster = clusterOf(instruction, fn);
  if (cluster === undefined) return [];
  const rule = `by LLVM ${cluster.rule}'s rule`;
  if (cluster.members.length === 0) return [`In no cluster: ${rule}, stores are clustered only from gfx11.`];
  const lines = cluster.members
    .filter((member) => member !== instruction)
    .map(lineOf)
    .sort((a, b) => a - b);
  if (lines.length === 0) return [`In no cluster, ${rule}.`];
  return [`In a cluster with ${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}, ${rule}.`];
}
