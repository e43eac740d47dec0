// Which operands read a move's value: its own uses, and those beyond a REG_SEQUENCE.
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import type { VirtualRegister } from '../../ir/virtual-register';
import type { Folder } from './folder';
import {
  isCopy,
  isSequence,
  MAX_CHAIN,
  movedValue,
  producerOf,
  sliceOf,
  soleResult,
  sourceOf,
  type Source,
} from './moves';
import { blocker, type Blocker } from './outcome';
import { copiesSplat, elementsOf, indexOf, splatOf, takesSplat, type Splat } from './sequences';

export interface Site {
  readonly source: Source;
  readonly use: RegisterOperand;
  /** What the use reads; absent if that is a part which cannot be written on its own. */
  readonly value: Operand | undefined;
  /** The input of the REG_SEQUENCE through which the value arrives. */
  readonly through?: RegisterOperand;
}

/**
 * Visits the sites of a source in llc's order. `visit` may change the code. A site comes up more than once if a sequence
 * names the source more than once.
 */
export function forEachSite(folder: Folder, source: Source, visit: (site: Site) => void): void {
  let entered: Set<RegisterOperand> | undefined;
  const reach = (site: Site, depth: number): void => {
    const { use, value } = site;
    const result = isSequence(use.parent) && !use.isImplicit ? soleResult(use.parent) : undefined;
    if (result === undefined || (source.value.kind === 'register' && !replacesPart(use, source.value))) {
      visit(site);
      return;
    }
    if (depth === MAX_CHAIN || (entered ??= new Set()).has(use)) return;
    entered.add(use);
    const splat = splatOf(folder, use.parent);
    const index = indexOf(folder.target, use);
    const holders = [result];
    for (const holder of holders) {
      for (const next of liveUses(holder)) {
        if (splat !== undefined && isCopy(next.parent)) {
          if (copiesSplat(next, splat)) holders.push(soleResult(next.parent) as VirtualRegister);
        } else if (splat !== undefined && takesSplat(folder, next, splat)) {
          visit({ source, use: next, value: splat.value, through: use });
        } else if (index !== undefined && next.subReg === index) {
          reach({ source, use: next, value, through: use }, depth + 1);
        }
      }
    }
  };
  for (const use of liveUses(source.result)) reach({ source, use, value: sliceOf(source.value, use.subReg) }, 0);
}

/** Whether a register value can stand for all that a use reads. A 16-bit operand takes a whole SGPR for its low half. */
export function replacesPart({ subReg }: RegisterOperand, value: RegisterOperand): boolean {
  return subReg === undefined || (subReg.offset === 0 && subReg.bits === 16 && value.file === 'sgpr');
}

export function partialRead({ source, use }: Site): Blocker {
  return blocker(
    'partial-read',
    use,
    () => `${operandName(use)} reads a part, and ${operandName(source.value)} is folded only as a whole`,
  );
}

/** Finds the site of a use from the use's end. It remembers the splats that it has seen, so the code must not change. */
export class SiteFinder {
  private readonly splats = new Map<Instruction, Splat | undefined>();

  constructor(private readonly folder: Folder) {}

  /** Nothing if no move is behind the use. */
  find(use: RegisterOperand): Site | Blocker | undefined {
    const producer = producerOf(use.register);
    if (producer === undefined) return undefined;
    return this.findSplat(use, producer) ?? this.trace(use, producer);
  }

  private findSplat(use: RegisterOperand, producer: Instruction): Site | undefined {
    if (use.slot?.valueType === undefined) return undefined;
    const copied: RegisterOperand[] = [];
    let sequence: Instruction | undefined = producer;
    while (sequence !== undefined && isCopy(sequence) && copied.length < MAX_CHAIN) {
      const input: RegisterOperand | undefined = sequence.register(1);
      sequence = input && producerOf(input.register);
      if (input !== undefined) copied.push(input);
    }
    if (sequence === undefined || !isSequence(sequence)) return undefined;
    if (!this.splats.has(sequence)) this.splats.set(sequence, splatOf(this.folder, sequence));
    const splat = this.splats.get(sequence);
    if (splat === undefined || !copied.every((input) => copiesSplat(input, splat))) return undefined;
    const through = sequence.register(1) as RegisterOperand;
    const source = sourceOf(producerOf(through.register));
    return source && takesSplat(this.folder, use, splat) ? { source, use, value: splat.value, through } : undefined;
  }

  private trace(use: RegisterOperand, first: Instruction): Site | Blocker | undefined {
    let producer: Instruction | undefined = first;
    let reader = use;
    let through: RegisterOperand | undefined;
    for (let depth = 0; producer !== undefined && isSequence(producer) && depth < MAX_CHAIN; depth++) {
      const input = inputFor(this.folder, producer, reader);
      if (input === undefined) return depth === 0 ? wrongPart(this.folder, use, producer) : undefined;
      through ??= input;
      reader = input;
      producer = producerOf(input.register);
    }
    const source = sourceOf(producer);
    return source && { source, use, value: sliceOf(source.value, reader.subReg), through };
  }
}

function inputFor({ target }: Folder, sequence: Instruction, { subReg }: RegisterOperand): RegisterOperand | undefined {
  for (let position = 1; subReg !== undefined && position < sequence.explicitCount; position += 2) {
    const input = sequence.register(position);
    if (input !== undefined && indexOf(target, input) === subReg) return input;
  }
  return undefined;
}

/** Only worth saying if a constant is among what an operand that could take one reads. */
function wrongPart(folder: Folder, use: RegisterOperand, sequence: Instruction): Blocker | undefined {
  if (use.slot?.valueType === undefined) return undefined;
  const element = elementsOf(folder, sequence).find(({ input, index }) => {
    const move = producerOf(input.register);
    const isRead = use.subReg === undefined || (use.subReg.laneMask & index.laneMask) !== 0n;
    return isRead && move !== undefined && movedValue(move)?.kind === 'immediate';
  });
  if (element === undefined) return undefined;
  const { input, index } = element;
  return blocker(
    'sequence-part',
    input,
    (lineOf) =>
      `the constant ${operandName(input)} on line ${lineOf(input)} fills ${index.name}, which is not just what is read`,
  );
}

/** A snapshot of the uses, less those that have meanwhile been replaced or swapped away. */
function* liveUses({ uses }: VirtualRegister): Generator<RegisterOperand> {
  for (const use of uses.toArray()) if (use.list === uses) yield use;
}
