import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { referencesOf } from '../../ir/statements';
import type { Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { Fix, Rule, RuleContext } from '../rule';
import { replaceText } from '../suggest';
import { hasLostLabel, labelFixesFor } from './lost-labels';

const MAX_TARGETS = 8;

export const undefinedBlock: Rule = {
  code: 'undefined-block',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'No label has the number of this block, or the name after the number is not that of the block.',
    why: 'llc cannot resolve the reference.',
    bad: 'bb.0:\n  S_BRANCH «%bb.2»\nbb.1:\n  S_ENDPGM 0',
    good: 'bb.0:\n  S_BRANCH %bb.1\nbb.1:\n  S_ENDPGM 0',
    fixSafety: 'Unsafe. Where the code shows that a label is gone, the fix puts it back, and none names another block.',
  },
  checkFunction(context) {
    const { blocks, blocksByNumber } = context.fn;
    // A label that is being typed may be the one that is missed.
    const allLabelsRead = blocks.every(({ label }) => label === undefined || label.id !== undefined);
    const missing = new Map<number, Span[]>();
    for (const reference of referencesOf(context.fn)) {
      if (reference.kind !== 'block') continue;
      const { value, suffix } = reference.token;
      const block = blocksByNumber.get(value);
      if (block === undefined && allLabelsRead) {
        const references = missing.get(value) ?? [];
        references.push(reference);
        missing.set(value, references);
      } else if (block !== undefined && suffix !== undefined && suffix.text !== irNameOf(block)) {
        context.report(reference, `\`%bb.${value}\` is not named ${quoted(suffix.text)}`, {
          related: [{ ...block.labelSpan, message: 'its label' }],
          fixes: () => [replaceText(reference, block.name, 'Remove the name')],
        });
      }
    }
    for (const [number, references] of missing) reportMissing(context, number, references);
  },
};

/** The first list and the first instruction that name the block stand for all. */
function reportMissing(context: RuleContext, number: number, references: readonly Span[]): void {
  const { fn } = context;
  const inList = references.find(({ start }) => fn.instructionAt(start) === undefined);
  const inCode = references.find(({ start }) => fn.instructionAt(start) !== undefined);
  const related = references
    .filter((reference) => reference !== inList && reference !== inCode)
    .map(({ start, end }) => ({ start, end, message: 'also named here' }));
  for (const reference of [inList, inCode]) {
    if (reference === undefined) continue;
    context.report(reference, `this function has no block \`%bb.${number}\``, {
      related,
      fixes: () => {
        const mayBeTypo = references.length === 1 && !hasLostLabel(fn);
        const [labels, targets] = [labelFixesFor(fn, number), mayBeTypo ? retargetFixes(fn, reference) : []];
        return fn.blocksByNumber.has(number - 1) ? [...labels, ...targets] : [...targets, ...labels];
      },
    });
  }
}

/** The blocks that the code around the reference speaks for. That a number is close to another says nothing. */
function retargetFixes(fn: MachineFunction, reference: Span): Fix[] {
  const block = fn.blocks.findLast(({ offset }) => offset <= reference.start);
  if (block === undefined) return [];
  const instruction = fn.instructionAt(reference.start);
  const targets = (each: Instruction): Block[] =>
    each.isPhi ? [] : each.operands.flatMap((operand) => (operand.kind === 'block' ? (operand.block ?? []) : []));
  const branchedTo = block.instructions().flatMap(targets);
  const unreached = fn.blocks.filter(({ index, predecessors }) => index > 0 && predecessors.length === 0);
  let meant: Block[];
  if (instruction === undefined) meant = [...branchedTo, ...fn.blocks.slice(block.index + 1, block.index + 2)];
  else if (instruction.isPhi) meant = block.predecessors;
  else meant = block.successorLists.length > 0 ? block.successors : unreached;
  return [...new Set(meant)].slice(0, MAX_TARGETS).map(({ name }) => replaceText(reference, name));
}

export function irNameOf({ label }: Block): string | undefined {
  return label?.id?.suffix?.text ?? label?.attributes.find(({ keyword }) => keyword === 'ir-block')?.irBlock?.text;
}
