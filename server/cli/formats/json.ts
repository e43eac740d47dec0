import type { Diagnostic } from '../../ide/diagnostics';
import type { Input } from '../files';
import { jsonList, placeOf, type Format } from './format';

export function jsonFormat(): Format {
  return jsonList('', items, () => '');
}

// There may be thousands, and one call for them all is the quickest. No string can hold what stands between two.
function items({ name: file, snapshot: { lines } }: Input, diagnostics: readonly Diagnostic[]): string {
  const objects = diagnostics.map((diagnostic) => {
    const { line, column, endLine, endColumn } = placeOf(lines, diagnostic);
    const { severity, code, message } = diagnostic;
    return { file, line, column, endLine, endColumn, severity, code, message };
  });
  return JSON.stringify(objects).slice(1, -1).replaceAll('},{"file":', '},\n{"file":');
}
