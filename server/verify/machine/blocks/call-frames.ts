// The pseudo instructions that open and close the stack space of a call.
import type { Instruction } from '../../../ir/instruction';
import type { Architecture } from '../../../target/model';
import { oncePerRun } from '../facts';

const MARKER = /^ADJCALLSTACK(?:UP|DOWN)(?:32|64)?$/;

export const frameMarkers = oncePerRun(({ fn }) =>
  fn.select(({ is, name }) => is.pseudo && MARKER.test(name)).filter(({ bundle }) => bundle === undefined),
);

/** The stack grows upward on AMDGPU, and downward on the others. */
export function opensFrame({ opcode }: Instruction, architecture: Architecture): boolean {
  return opcode.name.includes('UP') === (architecture === 'amdgpu');
}
