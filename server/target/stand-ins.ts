// Placeholders for names that the tables lack, so that the rest of a line keeps its meaning.
import type { Opcode, PhysicalRegister, SubRegIndex } from './model';
import { traitRecord } from './traits';

/** Nothing is known of it, so nothing may move across it. */
const BARRIER = traitRecord(['sideEffects']);

export function unknownOpcode(name: string): Opcode {
  return {
    name,
    canonical: name,
    known: false,
    is: BARRIER,
    slots: [],
    defCount: 0,
    implicitDefs: [],
    implicitUses: [],
    bytes: 0,
    slotIndex: () => -1,
    related: () => undefined,
    image: undefined,
    matrixFacts: () => undefined,
  };
}

/** For a line that a later LLVM writes in another way. Its name matches none that a rule or a pass looks for. */
export function changedOpcode(name: string): Opcode {
  return unknownOpcode(`a changed ${name}`);
}

export function unknownRegister(name: string): PhysicalRegister {
  const isSame = (other: PhysicalRegister): boolean => other.name === name;
  return {
    virtual: false,
    name,
    known: false,
    bits: 0,
    file: 'other',
    minimalClass: undefined,
    hardwareIndex: 0,
    units: [],
    subRegisters: [],
    hasAliases: false,
    inAllocatableClass: false,
    hasDwarfNumber: true,
    subRegister: () => undefined,
    overlaps: isSame,
    contains: isSame,
  };
}

export function unknownSubRegIndex(name: string): SubRegIndex {
  return { name, known: false, offset: -1, bits: 0, laneMask: 0n };
}
