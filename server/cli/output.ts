import { once } from 'node:events';
import { printable } from './formats/text';

/** Writes to standard output, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  if (text !== '' && !process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function complain(message: string): void {
  process.stderr.write(`mir-lsp: ${printable(message)}\n`);
}
