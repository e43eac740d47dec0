// Lenient readers of a function's header: a value of the wrong shape reads as absent.
import { NONE } from './lists';
import type { YamlMapping, YamlNode, YamlScalar } from './tree';

const TRUE = /^(?:true|True|TRUE|yes|Yes|YES|on|On|ON|y|Y)$/;
const FALSE = /^(?:false|False|FALSE|no|No|NO|off|Off|OFF|n|N)$/;
const INTEGER = /^(-?)(?:(0x[\da-f]+|0b[01]+|0o[0-7]+|[1-9]\d*)|0([0-7]*))$/i;
const SMALL_DECIMAL = /^(?:0|[1-9]\d{0,8})$/;
const LONGEST_INTEGER = 80;

/** Follows `keys` through nested mappings. */
export function valueAt(node: YamlNode | undefined, ...keys: string[]): YamlNode | undefined {
  return follow(node, keys);
}

function follow(node: YamlNode | undefined, keys: readonly string[]): YamlNode | undefined {
  let value = node;
  for (let depth = 0; depth < keys.length && value !== undefined; depth++)
    value = value.kind === 'mapping' ? valueOf(value, keys[depth] as string) : undefined;
  return value;
}

function valueOf({ entries }: YamlMapping, key: string): YamlNode | undefined {
  for (const entry of entries) if (entry.key.text === key) return entry.value;
  return undefined;
}

export function scalarAt(node: YamlNode | undefined, ...keys: string[]): YamlScalar | undefined {
  const value = follow(node, keys);
  return value?.kind === 'scalar' ? value : undefined;
}

export function itemsAt(node: YamlNode | undefined, ...keys: string[]): readonly YamlNode[] {
  const value = follow(node, keys);
  return value?.kind === 'sequence' ? value.items : NONE;
}

export function booleanAt(node: YamlNode | undefined, ...keys: string[]): boolean | undefined {
  const text = scalarAt(node, ...keys)?.text;
  if (text === undefined) return undefined;
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : undefined;
}

export function numberAt(node: YamlNode | undefined, ...keys: string[]): number | undefined {
  const value = integerValue(scalarAt(node, ...keys)?.text ?? '');
  return value === undefined ? undefined : Number(value);
}

/** Unlike other numbers, an alignment with a leading zero is decimal. */
export function alignmentAt(node: YamlNode | undefined): number | undefined {
  const text = scalarAt(node)?.text ?? '';
  return /^\d+$/.test(text) ? Number(text) : numberAt(node);
}

/** A number as llc reads it: decimal, or hexadecimal, binary or octal by its prefix. */
export function integerValue(text: string): bigint | undefined {
  if (SMALL_DECIMAL.test(text)) return BigInt(text);
  const [, minus, prefixed, octal] = (text.length < LONGEST_INTEGER && INTEGER.exec(text)) || [];
  if (minus === undefined) return undefined;
  const magnitude = BigInt(prefixed ?? `0o0${octal}`);
  return minus === '' ? magnitude : -magnitude;
}

export function scalarsIn(node: YamlNode | undefined): YamlScalar[] {
  if (node?.kind === 'scalar') return [node];
  if (node?.kind === 'mapping') return node.entries.flatMap(({ value }) => scalarsIn(value));
  return itemsAt(node).flatMap(scalarsIn);
}
