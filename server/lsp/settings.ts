// Reads what a client sends as settings, which may be anything. What is wrong is reported and left out.
import { resolve } from 'node:path';
import { RULE_LEVELS, STAGES, type RuleLevel, type TargetOptions } from '../../shared/settings';
import type { Options } from '../ide/snapshot';
import { RULES } from '../lint/rules';
import { parseRelease } from '../target/context/directives';
import { loadTargetFile } from '../target/load';
import type { Target } from '../target/model';
import { didYouMean } from '../verify/suggest';

type Report = (problem: string) => void;

interface Kind<Value> {
  readonly name: string;
  fits(value: unknown): value is Value;
}

const TEXT: Kind<string> = { name: 'a string', fits: (value) => typeof value === 'string' };
const FLAG: Kind<boolean> = { name: 'true or false', fits: (value) => typeof value === 'boolean' };
const INDEX: Kind<number> = {
  name: 'a whole number from 0 up',
  fits: (value): value is number => Number.isInteger(value) && (value as number) >= 0,
};
const PATHS: Kind<string[]> = {
  name: 'a list of paths',
  fits: (value) => Array.isArray(value) && value.every(TEXT.fits),
};
const GROUP: Kind<Record<string, unknown>> = {
  name: 'an object',
  fits: (value): value is Record<string, unknown> => typeof value === 'object' && !Array.isArray(value),
};

const TEXT_OPTIONS = ['llvm', 'mtriple', 'march', 'mcpu', 'mattr'] as const;

/** Paths count from `folder`. */
export function readSettings(sent: unknown, folder: string, report: Report): Options {
  const fields = fieldsOf(sent);
  const flags = <Name extends string>(group: string, ...names: Name[]): Partial<Record<Name, boolean>> => {
    const values = typed(group, fields[group], GROUP, report);
    const entries = names.map((name) => [name, typed(`${group}.${name}`, values?.[name], FLAG, report)]);
    return Object.fromEntries(entries);
  };
  const tables = typed('tables', fields.tables, PATHS, report) ?? [];
  return {
    ...readTargetOptions(sent, report),
    rules: readLevels(typed('rules', fields.rules, GROUP, report) ?? {}, report),
    customTargets: tables.flatMap((path) => loadTables(resolve(folder, path), report)),
    inlayHints: flags('inlayHints', 'operandNames', 'registerSizes', 'waits'),
    codeLens: flags('codeLens', 'pressure'),
  };
}

/** An empty text counts as absent, and an absent field has no key, so that the result can be spread over others. */
export function readTargetOptions(sent: unknown, report: Report): TargetOptions {
  const fields = fieldsOf(sent);
  const given = TEXT_OPTIONS.flatMap((name) => {
    const value = name === 'llvm' && typeof fields.llvm === 'number' ? String(fields.llvm) : fields[name];
    const text = typed(name, value, TEXT, report)?.trim() ?? '';
    if (text === '') return [];
    if (name !== 'llvm' || parseRelease(text) !== undefined) return [[name, text]];
    report(`'${text}' is not a known LLVM release`);
    return [];
  });
  const subtargetIndex = typed('subtargetIndex', fields.subtargetIndex, INDEX, report);
  const stage = STAGES.find((each) => each === fields.stage);
  if (stage === undefined && (fields.stage ?? '') !== '') report(`the stage must be ${STAGES.join(' or ')}`);
  return {
    ...Object.fromEntries(given),
    ...(subtargetIndex !== undefined && { subtargetIndex }),
    ...(stage !== undefined && { stage }),
  };
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

/** Lua has one value for the empty list and the empty object, so either stands for nothing. */
export function isAbsent(value: unknown): boolean {
  return value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
}

function typed<Value>(name: string, value: unknown, kind: Kind<Value>, report: Report): Value | undefined {
  if (isAbsent(value)) return undefined;
  if (kind.fits(value)) return value;
  report(`the setting '${name}' must be ${kind.name}`);
  return undefined;
}

function readLevels(rules: Record<string, unknown>, report: Report): Record<string, RuleLevel> {
  const codes = RULES.map(({ code }) => code);
  const levels: Record<string, RuleLevel> = {};
  for (const [code, given] of Object.entries(rules)) {
    const level = RULE_LEVELS.find((each) => each === given);
    if (!codes.includes(code)) report(`unknown rule '${code}' in the setting 'rules'${didYouMean(code, codes)}`);
    else if (level === undefined) report(`the level of '${code}' must be one of ${RULE_LEVELS.join(', ')}`);
    else levels[code] = level;
  }
  return levels;
}

function loadTables(path: string, report: Report): Target[] {
  try {
    return [loadTargetFile(path)];
  } catch (thrown) {
    report((thrown as Error).message);
    return [];
  }
}
