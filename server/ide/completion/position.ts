// Reads where in an instruction the cursor is from the text before it, which need not parse.
import { INSTRUCTION_FLAGS, REGISTER_FLAGS } from '../../syntax/body/keywords';
import type { Opcode, Target } from '../../target/model';

export type Position =
  | { readonly kind: 'comment' | 'memory' | 'liveins' | 'successors' | 'def' | 'label' }
  | { readonly kind: 'opcode'; readonly hasDefs: boolean; readonly startsLine: boolean }
  /** `index` counts the defs too. */
  | {
      readonly kind: 'operand';
      readonly opcode: Opcode | undefined;
      readonly index: number;
      readonly isImplicit: boolean;
      /** The word before a parenthesis that is still open, such as `intpred`. */
      readonly call: string | undefined;
    };

/** The groups hold the closing signs. */
const QUOTED_OR_COMMENT = /"[^"]*(")?|\/\*.*?(?:(\*\/)|$)/g;
const OPEN_CALL = /([\w-]{0,20})\([^()]*$/;
const SLOT_INDEX = /^\d+B[\t ]/;
const NESTED = /\([^()]*\)/g;

/** `before` is the line up to the word being typed. */
export function positionAfter(before: string, target: Target): Position {
  const line = before
    .replace(SLOT_INDEX, '')
    .replace(QUOTED_OR_COMMENT, (_, quote?: string, close?: string) => ((quote ?? close) ? '' : ';'));
  if (line.includes(';')) return { kind: 'comment' };
  if (line.includes('::')) return { kind: 'memory' };
  const list = /^\s*(liveins|successors):/.exec(line)?.[1];
  if (list !== undefined) return { kind: list as 'liveins' | 'successors' };

  if (/^\s*bb\./.test(line)) return { kind: 'label' };

  const flat = line.replace(NESTED, '');
  const equals = flat.indexOf('=');
  const words = flat.slice(equals + 1).trimStart();
  const first = words.split(/\s+/).find((word) => !INSTRUCTION_FLAGS.has(word)) ?? '';
  if (first === '') return { kind: 'opcode', hasDefs: equals >= 0, startsLine: flat.trim() === '' };
  if (equals < 0 && (/^[%$]/.test(first) || REGISTER_FLAGS.has(first))) return { kind: 'def' };
  const opcode = target.opcode(first);
  const open = OPEN_CALL.exec(words);
  const operands = words.slice(0, open?.index).split(',');
  const defs = equals < 0 ? 0 : flat.slice(0, equals).split(',').length;
  return {
    kind: 'operand',
    opcode,
    index: defs + operands.length - 1,
    call: open?.[1],
    isImplicit: /\bimplicit\b/.test(operands.at(-1) ?? ''),
  };
}
