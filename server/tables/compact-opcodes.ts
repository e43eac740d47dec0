import type { OpcodeRelation, OpcodeTrait, OperandSlot } from '../target/model';
import { item } from '../target/table/container';
import type { OpcodeRow, RelationsRow, SlotRow } from '../target/table/format';
import { availabilityRows } from './amdgpu/availability';
import { imageFacts } from './amdgpu/images';
import { matrixRows } from './amdgpu/matrix';
import { operandNames } from './amdgpu/operand-names';
import { labelOperandTypes } from './amdgpu/operand-types';
import { amdgpuTraits } from './amdgpu/traits';
import type { CompactOptions } from './compact';
import { Pool, sortedPositions, type ContainerWriter } from './container-writer';
import type { Dump, DumpedOpcode } from './dump';
import { findRenames, laterRenames } from './renames';

/** LLVM's maps between opcodes, by function. */
const RELATIONS: Readonly<Record<string, OpcodeRelation>> = {
  getVOPe32: 'e32',
  getVOPe64: 'e64',
  getCommuteOrig: 'commuted',
  getCommuteRev: 'commuted',
  getSOPKOp: 'sopk',
  getSDWAOp: 'sdwa',
  getBasicFromSDWAOp: 'fromSdwa',
  getDPPOp32: 'dpp32',
  getDPPOp64: 'dpp64',
  getGlobalSaddrOp: 'globalSaddr',
  getGlobalVaddrOp: 'globalVaddr',
  getFlatScratchInstSSfromSV: 'scratchSaddrFromVaddr',
  getMFMAEarlyClobberOp: 'mfmaEarlyClobber',
};

/** By the operand types that all targets share. */
const COMMON_KINDS: readonly OperandSlot['kind'][] = ['other', 'immediate', 'register', 'memory', 'pcRelative'];

/** Those that emit no code, for releases that have no flag to say so. */
const META_OPCODE =
  /^(IMPLICIT_DEF|KILL|CFI_INSTRUCTION|(EH|GC)_LABEL|DBG_.*|LIFETIME_(START|END)|PSEUDO_PROBE|ARITH_FENCE|WAVE_BARRIER|SI_MASKED_UNREACHABLE)$/;

export function writeOpcodes(writer: ContainerWriter, dump: Dump, options: CompactOptions): void {
  const order = sortedPositions(dump.opcodes.map(({ name }) => name));
  const sortedPosition = new Map(order.map((id, position) => [id, position]));
  const sorted = <Row>(rows: readonly Row[]): Row[] => order.map((id) => item(rows, id));
  const isAmdgpu = dump.architecture === 'amdgpu';
  const targetTraits = isAmdgpu ? amdgpuTraits(dump, options.doubt) : [];
  const facts = dump.opcodes.map((opcode, id): OpcodeRow => {
    const { defCount, bytes, implicitDefs, implicitUses } = opcode;
    const traits = [...commonTraits(dump, opcode, id), ...(targetTraits[id] ?? [])];
    return { traits, defCount, bytes, implicitDefs, implicitUses };
  });
  const renames = options.newest === undefined ? laterRenames(dump) : findRenames(dump, options.newest);
  const canonicalNames = dump.opcodes.map(({ name }) => renames[name] ?? name);
  const availability = isAmdgpu ? availabilityRows(dump, canonicalNames, options.newest) : dump.opcodes.map(() => '');
  const slots = new Pool<SlotRow>();
  writer.lines('opcodeNames', sorted(dump.opcodes.map(({ name }) => name)));
  writer.column('opcodes', sorted(facts));
  writer.column(
    'opcodeSlots',
    sorted(slotRows(dump, canonicalNames, options)).map((row) => row.map((slot) => slots.add(slot))),
  );
  writer.rows('slots', slots.rows);
  writer.column(
    'opcodeRelations',
    sorted(dump.opcodes).map((opcode, at) => relations(opcode, at, sortedPosition)),
  );
  writer.column('opcodeImages', sorted(dump.opcodes.map((opcode) => imageFacts(opcode) ?? null)));
  writer.column('opcodeAvailability', sorted(availability));
  writer.json('opcodeRenames', renames);
  const matrix = matrixRows(dump);
  if (matrix.some((row) => Object.keys(row).length > 0)) writer.column('opcodeMatrix', sorted(matrix));
}

function commonTraits(dump: Dump, { name, flags }: DumpedOpcode, id: number): OpcodeTrait[] {
  const bits = BigInt(flags);
  const traits = Object.entries(dump.flagBits)
    .filter(([, bit]) => ((bits >> BigInt(bit)) & 1n) === 1n)
    .map(([trait]) => trait as OpcodeTrait);
  if (!('meta' in dump.flagBits) && META_OPCODE.test(name)) traits.push('meta');
  if (id >= dump.targetIndependentCount) return traits;
  traits.push('targetIndependent');
  if (name.startsWith('DBG_')) traits.push('debug');
  if (!('preISel' in dump.flagBits) && name.startsWith('G_')) traits.push('preISel');
  return traits;
}

function slotRows(dump: Dump, canonicalNames: readonly string[], options: CompactOptions): SlotRow[][] {
  const isAmdgpu = dump.architecture === 'amdgpu';
  const names = isAmdgpu ? operandNames(dump, canonicalNames, options) : [];
  const types = isAmdgpu ? labelOperandTypes(dump, options.doubt) : undefined;
  let operandNumber = 0;
  return dump.opcodes.map(({ operands }, id) =>
    operands.map(([type, , tiedTo, earlyClobber, optional], position): SlotRow => {
      const classes = dump.operandClasses.map((row) => item(row, operandNumber));
      const isGeneric = type >= dump.firstGenericOperandType && type <= dump.lastGenericOperandType;
      operandNumber++;
      return {
        name: names[id]?.[position],
        kind: isGeneric ? 'generic' : (types?.get(type)?.kind ?? COMMON_KINDS[type] ?? 'other'),
        valueType: types?.get(type)?.valueType,
        typeIndex: isGeneric ? type - dump.firstGenericOperandType : undefined,
        tiedTo,
        earlyClobber: earlyClobber === 1,
        optional: optional === 1,
        classes,
      };
    }),
  );
}

function relations(opcode: DumpedOpcode, position: number, positions: ReadonlyMap<number, number>): RelationsRow {
  const row: Partial<Record<OpcodeRelation, number>> = {};
  for (const [map, relation] of Object.entries(RELATIONS)) {
    const other = positions.get(opcode.maps?.[map] ?? -1);
    if (other !== undefined) row[relation] = other - position;
  }
  return row;
}
