import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Severity } from '../../../shared/settings';
import type { Diagnostic } from '../../ide/diagnostics';
import { PRODUCT } from '../../ide/version';
import { RULES } from '../../lint/rules';
import type { Span } from '../../syntax/span';
import type { Input } from '../files';
import { jsonList, placeOf, type Format } from './format';

const LEVELS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

export function sarifFormat(): Format {
  const rules = RULES.map(({ code, severity, docs }) => ({
    id: code,
    shortDescription: { text: docs.what },
    fullDescription: { text: `${docs.what} ${docs.why}` },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const tool = JSON.stringify({ driver: { ...PRODUCT, rules } });
  return jsonList(
    `{"version":"2.1.0","runs":[{"tool":${tool},"columnKind":"utf16CodeUnits","results":`,
    results,
    '}]}',
  );
}

function results(input: Input, diagnostics: readonly Diagnostic[]): string {
  return diagnostics.map((diagnostic) => JSON.stringify(result(input, diagnostic))).join(',\n');
}

function result(input: Input, diagnostic: Diagnostic): object {
  const related = diagnostic.related.map((place, id) => ({
    id,
    ...location(input, place),
    message: message(place.message),
  }));
  return {
    ruleId: diagnostic.code,
    level: LEVELS[diagnostic.severity],
    message: message(diagnostic.message),
    locations: [location(input, diagnostic)],
    relatedLocations: related.length > 0 ? related : undefined,
  };
}

/** SARIF reads braces as placeholders and brackets as links. */
function message(text: string): object {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/[[\]]/g, '\\$&') };
}

function location({ name, snapshot }: Input, span: Span): object {
  const { line, column, endLine, endColumn } = placeOf(snapshot.lines, span);
  const uri = isAbsolute(name) ? pathToFileURL(name).href : name.split(sep).map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}
