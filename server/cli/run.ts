import { PRODUCT } from '../ide/version';
import { DESCRIBED_RELEASE, OLDEST_RELEASE } from '../target/model';
import { logFault, setFaultLog } from '../verify/faults';
import { didYouMean } from '../verify/suggest';
import { CommandError, ExitStatus, splitAtDashes } from './arguments';
import { check } from './check';
import { work } from './check/threads';
import { WORKER_MARK } from './check/worker-mark';
import { explain } from './explain';
import { log } from './log';
import { opt } from './opt';
import { complain, print, printError, watchOutput } from './output';
import type { Subcommand } from './subcommand';
import { tables } from './tables';
import { tidy } from './tidy';
import { upgrade } from './upgrade';

const SUBCOMMANDS: readonly Subcommand[] = [
  // In the order of the help.
  check,
  opt,
  explain,
  log,
  tidy,
  upgrade,
  tables,
];

const HELP_COLUMN = 12;

export async function main(args: readonly string[]): Promise<void> {
  if (process.env[WORKER_MARK] !== undefined) return work();
  watchOutput();
  // With all output written, this spares freeing the heap page by page.
  process.once('beforeExit', () => process.exit());
  // The work goes on after a fault in a rule or a pass, but its result cannot be called clean.
  setFaultLog((message) => {
    printError(`${message}\n`);
    process.exitCode = ExitStatus.failure;
  });
  try {
    const status = await dispatch(args);
    process.exitCode ??= status;
  } catch (thrown) {
    if (thrown instanceof CommandError) complain(thrown.message);
    else logFault('the command', thrown);
    process.exitCode = ExitStatus.failure;
  }
}

async function dispatch(args: readonly string[]): Promise<number> {
  const [name, ...rest] = args;
  const [flags] = splitAtDashes(args);
  const wantsHelp = flags.includes('--help') || flags.includes('-h');
  if (wantsHelp || flags.includes('--version')) {
    await print(wantsHelp ? help() : `${PRODUCT.name} ${PRODUCT.version}\n`);
    return ExitStatus.clean;
  }
  if (name === undefined) {
    printError(help());
    return ExitStatus.failure;
  }
  const subcommand = SUBCOMMANDS.find((each) => each.name === name);
  if (subcommand !== undefined) return subcommand.run(rest);
  const names = SUBCOMMANDS.map((each) => each.name);
  throw new CommandError(`unknown command '${name}'${didYouMean(name, names) || '; see mir-lsp --help'}`);
}

function help(): string {
  const hanging = (head: string, text: string): string => head + text.replaceAll('\n', `\n${' '.repeat(head.length)}`);
  return `Checks and optimises LLVM Machine IR, with no LLVM installed.

Usage:
${SUBCOMMANDS.map(({ name, usage }) => hanging(`  mir-lsp ${name} `, usage)).join('\n')}
  mir-lsp --stdio

Commands:
${SUBCOMMANDS.map(({ name, help }) => hanging(`  ${name}`.padEnd(HELP_COLUMN), help)).join('\n')}
  --stdio   Run as a language server.

Options, which override what the file says:
  --llvm N             The release: ${OLDEST_RELEASE} to ${DESCRIBED_RELEASE}, or trunk
  --mtriple T, --march A, --mcpu CPU, --mattr FEATURES
                       The subtarget, as for llc
  --stage STAGE        finished, to check waits and hazards, or unfinished
  --tables FILE        Tables made from your own LLVM build
  --rule CODE=LEVEL    Set a rule to error, warning, info, hint or off
  --disable CODE,...   Turn rules off
  --help, --version

Every word after -- is a path.

Exit status: 0 with no errors, 1 with errors in the input, 2 for a wrong call,
an unreadable path or work that could not be finished.
`;
}
