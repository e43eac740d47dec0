// One-line slips of the kinds that people make. Some leave the function valid, which tests for false errors.
import type { Snapshot } from '../../server/ide/snapshot';
import type { Instruction } from '../../server/ir/instruction';
import { applyEdits, shifted } from '../../server/syntax/span';
import type { Random } from '../generators/random';

type Mutation = readonly [pattern: RegExp, replacements: readonly string[]];

const MUTATIONS: readonly Mutation[] = [
  [/^.+$/g, ['', '$&\n$&']],
  [/, [^,:]+(?=,|$)/g, ['', '$&$&']],
  [/,/g, ['', ',,']],
  [/(?<=[A-Z]_\w+)\w(?= )/g, ['', 'X']],
  [/_e(?:32|64)\b/g, ['_e32', '_e64', '']],
  [/(?<=\d:)\w+/g, ['vgpr_32', 'sreg_32', 'sreg_64', 'vreg_64', 'vreg_128', 'agpr_32', 'vgpr32']],
  [
    /(?<==.*)[%$]\w+(?:\.\w+)?(?=,)/g,
    ['%0', '%1', '%99', '$vgpr1', '$sgpr1', '$vgpr20', '$sgpr0_sgpr1', '7', '123456'],
  ],
  [/(?<==.*, )[%$]\w+/g, ['killed $&', 'undef $&', 'dead $&', '$&.sub1']],
  [/\.sub\d\b/g, ['', '.sub3', '.sub0_sub1', '.sub']],
  [/(?<=, )-?\d+(?=,|$)/g, ['%0', '$vgpr0', '1', '-1', '65536']],
  [/\bimplicit(?:-def)?\b/g, ['implicit', 'implicit-def', 'implict']],
  [/\b(?:load|store)\b/g, ['load', 'store', 'lod']],
  [/[()]/g, ['']],
];

interface Mutant {
  readonly text: string;
  readonly was: string;
  readonly is: string;
}

/** Changes one instruction of a generated function. */
export function mutate(text: string, random: Random): Mutant {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => line.includes('liveins:')) + 1;
  const last = lines.indexOf('...') - 1;
  for (;;) {
    const index = random.between(first, last);
    const was = lines[index] as string;
    const [pattern, replacements] = random.pick(MUTATIONS);
    const matches = [...was.matchAll(pattern)];
    if (matches.length === 0) continue;
    const { 0: found, index: at } = random.pick(matches);
    const is =
      was.slice(0, at) + random.pick(replacements).replaceAll('$&', () => found) + was.slice(at + found.length);
    if (is !== was) return { text: lines.with(index, is).join('\n'), was: was.trim(), is: is.trim() };
  }
}

/** The file's text without one of each function's candidates. */
export function withOneDeleted(file: Snapshot, isCandidate: (each: Instruction) => boolean, random: Random): string {
  const edits = file.functions().flatMap(({ model, start }) => {
    const candidates = model.fn.instructions.filter(isCandidate);
    return candidates.length === 0 ? [] : [{ ...shifted(random.pick(candidates).span, start), text: '' }];
  });
  return applyEdits(file.text, edits);
}
