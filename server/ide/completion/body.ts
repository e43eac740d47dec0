import type { MachineFunction } from '../../ir/function';
import {
  FLOAT_PREDICATES,
  INSTRUCTION_FLAGS,
  INT_PREDICATES,
  MEMORY_FLAGS,
  MEMORY_METADATA,
  ORDERINGS,
  REGISTER_FLAGS,
} from '../../syntax/body/keywords';
import { firstCandidates, keywords, LONGEST_WORD, matching, type Candidate } from './candidate';
import { opcodeCandidates } from './opcodes';
import {
  blockCandidates,
  classCandidates,
  globalCandidates,
  irValueCandidates,
  objectCandidates,
  physicalCandidates,
  subRegCandidates,
  virtualCandidates,
} from './operands';
import { positionAfter, type Position } from './position';

/** What can replace `typed`, the text just before the cursor. */
export interface Suggestions {
  readonly typed: string;
  readonly candidates: readonly Candidate[];
}

const MEMORY_WORDS = [
  'load',
  'store',
  'from',
  'into',
  'on',
  'align',
  'basealign',
  'addrspace',
  'syncscope',
  'unknown-size',
  'unknown-address',
];
const WORD = /(?:[%$@!][\w.$-]*(?::\w*)?|[\w-]*)$/;

/** `before` and `after` are the two halves of the cursor's line, and `offset` the cursor's place in the document. */
export function bodySuggestions(fn: MachineFunction, before: string, after: string, offset: number): Suggestions {
  const word = WORD.exec(before.slice(-LONGEST_WORD))?.[0] ?? '';
  const position = positionAfter(before.slice(0, before.length - word.length), fn.target);
  if (position.kind === 'comment') return { typed: word, candidates: [] };

  const className = /^%[^:]+:(\w*)$/.exec(word)?.[1];
  if (className !== undefined) return { typed: className, candidates: classCandidates(fn, className) };
  // These signs open the list for classes and for `-mcpu=`. Anywhere else a space or the line's end comes next.
  if (before.endsWith(':') || before.endsWith('=')) return { typed: '', candidates: [] };
  const [, owner = '', index] = /^%([\w$-]+)\.(\w*)$/.exec(word) ?? [];
  const register = fn.register(owner);
  if (index !== undefined && register !== undefined)
    return { typed: index, candidates: subRegCandidates(fn, register.registerClass, '') };
  return { typed: word, candidates: candidatesAt(fn, position, word, after, offset) };
}

function candidatesAt(
  fn: MachineFunction,
  position: Position,
  word: string,
  after: string,
  offset: number,
): Candidate[] {
  if (position.kind === 'label') return [];
  if (position.kind === 'operand' && position.call !== undefined) return argumentCandidates(fn, position.call, word);
  if (word.startsWith('@')) return globalCandidates(fn);
  if (word.startsWith('%subreg.')) return subRegCandidates(fn, undefined, '%subreg.');
  if (position.kind === 'successors' || word.startsWith('%bb.')) return blockCandidates(fn, word);
  if (position.kind === 'liveins') return physicalCandidates(fn, word, undefined);
  if (position.kind === 'memory') {
    if (word.startsWith('%')) return irValueCandidates(fn).concat(objectCandidates(fn));
    return keywords([...MEMORY_WORDS, ...MEMORY_FLAGS.keys(), ...ORDERINGS, ...MEMORY_METADATA]);
  }
  if (position.kind !== 'opcode' || /^[%$]/.test(word)) return operandCandidates(fn, position, word, offset);
  const { hasDefs, startsLine } = position;
  const withOperands = /^\w*\s*(?:;|$)/.test(after);
  const words = [...INSTRUCTION_FLAGS, ...(startsLine ? ['liveins:', 'successors:', ...REGISTER_FLAGS.keys()] : [])];
  const typedWords = keywords(words.filter((each) => word !== '' && each.startsWith(word)));
  return typedWords.concat(opcodeCandidates(fn, { typed: word, withDefs: !hasDefs && startsLine, withOperands }));
}

function argumentCandidates(fn: MachineFunction, call: string, word: string): Candidate[] {
  const { target } = fn;
  if (call === 'intpred') return keywords(INT_PREDICATES, 'value');
  if (call === 'floatpred') return keywords(FLOAT_PREDICATES, 'value');
  if (call === 'target-flags') return keywords(target.operandFlags.direct.concat(target.operandFlags.bitmask), 'value');
  if (call === 'target-index') return keywords(target.targetIndices, 'value');
  if (call === 'intrinsic') {
    const names = matching(target.intrinsicNames(), word.replace(/^@/, ''));
    return firstCandidates(names, (name) => ({ label: `@${name}`, kind: 'value' }));
  }
  if (word.startsWith('@')) return globalCandidates(fn);
  return word.startsWith('$') ? physicalCandidates(fn, word, undefined) : [];
}

function operandCandidates(fn: MachineFunction, position: Position, word: string, offset: number): Candidate[] {
  const explicit = position.kind === 'operand' && !position.isImplicit ? position : undefined;
  const slot = explicit?.opcode?.slots[explicit.index];
  const wanted = slot && fn.subtarget.slotClass(slot);
  if (word.startsWith('$')) return physicalCandidates(fn, word, wanted, fn.instructionAt(offset)?.block);
  if (/^[A-Za-z]/.test(word))
    return keywords([...REGISTER_FLAGS.keys(), 'debug-location', 'target-flags', ...fn.target.registerMaskNames()]);
  if (word !== '' && !word.startsWith('%')) return [];

  const { opcode, index = 0 } = explicit ?? {};
  const isPaired = index > 0 && index % 2 === 0;
  if (opcode?.name === 'REG_SEQUENCE' && isPaired) return subRegCandidates(fn, undefined, '%subreg.');
  if (slot?.kind === 'pcRelative' || (opcode?.name.endsWith('PHI') === true && isPaired))
    return blockCandidates(fn, word);
  if (slot?.kind === 'immediate' || slot?.kind === 'modifiers') return [];
  const blocks = opcode?.is.terminator === true && wanted === undefined ? blockCandidates(fn, word) : [];
  const objects = objectCandidates(fn).filter(({ label }) => label.startsWith(word));
  return blocks.concat(virtualCandidates(fn, word, offset, wanted), objects);
}
