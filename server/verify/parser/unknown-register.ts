import { shifted, type Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { PhysicalRegister } from '../../target/model';
import type { Rule, RuleContext } from '../rule';
import { registerFixes } from './name-fixes';

const TUPLE = /^([sva]gpr|ttmp)\d+(?:_\1\d+)+$/;

export const unknownRegister: Rule = {
  code: 'unknown-register',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'The target has no physical register of this name, or a CFI directive names one that DWARF does not number.',
    why: 'Only listed tuples exist: their members are consecutive, and those of SGPRs start at an even register.',
    bad: '«$sgpr1_sgpr2» = S_MOV_B64 0',
    good: '$sgpr2_sgpr3 = S_MOV_B64 0',
  },
  checkInstruction(context, instruction) {
    for (const operand of instruction.operands) {
      if (operand.kind === 'register') {
        const { register, syntax } = operand;
        if (!register.virtual && !register.known && syntax)
          report(context, instruction.spanOf(syntax.name), register.name);
      } else if (operand.kind === 'symbolic' && 'registers' in operand.node) {
        for (const name of operand.node.registers) {
          const register = context.target.register(name.text);
          const span = shifted(name, instruction.offset);
          if (register === undefined) report(context, span, name.text);
          else if (operand.node.kind === 'cfi' && lacksDwarfNumber(context, register)) {
            context.report(span, `\`$${name.text}\` has no DWARF number, so CFI cannot describe it`);
          }
        }
      }
    }
  },
  checkBlock(context, block) {
    for (const { register, span } of block.liveIns) if (!register.known) report(context, span, register.name);
  },
};

/** X86 numbers its registers by the triple, and the tables hold only the 64-bit numbers. */
function lacksDwarfNumber({ target }: RuleContext, register: PhysicalRegister): boolean {
  return target.architecture !== 'x86' && !register.hasDwarfNumber;
}

/** Releases add special registers. A wrong tuple is a slip in any. */
export function registerNovelty(name: string): string | undefined {
  return TUPLE.test(name) ? undefined : `the register ${quoted(`$${name}`)}`;
}

function report(context: RuleContext, span: Span, name: string): void {
  const { target } = context;
  const hint = TUPLE.test(name)
    ? "; a tuple's members are consecutive, and a scalar one starts at an aligned register"
    : '';
  context.report(span, `there is no register ${quoted(`$${name}`)}${hint}`, {
    novelty: registerNovelty(name),
    stopsPasses: true,
    fixes: () => registerFixes(target, span, name),
  });
}
