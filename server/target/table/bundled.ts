import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Container } from './container';

/** The build puts them beside the bundle, and the sources look there too. */
const FOLDER = join(__dirname, basename(__dirname) === 'table' ? '../../../dist/tables' : 'tables');

export function openBundled(name: string): Container {
  const path = join(FOLDER, `${name}.table`);
  return new Container(readFileSync(path), path);
}
