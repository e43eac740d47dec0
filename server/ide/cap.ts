import { inOrder } from '../syntax/span';
import type { Diagnostic } from './diagnostics';
import { FINDINGS_CUT } from './limits';

interface Caps {
  /** For each kind of opportunity. */
  readonly opportunities: number;
  /** For each other code. */
  readonly others: number;
}

export const EDITOR_CAPS: Caps = { opportunities: 100, others: 500 };
export const BATCH_CAPS: Caps = { opportunities: Infinity, others: 10_000 };

/** Keeps, of each code, those nearest to `focus`, and adds a note on what was cut. Takes and gives them in order. */
export function capped(diagnostics: Diagnostic[], caps: Caps, focus = 0): Diagnostic[] {
  if (diagnostics.length <= Math.min(caps.opportunities, caps.others)) return diagnostics;
  const byCode = new Map<string, Diagnostic[]>();
  for (const diagnostic of diagnostics) {
    const group = byCode.get(diagnostic.code);
    if (group === undefined) byCode.set(diagnostic.code, [diagnostic]);
    else group.push(diagnostic);
  }
  const cuts: string[] = [];
  const kept = [...byCode].flatMap(([code, group]) => {
    const cap = isOpportunity(group[0] as Diagnostic) ? caps.opportunities : caps.others;
    if (group.length <= cap) return group;
    cuts.push(`${cap} of ${group.length} \`${code}\``);
    return nearest(group, cap, focus);
  });
  if (cuts.length === 0) return diagnostics;
  const message = `only ${cuts.join(', ')} findings are shown; the fixes work on the others too`;
  return inOrder(kept.concat({ start: 0, end: 0, code: FINDINGS_CUT, severity: 'info', message, related: [] }));
}

function isOpportunity({ rule, code }: Diagnostic): boolean {
  return rule?.stage === 'pass' || code === 'multi-mmo';
}

function nearest(group: readonly Diagnostic[], count: number, focus: number): Diagnostic[] {
  const next = group.findIndex(({ start }) => start >= focus);
  const middle = next < 0 ? group.length : next;
  const first = Math.max(0, Math.min(middle - count / 2, group.length - count));
  return group.slice(first, first + count);
}
