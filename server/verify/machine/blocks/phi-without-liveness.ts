import { tracksLiveness } from '../../../analysis/properties';
import type { MachineFunction } from '../../../ir/function';
import type { Operand } from '../../../ir/operands';
import { lineBreakOf, lineStart } from '../../../syntax/text';
import { valueAt } from '../../../syntax/yaml';
import type { Fix, Rule, RuleContext } from '../../rule';
import { edgesAreSound, reachableBlocks } from '../facts';

const SETTING = 'tracksRegLiveness: true';

export const phiWithoutLiveness: Rule = {
  code: 'phi-without-liveness',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'A function has a PHI, but not `tracksRegLiveness: true`.',
    why: 'llc checks that each input is live out of its block, and without liveness it finds nothing live.',
    bad: 'name: f\nbody: |\n  bb.0:\n    %0:sreg_32 = S_MOV_B32 7\n  bb.1:\n    %1:sreg_32 = PHI «%0», %bb.0',
    good: 'name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    %0:sreg_32 = S_MOV_B32 7\n  bb.1:\n    %1:sreg_32 = PHI %0, %bb.0',
    fixSafety: 'Unsafe: it turns on the other liveness checks too.',
  },
  checkFunction(context) {
    const { fn } = context;
    if (tracksLiveness(fn) || !saysNoLiveness(fn)) return;
    for (const block of fn.blocks) {
      for (let phi = block.first; phi?.isPhi === true; phi = phi.next) {
        const input = context.isFaulty(phi) ? undefined : phi.operands.find((operand) => mustBeLive(context, operand));
        if (input === undefined) continue;
        return context.report(input.span, `llc takes no input of a PHI for live without \`${SETTING}\``, {
          fixes: () => trackLiveness(fn),
        });
      }
    }
  },
};

/** Not where the setting is unreadable, or may be there misspelt. */
function saysNoLiveness(fn: MachineFunction): boolean {
  if (fn.info.properties.tracksRegLiveness === false) return true;
  return (
    fn.document.problems.length === 0 &&
    !fn.document.header.entries.some(({ key }) => /^tracks?R|liveness/i.test(key.text))
  );
}

function mustBeLive(context: RuleContext, operand: Operand): boolean {
  if (operand.kind !== 'register' || !operand.reads || operand.isDef) return false;
  const source = operand.parent.operands[operand.index + 1];
  const reachable = reachableBlocks(context);
  return (
    source?.kind === 'block' && source.block !== undefined && reachable.has(source.block) && edgesAreSound(context)
  );
}

function trackLiveness({ document: { header, text } }: MachineFunction): Fix[] {
  const value = valueAt(header, 'tracksRegLiveness');
  const body = header.entries.find(({ key }) => key.text === 'body')?.key;
  if (body === undefined) return [];
  const line = SETTING + lineBreakOf(text) + text.slice(lineStart(text, body.start), body.start);
  const edit =
    value === undefined
      ? { start: body.start, end: body.start, text: line }
      : { start: value.start, end: value.end, text: 'true' };
  return [{ title: `Set \`${SETTING}\``, safety: 'unsafe', edits: [edit] }];
}
