// Names for the operands of common opcodes that LLVM leaves unnamed.
import type { Opcode, OperandSlot } from '../model';

const UNARY = 'dst src';
const MEMORY_TRANSFER = 'dst_addr src_addr size tailcall';

const NAMES: Readonly<Record<string, string>> = {
  COPY: UNARY,
  COPY_LANEMASK: 'dst src lanemask',
  COPY_TO_REGCLASS: 'dst src regclass',
  IMPLICIT_DEF: 'dst',
  PHI: 'dst',
  REG_SEQUENCE: 'dst src',
  EXTRACT_SUBREG: 'dst supersrc subidx',
  INSERT_SUBREG: 'dst supersrc subsrc subidx',
  SUBREG_TO_REG: 'dst implsrc subsrc subidx',

  G_CONSTANT: 'dst imm',
  G_FCONSTANT: 'dst imm',
  G_FRAME_INDEX: 'dst index',
  G_GLOBAL_VALUE: 'dst global',
  G_LOAD: 'dst addr',
  G_SEXTLOAD: 'dst addr',
  G_ZEXTLOAD: 'dst addr',
  G_STORE: 'src addr',
  G_PTR_ADD: 'dst base offset',
  G_PTRMASK: 'dst src mask',
  G_ICMP: 'dst predicate lhs rhs',
  G_FCMP: 'dst predicate lhs rhs',
  G_SELECT: 'dst condition if_true if_false',
  G_EXTRACT: 'dst src offset',
  G_INSERT: 'dst src value offset',
  G_EXTRACT_VECTOR_ELT: 'dst vector index',
  G_INSERT_VECTOR_ELT: 'dst vector element index',
  G_SHUFFLE_VECTOR: 'dst vector1 vector2 mask',
  G_SEXT_INREG: 'dst src bits',
  G_ASSERT_SEXT: 'dst src bits',
  G_ASSERT_ZEXT: 'dst src bits',
  G_SHL: 'dst src amount',
  G_LSHR: 'dst src amount',
  G_ASHR: 'dst src amount',
  G_SBFX: 'dst src offset width',
  G_UBFX: 'dst src offset width',
  G_UADDO: 'dst carry_out src1 src2',
  G_USUBO: 'dst carry_out src1 src2',
  G_UADDE: 'dst carry_out src1 src2 carry_in',
  G_USUBE: 'dst carry_out src1 src2 carry_in',
  G_ATOMIC_CMPXCHG: 'old addr expected new',
  G_ATOMIC_CMPXCHG_WITH_SUCCESS: 'old success addr expected new',
  G_FENCE: 'ordering scope',
  G_MEMCPY: MEMORY_TRANSFER,
  G_MEMMOVE: MEMORY_TRANSFER,
  G_MEMSET: 'dst_addr value size tailcall',
  G_BR: 'target',
  G_BRCOND: 'condition target',

  SI_IF: 'saved_exec condition target',
  SI_ELSE: 'saved_exec mask target execfix',
  SI_LOOP: 'mask target',
  SI_IF_BREAK: 'new_mask condition mask',
  SI_END_CF: 'saved_exec',
  SI_MASK_BRANCH: 'target',
  SI_KILL_I1_PSEUDO: 'condition kill_value',
  SI_KILL_I1_TERMINATOR: 'condition kill_value',
  SI_PC_ADD_REL_OFFSET: 'dst offset_lo offset_hi',
  ADJCALLSTACKUP: 'amount0 amount1',
  ADJCALLSTACKDOWN: 'amount0 amount1',
  ATOMIC_FENCE: 'ordering scope',
  SCHED_BARRIER: 'mask',
  SCHED_GROUP_BARRIER: 'mask size sync_id',
};

export function fallbackOperandNames(
  opcode: string,
  slots: readonly OperandSlot[],
  { is, defCount }: Pick<Opcode, 'is' | 'defCount'>,
): readonly string[] | undefined {
  const names = opcode.startsWith('G_ATOMICRMW_') ? 'old addr value' : NAMES[opcode];
  // LLVM 23 has dropped the immediate.
  if (opcode === 'SUBREG_TO_REG' && slots.length === 3) return ['dst', 'subsrc', 'subidx'];
  if (names !== undefined) return names.split(' ');
  const isOperation = defCount === 1 && !is.variadic && !is.mayLoad && !is.mayStore;
  if (!isOperation || slots.some((slot) => slot.kind !== 'generic')) return undefined;
  return slots.length === 2
    ? UNARY.split(' ')
    : slots.map((_, position) => (position === 0 ? 'dst' : `src${position}`));
}
