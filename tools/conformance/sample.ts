import { readFileSync } from 'node:fs';
import { Snapshot } from '../../server/ide/snapshot';
import type { TargetOptions } from '../../shared/settings';
import type { Processor } from '../generators/builder';

/** MIR with the one target that both sides are given. */
export interface Sample {
  readonly label: string;
  readonly text: string;
  readonly target: TargetOptions;
}

export function generatedSample(label: string, text: string, processor: Processor, llvm: string): Sample {
  return { label: `${label} ${processor.name}`, text, target: { llvm, mtriple: 'amdgcn', mcpu: processor.name } };
}

/** A file, for the subtarget that drives its passes. */
export function fileSample(path: string, llvm: string): Sample {
  const text = readFileSync(path, 'utf8');
  const subtarget = new Snapshot(text, { llvm }).parts[0]?.context.subtargets[0];
  return {
    label: path,
    text,
    target: { llvm, mtriple: subtarget?.triple, mcpu: subtarget?.cpu, mattr: subtarget?.features },
  };
}

/** The same sample with only some of its functions, and all else that its file holds. */
export function withFunctions(sample: Sample, keep: (index: number) => boolean): Sample {
  let text = '';
  let copied = 0;
  for (const [index, { start, end }] of new Snapshot(sample.text, sample.target).functions().entries()) {
    text += sample.text.slice(copied, keep(index) ? end : start);
    copied = end;
  }
  return { ...sample, text: text + sample.text.slice(copied) };
}
