import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import type { Rule, RuleContext } from '../rule';
import { isGeneric, reportNeed, TYPE_RULES_SINCE } from './types';

type Wanted = 'immediate' | 'typedInteger' | 'float' | 'intrinsic' | 'shuffleMask' | 'jumpTable' | 'constant' | 'block';

const WORDS: Readonly<Record<Wanted, string>> = {
  immediate: 'a plain integer',
  typedInteger: 'a typed integer such as `i32 7`',
  float: 'a floating-point constant such as `float 1.0`',
  intrinsic: 'an intrinsic such as `intrinsic(@llvm.trap)`',
  shuffleMask: 'a mask such as `shufflemask(0, 1)`',
  jumpTable: 'a jump table such as `%jump-table.0`',
  constant: 'an entry of the constant pool such as `%const.0`',
  block: 'a block',
};

/** The operand that is no register: its position among the uses, its kind, and the first release to check it. */
const FIXED_OPERANDS: Readonly<Record<string, readonly [position: number, wanted: Wanted, since: number]>> = {
  G_CONSTANT: [0, 'typedInteger', 9],
  G_FCONSTANT: [0, 'float', 9],
  G_EXTRACT: [1, 'immediate', 9],
  G_INSERT: [2, 'immediate', 9],
  G_JUMP_TABLE: [0, 'jumpTable', 9],
  G_BRJT: [1, 'jumpTable', 9],
  G_INTRINSIC: [0, 'intrinsic', 9],
  G_INTRINSIC_W_SIDE_EFFECTS: [0, 'intrinsic', 9],
  G_INTRINSIC_CONVERGENT: [0, 'intrinsic', 18],
  G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: [0, 'intrinsic', 18],
  G_SEXT_INREG: [1, 'immediate', 10],
  G_SHUFFLE_VECTOR: [2, 'shuffleMask', 10],
  G_DYN_STACKALLOC: [1, 'immediate', 10],
  G_ASSERT_SEXT: [1, 'immediate', 13],
  G_ASSERT_ZEXT: [1, 'immediate', 13],
  G_IS_FPCLASS: [1, 'immediate', 15],
  G_BR: [0, 'block', 11],
  G_BRCOND: [1, 'block', 11],
  G_CONSTANT_POOL: [0, 'constant', 17],
  G_VSCALE: [0, 'typedInteger', 19],
  G_EXTRACT_SUBVECTOR: [1, 'immediate', 19],
  G_INSERT_SUBVECTOR: [2, 'immediate', 19],
};

/** Their further registers need types too, from this release on. */
const VARIADIC_VALUES: Readonly<Record<string, number>> = {
  G_PHI: 8,
  G_MERGE_VALUES: 9,
  G_BUILD_VECTOR: 8,
  G_BUILD_VECTOR_TRUNC: 8,
  G_CONCAT_VECTORS: 8,
};

export const genericOperand: Rule = {
  code: 'generic-operand',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'An operand of a generic opcode is of the wrong kind.',
    why: 'Generic opcodes work on virtual registers that have a type. A number comes in through `G_CONSTANT`, a physical register through `COPY`.',
    bad: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n%1:_(s32) = G_ADD %0, «1»',
    good: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n%1:_(s32) = G_CONSTANT i32 1\n%2:_(s32) = G_ADD %0, %1',
  },
  appliesTo: isGeneric,
  checkInstruction(context, instruction) {
    for (const operand of instruction.operands) {
      const need = needOf(context, operand);
      if (need !== undefined) return reportNeed(context, operand, need);
    }
    checkFixedOperand(context, instruction);
  },
};

function needOf({ fn, target }: RuleContext, operand: Operand): string | undefined {
  const typed = operand.slot?.kind === 'generic';
  if (operand.kind !== 'register') {
    if (!typed || target.release < TYPE_RULES_SINCE) return undefined;
    return operand.kind === 'immediate' ? 'a register, which `G_CONSTANT` can set' : 'a register';
  }
  const { register } = operand;
  const needsType = typed || isVariadicValue(operand, target.release);
  if (!register.virtual) {
    return needsType || register.name !== 'noreg' ? 'a virtual register, which `COPY` can set or read' : undefined;
  }
  // A register with neither class nor type has been reported as such, or gets its type on lines not seen.
  const lacksType = register.type === undefined && register.registerClass !== undefined && !fn.isSnippet;
  return lacksType && needsType ? `a register with a type, not only the class \`${register.className}\`` : undefined;
}

function isVariadicValue({ parent, index }: Operand, release: number): boolean {
  return index < parent.explicitCount && release >= (VARIADIC_VALUES[parent.opcode.name] ?? Infinity);
}

function checkFixedOperand(context: RuleContext, instruction: Instruction): void {
  const fixed = FIXED_OPERANDS[instruction.opcode.canonical];
  if (fixed === undefined || context.target.release < fixed[2]) return;
  let defCount = 0;
  while (instruction.register(defCount)?.isDef === true) defCount++;
  const operand = instruction.operand(defCount + fixed[0]);
  if (operand === undefined || (operand.kind === 'symbolic' ? operand.node.kind : operand.kind) === fixed[1]) return;
  reportNeed(context, operand, WORDS[fixed[1]]);
}
