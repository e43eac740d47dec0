// Why an instruction keeps its size.
import type { MachineFunction } from '../../ir/function';
import { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName, registerName } from '../../ir/print';
import { vccRegister } from '../../target/amdgpu/registers';
import { blocker, type Blocker, type LineOf } from '../blocker';
import { findCommuteBlocker, type CommuteFault } from '../common/commute';
import { describeLabel } from '../common/labels';
import { TRUE16_VGPR_LIMIT } from './facts';

export interface Scene {
  readonly fn: MachineFunction;
  /** The culprit, or the instruction that holds it. */
  readonly instruction: Instruction;
  /** The culprit's text: an operand's value or an instruction's opcode. */
  readonly name: string;
  /** The name of the culprit's slot, such as `clamp`. */
  readonly slot: string;
  readonly line: number;
}

const SHRINK_REASONS = {
  bundled: () => 'it is part of a bundle',
  labelled: ({ instruction, line }) => describeLabel(instruction, line),
  'no-short-opcode': ({ fn, name }) =>
    `${name} has no shorter form on ${fn.subtarget.label} in LLVM ${fn.target.release}`,
  'before-allocation': () => 'the pass does this only after register allocation, when no virtual register is left',
  'virtual-result': ({ name }) => `the pass does this only once the result ${name} is a physical register`,
  'no-shorter-move': ({ name }) => `no 4-byte instruction makes ${name} from a short or an inline constant`,
  'literal-too-wide': ({ name }) => `${name} does not fit the 16-bit field of the K form`,
  'literal-comes-first': ({ name }) => `${name} is in src0; one run of the pass only moves it to src1`,
  'result-is-not-source': ({ name }) => `the pass needs the result ${name} to be the same register as src0`,
  'no-shorter-logic': ({ name }) => `${name} neither sets or clears one bit nor is the inverse of an inline constant`,
  'scc-not-dead': () => 'S_BITSET does not write $scc, and its def here is not marked dead',
  'address-gap': ({ name }) => `${name} does not follow the address before it, so they form no tuple`,
  'address-past-last-vgpr': ({ name }) => `a tuple that starts at ${name} would run past the last VGPR`,
  modifier: ({ name, slot }) => `${slot} is ${name}, and the short form has no such field`,
  'carry-clamp': () => 'the short form has no clamp, so the result would no longer saturate',
  'third-source': ({ name }) => `the pass does not make the third source, ${name}, implicit for this opcode`,
  'source-not-vgpr': ({ name, slot }) => `the short form needs a VGPR in ${slot}, not ${name}`,
  'src1-not-vgpr': (scene) => `the short form needs a VGPR in src1, not ${scene.name}, and ${whyNotCommuted(scene)}`,
  'mask-not-vcc': ({ fn, name }) =>
    `the short form keeps its lane mask in ${registerName(vccRegister(fn.subtarget))}, not in ${name}`,
  'compare-without-result': () => 'llc shrinks a compare that has no result only if src0 is a constant',
  'high-vgpr': ({ name }) => `the short 16-bit form reaches only the first ${TRUE16_VGPR_LIMIT} VGPRs, not ${name}`,
  'no-saving': () => 'the pass would rewrite it, but with its literal the result is no smaller',
} satisfies Record<string, (scene: Scene) => string>;

const COMMUTE_REASONS: Readonly<Record<CommuteFault, string>> = {
  'not-commutable': 'the opcode does not commute',
  'no-reversed-opcode': 'the subtarget lacks the opcode with the sources reversed',
  'literal-in-src0': 'the literal in src0 cannot trade places with it',
  'source-misfits': 'src0 cannot trade places with it',
};

/** The culprit is the operand at fault, or the instruction where no one operand is. */
export function blocked(reason: keyof typeof SHRINK_REASONS, culprit: Operand | Instruction): Blocker {
  return blocker(reason, culprit, (lineOf) => SHRINK_REASONS[reason](sceneOf(culprit, lineOf)));
}

export function sceneOf(culprit: Operand | Instruction, lineOf: LineOf): Scene {
  const { fn } = (culprit instanceof Instruction ? culprit : culprit.parent).block;
  const line = lineOf(culprit);
  if (culprit instanceof Instruction) return { fn, instruction: culprit, name: culprit.opcode.name, slot: '', line };
  return { fn, instruction: culprit.parent, name: operandName(culprit), slot: culprit.slot?.name ?? '', line };
}

function whyNotCommuted({ fn, instruction }: Scene): string {
  const blocker = findCommuteBlocker(fn.subtarget, instruction);
  return blocker === undefined ? 'src0 is none either' : COMMUTE_REASONS[blocker];
}
