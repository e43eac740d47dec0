import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import manifest from '../../package.json';
import { ruleReference, ruleSettings } from '../../tools/rule-reference';

describe('what `npm run docs` generates is up to date', () => {
  it('in docs/rules.md', () => assert.equal(readFileSync('docs/rules.md', 'utf8'), ruleReference()));
  it('in package.json', () =>
    assert.deepEqual(manifest.contributes.configuration.properties['mir-lsp.rules'].properties, ruleSettings()));
});
