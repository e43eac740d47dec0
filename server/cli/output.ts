import { ExitStatus } from './arguments';
import { printable } from './formats/text';

let readerLeft = false;

/** A reader such as `head` may leave early. The work then goes on unseen, since the exit status must still be true. */
export function watchOutput(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    complain(`cannot write the output: ${error.message}`);
    process.exit(ExitStatus.failure);
  });
}

export function hasReader(): boolean {
  return !readerLeft;
}

/** Writes to standard output, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  if (text === '' || readerLeft) return;
  readerLeft = await new Promise((resolve) => process.stdout.write(text, (error) => resolve(Boolean(error))));
}

export function printError(text: string): void {
  // If standard error is closed too, the exit status is all that is left to tell.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => undefined);
  process.stderr.write(text);
}

export function complain(message: string): void {
  printError(complaint(message));
}

export function complaint(message: string): string {
  return `mir-lsp: ${printable(message)}\n`;
}
