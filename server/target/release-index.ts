// Which releases know a name, without opening their tables. A set of releases is a mask with bit `1 << release` each.
import type { Architecture, Opcode } from './model';
import { openBundled } from './table/bundled';
import type { Container } from './table/container';
import { NameCache } from './table/name-cache';

export const RELEASE_INDEX = 'release-index';
export const TABLED_ARCHITECTURES = ['amdgpu', 'x86', 'aarch64', 'riscv'] as const;

/** `class` is an allocatable class, `anyClass` any. `intrinsic` has only AMDGPU's own, without type suffixes. */
export type NameKind =
  | 'register'
  | 'class'
  | 'anyClass'
  | 'bank'
  | 'subRegIndex'
  | 'registerMask'
  | 'processor'
  | 'intrinsic'
  | 'operandFlag'
  | 'memoryFlag';

/** An opcode's operands in some releases. */
export interface OpcodeShape {
  readonly releases: number;
  /** The number of explicit operands, defs included. */
  readonly explicit: number;
  readonly defs: number;
  readonly variadic: boolean;
  readonly call: boolean;
  /** Register names, without the `$`. */
  readonly implicitUses: readonly string[];
  readonly implicitDefs: readonly string[];
}

export function shapeOf(opcode: Opcode, releases: number): OpcodeShape {
  return {
    releases,
    explicit: opcode.slots.length,
    defs: opcode.defCount,
    variadic: opcode.is.variadic,
    call: opcode.is.call,
    implicitUses: opcode.implicitUses.map(({ name }) => name),
    implicitDefs: opcode.implicitDefs.map(({ name }) => name),
  };
}

let container: Container | undefined;
const lists = new Map<string, NameCache<unknown>>();

/** Empty if no release has the opcode. */
export function opcodeShapes(architecture: Architecture, name: string): readonly OpcodeShape[] {
  return (lookUp(`${architecture}.opcode`, name) as OpcodeShape[] | undefined) ?? [];
}

export function releasesKnowing(architecture: Architecture, kind: NameKind, name: string): number {
  return (lookUp(`${architecture}.${kind}`, name) as number | undefined) ?? 0;
}

function lookUp(listName: string, name: string): unknown {
  let list = lists.get(listName);
  if (list === undefined) {
    container ??= openBundled(RELEASE_INDEX);
    const names = container.lines(`${listName}.names`);
    const rowOf = container.column(listName, (row: unknown) => row);
    list = new NameCache((wanted) => {
      const position = names.find(wanted);
      return position < 0 ? undefined : rowOf(position);
    });
    lists.set(listName, list);
  }
  return list.get(name);
}
