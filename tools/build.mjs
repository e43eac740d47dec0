import { isAscii } from 'node:buffer';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesFor } from './notices.mjs';
import { saveCompiledCode } from './save-code.mjs';
import './tables/expand.mjs';

const FRONT_ENDS = { cli: 'server/cli/run.ts', lsp: 'server/lsp/server.ts' };

const debugging = process.argv.includes('--source-maps');
const common = {
  outdir: 'dist',
  bundle: true,
  metafile: true,
  sourcemap: debugging,
  logLevel: 'warning',
};
const forNode = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };
// A front end's text is read at every start. Names stay, for the stack of a fault.
const compact = { minifyWhitespace: !debugging, minifySyntax: !debugging, lineLimit: 200 };

/** Keeps the table maker out of the front ends, which then require its own bundle when it is called for. */
const tableMakerApart = {
  name: 'table-maker-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/tables\/make$/ }, () => ({ path: './table-maker.js', external: true })),
};

const bundles = await Promise.all([
  build({ ...forNode, entryPoints: { 'mir-lsp': 'server/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...forNode,
    ...compact,
    entryPoints: FRONT_ENDS,
    banner: { js: '(function (module, require, __dirname) {' },
    footer: { js: '})' },
    // Most files need no more YAML than our own reader knows.
    alias: { yaml: './yaml.js' },
    external: ['./yaml.js'],
    plugins: [tableMakerApart],
    // A front end runs as a script, which has `require` but no `import()`.
    supported: { 'dynamic-import': false },
  }),
  build({ ...forNode, entryPoints: { 'table-maker': 'server/tables/make.ts' } }),
  build({ ...forNode, ...compact, entryPoints: { yaml: 'yaml' } }),
  build({ ...forNode, entryPoints: { extension: 'client/extension.ts' }, external: ['vscode'] }),
  build({
    ...common,
    entryPoints: ['main.ts', 'style.css'].map((file) => ({ in: `client/webview/${file}`, out: 'webview' })),
    target: 'chrome122',
  }),
]);
cpSync('server/tables/dumper', 'dist/dumper', { recursive: true });
// At every start Node parses the nearest manifest, and the extension's is long.
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/NOTICES.txt', noticesFor(bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
for (const bundle of ['dist/cli.js', 'dist/lsp.js'])
  if (!isAscii(readFileSync(bundle))) throw new Error(`${bundle} is read as ASCII; escape its other characters`);
await saveCompiledCode();
