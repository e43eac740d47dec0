import { setFlagsFromString } from 'node:v8';

// Nearly all that parsing allocates stays alive, so a larger young generation spares copying it over and over.
setFlagsFromString('--semi-space-growth-factor=16');

const args = process.argv.slice(2);
if (args.includes('--stdio')) void import('./lsp/server').then(({ serve }) => serve());
else void import('./cli/run').then(({ runCommand }) => runCommand(args));
