import { accessLabel, needPhrase } from '../analysis/waits/wording';
import { waitFlowOf, type Conflict, type WaitFlow } from '../analysis/waits/flow';
import { editsOf } from '../ir/edit/diff';
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { addWait } from '../passes/waits/writer';
import { describeCounts, tighten, type Counts } from '../target/amdgpu/counters';
import type { Fix, Rule } from '../verify/rule';

export const missingWait: Rule = {
  code: 'missing-wait',
  severity: 'warning',
  stage: 'lint',
  architecture: 'amdgpu',
  finishedOnly: 'waits',
  perSubtarget: true,
  docs: {
    what: 'In finished code, an instruction reads or overwrites a register of an access that may still be outstanding.',
    why: "The hardware does not wait by itself, and llc's verifier does not look. The result is wrong only when the access is slow.",
    bad: `bb.0:
  liveins: $vgpr0_vgpr1
  $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
  $vgpr3 = V_NOT_B32_e32 «$vgpr2», implicit $exec`,
    good: `bb.0:
  liveins: $vgpr0_vgpr1
  $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
  S_WAITCNT 3952
  $vgpr3 = V_NOT_B32_e32 $vgpr2, implicit $exec`,
    options: { stage: 'finished' },
    fixSafety:
      'Unsafe: it adds the weakest wait that the registers need, but a deleted wait may also have ordered memory.',
  },
  *checkFunctionInSteps(context) {
    const { fn, subtarget } = context;
    const flow = yield* waitFlowOf(fn, subtarget);
    const reported = new Set<Instruction | undefined>();
    for (const conflicts of byInstruction(flow.conflicts)) {
      // The youngest access decides the count.
      const [main] = conflicts
        .filter(({ access }) => !reported.has(access.instruction))
        .sort((a, b) => a.count - b.count);
      if (main === undefined) continue;
      const accesses = new Map(conflicts.map((conflict) => [conflict.access.instruction as Instruction, conflict]));
      for (const access of accesses.keys()) reported.add(access);
      const remedy = describeCounts(subtarget, countsFor(conflicts));
      context.report(
        main.operand?.span ?? main.instruction.opcodeSpan,
        `${describe(main)}; wait for \`${remedy}\` first`,
        {
          related: [...accesses].map(([{ opcodeSpan }, conflict]) => ({
            ...opcodeSpan,
            message: accessLabel(conflict),
          })),
          // The encoding of a wait differs between processors, so it is not guessed.
          fixes: () => (subtarget === fn.subtarget && !fn.context.guessed ? [waitFix(fn, flow, conflicts)] : []),
        },
      );
    }
  },
};

function byInstruction(conflicts: readonly Conflict[]): Conflict[][] {
  const groups: Conflict[][] = [];
  for (const conflict of conflicts) {
    const last = groups.at(-1);
    if (last?.[0]?.instruction === conflict.instruction) last.push(conflict);
    else groups.push([conflict]);
  }
  return groups;
}

function describe(conflict: Conflict): string {
  const { access, guarded } = conflict;
  const danger = access.writes.includes(guarded) ? 'may not have written it yet' : 'may still read it';
  return `this ${needPhrase(conflict)}, but ${access.instruction?.opcode.name} ${danger}`;
}

function countsFor(conflicts: readonly Pick<Conflict, 'access' | 'count'>[]): Counts {
  return conflicts.reduce((counts: Counts, { access, count }) => tighten(counts, { [access.counter]: count }), {});
}

function waitFix(fn: MachineFunction, flow: WaitFlow, conflicts: readonly Conflict[]): Fix {
  const { instruction } = conflicts[0] as Conflict;
  const before = earliestPlace(instruction, conflicts);
  const state = before === instruction ? undefined : flow.before(before);
  const counts = countsFor(
    conflicts.map(({ access, count }) => ({ access, count: state?.weakestCount(access) ?? count })),
  );
  return {
    title: `Wait for \`${describeCounts(fn.subtarget, counts)}\``,
    safety: 'unsafe',
    restores: true,
    edits: editsOf(fn, (copy) => addWait(copy, before, counts)),
  };
}

/** A wait cannot stand among terminators, and stays out of a bundle, such as a clause, unless the access is in it. */
function earliestPlace(instruction: Instruction, conflicts: readonly Conflict[]): Instruction {
  const { bundle } = instruction;
  const isInside = ({ access }: Conflict): boolean =>
    access.instruction !== undefined &&
    (access.instruction.bundle ?? access.instruction) === bundle &&
    access.instruction.id < instruction.id;
  if (conflicts.some(isInside)) return instruction;
  let place = bundle ?? instruction;
  while (place.previous?.opcode.is.terminator === true) place = place.previous.bundle ?? place.previous;
  return place;
}
