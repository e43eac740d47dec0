import { counted } from '../../../../shared/counted';
import type { RegisterOperand } from '../../../ir/operands';
import type { VirtualRegister } from '../../../ir/virtual-register';
import { DWORD_BITS, HALF_BITS } from '../../../target/amdgpu/registers';
import { describeClass, describeRegister } from '../../../target/describe';
import type { OperandSlot, PhysicalRegister, RegisterClass } from '../../../target/model';
import type { FindingDetails, Rule, RuleContext } from '../../rule';
import { shown, slotLabel } from '../../wording';
import { classOrigin, fitsClass, isAligned, isGenericRegister, suitableClass } from '../classes';
import { setClass } from '../fixes';
import { SINCE } from '../since';
import { blameFor } from './blame';

/** They stand in dumps until `finalize-isel`, before which llc does not verify. */
const PLACEHOLDERS = new Set(['private_rsrc_reg', 'sp_reg', 'fp_reg']);

export const wrongClass: Rule = {
  code: 'wrong-class',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'A register is not of the class that its operand takes.',
    why: "A virtual register's class must be the operand's or a subclass of it; overlap is not enough. Lane masks follow the wave size, and gfx90a and gfx1250 want vector tuples to start at an even register.",
    bad: '%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n%1:vgpr_32 = GLOBAL_LOAD_DWORD «%0», 0, 0, implicit $exec',
    good: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec',
    fixSafety: 'Unsafe: the operand may be meant to name another register, or a part of this one.',
  },
  appliesTo: (opcode) => opcode.slots.length > 0 && !opcode.is.preISel,
  checkInstruction(context, { opcode, operands, explicitCount }) {
    const count = Math.min(explicitCount, opcode.slots.length);
    for (let index = 0; index < count; index++) {
      const operand = operands[index];
      if (operand?.kind === 'register' && reports(context, operand, opcode.slots[index] as OperandSlot)) return;
    }
  },
};

function reports(context: RuleContext, operand: RegisterOperand, slot: OperandSlot): boolean {
  const { register } = operand;
  const wanted = wantedClass(context, slot);
  if (wanted === undefined) return false;
  const fault = register.virtual ? virtualFault(operand, register, wanted) : physicalFault(context, register, wanted);
  if (fault === undefined) return false;
  context.report(
    operand.span,
    `${slotLabel(operand)} needs ${describeClass(wanted)} (\`${wanted.name}\`); ${shown(operand)} ${fault}`,
    { ...(register.virtual && detailsFor(context, operand, register)), mayChange: isNearMiss(operand, wanted) },
  );
  return true;
}

function wantedClass({ target, subtarget }: RuleContext, slot: OperandSlot): RegisterClass | undefined {
  const listed = subtarget.slotClass(slot);
  if (listed === undefined || target.release >= SINCE.alignedOperandClasses || !subtarget.has('gfx90a-insts'))
    return listed;
  return target.registerClass(`${listed.name}_align2`) ?? listed;
}

/** Releases widen and narrow classes, and move opcodes to 16-bit registers. A size or a side of the machine stays. */
function isNearMiss({ bits = 0, file }: RegisterOperand, wanted: RegisterClass): boolean {
  const sameSize = bits === wanted.bits || bits + wanted.bits === HALF_BITS + DWORD_BITS;
  return sameSize && (wanted.file === 'vs' || (file === 'sgpr') === (wanted.file === 'sgpr'));
}

function physicalFault(
  { target, fn }: RuleContext,
  register: PhysicalRegister,
  wanted: RegisterClass,
): string | undefined {
  if (wanted.contains(register) || register === target.noRegister || !register.known) return undefined;
  if (fn.form !== 'mir' && PLACEHOLDERS.has(register.name)) return undefined;
  if (register.bits !== wanted.bits || !sharesFile(register, wanted)) {
    return `is ${describeRegister(register.bits, register.file)}`;
  }
  return isAligned(wanted) && register.hardwareIndex % 2 === 1 ? 'starts at an odd register' : 'is not in that class';
}

function virtualFault(
  { subReg }: RegisterOperand,
  register: VirtualRegister,
  wanted: RegisterClass,
): string | undefined {
  const actual = register.registerClass;
  if (actual === undefined) return isGenericRegister(register) ? 'is a generic register, with no class' : undefined;
  if (subReg?.known === false || fitsClass(actual, subReg, wanted)) return undefined;
  const what =
    subReg === undefined
      ? `\`${actual.name}\`, ${counted(actual.bits, 'bit')}`
      : `${subReg.bits} bits of \`${actual.name}\``;
  if ((subReg?.bits ?? actual.bits) !== wanted.bits || !sharesFile(actual, wanted)) return `is ${what}`;
  if (isAligned(wanted) && !isAligned(actual) && actual.file !== 'sgpr')
    return `is ${what}, which may start at an odd register`;
  if (isAligned(wanted) && subReg !== undefined && (subReg.offset / DWORD_BITS) % 2 === 1)
    return 'starts at an odd register';
  const stray = actual
    .members()
    .map((member) => (subReg === undefined ? member : member.subRegister(subReg)))
    .find((member) => member !== undefined && !wanted.contains(member));
  return stray === undefined ? `is ${what}, which is no subclass of it` : `is ${what}, which may be \`$${stray.name}\``;
}

function detailsFor(context: RuleContext, operand: RegisterOperand, register: VirtualRegister): FindingDetails {
  const { fn } = context;
  return {
    related: classOrigin(register, operand),
    culprit: blameFor(context, operand, register),
    fixes: () => {
      const suitable = isGenericRegister(register) ? undefined : suitableClass(fn, register);
      return suitable === undefined || suitable === register.registerClass ? [] : [setClass(fn, register, suitable)];
    },
  };
}

function sharesFile({ file }: PhysicalRegister | RegisterClass, wanted: RegisterClass): boolean {
  if (wanted.file === 'av') return file === 'vgpr' || file === 'agpr' || file === 'av';
  return file === wanted.file || (wanted.file === 'vs' && (file === 'vgpr' || file === 'sgpr'));
}
