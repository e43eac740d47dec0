import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import manifest from '../../package.json';
import { DESCRIBED_RELEASE, OLDEST_RELEASE } from '../../server/target/model';
import { Command } from '../../shared/commands';
import { REGISTER_FILES } from '../../shared/requests';
import { DEFAULT_LLC_TIMEOUT_SECONDS } from '../../shared/settings';

const { contributes } = manifest;
const settings = contributes.configuration.properties;

describe('package.json', () => {
  it('lists every command that a user can call', () => {
    const callable = Object.values(Command);
    assert.deepEqual(
      contributes.commands.map(({ command }) => command),
      callable,
    );
  });

  it('offers every known release', () => {
    const count = DESCRIBED_RELEASE - OLDEST_RELEASE + 1;
    const releases = Array.from({ length: count }, (_, age) => String(DESCRIBED_RELEASE - age));
    assert.deepEqual(settings['mir-lsp.llvm'].enum, ['', 'trunk', ...releases]);
  });

  it('agrees with the code on the time limit and the register files', () => {
    assert.equal(settings['mir-lsp.llc.timeout'].default, DEFAULT_LLC_TIMEOUT_SECONDS);
    assert.deepEqual(
      contributes.semanticTokenModifiers.map(({ id }) => id),
      REGISTER_FILES,
    );
  });

  it('keeps an untrusted workspace from naming files or programs', () => {
    const naming = Object.keys(settings).filter((name) => /\bpaths?\b/i.test(settings[name].markdownDescription));
    assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, naming);
  });

  it('has a lockfile that ties no package to a download address', () => {
    assert.doesNotMatch(readFileSync('package-lock.json', 'utf8'), /"resolved"\s*:/);
  });
});
