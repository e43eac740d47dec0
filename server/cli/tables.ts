import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { TABLED_ARCHITECTURES } from '../target/release-index';
import { CommandError, ExitStatus, oneOf, parseCommand } from './arguments';
import { onPath } from './files';
import { complain, print, printError } from './output';
import { replaceFile } from './replace-file';
import type { Subcommand } from './subcommand';

const FLAGS = {
  'llvm-config': { type: 'string' },
  output: { type: 'string' },
  architecture: { type: 'string' },
} as const;

export const tables: Subcommand = {
  name: 'tables',
  usage: '--llvm-config PATH --output FILE [--architecture NAME]',
  help: `Make a table from your own LLVM build, for --tables. It needs
g++ and the build's headers and static libraries. Architectures:
${TABLED_ARCHITECTURES.join(', ')}.`,
  run,
};

async function run(args: readonly string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, FLAGS);
  const { 'llvm-config': llvmConfig, output } = values;
  if (!llvmConfig || !output || positionals.length > 0)
    throw new CommandError('tables takes --llvm-config PATH and --output FILE, and no other path');
  const architecture = oneOf('architecture', values.architecture ?? 'amdgpu', TABLED_ARCHITECTURES);
  requireWritable(output);

  const { makeTable, ToolchainError } = await import('../tables/make');
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort(new CommandError('stopped')));
  try {
    const { bytes, version, opcodeCount } = await makeTable({
      llvmConfig,
      architecture,
      signal: stop.signal,
      progress: (step, steps, doing) => printError(`[${step}/${steps}] ${doing}\n`),
      doubt: (message) => complain(`warning: ${message}`),
    });
    // A signal that came while the table was packed is heard only in the event loop's next full turn.
    await setImmediate().then(() => setImmediate());
    stop.signal.throwIfAborted();
    if (existsSync(output)) replaceFile(output, bytes);
    else onPath(output, () => writeFileSync(output, bytes));
    await print(`${output}: ${opcodeCount} opcodes of LLVM ${version}\n`);
    return ExitStatus.clean;
  } catch (thrown) {
    if (!(thrown instanceof ToolchainError)) throw thrown;
    for (const line of thrown.message.split('\n')) complain(line);
    return ExitStatus.failure;
  }
}

/** Asked before the minute of work rather than after it. */
function requireWritable(path: string): void {
  const stats = onPath(path, () => statSync(path, { throwIfNoEntry: false }));
  if (stats?.isFile() === false) throw new CommandError(`${path}: not a regular file`);
  onPath(path, () => accessSync(stats === undefined ? dirname(path) : path, constants.W_OK));
}
