// A log has no fixed name, so its content tells.
import { lineStart } from '../text';

const FIRST_SIGN = /^\uFEFF?(?:(body:)|(?:; )?\*\*\* (?:IR Dump|Bad machine code:) |(# Machine code for function ))/m;
const AFTER_TITLE = /^(?:(---|name:|body:)|(?:\d+B[\t ]+)?bb\.\d)/m;
const SECOND_DUMP = /^# Machine code for function /m;
const LAST_LINE = /^# End machine code for function .*/m;
const MORE_THAN_COMMENTS = /^(?![ \t\uFEFF]*$|[#;](?! \*\*\* IR Dump | After | Before ))/m;
const SIGN_ANYWHERE = /^(body:)|(?:[#;] )?\*\*\* IR Dump |# Machine code for function /m;
/** A comment, which may quote a log, or the sign of a diff. Lit puts `# | ` before what a command has printed. */
const NO_PREFIX = /^(?:\s*(?!# \| )[#;]|[+-]?$)/;
/** An indented dump reads as a function, unless it has slot indexes or more follows it. */
const MORE_THAN_ONE_PLAIN_DUMP = /^[ \t]+0B\s|# End machine code .*[\r\n]\s*\S/m;

/** Whether a text that starts like this is a log. Nothing if only what follows can tell. */
export function startsLog(text: string): boolean | undefined {
  const sign = FIRST_SIGN.exec(text);
  if (sign === null) return undefined;
  const [, body, title] = sign;
  if (title === undefined) return body === undefined;
  const rest = text.slice(sign.index + sign[0].length);
  // A test may quote a dump in a comment.
  if (AFTER_TITLE.exec(rest)?.[1] !== undefined) return false;
  return !isPastedDump(text.slice(0, sign.index), rest);
}

/** What stands before the lines of a text that would be a log without it, such as the time in the output of a CI job. */
export function prefixOfLog(text: string): string | undefined {
  const sign = SIGN_ANYWHERE.exec(text);
  if (sign === null || sign[1] !== undefined) return undefined;
  const prefix = text.slice(lineStart(text, sign.index), sign.index);
  if (NO_PREFIX.test(prefix) || /^body:/m.test(text)) return undefined;
  return prefix.trim() !== '' || MORE_THAN_ONE_PLAIN_DUMP.test(text) ? prefix : undefined;
}

/** One dump with no banner is a function that someone has taken out of a log in order to work on it. */
function isPastedDump(before: string, rest: string): boolean {
  const last = LAST_LINE.exec(rest);
  const after = last === null ? '' : rest.slice(last.index + last[0].length);
  return !SECOND_DUMP.test(rest) && !MORE_THAN_COMMENTS.test(before) && !MORE_THAN_COMMENTS.test(after);
}
