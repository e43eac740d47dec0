import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import {
  counterOn,
  COUNTERS,
  decodeCounts,
  hasSplitCounters,
  tighten,
  waitOpcode,
  zeroOn,
} from '../../target/amdgpu/counters';
import type { Counts } from '../../target/amdgpu/counters';
import type { Subtarget } from '../../target/model';
import { ENTRY_CONVENTION } from '../reserved-registers';

/** What the hardware waits for at an instruction; nothing if it is no wait. A soft wait is read as a hard one. */
export function countsOf(instruction: Instruction, subtarget: Subtarget): Counts | undefined {
  const wait = waitOpcode(instruction.opcode);
  if (wait === undefined) return undefined;
  if (wait.form === 'packed' && hasSplitCounters(subtarget)) return zeroOn(COUNTERS);
  const written = decodeCounts(wait, Number(instruction.immediate(instruction.explicitCount - 1) ?? 0), subtarget);
  if (wait.form === 'packed') return written;
  const counts: Counts = {};
  for (const counter of wait.counters) tighten(counts, { [counterOn(subtarget, counter)]: written[counter] });
  return counts;
}

/** Whether the hardware starts it, so that nothing is outstanding there: by its header, its IR or else how it ends. */
export function isEntryFunction(fn: MachineFunction): boolean {
  const convention = fn.context.irFunction?.callingConvention ?? '';
  if (fn.info.machine?.isEntryFunction === true || ENTRY_CONVENTION.test(convention)) return true;
  return (
    fn.form !== 'mir' &&
    fn.hasOpcode(({ canonical }) => canonical === 'S_ENDPGM' || canonical === 'SI_RETURN_TO_EPILOG')
  );
}
