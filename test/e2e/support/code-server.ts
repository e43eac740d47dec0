import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { program } from './programs';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.activityBar.location': 'hidden',
  'workbench.editor.enablePreview': false,
  'chat.disableAIFeatures': true,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'security.workspace.trust.untrustedFiles': 'open',
  'files.autoSave': 'off',
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.fontFamily': 'DejaVu Sans Mono',
  'editor.fontSize': 13,
  'mir-lsp.llc.path': 'llc-22',
};

/** Starts VS Code's server on the loopback address, with the packaged extension and with all its state in `home`. */
export async function startCodeServer(home) {
  const executable = program('code-server');
  const flags = ['--config', `${home}/config.yaml`, '--user-data-dir', `${home}/data`];
  flags.push('--extensions-dir', `${home}/extensions`);
  const env = {
    ...process.env,
    // It needs the Node that stands beside it.
    PATH: dirname(executable) + delimiter + process.env.PATH,
    XDG_DATA_HOME: home,
    XDG_CONFIG_HOME: home,
    EXTENSIONS_GALLERY: '{}',
  };
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify(SETTINGS));
  execFileSync(executable, [...flags, '--install-extension', resolve('mir-lsp.vsix')], { env });

  flags.push('--bind-addr', '127.0.0.1:0', '--auth', 'none');
  flags.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  const child = spawn(executable, flags, { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const stop = async () => {
    process.kill(-child.pid, 'SIGKILL');
    await exited;
  };
  for await (const line of createInterface(child.stdout)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url !== undefined) return { url, stop, extensions: `${home}/extensions` };
  }
  throw new Error('code-server ended before it listened');
}
