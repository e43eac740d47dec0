// Finds a place for a value in its user: where it is, under another opcode, or with the sources swapped.
import { sameValue, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { commuteSources, findCommuteBlocker } from '../common/commute';
import { findOperandBlocker } from '../common/legality';
import { hasCarryOut } from './carry';
import type { Folder } from './folder';
import { foldIntoScalarOpcode, threeAddressOpcode, toThreeAddress } from './opcode-changes';
import { blocker, type Blocker } from '../blocker';
import { blaming } from './peephole';
import { selectsHalves } from './packed';
import type { FoldQueue } from './queue';
import type { Site } from './sites';

/** No swap gets round these. */
const ANY_SLOT_REASONS: ReadonlySet<string> = new Set(['literal-not-encodable', 'second-literal', 'constant-bus']);

export function place(folder: Folder, queue: FoldQueue, site: Site, value: Operand): Blocker | undefined {
  const { copy, subtarget } = folder;
  const { use, source } = site;
  const user = use.parent;
  const obstacle = findOperandBlocker(subtarget, user, use.index, value);
  if (obstacle === undefined || selectsHalves(subtarget, use, value)) return queue.add(source, use, value, 'in place');

  // llc gives up the tie of this one opcode only for an output modifier.
  const keepsTie = user.opcode.canonical === 'V_MAC_LEGACY_F32_e64';
  const threeAddress = keepsTie ? undefined : threeAddressOpcode(folder, user.opcode);
  let untiedBlocker: Blocker | undefined;
  if (threeAddress !== undefined) {
    const checkpoint = copy.checkpoint();
    toThreeAddress(folder, user, threeAddress);
    untiedBlocker = place(folder, queue, site, value);
    if (untiedBlocker === undefined) return undefined;
    copy.rollback(checkpoint);
  }
  if (foldIntoScalarOpcode(folder, use, value)) return undefined;
  const swapBlocker = placeSwapped(folder, queue, site, value, obstacle);
  return swapBlocker && (untiedBlocker ?? swapBlocker);
}

function placeSwapped(
  folder: Folder,
  queue: FoldQueue,
  { source, use }: Site,
  value: Operand,
  obstacle: Blocker,
): Blocker | undefined {
  const { copy, subtarget } = folder;
  const user = use.parent;
  const asItStands = blaming(obstacle, obstacle.reason === 'register-only' ? use : source.value);
  const other = otherSource(use);
  if (other === undefined) return asItStands;
  if (other.kind !== 'register' || sameValue(use, other) || findCommuteBlocker(subtarget, user) !== undefined) {
    return dependsOnSlot(obstacle) && use.index > other.index ? cannotSwap(folder, use, other, obstacle) : asItStands;
  }
  // A sweep tries all the same, since even an undone swap reorders the uses.
  if (folder.purpose !== 'run' && ANY_SLOT_REASONS.has(obstacle.reason) && !hasCarryOut(user)) return asItStands;
  // llc swaps here too, and the fold that it has queued then lands on the wrong source.
  if (queue.holdsAnother(other, value)) return asItStands;

  commuteSources(copy, user);
  const swapped = findOperandBlocker(subtarget, user, other.index, value);
  if (swapped === undefined) return queue.add(source, other, value, 'swapped');
  if (value.kind !== 'register' && hasCarryOut(user)) {
    if (use.file === 'vgpr') return queue.add(source, other, value, 'shrunk');
    return blocker(
      'short-carry',
      other,
      (...view) =>
        `${obstacle.describe(...view)}; the short form takes one, but needs a VGPR where ${operandName(other)} is`,
    );
  }
  commuteSources(copy, user);
  return dependsOnSlot(obstacle) && !dependsOnSlot(swapped) ? blaming(swapped, source.value) : asItStands;
}

function otherSource({ parent, slot }: RegisterOperand): Operand | undefined {
  if (slot?.name === 'src0') return parent.operand('src1');
  return slot?.name === 'src1' ? parent.operand('src0') : undefined;
}

/** Whether the value might do better in the other source. */
function dependsOnSlot({ reason }: Blocker): boolean {
  return reason === 'register-only' || reason === 'register-class';
}

function cannotSwap(folder: Folder, use: RegisterOperand, other: Operand, obstacle: Blocker): Blocker {
  const refusal = findCommuteBlocker(folder.subtarget, use.parent);
  const isOpcodeAtFault = refusal === 'not-commutable' || refusal === 'no-reversed-opcode';
  return blocker('cannot-swap', isOpcodeAtFault ? use : other, (...view) => {
    let why = `${operandName(other)} cannot move to src1`;
    if (isOpcodeAtFault) why = `its sources cannot be swapped on ${folder.subtarget.label}`;
    else if (sameValue(use, other)) why = 'src0 is the same register';
    else if (other.kind !== 'register') why = `src0 already holds the constant ${operandName(other)}`;
    return `${obstacle.describe(...view)}, and ${why}`;
  });
}
