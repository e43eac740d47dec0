// Which operands read a move's value: its own uses, and those beyond a REG_SEQUENCE.
import type { Operand, RegisterOperand } from '../../ir/operands';
import { perFunction } from '../../ir/per-function';
import { operandName } from '../../ir/print';
import type { VirtualRegister } from '../../ir/virtual-register';
import type { Folder } from './folder';
import {
  isCopy,
  isMove,
  isSequence,
  MAX_CHAIN,
  movedValue,
  producerOf,
  sliceOf,
  soleResult,
  sourceOf,
  type Source,
} from './moves';
import { blocker, type Blocker } from '../blocker';
import { copiesSplat, elementsOf, indexOf, splatOf, takesSplat, type Targets } from './sequences';

export interface Site {
  readonly source: Source;
  readonly use: RegisterOperand;
  /** What the use reads; absent if that is a part which cannot be written on its own. */
  readonly value: Operand | undefined;
  /** The input of the REG_SEQUENCE through which the value arrives. */
  readonly through?: RegisterOperand;
}

/**
 * Visits the sites of a source in llc's order. `visit` may change the code. A site comes up more than once if a sequence
 * names the source more than once.
 */
export function forEachSite(targets: Targets, source: Source, visit: (site: Site) => void): void {
  let entered: Set<RegisterOperand> | undefined;
  const reach = (site: Site, depth: number): void => {
    const { use, value } = site;
    const result = isSequence(use.parent) && !use.isImplicit ? soleResult(use.parent) : undefined;
    if (result === undefined || (source.value.kind === 'register' && !replacesPart(use, source.value))) {
      visit(site);
      return;
    }
    if (depth === MAX_CHAIN || (entered ??= new Set()).has(use)) return;
    entered.add(use);
    const splat = splatOf(targets, use.parent);
    const index = indexOf(targets.target, use);
    const holders = [result];
    for (const holder of holders) {
      for (const next of liveUses(holder)) {
        if (splat !== undefined && isCopy(next.parent)) {
          if (copiesSplat(next, splat)) holders.push(soleResult(next.parent) as VirtualRegister);
        } else if (splat !== undefined && takesSplat(targets, next, splat)) {
          visit({ source, use: next, value: splat.value, through: use });
        } else if (index !== undefined && next.subReg === index) {
          reach({ source, use: next, value, through: use }, depth + 1);
        }
      }
    }
  };
  for (const use of liveUses(source.result)) reach({ source, use, value: sliceOf(source.value, use.subReg) }, 0);
}

/** Whether a register value can stand for all that a use reads. A 16-bit operand takes a whole SGPR for its low half. */
export function replacesPart({ subReg }: RegisterOperand, value: RegisterOperand): boolean {
  return subReg === undefined || (subReg.offset === 0 && subReg.bits === 16 && value.file === 'sgpr');
}

export function partialRead({ source, use }: Site): Blocker {
  return blocker(
    'partial-read',
    use,
    () => `${operandName(use)} reads a part, and ${operandName(source.value)} is folded only as a whole`,
  );
}

/** The site of each use that has one. A splat counts as coming from the first input of its sequence. */
export const sitesOf = perFunction((fn): ReadonlyMap<RegisterOperand, Site> => {
  const sites = new Map<RegisterOperand, Site>();
  const add = (site: Site): void => {
    const rival = sites.get(site.use)?.through;
    if (rival === undefined || (site.through?.index ?? 0) < rival.index) sites.set(site.use, site);
  };
  for (const move of fn.registers.length > 0 ? fn.select(isMove) : []) {
    const source = sourceOf(move);
    if (source !== undefined) forEachSite(fn, source, add);
  }
  return sites;
});

/** Only worth saying if a constant is among what an operand that could take one reads. */
export function findWrongPart(folder: Folder, use: RegisterOperand): Blocker | undefined {
  const sequence = producerOf(use.register);
  if (sequence === undefined || !isSequence(sequence) || use.slot?.valueType === undefined) return undefined;
  const element = elementsOf(folder, sequence).find(({ input, index }) => {
    const move = producerOf(input.register);
    const isRead = use.subReg === undefined || (use.subReg.laneMask & index.laneMask) !== 0n;
    return isRead && move !== undefined && movedValue(move)?.kind === 'immediate';
  });
  if (element === undefined) return undefined;
  const { input, index } = element;
  return blocker(
    'sequence-part',
    input,
    (lineOf) =>
      `the constant ${operandName(input)} on line ${lineOf(input)} fills ${index.name}, which is not just what is read`,
  );
}

/** A snapshot of the uses, less those that have meanwhile been replaced or swapped away. */
function* liveUses({ uses }: VirtualRegister): Generator<RegisterOperand> {
  for (const use of uses.toArray()) if (use.list === uses) yield use;
}
