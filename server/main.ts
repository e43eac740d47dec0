// Starts a front end from its bundle. The build saves V8's compiled code beside each, which halves the time to start.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { WORKER_MARK } from './cli/check/worker-mark';

interface FrontEnd {
  main(args: readonly string[]): void;
}

/** The build sets this for one run of each front end, to save what that run has compiled. */
const SAVE_CODE = 'MIR_LSP_SAVE_CODE';

const COMMAND_FLAGS = [
  // The quick compilers pay for themselves at once: no function waits for others, and no regex for a second use.
  '--no-baseline-batch-compilation',
  '--no-regexp-tier-up',
  // A command ends before optimising most of its functions has paid for itself.
  '--interrupt-budget=300000',
  '--max-bytecode-size-for-early-opt=0',
  '--no-turbo-inlining',
  // Most of what a parse makes stays, and a small young generation would copy it more often.
  '--semi-space-growth-factor=16',
  // V8's first limit for the old generation is one that a large file just passes. So let the heap pass each limit
  // (the soft trigger, with no task to act on it), and collect when it has doubled.
  '--incremental-marking-soft-trigger=50',
  '--no-incremental-marking-task',
  '--incremental-marking-hard-trigger=200',
  '--heap-growing-percent=50',
];

const args = process.argv.slice(2);
// After a command's name, `--stdio` is a wrong flag or a path.
const serves = args.includes('--stdio') && args[0]?.startsWith('-') === true;
const bundle = join(__dirname, serves ? 'lsp.js' : 'cli.js');
const savedCode = `${bundle}.code`;

// The build makes the text one function, in ASCII, which is the quickest to read.
// Another version of V8 rejects the saved code, and compiles the text as usual.
const cachedData = existsSync(savedCode) ? readFileSync(savedCode) : undefined;
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
const loaded = { exports: {} as FrontEnd };
script.runInThisContext()(loaded, require, __dirname);

if (process.env[SAVE_CODE] !== undefined) process.on('exit', () => writeFileSync(savedCode, script.createCachedData()));
else if (!serves) tuneV8();
loaded.exports.main(args);

/** A change of flags makes V8 reject all saved code, Node's own too, so it comes after everything is loaded. */
function tuneV8(): void {
  // The flags belong to the process, and its main thread has set them.
  if (process.env[WORKER_MARK] !== undefined) return;
  // These were measured on Node 20. Later versions drop flags, and complain of those that they lack.
  if (!process.versions.v8.startsWith('11.')) return;
  void [process.stdout, parseArgs];
  setFlagsFromString(COMMAND_FLAGS.join(' '));
}
