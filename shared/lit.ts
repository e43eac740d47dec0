// A test as a client needs it in order to run it. All words come from the file and are not to be trusted.
import type { Range } from './requests';

export interface TestScript {
  readonly runs: readonly TestRunLine[];
  readonly parts: readonly TestPart[];
  /** Expressions over lit's features. */
  readonly requires: readonly string[];
  readonly unsupported: readonly string[];
  readonly xfail: readonly string[];
  /** Why lit would run none of it. */
  readonly refusal?: string;
}

/** What `split-file` writes to a file of this name. */
export interface TestPart {
  readonly name: string;
  readonly range: Range;
}

export interface TestRunLine {
  readonly range: Range;
  /** One for each outcome of the line's `%if`s. */
  readonly branches: readonly TestBranch[];
}

export interface TestBranch {
  readonly assumptions: readonly { readonly expression: string; readonly holds: boolean }[];
  /** What only lit's configuration or a shell could expand. */
  readonly unexpanded: readonly string[];
  /** `after` is the `&&`, `||`, `;` or `&` before a pipeline. */
  readonly pipelines: readonly { readonly after?: string; readonly commands: readonly TestCommand[] }[];
}

/** Words are unquoted, and keep `%s`, `%S`, `%t` and `%%`. */
export interface TestCommand {
  /** The words of `not` and `env` before the program. */
  readonly wrappers: readonly string[];
  readonly expects: 'success' | 'failure' | 'crash';
  readonly program: string;
  readonly arguments: readonly string[];
  readonly redirections: readonly { readonly operator: string; readonly target: string }[];
}

/** FileCheck's flags whose value may be the next word. */
export const FILECHECK_VALUE_FLAG =
  /^(?:D|check-prefix(?:es)?|comment-prefixes|implicit-check-not|input-file|dump-input(?:-context|-filter)?)$/;

/** The text of a part, which starts at a line's start and ends at one or with the file. */
export function linesOf(text: string, { start, end }: Range): string {
  // Its separator is the file's last line.
  if (start.character > 0) return '';
  return text
    .split(/(?<=\n)/)
    .slice(start.line, end.character > 0 ? undefined : end.line)
    .join('');
}
