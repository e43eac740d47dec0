// Usage: npm run bench -- [--llc PROGRAM] [--only REGEX]. With MIR_LSP_NODE set, that Node runs the product.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PASS_NAMES } from '../../shared/commands';
import {
  burstTime,
  finishedListTime,
  heapGrowth,
  keystrokeTime,
  manyEditsTime,
  requestTime,
  selectionTimes,
  startTime,
} from './editing';
import { AWKWARD_SHAPES, testFile } from './inputs';
import { compiledKernel } from './kernel';
import { check, fastest, optimise, peakMegabytesOfCheck, startBareNode, verifierOf } from './measure';

const KERNEL_STEPS = 400;
const TEST_FUNCTIONS = 300;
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
const llcTime = (path: string): Promise<number> => fastest(verifierOf(flags.llc, path));

function instructionCount(text: string): number {
  return text.slice(text.search(/^body:/m)).match(/^ {4}(?!liveins|successors)[%$\w]/gm)?.length ?? 0;
}

async function row(name: string, measure: () => Promise<string>): Promise<void> {
  if (new RegExp(flags.only).test(name)) console.log(`| ${name} | ${await measure()} |`);
}

async function growth(input: (size: number) => string, size: number, work: (path: string) => void): Promise<string> {
  const [small, large] = [saved(input(size / 10)), saved(input(size))];
  const [short, long] = [await fastest(() => work(small)), await fastest(() => work(large), 2)];
  return `${ms(long)}; ${(long / short).toFixed(1)} times the time of a tenth`;
}

async function main(): Promise<void> {
  const kernel = compiledKernel(flags.llc, KERNEL_STEPS, 'early');
  console.log('| Work | Result |\n| --- | --- |');
  for (const [name, text] of [
    ['test', testFile(TEST_FUNCTIONS)],
    ['early kernel', kernel],
    ['finished kernel', compiledKernel(flags.llc, KERNEL_STEPS, 'finished')],
  ] as const) {
    const path = saved(text);
    await row(
      `Size, ${name}`,
      async () => `${instructionCount(text)} instructions; ${(text.length / 2 ** 20).toFixed(1)} MB`,
    );
    await row(`Key to its error, ${name}`, async () => besideLlc(await keystrokeTime(text), await llcTime(path)));
    await row(`Key to the finished list, ${name}`, async () =>
      besideLlc(await finishedListTime(text), await llcTime(path)),
    );
    await row(`Cold \`check\`, ${name}`, async () => besideLlc(await fastest(() => check(path)), await llcTime(path)));
  }
  await row('Peak memory of `check`, early kernel', async () => `${peakMegabytesOfCheck(saved(kernel)).toFixed(0)} MB`);
  for (const request of ['hover', 'completion']) {
    await row(`Key to ${request}, early kernel`, async () => ms(await requestTime(kernel, `textDocument/${request}`)));
  }
  await row('A burst of 300 edits to the next hover, early kernel', async () => ms(await burstTime(kernel, 300)));
  await row('A change of 1,000 edits to the finished list, early kernel', async () =>
    ms(await manyEditsTime(kernel, 1000)),
  );
  await row('Code actions of 30 lines, early kernel', async () => {
    const { blocked, total } = await selectionTimes(kernel, 30);
    return `${ms(total)} at most; other requests wait ${ms(blocked)} at most`;
  });
  await row(`\`check\` of ${DIRECTORY_FILES} tests, against llc on each`, async () => {
    const paths = Array.from({ length: DIRECTORY_FILES }, () => saved(testFile(FUNCTIONS_PER_FILE)));
    const verifiers = paths.map((path) => verifierOf(flags.llc, path));
    return besideLlc(
      await fastest(() => check(...paths)),
      await fastest(() => verifiers.forEach((verify) => verify()), 1),
    );
  });
  await row('Start to first diagnostics', async () => {
    let ours = Infinity;
    for (let run = 0; run < 5; run++) ours = Math.min(ours, await startTime(testFile(FUNCTIONS_PER_FILE)));
    return `${ms(ours)}; ${(ours / (await fastest(startBareNode, 5))).toFixed(1)} times a bare \`node\``;
  });
  await row('`check` of the early kernel', () =>
    growth((steps) => compiledKernel(flags.llc, steps, 'early'), KERNEL_STEPS, check),
  );
  for (const [shape, input] of Object.entries(AWKWARD_SHAPES)) {
    await row(`\`check\` of 10,000 ${shape}`, () => growth(input, 10_000, check));
    await row(`\`opt\` with each pass on 10,000 ${shape}`, () =>
      growth(input, 10_000, (path) => PASS_NAMES.forEach((pass) => optimise(pass, path))),
    );
  }
  await row(
    'Heap growth in 1,000 rounds of open, edit and close',
    async () => `${(await heapGrowth(testFile(FUNCTIONS_PER_FILE), 1000)).toFixed(1)} MB`,
  );
}

main()
  .catch((thrown: Error) => {
    console.error(thrown.message);
    process.exitCode = 1;
  })
  .finally(() => rmSync(folder, { recursive: true }));
