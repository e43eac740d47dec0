import { jsonList, placeOf, type Format } from './format';

export function jsonFormat(): Format {
  return jsonList(
    '',
    ({ name: file, snapshot }, diagnostic) => {
      const { line, column, endLine, endColumn } = placeOf(snapshot.lines, diagnostic);
      const { severity, code, message } = diagnostic;
      return { file, line, column, endLine, endColumn, severity, code, message };
    },
    '',
  );
}
