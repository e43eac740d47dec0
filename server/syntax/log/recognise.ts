// A log has no fixed name, so its content tells.

const FIRST_SIGN = /^\uFEFF?(?:(body:)|(?:; )?\*\*\* (?:IR Dump|Bad machine code:) |(# Machine code for function ))/m;
const AFTER_TITLE = /^(?:(---|name:|body:)|(?:\d+B\t)?bb\.\d)/m;
const SECOND_DUMP = /^# Machine code for function /m;
const LAST_LINE = /^# End machine code for function .*/m;
const MORE_THAN_COMMENTS = /^(?![ \t\uFEFF]*$|[#;](?! \*\*\* IR Dump | After | Before ))/m;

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

/** One dump with no banner is a function that someone has taken out of a log in order to work on it. */
function isPastedDump(before: string, rest: string): boolean {
  const last = LAST_LINE.exec(rest);
  const after = last === null ? '' : rest.slice(last.index + last[0].length);
  return !SECOND_DUMP.test(rest) && !MORE_THAN_COMMENTS.test(before) && !MORE_THAN_COMMENTS.test(after);
}
