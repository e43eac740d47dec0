import { describeAddressSpace, memoryBytes } from '../../analysis/memory/operands';
import { MEMORY_FLAGS } from '../../syntax/body/keywords';
import { MemoryFlag, type MemoryOperand } from '../../syntax/body/nodes';
import { bulleted, code } from './markdown';
import type { Scene } from './scene';
import { sizeText } from './sizes';

export function memoryOperandHover({ fn }: Scene, memory: MemoryOperand): string[] {
  const { flags, pointer, offset, ordering, syncScope, addressSpace } = memory;
  const bytes = memoryBytes(memory, fn);
  const direction = flags & MemoryFlag.Store ? (flags & MemoryFlag.Load ? 'A load and store' : 'A store') : 'A load';
  const describeSpace = fn.target.architecture === 'amdgpu' ? describeAddressSpace : String;
  const words = [...MEMORY_FLAGS].filter(([, flag]) => flags & flag).map(([word]) => word);
  const facts = [
    pointer === undefined
      ? 'No pointer, so nothing tells it apart from other accesses'
      : `At ${code(pointer.text)}, offset ${offset}`,
    addressSpace !== undefined && `Address space ${describeSpace(addressSpace)}`,
    memory.align !== undefined && `Aligned to ${memory.align} bytes`,
    memory.baseAlign !== undefined && `Its base is aligned to ${memory.baseAlign} bytes`,
    ordering !== undefined &&
      `Atomic, ${code(ordering)}, in ${syncScope === undefined ? 'the system scope' : `scope ${code(syncScope)}`}`,
    words.length > 0 && `Flags: ${words.join(', ')}`,
  ];
  return [
    `${direction} of ${bytes === undefined ? 'unknown size' : sizeText(bytes * 8)}`,
    bulleted(facts.filter((fact) => fact !== false)),
  ];
}
