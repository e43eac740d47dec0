// Makes a function's header short.
import type { MachineFunction } from '../../ir/function';
import type { TextEdit } from '../../syntax/span';
import type { FunctionDocument, YamlNode } from '../../syntax/tree';
import { valueAt } from '../../syntax/yaml';
import { isDefault } from './defaults';
import { pruneHeader } from './prune-yaml';
import {
  classToDefs,
  creationOrder,
  declaredName,
  entriesOf,
  mentionsByRegister,
  saysMoreThanClass,
  usedRegisters,
} from './registers';

/** The entries of `registers:` that must stay. With `inOrder`, llc must still make the registers in the same order. */
export function neededEntries(document: FunctionDocument, inOrder: boolean): readonly YamlNode[] {
  const all = entriesOf(document);
  const used = usedRegisters(document);
  const inBody = mentionsByRegister(document);
  // Without any, llc would take the function for one whose registers are allocated.
  if (used.size === 0 && valueAt(document.header, 'noVRegs') === undefined) return all.slice(0, 1);
  const pinned = pinnedEntries(document);
  const saysMore = (entry: YamlNode): boolean => pinned.has(entry) || saysMoreThanClass(entry);
  const live = all.filter((entry) => saysMore(entry) || used.has(declaredName(entry)));
  const needed = live.filter((entry) => saysMore(entry) || !inBody.has(declaredName(entry)));
  return inOrder && creationOrder(document, needed).join() !== creationOrder(document, live).join() ? live : needed;
}

/** Drops the keys at their defaults and all entries of `registers:` but the `kept`, and writes classes on defs. */
export function shortenHeader(fn: MachineFunction, kept: readonly YamlNode[]): TextEdit[] {
  const { document } = fn;
  const stays = new Set(kept);
  const hasRegisters = creationOrder(document, kept).length > 0;
  const removals = pruneHeader(document, (path, value, node) =>
    path === 'registers.-' ? !stays.has(node) : value !== undefined && isDefault(fn, path, value, hasRegisters),
  );
  return removals.concat(entriesOf(document).flatMap((entry) => classToDefs(document, entry)));
}

/** The entries that `pruneHeader` leaves where they are, such as those with a comment. */
function pinnedEntries(document: FunctionDocument): Set<YamlNode> {
  const removals = pruneHeader(document, (path) => path === 'registers.-');
  let next = 0;
  return new Set(
    entriesOf(document).filter(({ start }) => {
      while ((removals[next]?.end ?? Infinity) <= start) next++;
      return (removals[next]?.start ?? Infinity) > start;
    }),
  );
}
