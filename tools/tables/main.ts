// Remakes the bundled tables.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { remakeBundledTables } from './bundled';

const { cache } = parseArgs({ options: { cache: { type: 'string', default: '.cache/llvm' } } }).values;
const scratch = mkdtempSync(join(tmpdir(), 'mir-lsp-tables-'));
remakeBundledTables(cache, scratch)
  .catch((error: Error) => {
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  })
  .finally(() => rmSync(scratch, { recursive: true }));
