// Checks upgrades with llc: it must take the result, and encode it as the old llc encodes the input.
import { diagnoseOnce } from '../../server/ide/diagnostics';
import { Snapshot } from '../../server/ide/snapshot';
import { upgradeFile } from '../../server/ide/upgrade';
import { finish } from '../../server/ir/steps';
import { applyEdits } from '../../server/syntax/span';
import { bundledReleases, bundledTarget } from '../../server/target/load';
import { generateInstructions } from '../generators/instructions';
import { Random } from '../generators/random';
import type { Llc } from './llc';
import { fileSample, withFunctions, type Sample } from './sample';
import type { Tally } from './tally';

export const UPGRADE = 'upgrade';
const ASSEMBLE = ['-x', 'mir', '-start-after=branch-relaxation', '-verify-machineinstrs', '-show-mc-encoding'];
const PROCESSORS = ['bonaire', 'gfx900', 'gfx1010', 'gfx90a', 'gfx1100'];

export interface UpgradeCheck {
  readonly llc: Llc;
  /** With it, its release is the source and encodings are compared. */
  readonly oldLlc: Llc | undefined;
  readonly tally: Tally;
}

/** An upgrade that leaves nothing must give a file that llc takes, and that a second upgrade leaves alone. */
export function checkUpgradeOfFile({ llc, oldLlc, tally }: UpgradeCheck, path: string): void {
  const { label, text, target } = fileSample(path, oldLlc?.release ?? llc.release);
  const sample = { label, text, target: { ...target, llvm: oldLlc?.release } };
  if (oldLlc !== undefined && oldLlc.run('none', text, target).printed === undefined)
    return tally.add(UPGRADE, 'rejected');
  const result = upgraded(sample, llc);
  if (upgraded({ ...sample, text: result.text }, llc).text !== result.text)
    return tally.add(UPGRADE, 'different', [label, 'a second upgrade changes it']);
  if (result.left.length > 0) return tally.add(UPGRADE, 'left');
  const answer = llc.run('none', result.text, target);
  if (answer.printed === undefined) tally.add(UPGRADE, 'different', [label, answer.complaint]);
  else tally.add(UPGRADE, 'accepted');
}

/** Each function is one instruction of an earlier release, of a random opcode. */
export function checkGeneratedUpgrades(check: UpgradeCheck, seed: number, count: number): void {
  const { llc, oldLlc } = check;
  const releases = oldLlc
    ? [Number(oldLlc.release)]
    : bundledReleases('amdgpu').filter((each) => each < Number(llc.release));
  for (const release of releases) {
    const random = new Random(seed + release);
    const source = bundledTarget('amdgpu', release);
    const known = PROCESSORS.filter((cpu) => source?.processorNames().includes(cpu));
    // One processor for each release keeps a round over all of them short.
    for (const mcpu of oldLlc ? known : [random.pick(known)]) {
      const subtarget = source?.subtarget('amdgcn', mcpu, '');
      const text = subtarget ? generateInstructions(subtarget, random, count) : '';
      const target = { llvm: String(release), mtriple: 'amdgcn', mcpu };
      const all = { label: `LLVM ${release} for ${mcpu}`, text, target };
      const errors = diagnoseOnce(new Snapshot(text, target)).filter(({ severity }) => severity === 'error');
      const valid = without(
        all,
        errors.map(({ start }) => start),
      );
      const { left } = upgraded(valid, llc);
      left.forEach(() => check.tally.add(UPGRADE, 'left'));
      compare(check, without(valid, left));
    }
  }
}

/** llc stops at the first fault, so a sample with one is halved until the function is found. */
function compare(check: UpgradeCheck, sample: Sample): void {
  const { llc, oldLlc, tally } = check;
  const { label, text, target } = sample;
  const count = new Snapshot(text, target).functions().length;
  if (count === 0) return;
  const result = upgraded(sample, llc).text;
  const before = oldLlc?.compile(text, target, ASSEMBLE);
  const after = oldLlc ? llc.compile(result, target, ASSEMBLE) : llc.run('none', result, target);
  const isRejected = before !== undefined && before.printed === undefined;
  if (count > 1 && (isRejected || after.printed === undefined)) {
    for (const half of [0, 1])
      compare(
        check,
        withFunctions(sample, (index) => index % 2 === half),
      );
    return;
  }
  const [was, is] = [linesOf(text), linesOf(result)];
  if (isRejected) return tally.add(UPGRADE, 'rejected');
  if (after.printed === undefined) return tally.add(UPGRADE, 'different', [label, ...was, ...is, after.complaint]);
  const [old, next] = [encodingsOf(before?.printed ?? ''), encodingsOf(after.printed)];
  for (const [index, line] of was.entries()) {
    const [a, b] = [old[index], next[index]];
    if (oldLlc === undefined) tally.add(UPGRADE, 'accepted');
    else if (a !== undefined && (a.bytes === b?.bytes || a.assembly === b?.assembly)) tally.add(UPGRADE, 'same');
    else tally.add(UPGRADE, 'different', [label, line, is[index] ?? '', `was: ${a?.assembly}`, `is:  ${b?.assembly}`]);
  }
}

function upgraded({ text, target }: Sample, llc: Llc): { text: string; left: number[] } {
  const { edits, leftovers } = finish(upgradeFile(new Snapshot(text, target), { to: Number(llc.release) }));
  return { text: applyEdits(text, edits), left: leftovers.map(({ offset }) => offset) };
}

/** Without the functions that hold these offsets. */
function without(sample: Sample, offsets: readonly number[]): Sample {
  const functions = new Snapshot(sample.text, sample.target).functions();
  const isClear = functions.map(({ start, end }) => !offsets.some((offset) => start <= offset && offset < end));
  return withFunctions(sample, (index) => isClear[index] === true);
}

function linesOf(text: string): string[] {
  return Array.from(text.matchAll(/bb\.0:\n +(.*)/g), ([, line = '']) => line);
}

/** The first instruction of each function. Releases differ in the bits of unused fields, and in how they print. */
function encodingsOf(assembly: string): { assembly: string; bytes: string }[] {
  const instructions = assembly.matchAll(/^; %bb\.0:.*\n\t(.*?) *; encoding: (.*)/gm);
  return Array.from(instructions, ([, text = '', bytes = '']) => ({ assembly: text.trim(), bytes }));
}
