import type { RegisterFile } from '../target/model';
import { item } from '../target/table/container';
import type { ClassPartsRow, ClassRow, PartsRow, RegisterRow, SubRegIndexRow } from '../target/table/format';
import { toRuns } from '../target/table/runs';
import { classFile, hardwareIndex, registerFile } from './amdgpu/register-files';
import { sortedPositions, type ContainerWriter } from './container-writer';
import type { Dump } from './dump';

export function writeRegisters(writer: ContainerWriter, dump: Dump): void {
  const { registers } = dump;
  const isAmdgpu = dump.architecture === 'amdgpu';
  const rows = registerRows(dump);
  const units = registers.map((register) => register.units.toSorted((left, right) => left - right));
  writer.lines(
    'registerNames',
    registers.map(({ name }) => name),
  );
  writer.numbers('registersByName', sortedPositions(registers.map(({ name }) => name)));
  writer.column('registers', rows);
  writer.column<PartsRow>(
    'registerParts',
    registers.map(({ parts }, id) => parts.map((number, at) => (at % 2 === 0 ? number : number - id))),
  );
  writer.numbers(
    'registerFirstUnits',
    units.map((list) => list[0] ?? 0),
  );
  writer.column(
    'registerUnits',
    units.map((list) => list.map((unit) => unit - item(list, 0))),
  );
  writer.numbers(
    'registerHardwareIndices',
    registers.map((one) => (isAmdgpu ? hardwareIndex(one) : one.encoding)),
  );
  writer.rows('reservedRegisters', dump.reserved.map(toRuns));
  writer.lines('maskNames', Object.keys(dump.registerMasks));
  writer.rows('masks', Object.values(dump.registerMasks).map(toRuns));
  writer.json(
    'subRegIndices',
    dump.subRegIndices.map(({ name, offset, bits, laneMask }): SubRegIndexRow => [name, offset, bits, laneMask]),
  );
  writeClasses(
    writer,
    dump,
    rows.map(({ file }) => file),
  );
}

function writeClasses(writer: ContainerWriter, { architecture, classes, banks }: Dump, files: RegisterFile[]): void {
  writer.lines(
    'classNames',
    classes.map(({ name }) => name),
  );
  writer.rows<ClassRow>(
    'classes',
    classes.map(({ name, bits, allocatable, laneMask, members, subclasses }) => ({
      bits,
      allocatable,
      file: architecture === 'amdgpu' ? classFile(name, new Set(members.map((id) => item(files, id)))) : 'other',
      laneMask,
      members: toRuns(members),
      subclasses: toRuns(subclasses),
    })),
  );
  writer.column<ClassPartsRow>(
    'classParts',
    classes.map(({ parts }, id) => parts.flatMap(([index, subclass, partClass]) => [index, subclass - id, partClass])),
  );
  writer.json('banks', Object.fromEntries(Object.entries(banks).map(([name, covered]) => [name, toRuns(covered)])));
}

function registerRows({ architecture, registers, classes }: Dump): RegisterRow[] {
  const classesOf = registers.map((): number[] => []);
  for (const [id, { members }] of classes.entries()) for (const member of members) item(classesOf, member).push(id);
  const subclassesOf = classes.map(({ subclasses }) => new Set(subclasses));
  const isSmaller = (id: number, other: number): boolean =>
    item(subclassesOf, other).has(id) && item(classes, id).members.length < item(classes, other).members.length;
  const unitUsers = new Map<number, number>();
  for (const { units } of registers) for (const unit of units) unitUsers.set(unit, (unitUsers.get(unit) ?? 0) + 1);

  return registers.map(({ name, units, hasDwarfNumber }, id) => {
    const holders = item(classesOf, id);
    // Some classes are narrower than their members: lane masks have one bit, and `vs_16` holds 32-bit SGPRs.
    const widest = Math.max(...holders.map((holder) => item(classes, holder).bits));
    const candidates = holders.filter((holder) => item(classes, holder).bits === widest);
    const holderNames = holders.map((holder) => item(classes, holder).name);
    return {
      file: architecture === 'amdgpu' ? registerFile(name, holderNames) : 'other',
      minimalClass: candidates.reduce((best, next) => (best < 0 || isSmaller(next, best) ? next : best), -1),
      hasAliases: units.some((unit) => unitUsers.get(unit) !== 1),
      inAllocatableClass: holders.some((holder) => item(classes, holder).allocatable),
      hasDwarfNumber,
    };
  });
}
