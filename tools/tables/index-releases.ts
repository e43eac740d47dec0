// Makes the file behind `server/target/release-index.ts`.
import type { Architecture, Target } from '../../server/target/model';
import { shapeOf, type NameKind, type OpcodeShape } from '../../server/target/release-index';
import { ContainerWriter } from '../../server/tables/container-writer';

const NAMES: Readonly<Record<NameKind, (target: Target) => readonly string[]>> = {
  register: (target) => target.registerNames(),
  class: (target) => target.registerClasses().flatMap(({ name, allocatable }) => (allocatable ? [name] : [])),
  anyClass: (target) => target.registerClasses().map(({ name }) => name),
  bank: (target) => target.banks().map(({ name }) => name),
  subRegIndex: (target) => target.subRegIndices().map(({ name }) => name),
  registerMask: (target) => target.registerMaskNames(),
  processor: (target) => target.processorNames(),
  intrinsic: (target) => target.intrinsicNames().filter((name) => name.startsWith('llvm.amdgcn.')),
  operandFlag: ({ operandFlags }) => [...operandFlags.direct, ...operandFlags.bitmask],
  memoryFlag: (target) => target.memoryFlags,
};

export function indexReleases(targets: readonly Target[]): Buffer {
  const writer = new ContainerWriter();
  for (const architecture of new Set<Architecture>(targets.map((target) => target.architecture))) {
    const releases = targets.filter((target) => target.architecture === architecture);
    writeList(writer, `${architecture}.opcode`, shapesByOpcode(releases));
    for (const [kind, namesOf] of Object.entries(NAMES)) {
      const masks = new Map<string, number>();
      for (const target of releases)
        for (const name of namesOf(target)) masks.set(name, (masks.get(name) ?? 0) | (1 << target.release));
      writeList(writer, `${architecture}.${kind}`, masks);
    }
  }
  return writer.finish();
}

function shapesByOpcode(targets: readonly Target[]): Map<string, OpcodeShape[]> {
  const shapes = new Map<string, OpcodeShape[]>();
  for (const target of targets) {
    for (const opcode of target.opcodeNames().flatMap((name) => target.opcode(name) ?? [])) {
      const shape = shapeOf(opcode, 0);
      const known = shapes.get(opcode.name) ?? [];
      const same = known.find((other) => JSON.stringify({ ...other, releases: 0 }) === JSON.stringify(shape));
      const releases = (same?.releases ?? 0) | (1 << target.release);
      shapes.set(opcode.name, [...known.filter((other) => other !== same), { ...shape, releases }]);
    }
  }
  return shapes;
}

function writeList(writer: ContainerWriter, list: string, rows: ReadonlyMap<string, unknown>): void {
  const names = [...rows.keys()].sort();
  writer.lines(`${list}.names`, names);
  writer.column(
    list,
    names.map((name) => rows.get(name)),
  );
}
