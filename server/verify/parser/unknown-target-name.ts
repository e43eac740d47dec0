import type { Instruction } from '../../ir/instruction';
import type { ValueSyntax } from '../../syntax/body/nodes';
import type { Name } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import { symbolicAluDelay } from '../../target/amdgpu/decode/alu-delay';
import type { Rule, RuleContext } from '../rule';
import { spellingFixes } from '../suggest';

const OPERAND_WORD = 'operand or register mask';

export const unknownTargetName: Rule = {
  code: 'unknown-target-name',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'The target has no register mask, operand flag, memory operand flag, target index, symbolic immediate or intrinsic of this name.',
    why: 'llc cannot read the line.',
    bad: '$sgpr0 = S_MOV_B32 target-flags(«amdgpu-abs32-low») &table',
    good: '$sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) &table',
  },
  checkInstruction(context, instruction) {
    // In a line with a syntax error, any stray word has been read as a mask.
    if (instruction.isBroken) return;
    for (const { syntax } of instruction.operands) {
      if (syntax === undefined || syntax.kind === 'register') continue;
      if (syntax.targetFlags !== undefined) checkFlags(context, instruction, syntax.targetFlags);
      if (syntax.kind !== 'immediate') checkValue(context, instruction, syntax);
    }
    for (const { targetFlags } of instruction.memory) {
      for (const flag of targetFlags) {
        const inQuotes = { ...flag, start: flag.start + 1, end: flag.end - 1 };
        checkName(context, instruction, inQuotes, 'memory operand flag', context.target.memoryFlags);
      }
    }
  },
};

function checkValue(context: RuleContext, instruction: Instruction, value: ValueSyntax): void {
  const { target } = context;
  if (value.kind === 'registerMask') {
    checkName(context, instruction, value.name, OPERAND_WORD, target.registerMaskNames());
  } else if (value.kind === 'targetIndex') {
    checkName(context, instruction, value.name, 'target index', target.targetIndices);
  } else if (value.kind === 'symbolicImmediate' && target.architecture === 'amdgpu') {
    checkSymbolicImmediate(context, instruction, value.name);
  } else if (value.kind === 'intrinsic' && target.intrinsic(value.name.text) === undefined) {
    context.report(
      instruction.spanOf(value.name),
      `LLVM ${target.release} has no intrinsic ${quoted(value.name.text)}`,
      { novelty: `the intrinsic ${quoted(value.name.text)}` },
    );
  }
}

function checkSymbolicImmediate(context: RuleContext, instruction: Instruction, name: Name): void {
  const { opcode } = instruction;
  // Trunk has words for the waits, which the rule on spellings reports.
  if (!opcode.known || opcode.name.startsWith('S_WAIT')) return;
  if (opcode.name !== 'S_DELAY_ALU') {
    context.report(instruction.spanOf(name), `${quoted(opcode.name)} takes no symbolic immediate`, {
      novelty: `the immediate ${quoted(`.${name.text}`)}`,
      stopsPasses: true,
    });
  } else if (symbolicAluDelay(`.${name.text}`) === undefined) {
    context.report(instruction.spanOf(name), 'expected a delay such as `.id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`');
  }
}

/** The first flag may be of either kind; those after it are bits that add up. */
function checkFlags(context: RuleContext, instruction: Instruction, flags: readonly Name[]): void {
  const { direct, bitmask } = context.target.operandFlags;
  for (const [index, flag] of flags.entries()) {
    if (index > 0 && (direct.includes(flag.text) || flags.findIndex(({ text }) => text === flag.text) < index)) {
      context.report(instruction.spanOf(flag), `${quoted(flag.text)} cannot be added to the flags before it`);
    } else {
      checkName(context, instruction, flag, 'target flag', index === 0 ? direct.concat(bitmask) : bitmask);
    }
  }
}

function checkName(
  context: RuleContext,
  instruction: Instruction,
  name: Name,
  noun: string,
  known: readonly string[],
): void {
  if (known.includes(name.text)) return;
  const span = instruction.spanOf(name);
  context.report(span, `there is no ${noun} ${quoted(name.text)}`, {
    novelty: `the ${noun} ${quoted(name.text)}`,
    stopsPasses: noun === OPERAND_WORD,
    fixes: () => spellingFixes(span, name.text, known),
  });
}
