// clang lists a processor's own instruction sets in `target-features`, where llc needs only what differs.
import { itemsOf } from '../../syntax/module/items';
import type { IrToken } from '../../syntax/module/scanner';
import type { TextEdit } from '../../syntax/span';
import type { ModuleDocument } from '../../syntax/tree';
import type { Subtarget } from '../../target/model';

/** Of other features, such as `xnack` or a wave size, it may matter whether they are named. */
const INSTRUCTION_SET = /^\+(.*-insts?|atomic-.*|dpp|s-memrealtime)$/;

/** Edits are relative to the module's document. */
export function dropImpliedFeatures(document: ModuleDocument, { target, triple }: Subtarget): TextEdit[] {
  return itemsOf(document).flatMap(({ key, tokens }): TextEdit[] => {
    const [cpu, features] = [attributeIn(tokens, 'target-cpu'), attributeIn(tokens, 'target-features')];
    if (!key.startsWith('#') || cpu === undefined || features === undefined) return [];
    const plain = target.subtarget(triple, cpu.value, '');
    if (plain.relative !== undefined) return [];
    const flags = features.value.split(',');
    // A later flag may bring back what this one takes away.
    const firstOff = flags.findIndex((flag) => flag.startsWith('-'));
    const kept = flags.filter((flag, index) => {
      const name = INSTRUCTION_SET.exec(flag)?.[1];
      return name === undefined || !plain.has(name) || (firstOff >= 0 && index > firstOff);
    });
    if (kept.length === flags.length) return [];
    const { before, written } = features;
    return kept.length === 0
      ? [{ start: before.end, end: written.end, text: '' }]
      : [{ start: written.start, end: written.end, text: `"${kept.join()}"` }];
  });
}

/** `before` is the token before its name. */
function attributeIn(
  tokens: readonly IrToken[],
  name: string,
): { readonly before: IrToken; readonly written: IrToken; readonly value: string } | undefined {
  const index = tokens.findIndex(({ text }) => text === `"${name}"`);
  const [before, , sign, written] = index > 0 ? tokens.slice(index - 1) : [];
  return before && written && sign?.text === '=' ? { before, written, value: written.text.slice(1, -1) } : undefined;
}
