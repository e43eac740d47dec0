export const MAX_FILE_LENGTH = 64 * 1024 * 1024;

/** Codes that belong to no rule, and cannot be turned off. */
export const REFUSED = 'input-refused';
export const FINDINGS_CUT = 'findings-cut';

export const TOO_LARGE = `this file is larger than the limit of ${MAX_FILE_LENGTH / 1024 / 1024} MiB, and is not checked`;
export const NOT_TEXT = 'this file is not UTF-8 text, and is not checked';

/** Why a text is not parsed at all, if it is not. */
export function refusalOf(text: string): string | undefined {
  if (text.length > MAX_FILE_LENGTH) return TOO_LARGE;
  return text.includes('\0') ? NOT_TEXT : undefined;
}
