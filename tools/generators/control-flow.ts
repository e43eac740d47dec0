// Functions of several blocks, with branches, loops, PHIs and a header that the body depends on.
import type { Random } from './random';
import { functionDocument } from './text';

export function branchingFunction(random: Random, name: string): string {
  const count = random.between(3, 7);
  const blocks = Array.from({ length: count }, (_, index) => {
    const isLast = index === count - 1;
    const target = isLast || random.chance(40) ? undefined : random.between(1, count - 1);
    const successors = isLast ? [] : [...new Set([index + 1, target ?? index + 1])];
    return { index, target, successors };
  });
  const body = blocks.flatMap(({ index, target, successors }) => {
    const inputs = blocks.filter((each) => each.successors.includes(index)).map((each) => `%0, %bb.${each.index}`);
    const lines = [
      successors.length > 0 && `successors: ${successors.map((number) => `%bb.${number}`).join(', ')}`,
      index === 0 && '%0 = S_MOV_B32 %stack.0',
      index > 0 && random.chance(50) && `%${2 * index}:sreg_32 = PHI ${inputs.join(', ')}`,
      `%${2 * index + 1}:sreg_32 = S_ADD_U32 %0, ${index}, implicit-def $scc`,
      target !== undefined && `S_CBRANCH_SCC1 %bb.${target}, implicit $scc`,
      successors.length === 0 ? 'S_ENDPGM 0' : random.chance(50) && `S_BRANCH %bb.${index + 1}`,
    ];
    return [`bb.${index}:`, ...lines.filter((line) => line !== false), ''];
  });
  const header = [
    'tracksRegLiveness: true',
    'registers:',
    '  - { id: 0, class: sreg_32 }',
    'stack:',
    '  - { id: 0, size: 4, alignment: 4 }',
  ];
  return functionDocument(name, header, body.slice(0, -1));
}
