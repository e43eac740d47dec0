// Which releases take a name or an instruction as it is written.
import { bundledTarget } from '../load';
import { NEWEST_RELEASE, type Architecture } from '../model';
import { opcodeShapes, releasesKnowing, type OpcodeShape } from '../release-index';
import { writtenShape, type FactKind, type WrittenShape } from './census';
import { EVERY_RELEASE, includes, until, withTrunk, type Releases } from './releases';

export interface Fit {
  /** Those in which it is right. */
  readonly exact: Releases;
  /** Those that let it through: `exact`, and the lenient ones. */
  readonly tolerated: Releases;
  /** Whether it is too far from what the newest release takes to be a slip. */
  readonly deliberate?: boolean;
}

const TAKE_EXTRA_IMMEDIATES = until(14);
const TAKE_ANY_CLASS = until(15);
const LACK_CONVERGENT_OPCODES = until(17);

export function fitOf(architecture: Architecture, kind: FactKind, fact: string): Fit {
  if (kind === 'instruction') return instructionFit(architecture, writtenShape(fact));
  if (kind === 'plainIntrinsic') {
    const convergent = bundledTarget(architecture, NEWEST_RELEASE)?.intrinsic(fact)?.convergent === true;
    const releases = convergent ? LACK_CONVERGENT_OPCODES : EVERY_RELEASE;
    return { exact: releases, tolerated: releases };
  }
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
  for (const shape of opcodeShapes(architecture, written.opcode)) {
    named |= shape.releases;
    if (includes(shape.releases, NEWEST_RELEASE)) deliberate = written.explicit > shape.explicit + 1;
    if (shape.variadic || shape.call) exact |= shape.releases;
    else if (shape.defs !== written.defs || !hasImplicitOperands(written, shape)) continue;
    else if (written.explicit === shape.explicit) exact |= shape.releases;
    else if (written.explicit > shape.explicit) lenient |= shape.releases & TAKE_EXTRA_IMMEDIATES;
  }
  // Where the operands are wrong in every release, the opcode's name still counts.
  if ((exact | lenient) === 0) exact = named;
  return { exact: withTrunk(exact), tolerated: withTrunk(exact) | lenient, deliberate };
}

function hasImplicitOperands({ implicit }: WrittenShape, shape: OpcodeShape): boolean {
  // In wave32, llc prints `$vcc_lo` where the opcode says `$vcc`.
  const isWritten = (name: string): boolean => implicit.includes(name) || implicit.includes(`${name}_lo`);
  return shape.implicitUses.every(isWritten) && shape.implicitDefs.every(isWritten);
}
