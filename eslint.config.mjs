import js from '@eslint/js';
import typescript from 'typescript-eslint';

/** The server's layers, lowest first. A layer imports only from earlier ones; those in one group are peers. */
const LAYERS = [
  ['syntax'],
  ['target'],
  ['ir', 'tables'],
  ['analysis'],
  ['verify'],
  ['passes', 'rewrite'],
  ['lint'],
  ['ide'],
  ['lsp', 'cli'],
];

const forbid = (files, patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const layerRules = LAYERS.flatMap((group, level) =>
  group.map((layer) => {
    const later = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== layer);
    const patterns = [
      {
        regex: `^(\\.\\./)+(${[...later, 'client'].join('|')})/`,
        message: `${layer}/ imports only from earlier layers.`,
      },
    ];
    if (layer !== 'lsp') patterns.push({ regex: '^vscode', message: 'Only lsp/ knows the protocol.' });
    return forbid([`server/${layer}/**`], patterns);
  }),
);

export default typescript.config(
  { ignores: ['dist/', '.cache/'] },
  js.configs.recommended,
  typescript.configs.strict,
  typescript.configs.stylistic,
  {
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
    rules: { eqeqeq: 'error', '@typescript-eslint/consistent-type-imports': 'error' },
  },
  {
    files: ['{client,server,shared,tools}/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layerRules,
  forbid(['client/**'], [{ regex: '^(\\.\\./)+server/', message: 'The client has no MIR knowledge.' }]),
  forbid(['shared/**'], [{ regex: '^(\\.\\./)+(server|client)/', message: 'shared/ depends on neither side.' }]),
);
