// Runs LLVM's own script, since reviewers expect the bytes that their checkout's version of it writes.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inTemporaryFolder, runProgram, type Job, type Result } from '../llc/process';

export const UPDATE_SCRIPT = 'update_mir_test_checks.py';

export interface UpdateJob extends Pick<Job, 'timeoutSeconds' | 'signal'> {
  readonly python: string;
  readonly script: string;
  readonly llc: string;
  /** The test's name without its folder, and its text. */
  readonly name: string;
  readonly text: string;
}

/** The script of the nearest checkout around a folder. */
export function findUpdateScript(folder: string): string | undefined {
  const found = ['utils', 'llvm/utils'].map((utils) => join(folder, utils, UPDATE_SCRIPT)).find(existsSync);
  return found ?? (dirname(folder) === folder ? undefined : findUpdateScript(dirname(folder)));
}

/** Runs the script on a copy, and gives what it made of that, with LF line ends. */
export function runUpdateScript(job: UpdateJob): Promise<Result & { readonly text: string }> {
  return inTemporaryFolder(async (folder) => {
    const copy = join(folder, job.name);
    await writeFile(copy, job.text.replaceAll('\r\n', '\n'));
    const words = [job.script, '--llc-binary', job.llc, copy];
    const result = await runProgram({ ...job, program: job.python, arguments: words, folder });
    const text = (await readFile(copy, 'utf8')).replaceAll('\r\n', '\n');
    return { ...result, stderr: result.stderr.replaceAll(copy, job.name), text };
  });
}

/** The one run of lines in which two texts differ: from line `first` up to `last` of the old, and what replaces it. */
export function changedLines(before: string, after: string): { first: number; last: number; text: string } | undefined {
  const [old, fresh] = [before.replaceAll('\r\n', '\n').split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const shorter = Math.min(old.length, fresh.length);
  let first = 0;
  while (first < shorter && old[first] === fresh[first]) first++;
  let kept = 0;
  while (first + kept < shorter && old.at(-1 - kept) === fresh.at(-1 - kept)) kept++;
  if (first === old.length && first === fresh.length) return undefined;
  return { first, last: old.length - kept, text: fresh.slice(first, fresh.length - kept).join('') };
}
