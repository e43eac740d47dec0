import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Gives each test of the suite an empty folder, in which it can make programs out of JavaScript. */
export function useMockPrograms() {
  const mocks = {
    folder: '',
    add(name, code = '', mode = 0o755) {
      const path = join(mocks.folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `#!${process.execPath}\n${code}`, { mode });
      return path;
    },
  };
  beforeEach(() => void (mocks.folder = realpathSync(mkdtempSync(join(tmpdir(), 'mock-llc-')))));
  afterEach(() => rmSync(mocks.folder, { recursive: true }));
  return mocks;
}
