import { PASS_NAMES } from '../../shared/commands';
import { PRODUCT } from '../ide/version';
import { NEWEST_RELEASE, OLDEST_RELEASE } from '../target/model';
import { logFault } from '../verify/faults';
import { CommandError, didYouMean, ExitStatus } from './arguments';
import { check } from './check';
import { explain } from './explain';
import { opt } from './opt';
import { complain, print } from './output';

const COMMANDS = new Map([
  ['check', check],
  ['opt', opt],
  ['explain', explain],
]);

const HELP = `Checks and optimises LLVM Machine IR, with no LLVM installed.

Usage:
  mir-lsp check [--format text|json|sarif] [--all] [OPTIONS] PATH...
  mir-lsp opt --pass NAME [--function NAME] [--diff | --write] [OPTIONS] FILE
  mir-lsp explain [OPTIONS] FILE:LINE
  mir-lsp --stdio

Commands:
  check     Report errors and missed optimisations. A PATH is a file, a folder,
            or - for standard input. --all lists hints in text output too.
  opt       Print the file after a pass, or show or write the changes. Passes:
            ${PASS_NAMES.join(', ')}
  explain   Say what the passes do on a line, and why they do not do more.
  --stdio   Run as a language server.

Options, which override what the file says:
  --llvm N             The release: ${OLDEST_RELEASE} to ${NEWEST_RELEASE}, or trunk
  --mtriple T, --march A, --mcpu CPU, --mattr FEATURES
                       The subtarget, as for llc
  --tables FILE        Tables made from your own LLVM build
  --rule CODE=LEVEL    Set a rule to error, warning, info, hint or off
  --disable CODE,...   Turn rules off
  --help, --version

Exit status: 0 with no errors, 1 with errors in the input, 2 for a wrong call
or an unreadable path.
`;

export async function main(args: readonly string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave as soon as it has seen enough.
    if (error.code !== 'EPIPE') complain(`cannot write the output: ${error.message}`);
    process.exit(error.code === 'EPIPE' ? ExitStatus.clean : ExitStatus.failure);
  });
  // With all output written, this spares freeing the heap page by page.
  process.once('beforeExit', () => process.exit());
  try {
    process.exitCode = await dispatch(args);
  } catch (thrown) {
    if (thrown instanceof CommandError) complain(thrown.message);
    else logFault('the command', thrown);
    process.exitCode = ExitStatus.failure;
  }
}

async function dispatch(args: readonly string[]): Promise<number> {
  const [name, ...rest] = args;
  const wantsHelp = args.includes('--help') || args.includes('-h');
  if (wantsHelp || args.includes('--version')) {
    await print(wantsHelp ? HELP : `${PRODUCT.name} ${PRODUCT.version}\n`);
    return ExitStatus.clean;
  }
  if (name === undefined) {
    process.stderr.write(HELP);
    return ExitStatus.failure;
  }
  const command = COMMANDS.get(name);
  if (command !== undefined) return command(rest);
  throw new CommandError(`unknown command '${name}'${didYouMean(name, COMMANDS.keys()) || '; see mir-lsp --help'}`);
}
