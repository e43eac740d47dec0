// Turns a dump into a table.
import type { Target } from '../target/model';
import { item } from '../target/table/container';
import type { Head, IntrinsicRow } from '../target/table/format';
import { writeOpcodes } from './compact-opcodes';
import { writeRegisters } from './compact-registers';
import { writeSubtargets } from './compact-subtargets';
import { ContainerWriter, sortedPositions } from './container-writer';
import type { Dump } from './dump';

export interface CompactOptions {
  /** The newest bundled table of the architecture, whose names are canonical. Absent while making that table. */
  readonly newest: Target | undefined;
  /** Told of what the generator cannot make sense of, and so leaves out. */
  readonly doubt: (message: string) => void;
}

export function compact(dump: Dump, options: CompactOptions): Buffer {
  const writer = new ContainerWriter();
  const { architecture, release, version, directFlags, bitmaskFlags, memoryFlags, targetIndices } = dump;
  const head: Head = { architecture, release, version, directFlags, bitmaskFlags, memoryFlags, targetIndices };
  writer.json('head', head);
  writeOpcodes(writer, dump, options);
  writeRegisters(writer, dump);
  writeSubtargets(writer, dump, options.newest);
  writeIntrinsics(writer, dump);
  return writer.finish();
}

/** What is left of a dump for architectures without tables: the opcodes that all targets share, and `$noreg`. */
export function targetIndependentPart(dump: Dump): Dump {
  return {
    ...dump,
    architecture: 'other',
    opcodes: dump.opcodes.slice(0, dump.targetIndependentCount),
    registers: dump.registers.slice(0, 1),
    ...{ intrinsics: [], classes: [], subRegIndices: [], registerMasks: {}, banks: {} },
    ...{ directFlags: [], bitmaskFlags: [], memoryFlags: [], targetIndices: [] },
    ...{
      features: {},
      processors: {},
      subtargets: [],
      operandClasses: [],
      encodings: [],
      reserved: [[]],
      mnemonics: {},
    },
  };
}

function writeIntrinsics(writer: ContainerWriter, { intrinsics }: Dump): void {
  const sorted = sortedPositions(intrinsics.map(({ name }) => name)).map((position) => item(intrinsics, position));
  writer.lines(
    'intrinsicNames',
    sorted.map(({ name }) => name),
  );
  writer.column<IntrinsicRow>(
    'intrinsics',
    sorted.map((one) => [one.accessesMemory, one.convergent, one.overloaded]),
  );
}
