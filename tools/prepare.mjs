// Gets a checkout ready to run: installs the dependencies if they are missing, then builds.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

if (!existsSync('node_modules/esbuild')) installDependencies();
await import('./build.mjs');
detachGlobalInstall();

function installDependencies() {
  // The flags undo those that `npm install --global` hands down to the scripts of a git dependency.
  const flags = ['--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...flags], { stdio: 'inherit' });
}

/** A global install from git leaves the package as a link to npm's temporary clone, which npm then deletes. */
function detachGlobalInstall() {
  const clone = process.cwd();
  if (!clone.includes('git-clone')) return;
  const installed = join(process.env.npm_config_global_prefix ?? '', 'lib/node_modules/mir-lsp');
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink() || realpathSync(installed) !== clone) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
