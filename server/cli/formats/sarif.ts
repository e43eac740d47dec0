import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Severity } from '../../../shared/settings';
import type { Diagnostic } from '../../ide/diagnostics';
import { FINDINGS_CUT, REFUSED } from '../../ide/limits';
import { PRODUCT } from '../../ide/version';
import { RULES } from '../../lint/rules';
import type { Span } from '../../syntax/span';
import type { Input } from '../files';
import { jsonList, placeOf, type Format } from './format';

const LEVELS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

export function sarifFormat({ listsHints }: { readonly listsHints: boolean }): Format {
  const rules = RULES.map(({ code, severity, docs: { what, why, fixSafety } }) =>
    descriptor(code, severity, what, why, [
      ...(fixSafety === undefined ? [] : [`Fix: ${fixSafety}`]),
      `To turn it off, write \`; mir-lsp: disable=${code}\` on the line, or pass \`--disable ${code}\`.`,
    ]),
  );
  // These two codes belong to no rule.
  rules.push(
    descriptor(REFUSED, 'error', 'The file is not checked.', 'It is not UTF-8 text, or it is past a limit of size.'),
    descriptor(FINDINGS_CUT, 'info', 'Not all findings are listed.', 'The file has too many of one code.'),
  );
  const tool = JSON.stringify({ driver: { ...PRODUCT, rules } });
  return jsonList(
    `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${tool},"columnKind":"utf16CodeUnits","results":`,
    (input, diagnostics) =>
      diagnostics
        .filter(({ severity }) => listsHints || severity !== 'hint')
        .map((diagnostic) => JSON.stringify(result(input, diagnostic)))
        .join(',\n'),
    ({ failures }) => `,"invocations":[{"executionSuccessful":${failures === 0}}]}]}`,
  );
}

function descriptor(id: string, severity: Severity, what: string, why: string, advice: string[] = []): object {
  const help = [what, why, ...advice].join('\n\n');
  return {
    id,
    shortDescription: message(what),
    fullDescription: message(`${what} ${why}`),
    help: { ...message(help), markdown: withoutPlaceholders(help) },
    defaultConfiguration: { level: LEVELS[severity] },
  };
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
  return { text: withoutPlaceholders(text).replace(/[[\]]/g, '\\$&') };
}

function withoutPlaceholders(text: string): string {
  return text.replace(/[{}]/g, '$&$&');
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
