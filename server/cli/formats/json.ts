import type { Diagnostic } from '../../ide/diagnostics';
import type { Input } from '../files';
import { jsonList, placeOf, type Format } from './format';

export function jsonFormat(): Format {
  return jsonList('', items, '');
}

// There may be thousands, and stringifying an object for each is slower.
function items({ name, snapshot }: Input, diagnostics: readonly Diagnostic[]): string[] {
  const file = JSON.stringify(name);
  const { lines } = snapshot;
  return diagnostics.map((diagnostic) => {
    const { line, column, endLine, endColumn } = placeOf(lines, diagnostic);
    const { severity, code, message } = diagnostic;
    const place = `"line":${line},"column":${column},"endLine":${endLine},"endColumn":${endColumn}`;
    return `{"file":${file},${place},"severity":"${severity}","code":"${code}","message":${JSON.stringify(message)}}`;
  });
}
