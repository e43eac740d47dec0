// Expands the committed tables to where the server reads them, skipping those that are up to date.
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath, URL } from 'node:url';
import { brotliDecompressSync } from 'node:zlib';

const source = fileURLToPath(new URL('../../tables', import.meta.url));
const destination = fileURLToPath(new URL('../../dist/tables', import.meta.url));

mkdirSync(destination, { recursive: true });
for (const name of readdirSync(source).filter((file) => file.endsWith('.br'))) {
  const from = join(source, name);
  const to = join(destination, basename(name, '.br'));
  if (statSync(to, { throwIfNoEntry: false })?.mtimeMs > statSync(from).ctimeMs) continue;
  // An interrupted build must not leave half a table that looks up to date.
  writeFileSync(`${to}.part`, brotliDecompressSync(readFileSync(from)));
  renameSync(`${to}.part`, to);
}
