// LLVM 23, described by what it changes in the tables of 22. Its syntax is in `spellings.ts` and `header-keys.ts`.

/** An opcode that is made from one of LLVM 22. */
export interface OpcodeChange {
  /** LLVM 22's opcode with the same traits and, but for the two fields below, the same operands. */
  readonly model: string;
  /** Whether it is that opcode still, rather than a new one that is like it. */
  readonly succeeds: boolean;
  readonly dropsSlot?: number;
  /** The name of a new last immediate. */
  readonly addsImmediate?: string;
}

/** From the new name to the old, which is gone. */
export const RENAMED_OPCODES: ReadonlyMap<string, string> = new Map([
  ['G_CTLZ_ZERO_POISON', 'G_CTLZ_ZERO_UNDEF'],
  ['G_CTTZ_ZERO_POISON', 'G_CTTZ_ZERO_UNDEF'],
  ['TENSOR_LOAD_TO_LDS_d4', 'TENSOR_LOAD_TO_LDS'],
  ['TENSOR_LOAD_TO_LDS_d2', 'TENSOR_LOAD_TO_LDS_D2'],
  ['TENSOR_STORE_FROM_LDS_d4', 'TENSOR_STORE_FROM_LDS'],
  ['TENSOR_STORE_FROM_LDS_d2', 'TENSOR_STORE_FROM_LDS_D2'],
]);
const NEW_OPCODES: ReadonlyMap<string, string> = new Map([
  ['ASYNCMARK', 'WAVE_BARRIER'],
  ['WAIT_ASYNCMARK', 'SCHED_BARRIER'],
]);
const RETIRED_OPCODES = new Set(RENAMED_OPCODES.values());
const SPILL = /^(SI_SPILL_(?:S|V|A|AV)\d+)(_CFI)?_SAVE$/;
/** The encoded forms, whose names end in a generation, are left as they were. */
const LOAD_INTO_LDS = /^(?:BUFFER_LOAD_\w+_LDS_[A-Z\d_]+(?:_exact)?|GLOBAL_LOAD_LDS_[A-Z\d_]+)$/;

export const NEW_MEMORY_FLAG = 'amdgpu-thread-private';
export const RETIRED_CLASS = 'sgpr_hi16';
export const TRUE16_DEFAULT_GENERATION = 12;

/** Undefined for an opcode that is as in 22. */
export function opcodeChange(name: string): OpcodeChange | 'retired' | undefined {
  if (RETIRED_OPCODES.has(name)) return 'retired';
  const former = RENAMED_OPCODES.get(name);
  if (former !== undefined) return { model: former, succeeds: true };
  if (name === 'SUBREG_TO_REG') return { model: name, succeeds: true, dropsSlot: 1 };
  if (LOAD_INTO_LDS.test(name)) return { model: name, succeeds: true, addsImmediate: 'async' };
  const [, spill, withCfi] = SPILL.exec(name) ?? [];
  const model = withCfi === undefined ? NEW_OPCODES.get(name) : `${spill}_SAVE`;
  return model === undefined ? undefined : { model, succeeds: false };
}

/** The names that may be new beside those of 22. One whose model is absent names nothing. */
export function newOpcodeNames(names: readonly string[]): string[] {
  const spills = names.filter((name) => SPILL.test(name)).map((name) => name.replace(SPILL, '$1_CFI_SAVE'));
  return [...RENAMED_OPCODES.keys(), ...NEW_OPCODES.keys(), ...spills];
}
