// Packs the built extension. vsce cannot leave out a part of what `files` names, so it is given a copy.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const { files } = JSON.parse(readFileSync('package.json', 'utf8'));
const copy = mkdtempSync(join(tmpdir(), 'mir-lsp-vsix-'));
try {
  // V8's saved code fits only the Node that built it, and VS Code brings its own.
  const filter = (path) => !path.endsWith('.code');
  for (const path of [...files, 'package.json', 'README.md', 'CHANGELOG.md'].filter(existsSync))
    cpSync(path, join(copy, path), { recursive: true, filter });
  await createVSIX({
    cwd: copy,
    packagePath: resolve('mir-lsp.vsix'),
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(copy, { recursive: true });
}
