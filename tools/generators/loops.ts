// Seeded functions that are all liveness: a loop with PHIs, tuples read or built in parts, unused and early-clobber results.
import { PROCESSORS, type Processor } from './builder';
import { Random } from './random';
import { functionDocument } from './text';

interface Value {
  readonly name: string;
  readonly className: string;
}

const DWORDS: Readonly<Record<string, number>> = {
  sreg_32: 1,
  sgpr_64: 2,
  sgpr_128: 4,
  vgpr_32: 1,
  av_32: 1,
  vreg_64: 2,
  vreg_128: 4,
  vreg_256: 8,
};

/** One function, as a YAML document. Its name holds the seed. */
export function generateLoop(processor: Processor, seed: number): string {
  const random = new Random(seed * PROCESSORS.length + PROCESSORS.indexOf(processor));
  let count = 0;
  const fresh = (className = random.pick(Object.keys(DWORDS))): Value => ({ name: `%${count++}`, className });
  const def = ({ name, className }: Value): string => `${name}:${className}`;
  const use = ({ name, className }: Value): string => {
    const dwords = DWORDS[className] ?? 1;
    return `implicit ${name}${dwords > 1 && random.chance(50) ? `.sub${random.between(0, dwords - 1)}` : ''}`;
  };
  /** Defines each of `results` from some of `values`, and adds it to them. */
  const compute = (values: Value[], results: readonly Value[]): string[] =>
    results.map((result) => {
      const uses = random.shuffled(values).slice(0, random.between(0, 3)).map(use);
      values.push(result);
      return ['S_NOP 0', `implicit-def ${random.chance(25) ? 'early-clobber ' : ''}${def(result)}`, ...uses].join(', ');
    });
  const some = (): Value[] => Array.from({ length: random.between(1, 5) }, () => fresh());

  const carried = some().map((first) => ({ first, phi: fresh(first.className), next: fresh(first.className) }));
  const values: Value[] = [];
  const entry = compute(values, [...some(), ...carried.map(({ first }) => first)]);
  const phis = carried.map(({ first, phi, next }) => `${def(phi)} = PHI ${first.name}, %bb.0, ${next.name}, %bb.2`);
  values.push(...carried.map(({ phi }) => phi));
  const header = [...compute(values, some()), ['S_NOP 0', ...carried.map(({ phi }) => use(phi))].join(', ')];
  const latch = compute([...values], [...some(), ...carried.map(({ next }) => next)]);
  const exit = compute(values, some());
  // It is read whole where some parts have a value on no path, or only by the back edge.
  const tuple = fresh('vreg_128');
  const part = (): string => `${tuple.name}.sub${random.between(0, 3)}:${tuple.className} = IMPLICIT_DEF`;
  entry.unshift(`undef ${part()}`);
  for (const lines of [entry, header, latch, exit]) {
    for (const line of [part(), `undef ${part()}`, `S_NOP 0, implicit ${tuple.name}`]) {
      if (random.chance(40)) lines.splice(random.between(1, lines.length), 0, line);
    }
  }
  const blocks = [
    [...entry, 'S_BRANCH %bb.1'],
    [...phis, ...header, 'S_CBRANCH_SCC0 %bb.3, implicit undef $scc', 'S_BRANCH %bb.2'],
    [...latch, 'S_BRANCH %bb.1'],
    [...exit, 'S_ENDPGM 0'],
  ];
  const body = blocks.flatMap((lines, index) => [`bb.${index}:`, ...lines]);
  return functionDocument(`seed_${seed}`, ['tracksRegLiveness: true'], body);
}
