import { MAX_DUMP_LENGTH, MAX_DUMPS } from '../syntax/log/model';
import { prefixOfLog } from '../syntax/log/recognise';
import { quoted } from '../syntax/text';

export const MAX_FILE_LENGTH = 32 * 1024 * 1024;
/** Of a log that an editor has open. One on disk may have any length. */
export const MAX_OPEN_LOG_LENGTH = 256 * 1024 * 1024;
/** Memory goes by the number of statements and operands, which a small file can have too many of. */
const MAX_COUNTS = [
  ['\n', 'lines', 500_000],
  ['\r', 'lines', 500_000],
  [',', 'commas', 2_000_000],
  [':', 'colons', 2_000_000],
  ['%', 'percent signs', 2_000_000],
  ['}', 'closing braces', 500_000],
] as const;

/** Codes that belong to no rule, and cannot be turned off. */
export const REFUSED = 'input-refused';
export const FINDINGS_CUT = 'findings-cut';

export const TOO_LARGE = `this file is larger than the limit of ${MAX_FILE_LENGTH / 1024 / 1024} MiB, and is not checked`;
export const LOG_TOO_LARGE = `this log is larger than the limit of ${MAX_OPEN_LOG_LENGTH / 1024 / 1024} MiB for an editor; \`mir-lsp log\` and \`check\` read it`;
export const DUMP_TOO_LARGE = `this dump is larger than the limit of ${MAX_DUMP_LENGTH / 1024 / 1024} MiB, and is not read`;
export const TOO_MANY_DUMPS = `this log has more than the limit of ${MAX_DUMPS} dumps, and is not read`;
export const LOG_NOT_REWRITTEN = 'this is a log, which is not rewritten; extract a dump from it first';
export const NOT_TEXT = 'this file is not UTF-8 text, and is not checked';
const IR_NOT_MIR = 'this is LLVM IR, not Machine IR; `llc -stop-after=finalize-isel` makes MIR of it';

const FIRST_CODE_LINE = /^\uFEFF?([^;\r\n\uFEFF].*)/m;
const IR_ENTITY = /^(?:define|declare|target (?:triple|datalayout)|source_filename) /;

/** Why a text is not parsed at all, if it is not. */
export function refusalOf(text: string): string | undefined {
  if (text.length > MAX_FILE_LENGTH) return TOO_LARGE;
  if (text.includes('\0')) return NOT_TEXT;
  if (IR_ENTITY.test(FIRST_CODE_LINE.exec(text)?.[1] ?? '') && !/^---/m.test(text)) return IR_NOT_MIR;
  const prefixed = refusalOfPrefixedLog(text);
  if (prefixed !== undefined) return prefixed;
  const [, noun, limit] = MAX_COUNTS.find(([character, , most]) => occursMoreThan(most, character, text)) ?? [];
  return noun && `this file has more than the limit of ${limit} ${noun}, and is not checked`;
}

export function refusalOfPrefixedLog(text: string): string | undefined {
  const prefix = prefixOfLog(text);
  if (prefix === undefined) return undefined;
  const fault = prefix.trim() === '' ? 'are indented' : `have a prefix such as ${quoted(prefix.trim())}`;
  return `this log is not read, since its lines ${fault}; remove that first, as with \`cut -b ${Buffer.byteLength(prefix) + 1}-\``;
}

function occursMoreThan(limit: number, character: string, text: string): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  // The count stops once the rest of the text is too short to reach the limit.
  for (let at = text.indexOf(character); at >= 0 && count <= limit; at = text.indexOf(character, at + 1)) {
    if (count++ + text.length - at <= limit) return false;
  }
  return count > limit;
}
