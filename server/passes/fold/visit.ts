// Decides what kind of fold a site calls for.
import type { RegisterOperand } from '../../ir/operands';
import { foldIntoCopy, foldIntoLaneRead, isLaneRead } from './copies';
import type { Folder } from './folder';
import { foldFrameIndex, takesFrameIndex } from './frame-indices';
import { findValueHazard } from './hazards';
import { isCopy, isFrameIndex } from './moves';
import { blocker, type Blocker } from '../blocker';
import { place } from './placement';
import type { FoldQueue } from './queue';
import { partialRead, replacesPart, type Site } from './sites';

/** Rewrites the user at once or queues the fold. As in llc, a blocked attempt may leave a swap or another opcode behind. */
export function visit(folder: Folder, queue: FoldQueue, site: Site): Blocker | undefined {
  const { source, use, value } = site;
  const user = use.parent;
  if (user.opcode.is.SDWA) return unfoldable(use, 'an SDWA instruction is not folded into');
  if (use.isImplicit) return unfoldable(use, 'the use is implicit');
  const header = user.bundle;
  // A copy that becomes a vector move reads `$exec`.
  if (header?.opcode.canonical === 'BUNDLE' && (source.value.kind === 'register' || isCopy(user))) {
    return blocker('bundled', header, (lineOf) => `the BUNDLE on line ${lineOf(header)} lists what its members read`);
  }
  if (value?.kind === 'register') {
    const hazard = replacesPart(use, value) ? findValueHazard(folder, value, source.move, user) : partialRead(site);
    if (hazard !== undefined) return hazard;
  }
  if (isCopy(user) && (value !== undefined || source.value.kind !== 'register')) {
    return foldIntoCopy(folder, queue, site);
  }
  if (value === undefined) return partialRead(site);
  if (isFrameIndex(value) && takesFrameIndex(folder, use)) return foldFrameIndex(folder, use, value);
  if (isLaneRead(use) && (value.kind !== 'register' || value.file === 'sgpr')) {
    return foldIntoLaneRead(folder, site, value);
  }
  if (user.opcode.is.variadic || use.slot === undefined || folder.subtarget.slotClass(use.slot) === undefined) {
    const { name } = user.opcode;
    return blocker('unfoldable-user', use, () => `${name} takes its operands as they are`);
  }
  return place(folder, queue, site, value);
}

function unfoldable(use: RegisterOperand, why: string): Blocker {
  return blocker('unfoldable-user', use, () => why);
}
