import { extractDump } from '../../rewrite/extract/index';
import type { Dump } from '../../syntax/log/model';
import { DUMP_TOO_LARGE } from '../limits';
import type { Log } from './log';

/** A `.mir` file of a dump, or why there is none. */
export function extracted(log: Log, dump: Dump): { readonly text: string } | { readonly reason: string } {
  const fn = log.functionOf(dump)?.model.fn;
  if (fn === undefined) return { reason: DUMP_TOO_LARGE };
  if (dump.isCut) return { reason: 'this dump is cut short, so it is not a whole function' };
  if (dump.isBlocksOnly) return { reason: 'this diff has only blocks; `-print-changed` prints the whole function' };
  return { text: extractDump(fn, dump) };
}
