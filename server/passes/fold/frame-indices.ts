// Frame indices go where they will later cost nothing, whether or not a literal is legal there.
import type { OperandInput } from '../../ir/edit/operand-lists';
import type { MachineFunction } from '../../ir/function';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { isDef, registerDef, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { RegisterFlag } from '../../syntax/body/nodes';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import { hasFreeFrameIndices, offsetsFramesByStackPointer } from '../../target/amdgpu/literals';
import { DWORD_BITS, vccRegister } from '../../target/amdgpu/registers';
import type { Opcode } from '../../target/model';
import { isLabelled } from '../common/labels';
import { findLiveVcc } from './carry';
import type { Folder } from './folder';
import { findExecHazard, findValueHazard } from './hazards';
import { isFrameIndex, isMove, producerOf, sourceOf, type Source } from './moves';
import { blocker, type Blocker } from '../blocker';
import { peephole, type Rewrite } from './peephole';

const ADDS: ReadonlySet<string> = new Set([
  ...['S_ADD_I32', 'S_ADD_U32', 'V_ADD_U32_e32', 'V_ADD_U32_e64', 'V_ADD_CO_U32_e32', 'V_ADD_CO_U32_e64'],
]);
const VECTOR_TWINS: Readonly<Record<string, string | undefined>> = {
  S_ADD_I32: 'V_ADD_U32',
  S_OR_B32: 'V_OR_B32',
  S_AND_B32: 'V_AND_B32',
  S_MUL_I32: 'V_MUL_LO_U32',
};

/** llc's `foldCopyToVGPROfScalarAddOfFrameIndex`. */
export const foldScalarFrameAddress = peephole({
  appliesTo: isMove,
  find(folder, move) {
    const source = sourceOf(move);
    return source && vectoriseFrameAddress(folder, source);
  },
  turn: 'as a move is folded',
});

/** Whether the operand is the address of a buffer or scratch access, or is added to an immediate. */
export function takesFrameIndex({ copy, target }: Folder, use: RegisterOperand): boolean {
  const { parent: user } = use;
  const { is, canonical } = user.opcode;
  const name = use.slot?.name;
  if (is.MUBUF) return name === 'vaddr';
  if (is.flatScratch) return name === 'saddr' || (name === 'vaddr' && user.opcode.slotIndex('saddr') < 0);
  if (!ADDS.has(canonical) || !hasFreeFrameIndices(target)) return false;
  if (copy.fn.isSnippet || use.virtualRegister?.uses.count !== 1) return false;
  if (name === 'src0') return user.immediate('src1') !== undefined;
  return name === 'src1' && (canonical === 'V_ADD_U32_e64' || user.immediate('src0') !== undefined);
}

export function foldFrameIndex({ copy }: Folder, use: RegisterOperand, value: Operand): Blocker | undefined {
  const user = use.parent;
  if (user.opcode.is.MUBUF) {
    const refusal = findStackAccessBlocker(copy.fn, user);
    if (refusal !== undefined) return refusal;
  } else if (user.opcode.is.flatScratch && use.slot?.name === 'vaddr') {
    const opcode = user.opcode.related('scratchSaddrFromVaddr');
    if (opcode === undefined)
      return blocker('register-only', use, () => 'the access has no form with a scalar address');
    // The address moves if the two forms order their operands differently.
    const explicit = opcode.slots.map(({ name = '' }) => (name === 'saddr' ? value : user.operand(name)));
    if (!explicit.every((operand) => operand !== undefined)) {
      return blocker('register-only', use, () => `${opcode.name} has other operands`);
    }
    const implicit = user.operands.slice(user.explicitCount);
    copy.update(user, { opcode });
    copy.setOperands(user, explicit.concat(implicit));
    return undefined;
  }
  copy.replaceOperand(use, value);
  return undefined;
}

/** Computes an address in the vector unit where a scalar one is made only to be copied there. */
export function vectoriseFrameAddress(folder: Folder, { move, result, value }: Source): Rewrite | undefined {
  const { copy, subtarget } = folder;
  if (value.kind !== 'register' || value.virtualRegister?.uses.count !== 1 || copy.fn.isSnippet) return undefined;
  if (!hasFreeFrameIndices(folder.target)) return undefined;
  const scalar = producerOf(value.register);
  if (scalar === undefined || VECTOR_TWINS[scalar.opcode.canonical] === undefined) return undefined;
  const isVgpr = result.registerClass?.file === 'vgpr' && result.registerClass.bits === DWORD_BITS;
  if (!isVgpr || value.subReg !== undefined || scalar.isBundled) return undefined;
  if (isLabelled(scalar) || isLabelled(move)) return undefined;
  const [, first, second, flag, extra] = scalar.operands;
  if (first === undefined || second === undefined || extra !== undefined) return undefined;
  if (flag?.kind !== 'register' || !flag.isDef || !flag.has(RegisterFlag.Dead)) return undefined;
  const [other, frameIndex] = isFrameIndex(first) ? [second, first] : [first, second];
  if (!isFrameIndex(frameIndex)) return undefined;

  // llc always takes the scalar's place, where other lanes may be active than at the copy.
  const anchor = findExecHazard(folder, scalar, move) === undefined ? scalar : move;
  if (anchor === move && other.kind === 'register') {
    if (!other.register.virtual || findValueHazard(folder, other, scalar, move) !== undefined) return undefined;
  }
  const isShort = other.kind === 'immediate' && !isInlineConstant(other.value, 'i32', subtarget);
  const opcode = vectorTwin(folder, scalar, isShort);
  if (opcode === undefined || (opcode.implicitDefs.length > 0 && findLiveVcc(folder, anchor) !== undefined)) {
    return undefined;
  }
  return {
    subject: `${scalar.opcode.name} and its copy into ${opcode.name}`,
    message: `${opcode.name} can compute this address without the scalar ${scalar.opcode.name}`,
    perform() {
      const named: Record<string, OperandInput> = { vdst: registerDef(result), src0: other, src1: frameIndex };
      if (opcode.defCount > 1) named['sdst'] = unusedCarry(folder);
      const made = copy.create(opcode, named, { flags: scalar.flags, notes: debugLocationOf(scalar) });
      copy.insertBefore(anchor, made);
      for (const operand of made.operands.slice(made.explicitCount)) {
        if (isDef(operand)) {
          copy.updateOperand(operand, { flags: operand.flags | RegisterFlag.Dead });
        }
      }
      if (anchor === move && other.kind === 'register') folder.extendLife(other.register);
      copy.erase(scalar);
      copy.erase(move, made);
    },
  };
}

function findStackAccessBlocker(
  { info: { machine }, target }: MachineFunction,
  access: Instruction,
): Blocker | undefined {
  const [resource, offset] = [access.operand('srsrc'), access.operand('soffset')];
  const stack = machine?.scratchRSrcReg;
  if (resource === undefined || operandName(resource) !== stack) {
    const named = stack ?? 'which machineFunctionInfo names as scratchRSrcReg';
    return blocker('not-stack-access', resource, () => `the access does not use the stack's resource, ${named}`);
  }
  const stackPointer = offsetsFramesByStackPointer(target) ? machine?.stackPtrOffsetReg : undefined;
  if (offset !== undefined && ['0', stackPointer].includes(operandName(offset))) return undefined;
  return blocker('not-stack-access', offset, () => `a stack access has a soffset of ${stackPointer ?? 0}`);
}

function vectorTwin({ target, subtarget }: Folder, scalar: Instruction, isShort: boolean): Opcode | undefined {
  const twin = VECTOR_TWINS[scalar.opcode.canonical];
  const stem = twin === 'V_ADD_U32' && !subtarget.has('add-no-carry-insts') ? 'V_ADD_CO_U32' : twin;
  return target.canonicalOpcode(`${stem}_${isShort ? 'e32' : 'e64'}`);
}

function unusedCarry({ copy, target, subtarget }: Folder): RegisterOperand {
  const maskClass = target.registerClass(`sreg_${subtarget.waveSize}`);
  if (maskClass === undefined) throw new Error(`the tables of LLVM ${target.release} have no class for a lane mask`);
  const carry = copy.createRegister(maskClass);
  copy.setHint(carry, vccRegister(subtarget));
  return registerDef(carry, undefined, RegisterFlag.Dead);
}
