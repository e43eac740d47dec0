import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import type { VirtualRegister } from '../../ir/virtual-register';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { SubRegIndex } from '../../target/model';
import type { Rule, RuleContext } from '../../verify/rule';
import { shown } from '../../verify/wording';

export const sizeMismatch: Rule = {
  code: 'size-mismatch',
  severity: 'warning',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'The two sides of a `COPY` differ in size, or the inputs of a `REG_SEQUENCE` do not fit their places.',
    why: 'The verifier compares sizes only where a register has a type. The slip then shows much later, as a crash or as wrong code. Lane masks, 16-bit halves and parts that are left undefined are fine.',
    bad: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY «%0»',
    good: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0.sub0',
    fixSafety: 'Unsafe: it takes the lowest part, and another may be meant.',
  },
  appliesTo: ({ name }) => name === 'COPY' || name === 'REG_SEQUENCE',
  checkInstruction(context, instruction) {
    const result = instruction.register(0);
    if (result === undefined) return;
    if (instruction.opcode.name === 'REG_SEQUENCE') return checkSequence(context, instruction, result);
    const source = instruction.register(1);
    const bits = comparableBits(result);
    if (source !== undefined && bits !== undefined && !fits(source, bits))
      reportSize(context, source, bits, shown(result));
  },
};

function checkSequence(context: RuleContext, instruction: Instruction, result: RegisterOperand): void {
  const total = comparableBits(result) ?? Infinity;
  for (let position = 2; position < instruction.explicitCount; position += 2) {
    const input = instruction.register(position - 1);
    const place = instruction.operands[position];
    if (input === undefined || place?.kind !== 'subRegIndex' || place.subRegIndex.offset < 0) continue;
    const { name, offset, bits } = place.subRegIndex;
    if (offset + bits > total) {
      return context.report(
        place.span,
        `\`${name}\` ends at bit ${offset + bits}, but ${shown(result)} has ${total} bits`,
      );
    }
    if (!fits(input, bits)) return reportSize(context, input, bits, `its place, \`${name}\`,`);
    for (let earlier = 2; earlier < position; earlier += 2) {
      const other = instruction.operands[earlier];
      if (other?.kind !== 'subRegIndex' || !overlap(other.subRegIndex, place.subRegIndex)) continue;
      return context.report(
        place.span,
        `\`${name}\` overlaps \`${other.subRegIndex.name}\`, which already has an input`,
        {
          related: [{ ...other.span, message: 'the earlier input goes here' }],
        },
      );
    }
  }
}

function overlap(a: SubRegIndex, b: SubRegIndex): boolean {
  return a.offset >= 0 && a.offset < b.offset + b.bits && b.offset < a.offset + a.bits;
}

/** Nothing for a lane mask, whose size is the wave's, nor for `$scc`, which is copied to and from such masks. */
function comparableBits({ bits, file, register, registerClass }: RegisterOperand): number | undefined {
  if (bits === undefined || bits < 16 || file === 'other' || registerClass?.name === 'vreg_1') return undefined;
  return register.virtual && holdsCondition(register) ? undefined : bits;
}

function holdsCondition(register: VirtualRegister): boolean {
  const isVectorResult = register.defs.first?.parent.opcode.is.VALU === true;
  return register.type?.scalarBits === 1 || (isVectorResult && register.defs.first?.slot?.name === 'sdst');
}

/** llc itself copies between a half and a whole dword. */
function fits(operand: RegisterOperand, wanted: number): boolean {
  const bits = comparableBits(operand);
  return bits === undefined || Math.max(bits, DWORD_BITS) === Math.max(wanted, DWORD_BITS);
}

function reportSize(context: RuleContext, operand: RegisterOperand, wanted: number, place: string): void {
  const { bits = 0, register, subReg, syntax } = operand;
  const lowest =
    register.virtual && subReg === undefined && bits > wanted ? context.target.subRegIndexAt(0, wanted) : undefined;
  const message = `${shown(operand)} has ${bits} bits, but ${place} has ${wanted}`;
  if (lowest === undefined || syntax === undefined) return context.report(operand.span, message);
  const { end } = operand.parent.spanOf(syntax.name);
  const text = `.${lowest.name}`;
  context.report(operand.span, message, {
    fixes: () => [{ title: `Take the part \`${text}\``, safety: 'unsafe', edits: [{ start: end, end, text }] }],
  });
}
