// Which processors have an opcode.
import type { Subtarget, Target } from '../../target/model';
import { item } from '../../target/table/container';
import { Availability, type ImageFacts } from '../../target/table/format';
import type { Dump, DumpedOpcode } from '../dump';
import { PLAIN_TRIPLE } from '../run-dumper';
import { imageFacts } from './images';

interface Processor {
  readonly features: readonly string[];
  readonly encodings: readonly number[];
  readonly present: ReadonlySet<string | undefined>;
  readonly absent: ReadonlySet<string | undefined>;
  /** The same processor in the newest release, where this release's assembler gives no verdicts. */
  readonly witness: Subtarget | undefined;
}

/** The generations that can have each image encoding. */
const IMAGE_GENERATIONS: Readonly<Record<ImageFacts['encoding'], readonly string[]>> = {
  gfx6: ['southern-islands', 'sea-islands', 'volcanic-islands', 'gfx9'],
  gfx8: ['volcanic-islands', 'gfx9'],
  gfx90a: ['gfx90a-insts'],
  gfx10: ['gfx10'],
  gfx10nsa: ['gfx10'],
  gfx11: ['gfx11'],
  gfx11nsa: ['gfx11'],
  gfx12: ['gfx12', 'gfx13'],
};

/** For each opcode, a letter of `Availability` for each processor. */
export function availabilityRows(dump: Dump, canonicalNames: readonly string[], newest: Target | undefined): string[] {
  const processors = dump.subtargets
    .filter(({ triple, features }) => triple === PLAIN_TRIPLE && features === '')
    .map(({ cpu, enabled, encodings }): Processor => ({
      // LLVM 8 writes `SEA_ISLANDS`.
      features: enabled.map((feature) => feature.toLowerCase().replace('_', '-')),
      encodings: item(dump.encodings, encodings),
      present: new Set(dump.mnemonics[cpu]?.present),
      absent: new Set(dump.mnemonics[cpu]?.absent),
      witness: cpu in dump.mnemonics ? undefined : newest?.subtarget(PLAIN_TRIPLE, cpu, ''),
    }));
  return dump.opcodes.map((opcode, id) => {
    if (dump.encodings.every((row) => row[id] === -1)) return Availability.neverEncoded.repeat(processors.length);
    const imageEncoding = imageFacts(opcode)?.encoding;
    return processors
      .map((processor) => {
        const own = availability(dump.opcodes, id, imageEncoding, processor);
        return own === Availability.unknown ? borrowedAvailability(item(canonicalNames, id), processor) : own;
      })
      .join('');
  });
}

function availability(
  opcodes: readonly DumpedOpcode[],
  id: number,
  imageEncoding: ImageFacts['encoding'] | undefined,
  { features, encodings, present, absent }: Processor,
): string {
  const encoded = item(encodings, id);
  if (encoded < 0) return Availability.notEncoded;
  const mnemonic = opcodes[encoded]?.mnemonic;
  if (absent.has(mnemonic)) return Availability.absent;
  const isImage = imageEncoding !== undefined;
  if (isImage && !IMAGE_GENERATIONS[imageEncoding].some((one) => features.includes(one))) return Availability.absent;
  // An opcode that is encoded already may be another generation's form of a mnemonic that this one has too.
  return present.has(mnemonic) && (isImage || encoded !== id) ? Availability.present : Availability.unknown;
}

/** Hardware stays the same, but LLVM has split some opcodes by generation since, so only the assembler counts. */
function borrowedAvailability(canonicalName: string, { witness }: Processor): string {
  const opcode = witness?.target.opcode(canonicalName);
  const supported = opcode !== undefined && witness?.hasEncoding(opcode) ? witness.supports(opcode) : undefined;
  if (supported === undefined) return Availability.unknown;
  return supported ? Availability.present : Availability.absent;
}
