import type { Instruction } from '../../ir/instruction';
import type { Steps } from '../../ir/steps';
import { explainWaits } from '../explain-waits';
import { bulleted, prose } from './markdown';
import type { Scene } from './scene';

/** For a wait, the accesses that it finishes; for an access, the waits that finish it. */
export function* waitsSection({ lineOf }: Scene, instruction: Instruction): Steps<string[]> {
  return [bulleted((yield* explainWaits(instruction, lineOf)).map(prose))];
}
