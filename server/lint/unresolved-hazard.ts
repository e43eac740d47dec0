import { remedyOf, shortfall, type Hazard } from '../analysis/hazards/model';
import { Search } from '../analysis/hazards/search';
import { unresolvedHazards } from '../analysis/hazards/unresolved';
import { describeHazard, describePath, describeRemedy } from '../analysis/hazards/wording';
import { editsOf } from '../ir/edit/diff';
import type { Instruction } from '../ir/instruction';
import { Inserter } from '../passes/hazards/inserter';
import { applyRemedy } from '../passes/hazards/remedies';
import type { Span } from '../syntax/span';
import type { Subtarget } from '../target/model';
import type { Fix, Rule } from '../verify/rule';

export const unresolvedHazard: Rule = {
  code: 'unresolved-hazard',
  severity: 'warning',
  stage: 'lint',
  finishedOnly: true,
  architecture: 'amdgpu',
  perSubtarget: true,
  docs: {
    what: 'In finished code, an instruction follows another too closely, or without the wait that the processor needs between them.',
    why: 'The hardware does not check for such a hazard, and neither does the verifier. The instruction may see a stale value.',
    bad: `
      $sgpr4 = V_READFIRSTLANE_B32 undef $vgpr1, implicit $exec
      BUFFER_STORE_DWORD_OFFSET undef $vgpr0, undef $sgpr0_sgpr1_sgpr2_sgpr3, «$sgpr4», 0, 0, 0, implicit $exec`,
    good: `
      $sgpr4 = V_READFIRSTLANE_B32 undef $vgpr1, implicit $exec
      S_NOP 4
      BUFFER_STORE_DWORD_OFFSET undef $vgpr0, undef $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, 0, 0, implicit $exec`,
    options: { stage: 'finished' },
    fixSafety: 'Safe where it adds nops or waits. Unsafe where it renames registers or changes priorities.',
  },
  *checkFunctionInSteps(context) {
    const { fn, subtarget } = context;
    let taken: Span[] = [];
    let last: Instruction | undefined;
    for (const hazard of rootHazards(yield* unresolvedHazards(fn, subtarget))) {
      const { row, earlier, later } = hazard;
      if (later !== last) [taken, last] = [[], later];
      // A rule has one finding for each span.
      const span = spansOf(hazard).find(
        ({ start, end }) => !taken.some((other) => other.start === start && other.end === end),
      );
      if (span === undefined) continue;
      taken.push(span);
      context.report(span, `\`${row.name}\`: ${describeHazard(hazard)}`, {
        related: earlier && [{ ...earlier.opcodeSpan, message: `the earlier instruction${describePath(hazard)}` }],
        fixes: () => [fixOf(hazard, subtarget)],
      });
    }
  },
};

/** One for each instruction and remedy, and none that the fix of one above it would mend too. */
function rootHazards(hazards: readonly Hazard[]): Hazard[] {
  const worst = new Map<string, Hazard>();
  const lastReported = new Map<string, Hazard>();
  for (const hazard of hazards) {
    const remedy = JSON.stringify(remedyOf(hazard));
    const above = lastReported.get(remedy);
    if (above !== undefined && mendsToo(above, hazard)) continue;
    if (above?.later === hazard.later && shortfall(above) >= shortfall(hazard)) continue;
    worst.set(`${hazard.later.id} ${remedy}`, hazard);
    lastReported.set(remedy, hazard);
  }
  return [...worst.values()];
}

function mendsToo(above: Hazard, hazard: Hazard): boolean {
  const { earlier, later } = hazard;
  if (earlier === undefined || above.later.block !== later.block) return false;
  if (above.later.id <= earlier.id && earlier.id < later.id) return false;
  const { kind } = remedyOf(hazard);
  if (kind === 'nops' || kind === 'vectorNops') return shortfall(above) >= shortfall(hazard);
  return kind === 'wait' || kind === 'nullMove';
}

/** The best first. */
function spansOf({ later, operand }: Hazard): Span[] {
  return [operand?.span ?? later.opcodeSpan, later.opcodeSpan, later.span];
}

function fixOf(hazard: Hazard, subtarget: Subtarget): Fix {
  const { fn } = hazard.later.block;
  const { kind } = remedyOf(hazard);
  const edits = editsOf(fn, (copy) => {
    applyRemedy(new Inserter(copy), new Search(fn, subtarget), hazard, () => undefined);
  });
  const changes = kind === 'operand' || kind === 'moveShiftAmount' || kind === 'raisePriority';
  const onlyWaits =
    kind !== 'moveShiftAmount' && kind !== 'entryPriority' && kind !== 'raisePriority' && kind !== 'exportSequence';
  const title = `${changes ? 'Give it' : 'Add'} ${describeRemedy(hazard).replaceAll('`', '')}`;
  return { title, safety: onlyWaits ? 'safe' : 'unsafe', edits };
}
