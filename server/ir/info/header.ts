// Reads a function's facts from its YAML header. A value of the wrong shape counts as absent; the header rules report it.
import type { YamlMapping, YamlNode } from '../../syntax/tree';
import { booleanAt, itemsAt, numberAt, scalarAt, valueAt } from '../../syntax/yaml';
import {
  MODE_BITS,
  PROPERTIES,
  type DeclaredRegister,
  type FrameInfo,
  type FunctionInfo,
  type MachineFunctionInfo,
  type NumberedObject,
} from './model';

const SET_ASIDE_KEYS = [
  ...['scratchWaveOffsetReg', 'sgprForEXECCopy', 'longBranchReservedReg', 'vgprForAGPRCopy'],
  ...['wwmReservedRegs', 'spillPhysVGPRs'],
];

export function infoFromHeader(header: YamlMapping): FunctionInfo {
  return {
    properties: statedBooleans(header, PROPERTIES),
    registers: declaredRegisters(header),
    liveIns: itemsAt(header, 'liveins').map((entry) => ({
      physical: scalarAt(entry, 'reg'),
      virtual: scalarAt(entry, 'virtual-reg'),
    })),
    objects: {
      stack: objectsIn(valueAt(header, 'stack')),
      fixedStack: objectsIn(valueAt(header, 'fixedStack')),
      constant: objectsIn(valueAt(header, 'constants')),
      jumpTable: objectsIn(valueAt(header, 'jumpTable'), 'entries'),
    },
    frame: frameInfo(header),
    machine: machineFunctionInfo(valueAt(header, 'machineFunctionInfo')),
    metadata: new Set(
      textsOf(itemsAt(header, 'machineMetadataNodes')).map((text) => Number(/^!(\d+)/.exec(text)?.[1])),
    ),
  };
}

function declaredRegisters(header: YamlMapping): DeclaredRegister[] {
  const registers: DeclaredRegister[] = [];
  for (const entry of itemsAt(header, 'registers')) {
    const number = numberAt(entry, 'id');
    if (number === undefined || entry.kind !== 'mapping') continue;
    const { start, end, flow } = entry;
    const className = scalarAt(entry, 'class');
    registers.push({ start, end, number, className, preferred: scalarAt(entry, 'preferred-register'), flow });
  }
  return registers;
}

function objectsIn(node: YamlNode | undefined, ...keys: string[]): Map<number, NumberedObject> | undefined {
  if (node?.kind === 'unreadable') return undefined;
  const objects = new Map<number, NumberedObject>();
  for (const entry of itemsAt(node, ...keys)) {
    const id = numberAt(entry, 'id');
    if (id === undefined || objects.has(id)) continue;
    const stated = (key: string): string | undefined => scalarAt(entry, key)?.text;
    objects.set(id, {
      start: entry.start,
      end: entry.end,
      name: stated('name'),
      type: stated('type'),
      size: stated('size'),
      alignment: stated('alignment'),
      offset: stated('offset'),
      stackId: stated('stack-id'),
      value: stated('value'),
    });
  }
  return objects;
}

function frameInfo(header: YamlMapping): FrameInfo | undefined {
  const frame = valueAt(header, 'frameInfo');
  if (frame?.kind === 'unreadable') return undefined;
  const savesRegister = (object: YamlNode): boolean => (scalarAt(object, 'callee-saved-register')?.text ?? '') !== '';
  return {
    adjustsStack: booleanAt(frame, 'adjustsStack') === true,
    hasCalls: booleanAt(frame, 'hasCalls') === true,
    hasCalleeSavedInfo:
      booleanAt(frame, 'isCalleeSavedInfoValid') === true ||
      itemsAt(header, 'stack').some(savesRegister) ||
      itemsAt(header, 'fixedStack').some(savesRegister),
  };
}

function machineFunctionInfo(node: YamlNode | undefined): MachineFunctionInfo | undefined {
  if (node?.kind === 'unreadable') return undefined;
  return {
    isEntryFunction: booleanAt(node, 'isEntryFunction'),
    noSignedZerosFPMath: booleanAt(node, 'noSignedZerosFPMath') === true,
    ldsSize: numberAt(node, 'ldsSize'),
    maxMemoryClusterDWords: numberAt(node, 'maxMemoryClusterDWords'),
    numWaveDispatchSGPRs: numberAt(node, 'numWaveDispatchSGPRs'),
    numWaveDispatchVGPRs: numberAt(node, 'numWaveDispatchVGPRs'),
    dynamicVGPRBlockSize: numberAt(node, 'dynamicVGPRBlockSize'),
    scratchRSrcReg: scalarAt(node, 'scratchRSrcReg')?.text.trim(),
    frameOffsetReg: scalarAt(node, 'frameOffsetReg')?.text.trim(),
    stackPtrOffsetReg: scalarAt(node, 'stackPtrOffsetReg')?.text.trim(),
    flatScratchInit: scalarAt(valueAt(valueAt(node, 'argumentInfo'), 'flatScratchInit'), 'reg')?.text.trim(),
    setAsideRegisters: SET_ASIDE_KEYS.flatMap((key) => textsOf([valueAt(node, key), ...itemsAt(node, key)])),
    mode: statedBooleans(valueAt(node, 'mode'), MODE_BITS),
  };
}

function statedBooleans<Key extends string>(
  node: YamlNode | undefined,
  keys: readonly Key[],
): Partial<Record<Key, boolean>> {
  const stated: Partial<Record<Key, boolean>> = {};
  for (const key of keys) stated[key] = booleanAt(node, key);
  return stated;
}

function textsOf(nodes: readonly (YamlNode | undefined)[]): string[] {
  return nodes.filter((node) => node?.kind === 'scalar').map(({ text }) => text.trim());
}
