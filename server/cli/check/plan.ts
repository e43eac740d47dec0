import { SEVERITIES, type Severity } from '../../../shared/settings';
import type { Options } from '../../ide/snapshot';
import { CommandError, oneOf, parseCommand } from '../arguments';
import type { Format } from '../formats/format';
import { jsonFormat } from '../formats/json';
import { sarifFormat } from '../formats/sarif';
import { textFormat } from '../formats/text';
import { globMatcher } from '../glob';

const FLAGS = {
  format: { type: 'string' },
  all: { type: 'boolean' },
  level: { type: 'string' },
  lit: { type: 'boolean' },
  exclude: { type: 'string', multiple: true },
  jobs: { type: 'string' },
} as const;

/** What a call of `check` asks for. Each thread reads its own from the same words. */
export interface Plan {
  readonly paths: readonly string[];
  readonly excludes: (path: string) => boolean;
  readonly options: Options;
  readonly format: Format;
  /** Findings of other severities are neither shown nor counted. */
  readonly severities: readonly Severity[];
  readonly lit: boolean;
  readonly jobs: number | undefined;
}

export function readPlan(args: readonly string[], colour: boolean): Plan {
  const { values, positionals, options } = parseCommand(args, FLAGS);
  const { all = false, lit = false, exclude = [], jobs } = values;
  if (positionals.length === 0) throw new CommandError('check needs a file, a folder, or - for standard input');
  if (jobs !== undefined && !/^[1-9]\d*$/.test(jobs))
    throw new CommandError(`--jobs takes a number from 1 up, not '${jobs}'`);
  const level = oneOf('level', values.level ?? 'hint', SEVERITIES);
  const listsHints = all || values.level === 'hint';
  const formats = {
    text: () => textFormat({ listsHints, listsRepeats: all, colour }),
    json: jsonFormat,
    sarif: () => sarifFormat({ listsHints }),
  };
  return {
    paths: positionals,
    excludes: globMatcher(exclude),
    options,
    format: formats[oneOf('format', values.format ?? 'text', ['text', 'json', 'sarif'])](),
    severities: SEVERITIES.slice(0, SEVERITIES.indexOf(level) + 1),
    lit,
    jobs: jobs === undefined ? undefined : Number(jobs),
  };
}
