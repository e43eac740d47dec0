import { fstatSync, openSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Container } from './container';

/** The build puts them beside the bundle, and the sources look there too. */
const FOLDER = join(__dirname, basename(__dirname) === 'table' ? '../../../dist/tables' : 'tables');

/** A run needs a few hundredths of a table, so the file stays open and is read as it is asked for. */
export function openBundled(name: string): Container {
  const path = join(FOLDER, `${name}.table`);
  const file = openSync(path, 'r');
  const subarray = (start: number, end: number): Buffer => {
    // Small buffers share a pool, in which each starts at a multiple of eight, as lists of numbers need.
    const piece = Buffer.allocUnsafe(end - start);
    return piece.subarray(0, readSync(file, piece, 0, piece.length, start));
  };
  return new Container({ length: fstatSync(file).size, subarray }, path);
}
