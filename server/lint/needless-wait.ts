import { hasSoundEdges } from '../analysis/control-flow';
import { unresolvedHazards } from '../analysis/hazards/unresolved';
import { countsOf } from '../analysis/waits/counts';
import { waitFlowOf } from '../analysis/waits/flow';
import { editsOf } from '../ir/edit/diff';
import type { Instruction } from '../ir/instruction';
import { isOptnone } from '../passes/pass';
import { describeCounts, waitOpcode } from '../target/amdgpu/counters';
import type { Subtarget } from '../target/model';
import type { Rule } from '../verify/rule';

export const needlessWait: Rule = {
  code: 'needless-wait',
  severity: 'hint',
  stage: 'lint',
  architecture: 'amdgpu',
  finishedOnly: 'waits',
  perSubtarget: true,
  unnecessary: true,
  docs: {
    what: 'In finished code, nothing that a wait could finish is outstanding, on any path.',
    why: 'It has no effect on the counters. A wait that finishes anything is never reported, since it may be a fence.',
    bad: `name: f
machineFunctionInfo: { isEntryFunction: true }
body: |
  bb.0:
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
    S_WAITCNT 3952
    «S_WAITCNT 3952»
    S_ENDPGM 0`,
    good: `name: f
machineFunctionInfo: { isEntryFunction: true }
body: |
  bb.0:
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
    S_WAITCNT 3952
    S_ENDPGM 0`,
    options: { stage: 'finished' },
    fixSafety: 'Unsafe: the wait may have been asked for, as with an intrinsic.',
  },
  *checkFunctionInSteps(context) {
    const { fn, subtarget } = context;
    if (fn.isSnippet || isOptnone(fn) || subtarget.has('precise-memory')) return;
    const idle = (yield* waitFlowOf(fn, subtarget)).idle.filter((wait) => !mayServeMore(wait, subtarget));
    if (idle.length === 0 || !hasSoundEdges(fn)) return;
    // Like any instruction, a wait is also a wait state, which a hazard in its block may need.
    const hazards = yield* unresolvedHazards(fn, subtarget, new Set(idle));
    const spared = new Set(hazards.flatMap(({ earlier, later, path = [] }) => [earlier?.block, later.block, ...path]));
    for (const wait of idle.filter(({ block }) => !spared.has(block))) {
      const counts = describeCounts(subtarget, countsOf(wait, subtarget) ?? {});
      const message = counts === '' ? 'this waits for no counter' : `\`${counts}\` holds here already, on every path`;
      context.report(wait.span, message, {
        fixes: () => [{ title: 'Remove the wait', safety: 'unsafe', edits: editsOf(fn, (copy) => copy.erase(wait)) }],
      });
    }
  },
};

function mayServeMore(wait: Instruction, subtarget: Subtarget): boolean {
  const { soft, form } = waitOpcode(wait.opcode) ?? {};
  if (soft === true || form === 'idle' || wait.isBundled) return true;
  if (form === 'packed') return subtarget.generation >= 12;
  // The waits that take a register add it to their count, and mend hazards of gfx10.
  const added = wait.register('sdst')?.register.name;
  return added !== undefined && (added !== 'sgpr_null' || subtarget.has('lds-branch-vmem-war-hazard'));
}
