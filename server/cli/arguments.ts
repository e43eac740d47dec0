import { parseArgs, type ParseArgsConfig } from 'node:util';
import { RULE_LEVELS, STAGES, type RuleLevel } from '../../shared/settings';
import type { Options } from '../ide/snapshot';
import { RULES } from '../lint/rules';
import { parseRelease } from '../target/context/directives';
import { loadTargetFile } from '../target/load';
import { DESCRIBED_RELEASE, OLDEST_RELEASE } from '../target/model';
import { didYouMean } from '../verify/suggest';

export const ExitStatus = { clean: 0, errors: 1, failure: 2 } as const;

/** A wrong call or an unusable path. Its message is all that the user sees. */
export class CommandError extends Error {}

const COMMON_FLAGS = {
  llvm: { type: 'string' },
  mtriple: { type: 'string' },
  march: { type: 'string' },
  mcpu: { type: 'string' },
  mattr: { type: 'string', multiple: true },
  stage: { type: 'string' },
  tables: { type: 'string', multiple: true },
  rule: { type: 'string', multiple: true },
  disable: { type: 'string', multiple: true },
} as const;

type Flags = NonNullable<ParseArgsConfig['options']>;
type Parsed<Own extends Flags> = ReturnType<typeof parseArgs<{ options: Own; allowPositionals: true }>>;

/** Reads a command's own flags, and those that every command takes. */
export function parseCommand<Own extends Flags>(args: readonly string[], own: Own): Parsed<Own> & { options: Options } {
  const [flags, paths] = splitAtDashes(args);
  const call = {
    args: joinFeatures(flags.map(withTwoDashes)).concat(paths),
    options: { ...COMMON_FLAGS, ...own },
    allowPositionals: true,
  };
  refuseUnknownFlag(call.args, call.options);
  const parsed = orCommandError(() => parseArgs(call));
  return {
    ...(parsed as Parsed<Own>),
    options: serviceOptions(parsed.values as Parsed<typeof COMMON_FLAGS>['values']),
  };
}

/** The words that may be flags, and those from `--` on, which may not. */
export function splitAtDashes(args: readonly string[]): [readonly string[], readonly string[]] {
  const dashes = args.indexOf('--');
  return dashes < 0 ? [args, []] : [args.slice(0, dashes), args.slice(dashes)];
}

export function oneOf<Choice extends string>(what: string, given: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === given);
  if (choice === undefined) throw new CommandError(`unknown ${what} '${given}'; choose from ${choices.join(', ')}`);
  return choice;
}

export function onlyPath(command: string, [path, ...others]: readonly string[]): string {
  if (path === undefined || others.length > 0)
    throw new CommandError(`${command} takes one file, or - for standard input`);
  return path;
}

export function noSuchFunction(file: string, wanted: string, names: readonly string[]): CommandError {
  return new CommandError(`${file} has no function '${wanted}'${didYouMean(wanted, names)}`);
}

/** Turns what a library throws into a message for the user. */
function orCommandError<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    throw new CommandError((thrown as Error).message.replaceAll('\n', ' '));
  }
}

/** Node's own message takes `-pass` for `-p`, and suggests nothing. */
function refuseUnknownFlag(args: string[], options: Flags): void {
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const unknown = tokens.find((token) => token.kind === 'option' && !Object.hasOwn(options, token.name));
  if (unknown === undefined) return;
  const flag = (args[unknown.index] as string).replace(/=.*/s, '');
  const known = Object.keys(options).map((name) => `--${name}`);
  throw new CommandError(`unknown flag '${flag}'${didYouMean(flag, known) || '; see mir-lsp --help'}`);
}

/** These are often copied from a RUN line, where llc takes one dash. */
function withTwoDashes(arg: string): string {
  return arg.replace(/^(?=-m(?:triple|arch|cpu|attr)(?:=|$))/, '-');
}

/** `--mattr -xnack` would otherwise read as two flags. */
function joinFeatures(args: readonly string[]): string[] {
  return args.flatMap((arg, index) => {
    if (args[index - 1] === '--mattr') return [];
    return arg === '--mattr' && index + 1 < args.length ? `${arg}=${args[index + 1]}` : arg;
  });
}

function serviceOptions(values: Parsed<typeof COMMON_FLAGS>['values']): Options {
  const { llvm, mtriple, march, mcpu, mattr, stage, tables = [], rule = [], disable = [] } = values;
  if (llvm !== undefined && parseRelease(llvm) === undefined) {
    throw new CommandError(
      `--llvm takes a release from ${OLDEST_RELEASE} to ${DESCRIBED_RELEASE}, or trunk, not '${llvm}'`,
    );
  }
  const disabled = disable.flatMap((codes) => codes.split(',')).map((code) => `${code}=off`);
  return {
    llvm,
    mtriple,
    march,
    mcpu,
    mattr: mattr?.join(','),
    stage: stage === undefined ? undefined : oneOf('stage', stage, STAGES),
    customTargets: tables.map((path) => orCommandError(() => loadTargetFile(path))),
    rules: Object.fromEntries(rule.concat(disabled).map(ruleLevel)),
  };
}

function ruleLevel(setting: string): [string, RuleLevel] {
  const [code = '', level = ''] = setting.split('=');
  const codes = RULES.map((each) => each.code);
  if (!codes.includes(code)) throw new CommandError(`unknown rule '${code}'${didYouMean(code, codes)}`);
  return [code, oneOf('level', level, RULE_LEVELS)];
}
