// Which releases take a name or an instruction as it is written.
import { bundledTarget } from '../load';
import { DESCRIBED_RELEASE, NEWEST_RELEASE, type Architecture } from '../model';
import { releasesKnowing, type OpcodeShape } from '../release-index';
import { writtenShape, type FactKind, type WrittenShape } from './census';
import { NEW_MEMORY_FLAG } from './llvm23';
import { EVERY_RELEASE, includes, since, until, withTrunk, type Releases } from './releases';
import { shapesOf } from './shapes';

export interface Fit {
  /** Those in which it is right. */
  readonly exact: Releases;
  /** Those that let it through: `exact`, and the lenient ones. */
  readonly tolerated: Releases;
  /** Whether it is too far from what the newest release takes to be a slip. */
  readonly deliberate?: boolean;
}

const DESCRIBED = since(DESCRIBED_RELEASE);
export const TAKE_EXTRA_IMMEDIATES = until(14);
const TAKE_ANY_CLASS = until(15);
const LACK_CONVERGENT_OPCODES = until(17);

export function fitOf(architecture: Architecture, kind: FactKind, fact: string): Fit {
  if (kind === 'instruction') return instructionFit(architecture, writtenShape(fact));
  if (kind === 'plainIntrinsic') {
    const convergent = bundledTarget(architecture, NEWEST_RELEASE)?.intrinsic(fact)?.convergent === true;
    const releases = convergent ? LACK_CONVERGENT_OPCODES : EVERY_RELEASE;
    return { exact: releases, tolerated: releases };
  }
  if (kind === 'memoryFlag' && fact === NEW_MEMORY_FLAG)
    return { exact: DESCRIBED, tolerated: DESCRIBED, deliberate: true };
  let known = releasesKnowing(architecture, kind, fact);
  if (kind === 'class') {
    // A class that was once allocatable, such as `sreg_128`, stayed in use for as long as llc took it.
    if (known !== 0) known |= releasesKnowing(architecture, 'anyClass', fact) & TAKE_ANY_CLASS;
    known |= releasesKnowing(architecture, 'bank', fact);
  }
  const deliberate = (kind === 'registerMask' || kind === 'intrinsic') && !includes(known, NEWEST_RELEASE);
  return { exact: withTrunk(known), tolerated: withTrunk(known), deliberate };
}

function instructionFit(architecture: Architecture, written: WrittenShape): Fit {
  let named = 0;
  let exact = 0;
  let lenient = 0;
  let deliberate = false;
  for (const shape of shapesOf(architecture, written.opcode)) {
    named |= shape.releases;
    if (includes(shape.releases, NEWEST_RELEASE)) deliberate = written.explicit > shape.explicit + 1;
    if (shape.variadic || shape.call) exact |= shape.releases;
    else if (shape.defs !== written.defs || !hasImplicitOperands(written, shape)) continue;
    else if (written.explicit === shape.explicit) exact |= shape.releases;
    else if (written.explicit > shape.explicit) lenient |= shape.releases & TAKE_EXTRA_IMMEDIATES;
  }
  // Where the operands are wrong in every release, the opcode's name still counts.
  if ((exact | lenient) === 0) exact = named;
  // Nobody slips into a name that has yet to come.
  return { exact, tolerated: exact | lenient, deliberate: deliberate || named === DESCRIBED };
}

function hasImplicitOperands(written: WrittenShape, { implicitUses, implicitDefs }: OpcodeShape): boolean {
  return (
    implicitUses.every((name) => isWritten(written, name)) && implicitDefs.every((name) => isWritten(written, name))
  );
}

/** Whether a register is among the implicit operands. In wave32, llc prints `$vcc_lo` where the opcode says `$vcc`. */
export function isWritten({ implicit }: WrittenShape, register: string): boolean {
  return implicit.includes(register) || implicit.includes(`${register}_lo`);
}
