// Hovers on blocks, header objects and names of the IR module.
import { counted } from '../../../shared/counted';
import type { Block } from '../../ir/function';
import type { NumberedObject } from '../../ir/info/model';
import { NUMBERED_KINDS } from '../../syntax/body/references';
import { irDefinition } from '../navigation/definitions';
import type { Occurrence } from '../navigation/occurrences';
import { code, codeBlock } from './markdown';
import { virtualHover } from './register';
import type { Scene } from './scene';

const MAX_LISTED_BLOCKS = 20;

export function symbolHover(scene: Scene, occurrence: Occurrence): string[] {
  const { fn, snapshot, placed } = scene;
  const { kind, name } = occurrence;
  switch (kind) {
    case 'register': {
      const register = fn.register(name);
      return register === undefined ? [] : virtualHover(scene, register);
    }
    case 'block': {
      const block = fn.blocksByNumber.get(Number(name));
      return block === undefined ? [] : blockHover(scene, block);
    }
    case 'stack':
    case 'fixedStack':
    case 'constant':
    case 'jumpTable': {
      const entry = fn.info.objects[kind]?.get(Number(name));
      return entry === undefined
        ? []
        : [`${code(NUMBERED_KINDS[kind].prefix + name)}: ${NUMBERED_KINDS[kind].noun}`, objectFacts(entry)];
    }
    default: {
      const definition = irDefinition(snapshot, placed, occurrence);
      if (definition === undefined) return [];
      const line = snapshot.lines.lineOf(definition.start);
      return [`In the IR module, on line ${line + 1}:\n${codeBlock(snapshot.lines.textOf(line).trim(), 'llvm')}`];
    }
  }
}

function blockHover({ lineOf }: Scene, block: Block): string[] {
  const listed = (blocks: readonly Block[]): string =>
    blocks
      .slice(0, MAX_LISTED_BLOCKS)
      .map(({ name }) => code(name))
      .concat(blocks.length > MAX_LISTED_BLOCKS ? '…' : [])
      .join(', ') || 'none';
  const inferred = block.successorLists.length === 0 && block.successors.length > 0 ? ' (inferred)' : '';
  return [
    `${code(block.name)}: ${counted(block.instructions().length, 'instruction')}, from line ${lineOf({ span: block.labelSpan })}`,
    `Predecessors: ${listed(block.predecessors)}`,
    `Successors${inferred}: ${listed(block.successors)}`,
  ];
}

function objectFacts({ name, type, size, alignment, offset, stackId, value }: NumberedObject): string {
  return Object.entries({ name, type, size, alignment, offset, 'stack-id': stackId, value })
    .flatMap(([key, text = '']) => (text === '' ? [] : `${key} ${code(text)}`))
    .join(', ');
}
