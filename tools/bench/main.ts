// Usage: npm run bench -- [--llc PROGRAM] [--only REGEX]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PASS_NAMES } from '../../shared/commands';
import { heapGrowth, keystrokeTime, manyEditsTime, requestTime, startTime } from './editing';
import { AWKWARD_SHAPES, testFile, unrolledKernel, withUnlikeLines } from './inputs';
import { check, fastest, optimise, peakMegabytesOfCheck, startBareNode, verifyWithLlc } from './measure';

const TEST_FUNCTIONS = 500;
const DIRECTORY_FILES = 300;
const FUNCTIONS_PER_FILE = 8;

const { values: flags } = parseArgs({
  options: { llc: { type: 'string', default: 'llc-22' }, only: { type: 'string', default: '' } },
});
const folder = mkdtempSync(join(tmpdir(), 'mir-lsp-bench-'));
let fileCount = 0;

function saved(text: string): string {
  const path = join(folder, `${fileCount++}.mir`);
  writeFileSync(path, text);
  return path;
}

const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
const besideLlc = (ours: number, theirs: number): string =>
  `${ms(ours)}; llc ${ms(theirs)}; ${(theirs / ours).toFixed(1)} times its speed`;
const llcTime = (path: string): Promise<number> => fastest(() => verifyWithLlc(flags.llc, path));

async function row(name: string, measure: () => Promise<string>): Promise<void> {
  if (new RegExp(flags.only).test(name)) console.log(`| ${name} | ${await measure()} |`);
}

async function growth(input: (size: number) => string, size: number, work: (path: string) => void): Promise<string> {
  const [small, large] = [saved(input(size / 10)), saved(input(size))];
  const [short, long] = [await fastest(() => work(small)), await fastest(() => work(large), 2)];
  return `${ms(long)}; ${(long / short).toFixed(1)} times the time of a tenth`;
}

async function main(): Promise<void> {
  const kernel = unrolledKernel(20_000);
  console.log('| Work | Result |\n| --- | --- |');
  for (const [name, text] of [
    [`test of ${TEST_FUNCTIONS} functions`, testFile(TEST_FUNCTIONS)],
    ['20,000-instruction function', kernel],
  ] as const) {
    const path = saved(text);
    await row(`Keystroke to its error, ${name}`, async () => besideLlc(await keystrokeTime(text), await llcTime(path)));
    await row(`Cold \`check\`, ${name}`, async () => besideLlc(await fastest(() => check(path)), await llcTime(path)));
  }
  await row('Cold `check`, the same with no two lines alike', async () => {
    const path = saved(withUnlikeLines(kernel));
    return besideLlc(await fastest(() => check(path)), await llcTime(path));
  });
  for (const request of ['hover', 'completion']) {
    await row(`Keystroke to ${request}, 20,000-instruction function`, async () =>
      ms(await requestTime(kernel, `textDocument/${request}`)),
    );
  }
  await row(`\`check\` of ${DIRECTORY_FILES} tests, against llc on each`, async () => {
    const paths = Array.from({ length: DIRECTORY_FILES }, () => saved(testFile(FUNCTIONS_PER_FILE)));
    return besideLlc(
      await fastest(() => check(...paths)),
      await fastest(() => paths.forEach((path) => verifyWithLlc(flags.llc, path)), 1),
    );
  });
  await row('Start to first diagnostics', async () => {
    let ours = Infinity;
    for (let run = 0; run < 5; run++) ours = Math.min(ours, await startTime(unrolledKernel(50)));
    return `${ms(ours)}; ${(ours / (await fastest(startBareNode, 5))).toFixed(1)} times a bare \`node\``;
  });
  await row('`check` of 100,000 instructions', () => growth(unrolledKernel, 100_000, check));
  await row('Peak memory of that `check`', async () => {
    const text = unrolledKernel(100_000);
    const [alike, unlike] = [text, withUnlikeLines(text)].map((each) => peakMegabytesOfCheck(saved(each)).toFixed(0));
    return `${alike} MB; ${unlike} MB with no two lines alike`;
  });
  for (const [shape, input] of Object.entries(AWKWARD_SHAPES)) {
    await row(`\`check\` of 10,000 ${shape}`, () => growth(input, 10_000, check));
    await row(`\`opt\` with each pass on 10,000 ${shape}`, () =>
      growth(input, 10_000, (path) => PASS_NAMES.forEach((pass) => optimise(pass, path))),
    );
  }
  await row('A change of 1,000 edits to the finished list, 20,000-instruction function', async () =>
    ms(await manyEditsTime(kernel, 1000)),
  );
  await row(
    'Heap growth in 1,000 rounds of open, edit and close',
    async () => `${(await heapGrowth(unrolledKernel(50), 1000)).toFixed(1)} MB`,
  );
}

main()
  .catch((thrown: Error) => {
    console.error(thrown.message);
    process.exitCode = 1;
  })
  .finally(() => rmSync(folder, { recursive: true }));
