// The YAML keys that a dump's first lines, and its instructions, stand for.
import { dumpFrameOf } from '../../analysis/dump-frame';
import { ENTRY_CONVENTION } from '../../analysis/reserved-registers';
import type { MachineFunction } from '../../ir/function';
import { PROPERTIES, type NumberedObject } from '../../ir/info/model';
import type { VirtualRegister } from '../../ir/virtual-register';
import { headerSchema } from '../../target/release/header-keys';
import type { MappingKind } from '../../target/release/header-values';
import { includes } from '../../target/release/releases';
import type { Omissions } from './omissions';
import { DESCRIPTOR_PLACEHOLDER, kernelDescriptor, mentions } from './placeholders';
import { unlistedReads } from './unlisted';

type Fields = Readonly<Record<string, string | number | boolean | undefined>>;

/** llc computes these three unless they are stated, and may come to a stronger result than the passes had. */
const COMPUTED = new Set(['isSSA', 'noPhis', 'noVRegs']);
/** Past this many unused numbers, keeping the log's numbering is not worth the lines. */
const MOST_FILLERS = 100_000;
const CALLEE_DESCRIPTOR = 'sgpr0_sgpr1_sgpr2_sgpr3';
const CHAIN_DESCRIPTOR = 'sgpr48_sgpr49_sgpr50_sgpr51';
const STACK_POINTER = 'sgpr32';
const FRAME_POINTER = 'sgpr33';

export function headerOf(fn: MachineFunction, omissions: Omissions): string[] {
  const { properties, liveIns, objects } = fn.info;
  const schema = headerSchema(fn.target.architecture);
  const stated = PROPERTIES.filter(
    (key) => properties[key] === true || (properties[key] === false && COMPUTED.has(key)),
  );
  const hasCalls = fn.hasOpcode(({ is, name }) => (is.call && !is.return) || name.startsWith('ADJCALLSTACK'));
  const spillSlots = spillSlotsOf(fn);
  const entries = (kind: keyof typeof objects): [number, NumberedObject][] => [...(objects[kind] ?? [])];
  const live = (kind: 'stack' | 'fixedStack'): [number, NumberedObject][] =>
    entries(kind).filter(([, { type }]) => type !== 'dead');
  if (live('stack').length > 0)
    omissions.add('which stack objects hold callee-saved registers, and the size of the frame');
  return [
    `name: ${scalar(fn.document.name?.text ?? '')}`,
    ...pairs(fn, schema, Object.fromEntries(stated.map((key) => [key, properties[key]]))),
    ...list('registers', registerEntries(fn)),
    ...list(
      'liveins',
      liveIns.map(({ physical, virtual }) => ({
        reg: physical && scalar(physical.text),
        'virtual-reg': virtual && isMentioned(fn.register(virtual.text.slice(1))) ? scalar(virtual.text) : undefined,
      })),
    ),
    ...(hasCalls ? ['frameInfo:', '  adjustsStack: true', '  hasCalls: true'] : []),
    ...list(
      'fixedStack',
      live('fixedStack')
        .toSorted(([a], [b]) => b - a)
        .map(([id, object]) => frameEntry(fn, id, object, false)),
    ),
    ...list(
      'stack',
      live('stack').map(([id, object]) => frameEntry(fn, id, object, spillSlots.has(id))),
    ),
    ...list(
      'constants',
      entries('constant').map(([id, object]) => constantEntry(id, object, omissions)),
    ),
    ...jumpTables(fn, entries('jumpTable')),
    ...functionInfo(fn, schema, omissions),
  ];
}

/** llc numbers registers as it meets them, so the gaps are filled too. */
function registerEntries(fn: MachineFunction): Fields[] {
  const used = fn.registers.filter((register) => isMentioned(register) && typeof register.label === 'number');
  const numbers = used.map(({ label }) => label as number).sort((a, b) => a - b);
  const count = (numbers.at(-1) ?? -1) + 1;
  const ids = count - numbers.length > MOST_FILLERS ? numbers : Array.from({ length: count }, (_, id) => id);
  const filler = used.find(({ registerClass }) => registerClass?.allocatable === true)?.className ?? '_';
  return ids.map((id) => {
    const register = fn.numberedRegisters[id];
    return { id, class: isMentioned(register) ? (register.className ?? '_') : filler };
  });
}

function isMentioned(register: VirtualRegister | undefined): register is VirtualRegister {
  return register?.mentions().some(({ parent }) => !parent.opcode.is.debug) === true;
}

function spillSlotsOf(fn: MachineFunction): Set<number> {
  const operands = fn.select(({ is }) => is.spill).flatMap((instruction) => instruction.operands);
  return new Set(
    operands.flatMap((each) => (each.kind === 'symbolic' && each.node.kind === 'stack' ? each.node.id.value : [])),
  );
}

function frameEntry(fn: MachineFunction, id: number, object: NumberedObject, isSpillSlot: boolean): Fields {
  const { type, offset, size, alignment, stackId } = object;
  const isSgprSpill = stackId === 'sgpr-spill';
  const stack = isSgprSpill && fn.target.architecture !== 'amdgpu' ? undefined : stackId;
  return {
    id,
    type: type ?? (isSpillSlot || isSgprSpill ? 'spill-slot' : undefined),
    offset,
    size,
    alignment,
    'stack-id': stack,
  };
}

function constantEntry(id: number, { value = '', alignment }: NumberedObject, omissions: Omissions): Fields {
  omissions.add('the types of the constants in the pool, which are guessed from their alignments');
  const isWide = Number(alignment) >= 8;
  const type = /^-?\d+$/.test(value) ? (isWide ? 'i64' : 'i32') : isWide ? 'double' : 'float';
  const [element, count] = [/^<(\w+) /.exec(value)?.[1], value.split(',').length];
  return { id, value: scalar(`${element === undefined ? type : `<${count} x ${element}>`} ${value}`), alignment };
}

function jumpTables({ document }: MachineFunction, tables: readonly [number, NumberedObject][]): string[] {
  const entries = tables.map(([id, { start, end }]) => {
    const blocks = document.text.slice(start, end).match(/%bb\.\d+/g) ?? [];
    return { id, blocks: `[ ${blocks.map(scalar).join(', ')} ]` };
  });
  return entries.length === 0 ? [] : ['jumpTable:', '  kind: block-address', ...indented(list('entries', entries))];
}

function functionInfo(fn: MachineFunction, schema: MappingKind, omissions: Omissions): string[] {
  const kind = schema.keys.find(
    ({ name, releases }) => name === 'machineFunctionInfo' && includes(releases, fn.target.release),
  )?.value;
  if (fn.target.architecture !== 'amdgpu' || kind?.kind !== 'mapping') return [];
  omissions.add('the LDS size, the occupancy, the mode and the argument registers');
  const { callingConvention, scratchDescriptors, laneHolders, wholeWaveCandidates, isAllocated } = dumpFrameOf(fn);
  const isEntryFunction = ENTRY_CONVENTION.test(callingConvention);
  const unlessAllocated = (name: string): string | undefined =>
    isAllocated(fn.physicalRegister(name)) ? undefined : scalar(`$${name}`);
  const hasDescriptor = !fn.subtarget.has('architected-flat-scratch') && !fn.subtarget.has('enable-flat-scratch');
  const own = mentions(fn, DESCRIPTOR_PLACEHOLDER) ? kernelDescriptor(fn) : scratchDescriptors[0]?.name;
  const passed = callingConvention.startsWith('amdgpu_cs_chain') ? CHAIN_DESCRIPTOR : CALLEE_DESCRIPTOR;
  const descriptor = isEntryFunction ? own : hasDescriptor ? passed : undefined;
  if (wholeWaveCandidates.length > 0) omissions.add('which VGPRs are reserved for whole-wave code');
  const unlisted = new Set(fn.blocks.flatMap(unlistedReads));
  const reserved = new Set([...laneHolders, ...wholeWaveCandidates.filter((register) => unlisted.has(register))]);
  const holders = [...reserved].filter((register) => !isAllocated(register)).map(({ name }) => scalar(`$${name}`));
  const fields = {
    isEntryFunction,
    scratchRSrcReg: descriptor && unlessAllocated(descriptor),
    frameOffsetReg:
      mentions(fn, 'fp_reg') || (isEntryFunction && !mentions(fn, FRAME_POINTER))
        ? undefined
        : unlessAllocated(FRAME_POINTER),
    stackPtrOffsetReg: mentions(fn, 'sp_reg') ? undefined : unlessAllocated(STACK_POINTER),
    wwmReservedRegs: holders.length === 0 ? undefined : `[ ${holders.join(', ')} ]`,
  };
  return ['machineFunctionInfo:', ...indented(pairs(fn, kind, fields))];
}

/** Those that the function's release reads. */
function pairs({ target }: MachineFunction, { keys }: MappingKind, fields: Fields): string[] {
  const isRead = (key: string): boolean =>
    keys.some(({ name, releases }) => name === key && includes(releases, target.release));
  return written(Object.fromEntries(Object.entries(fields).filter(([key]) => isRead(key))));
}

function list(key: string, entries: readonly Fields[]): string[] {
  return entries.length === 0 ? [] : [`${key}:`, ...entries.map((fields) => `  - { ${written(fields).join(', ')} }`)];
}

function written(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`));
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function scalar(text: string): string {
  return /^[a-z_][\w.]*$/i.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
}
