// Builds tuples in AGPRs directly, where they would otherwise pass through VGPRs.
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand, sameValue, SubRegIndexOperand, type Operand } from '../../ir/operands';
import type { VirtualRegister } from '../../ir/virtual-register';
import { RegisterFlag } from '../../syntax/body/nodes';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import { DWORD_BITS, vectorClass } from '../../target/amdgpu/registers';
import type { Opcode, RegisterClass } from '../../target/model';
import { isLabelled } from '../common/labels';
import { findOperandBlocker } from '../common/legality';
import type { Folder } from './folder';
import { findValueHazard } from './hazards';
import { copiedRegister, isCopy, isSequence, MAX_CHAIN, originOf, producerOf, soleResult, sourceOf } from './moves';
import { peephole, type Rewrite } from './peephole';
import { elementsOf, partClass, uniformClass, type Element } from './sequences';

/** llc's `foldCopyToAGPRRegSequence`. */
export const foldCopyToAgprSequence = peephole({
  appliesTo: ({ canonical }) => canonical === 'COPY',
  find: (folder, copy) => sourceOf(copy) && copyToAgprSequence(folder, copy),
  turn: 'as a move is folded',
});

/** llc's `tryFoldRegSequence`. */
export const foldRegSequence = peephole({
  appliesTo: ({ canonical }) => canonical === 'REG_SEQUENCE',
  find: keepSequenceInAgprs,
});

/** llc's `tryFoldLoad`. */
export const foldLoad = peephole({
  appliesTo: ({ is, defCount }) => is.mayLoad && defCount === 1,
  find: loadIntoAgprs,
  isMinor: true,
});

/** An AGPR copy of a sequence becomes a sequence itself, if some input has to be written to an AGPR anyway. */
export function copyToAgprSequence(folder: Folder, instruction: Instruction): Rewrite | undefined {
  const { subtarget, target } = folder;
  const destination = isCopy(instruction) ? instruction.register(0) : undefined;
  const tupleClass = destination?.virtualRegister?.registerClass;
  if (tupleClass?.file !== 'agpr' || destination?.subReg !== undefined || instruction.isBundled) return undefined;
  const copied = instruction.register(1);
  const sequence = copied && copied.subReg === undefined ? producerOf(copied.register) : undefined;
  const sequenceClass = copied?.registerClass;
  const write = target.canonicalOpcode('V_ACCVGPR_WRITE_B32_e64');
  if (sequence === undefined || !isSequence(sequence) || sequenceClass === undefined || write === undefined) {
    return undefined;
  }

  let isWorthIt = false;
  const elements = elementsOf(folder, sequence);
  const constants = new Map<Element, Operand>();
  for (const element of elements) {
    const { input, index } = element;
    if (!input.register.virtual || findValueHazard(folder, input, sequence, instruction)) return undefined;
    if (input.subReg !== undefined) continue;
    const origin = originOf(input);
    const originClass = (origin.kind === 'register' ? origin : input).registerClass;
    if (origin.kind === 'immediate' && index.bits === DWORD_BITS && isInlineConstant(origin.value, 'i32', subtarget)) {
      constants.set(element, origin);
    }
    isWorthIt ||=
      constants.has(element) || (originClass && tupleClass.subclassWithPartIn(index, originClass)) === undefined;
  }
  if (!isWorthIt) return undefined;
  return {
    subject: 'the REG_SEQUENCE into its AGPR copy',
    message: 'the tuple can be built in AGPRs directly',
    perform() {
      const copies: { input: RegisterOperand; copied: RegisterOperand }[] = [];
      const operands = elements.flatMap((element) => {
        const { input, index } = element;
        const constant = constants.get(element);
        let value = constant && define(folder, instruction, write, agprClass(folder, DWORD_BITS), constant);
        value ??= copies.find((each) => sameValue(each.input, input))?.copied;
        if (value === undefined) {
          value = reused(folder, input);
          const slotClass = sequenceClass.subRegClass(index);
          const inputClass = partClass(input);
          if (slotClass?.allocatable === true && inputClass !== undefined && !slotClass.hasSubclass(inputClass)) {
            value = define(folder, instruction, folder.opcode('COPY'), slotClass, value);
            if (!input.has(RegisterFlag.Undef)) copies.push({ input, copied: value });
          }
        }
        return [value, new SubRegIndexOperand(index)];
      });
      folder.recast(instruction, folder.opcode('REG_SEQUENCE'), [instruction.operands[0] as Operand, ...operands]);
    },
  };
}

/** A VGPR tuple made of AGPRs is made in AGPRs, if its one use takes either. */
function keepSequenceInAgprs(folder: Folder, sequence: Instruction): Rewrite | undefined {
  const { copy, subtarget } = folder;
  if (!subtarget.has('gfx90a-insts') || copy.fn.isSnippet || sequence.isBundled) return undefined;
  const result = soleResult(sequence);
  const use = result && finalUse(result);
  const operandClass = use?.slot && subtarget.slotClass(use.slot);
  if (result === undefined || use === undefined || operandClass?.file !== 'av') return undefined;
  const elements = elementsOf(folder, sequence);
  const origins = elements.map(({ input }) => agprOrigin(input)).filter((origin) => origin !== undefined);
  if (origins.length < elements.length || uniformClass(elements) === undefined) return undefined;

  const tupleClass = agprClass(folder, use.bits ?? 0);
  const isLegal = copy.trial(() => {
    const probe = new RegisterOperand(copy.createRegister(tupleClass));
    return findOperandBlocker(subtarget, use.parent, use.index, probe) === undefined;
  });
  if (!isLegal) return undefined;
  return {
    subject: `the AGPRs into ${use.parent.opcode.name}`,
    message: `${use.parent.opcode.name} can read this tuple from AGPRs`,
    perform() {
      const register = copy.createRegister(tupleClass);
      const operands = elements.flatMap(({ index }, position) => [
        reused(folder, origins[position] as RegisterOperand),
        new SubRegIndexOperand(index),
      ]);
      const notes = debugLocationOf(sequence);
      copy.insertBefore(sequence, copy.create(sequence.opcode, [registerDef(register), ...operands], { notes }));
      copy.updateOperand(use, { register });
      if (use.parent.block !== sequence.block) folder.extendLife(register);
      if (result.uses.count === 0 && !isLabelled(sequence)) copy.erase(sequence);
    },
  };
}

/** A load whose result only ever reaches AGPRs loads into them. */
function loadIntoAgprs(folder: Folder, load: Instruction): Rewrite | undefined {
  const { copy, subtarget } = folder;
  if (!subtarget.has('gfx90a-insts')) return undefined;
  const result = soleResult(load);
  if (result?.registerClass?.file !== 'vgpr' || result.uses.count === 0 || copy.fn.isSnippet) return undefined;
  const carriers = new Set([result]);
  for (const { uses } of carriers) {
    for (let use = uses.first; use !== undefined; use = use.next) {
      const next = isCopy(use.parent) || isSequence(use.parent) ? soleResult(use.parent) : undefined;
      if (next?.registerClass === undefined || next.registerClass.bits < DWORD_BITS) return undefined;
      if (next.registerClass.file !== 'agpr' && carriers.add(next).size > MAX_CHAIN) return undefined;
    }
  }
  const retype = (register: VirtualRegister): void =>
    copy.setClass(register, agprClass(folder, register.registerClass?.bits ?? 0));
  if (result.registerClass.bits < DWORD_BITS) return undefined;
  const isLegal = copy.trial(() => {
    retype(result);
    return findOperandBlocker(subtarget, load, 0, load.operands[0] as Operand) === undefined;
  });
  if (!isLegal) return undefined;
  return {
    subject: `the copy to AGPRs into ${load.opcode.name}`,
    message: `${load.opcode.name} can load into AGPRs directly`,
    perform: () => carriers.forEach(retype),
  };
}

/** The AGPR that an input comes from, through moves. A part may be that of a whole copy of one. */
function agprOrigin(input: RegisterOperand): RegisterOperand | undefined {
  const origin = originOf(input);
  if (origin.kind !== 'register') return undefined;
  const whole = origin.file === 'agpr' ? origin : copiedRegister(origin);
  const isAgpr = whole?.file === 'agpr' && whole.virtualRegister?.defs.count === 1;
  return isAgpr && (whole === origin || whole.subReg === undefined) ? whole.with({ subReg: origin.subReg }) : undefined;
}

/** The one whole use of a VGPR, past copies that have one use too. */
function finalUse(first: VirtualRegister): RegisterOperand | undefined {
  let register: VirtualRegister | undefined = first;
  for (let step = 0; step < MAX_CHAIN && register?.registerClass?.file === 'vgpr'; step++) {
    const use: RegisterOperand | undefined = register.uses.first;
    if (use === undefined || register.uses.count > 1 || use.subReg !== undefined) break;
    if (!isCopy(use.parent)) return use;
    register = soleResult(use.parent);
  }
  return undefined;
}

function agprClass({ subtarget }: Folder, bits: number): RegisterClass {
  const found = vectorClass(subtarget, 'agpr', bits);
  if (found === undefined) throw new Error(`the tables have no class of ${bits}-bit AGPRs`);
  return found;
}

function reused(folder: Folder, input: RegisterOperand): RegisterOperand {
  folder.extendLife(input.register);
  return input.with({ flags: input.flags & RegisterFlag.Undef });
}

/** Writes `value` to a new register before `anchor`, and gives a use of it. */
function define(
  { copy }: Folder,
  anchor: Instruction,
  opcode: Opcode,
  registerClass: RegisterClass,
  value: Operand,
): RegisterOperand {
  const register = copy.createRegister(registerClass);
  copy.insertBefore(anchor, copy.create(opcode, [registerDef(register), value], { notes: debugLocationOf(anchor) }));
  return new RegisterOperand(register);
}
