// Seeded generators of valid functions that give each pass work, and reasons to leave it.
import { chooseFamily, type Family } from './accesses';
import * as snippets from './arithmetic';
import { FunctionBuilder, PROCESSORS, type Processor } from './builder';
import { exchange } from './exchanges';
import { Random } from './random';

const ARITHMETIC: readonly snippets.Snippet[] = [
  ...[snippets.vectorBinary, snippets.vectorBinary, snippets.vectorCarry, snippets.vectorSelect, snippets.vectorFloat],
  ...[snippets.scalarBinary, snippets.scalarBinary, snippets.scalarCompare, snippets.constantMove],
];

const GENERATORS = {
  'si-load-store-opt': accessFunction,
  'si-shrink-instructions': shrinkableFunction,
  'si-fold-operands': foldableFunction,
} as const;

/** The passes whose functions are one block of values. */
export type BlockPass = keyof typeof GENERATORS;
export const BLOCK_PASSES = Object.keys(GENERATORS) as BlockPass[];

/** One function, as a YAML document. Its name holds the seed. */
export function generateFunction(pass: BlockPass, processor: Processor, seed: number): string {
  // Each processor gets functions of its own.
  const random = new Random(seed * PROCESSORS.length + PROCESSORS.indexOf(processor));
  return GENERATORS[pass](random, processor).finish(`seed_${seed}`);
}

function accessFunction(random: Random, processor: Processor): FunctionBuilder {
  const builder = new FunctionBuilder(random, processor);
  const families = Array.from({ length: random.between(1, 3) }, () => chooseFamily(builder));
  for (let runs = random.between(1, 3); runs > 0; runs--) accessRun(builder, random.pick(families), families);
  return builder;
}

/** Neighbouring accesses in any order, with other accesses and changes of `$exec` among them. */
function accessRun(builder: FunctionBuilder, family: Family, families: readonly Family[]): void {
  const { random } = builder;
  const store = family.canStore && random.chance(45);
  const width = random.pick(family.widths);
  const stride = family.strides.length > 0 && random.chance(40) ? random.pick(family.strides) : 0;
  let next = random.pick(family.starts);
  const requests = Array.from({ length: random.between(2, 4) }, () => {
    const request = { store, offset: next, dwords: random.chance(80) ? width : random.pick(family.widths) };
    next += random.chance(10) ? random.pick([0, 4, 12]) : stride || 4 * request.dwords;
    return request;
  });
  for (const request of random.chance(40) ? random.shuffled(requests) : requests) {
    family.access(request);
    if (random.chance(25)) {
      const other = random.pick(families);
      const offset = other === family ? random.pick(requests).offset : random.pick(other.starts);
      other.access({ store: other.canStore && random.chance(65), dwords: random.pick(other.widths), offset });
    }
    if (random.chance(15)) snippets.vectorBinary(builder);
    if (random.chance(4)) snippets.changeExec(builder);
  }
}

function shrinkableFunction(random: Random, processor: Processor): FunctionBuilder {
  const allocated = random.chance(55);
  const builder = new FunctionBuilder(random, processor, { allocated, usesVcc: true });
  const constants = allocated ? [] : [snippets.constantMove, snippets.constantMove, snippets.wideConstantMove];
  return fill(builder, [...ARITHMETIC, ...constants, exchange, exchange], random.between(3, 8));
}

function foldableFunction(random: Random, processor: Processor): FunctionBuilder {
  const builder = new FunctionBuilder(random, processor, { usesVcc: random.chance(30) });
  const { constantMove, wideConstantMove, copy, sequence, vectorLong, readFirstLane, changeExec } = snippets;
  const sources = [constantMove, constantMove, wideConstantMove, copy, copy, copy, sequence];
  return fill(builder, [...ARITHMETIC, ...sources, vectorLong, readFirstLane, changeExec], random.between(5, 14));
}

function fill(builder: FunctionBuilder, choices: readonly snippets.Snippet[], count: number): FunctionBuilder {
  for (let index = 0; index < count; index++) builder.random.pick(choices)(builder);
  return builder;
}
