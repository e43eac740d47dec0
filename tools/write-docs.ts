import { writeFileSync } from 'node:fs';
import manifest from '../package.json';
import { ruleReference, ruleSettings } from './rule-reference';

writeFileSync('docs/rules.md', ruleReference());
Object.assign(manifest.contributes.configuration.properties['mir-lsp.rules'], { properties: ruleSettings() });
writeFileSync('package.json', `${JSON.stringify(manifest, undefined, 2)}\n`);
