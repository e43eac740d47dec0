import { resolve } from 'node:path';
import { RULE_LEVELS, STAGES, type RuleLevel, type TargetOptions } from '../../shared/settings';
import type { Options } from '../ide/snapshot';
import { parseRelease } from '../target/context/directives';
import { loadTargetFile } from '../target/load';
import type { Target } from '../target/model';

const TEXT_OPTIONS = ['llvm', 'mtriple', 'march', 'mcpu', 'mattr'] as const;

/** Reads what a client sent, which may be anything. Paths count from `folder`. What is wrong is reported and left out. */
export function readSettings(sent: unknown, folder: string, report: (problem: string) => void): Options {
  const { rules, tables, inlayHints, codeLens } = fieldsOf(sent);
  const flag = (group: unknown, name: string): boolean | undefined => {
    const value = fieldsOf(group)[name];
    return typeof value === 'boolean' ? value : undefined;
  };
  return {
    ...readTargetOptions(sent, report),
    rules: readLevels(rules, report),
    customTargets: (Array.isArray(tables) ? tables : []).flatMap((path) =>
      loadTables(resolve(folder, String(path)), report),
    ),
    inlayHints: { operandNames: flag(inlayHints, 'operandNames'), registerSizes: flag(inlayHints, 'registerSizes') },
    codeLens: { pressure: flag(codeLens, 'pressure') },
  };
}

/** An empty text counts as absent, and an absent field has no key, so that the result can be spread over others. */
export function readTargetOptions(sent: unknown, report: (problem: string) => void): TargetOptions {
  const fields = fieldsOf(sent);
  const given = TEXT_OPTIONS.map((name) => [name, String(fields[name] ?? '').trim()] as const).filter(
    ([name, text]) => {
      if (name !== 'llvm' || text === '' || parseRelease(text) !== undefined) return text !== '';
      report(`'${text}' is not a known LLVM release`);
      return false;
    },
  );
  const { subtargetIndex } = fields;
  const stage = STAGES.find((each) => each === fields.stage);
  if (stage === undefined && (fields.stage ?? '') !== '') report(`the stage must be ${STAGES.join(' or ')}`);
  return {
    ...Object.fromEntries(given),
    ...(typeof subtargetIndex === 'number' && { subtargetIndex }),
    ...(stage !== undefined && { stage }),
  };
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

function readLevels(rules: unknown, report: (problem: string) => void): Record<string, RuleLevel> {
  const levels = Object.entries(fieldsOf(rules)).filter((entry): entry is [string, RuleLevel] => {
    const isLevel = RULE_LEVELS.some((level) => level === entry[1]);
    if (!isLevel) report(`the level of '${entry[0]}' must be one of ${RULE_LEVELS.join(', ')}`);
    return isLevel;
  });
  return Object.fromEntries(levels);
}

function loadTables(path: string, report: (problem: string) => void): Target[] {
  try {
    return [loadTargetFile(path)];
  } catch (thrown) {
    report((thrown as Error).message);
    return [];
  }
}
