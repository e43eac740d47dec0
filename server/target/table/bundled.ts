import { fstatSync, openSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Container, type Bytes } from './container';

/** The build puts them beside the bundle, and the sources look there too. */
const FOLDER = join(__dirname, basename(__dirname) === 'table' ? '../../../dist/tables' : 'tables');

/** Most pieces of text are a few hundred bytes. */
const scratch = Buffer.allocUnsafeSlow(16_384);

/** A run needs a few hundredths of a table, so the file stays open and is read as it is asked for. */
export function openBundled(name: string): Container {
  const path = join(FOLDER, `${name}.table`);
  const file = openSync(path, 'r');
  const bytes: Bytes = {
    length: fstatSync(file).size,
    subarray(start, end) {
      const piece = Buffer.allocUnsafeSlow(end - start);
      return piece.subarray(0, readSync(file, piece, 0, piece.length, start));
    },
    toString(encoding, start, end) {
      if (end - start > scratch.length) return bytes.subarray(start, end).toString(encoding);
      return scratch.toString(encoding, 0, readSync(file, scratch, 0, end - start, start));
    },
  };
  return new Container(bytes, path);
}
