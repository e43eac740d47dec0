// A clamp, or a multiplication by 2, 4 or 0.5, becomes a modifier of the instruction that computes its input.
import type { ModeBit } from '../../ir/info/model';
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import type { VirtualRegister } from '../../ir/virtual-register';
import type { Opcode } from '../../target/model';
import { sharedClass, type Folder } from './folder';
import { findModeChange, findModeOverride, ModeRegisterBit } from './mode';
import { definesMore, hasOneUser, isCopy, MAX_CHAIN, producerOf, soleResult } from './moves';
import { threeAddressOpcode, toThreeAddress } from './opcode-changes';
import { blocker, type Blocker } from '../blocker';
import { findLabel } from '../common/labels';
import { peephole, type Rewrite } from './peephole';
import { HIGH_READS_UPPER } from './packed';

const MAXIMUM = /^V_(?:MAX_(?:F16(?:_t16|_fake16)?|F32|F64|NUM_F64)_e64|PK_MAX_(?:F16|NUM_BF16))$/;
const SCALING = /^V_(MUL|ADD)_(F16|F32|F64)(?:_t16|_fake16|_pseudo)?_e64$/;
const CLAMP_KINDS = ['fpClamp', 'intClamp', 'clampLo', 'clampHi'] as const;
/** The first type in an opcode's name is that of its result, interpolation aside. */
const RESULT_TYPE = /^V_(?!INTERP)(?:[A-Z0-9]+_)+?(B?F16|F32|F64|[IUB]\d+)(?:_|$)/;
const SHADER = /^amdgpu_(?:vs|ls|hs|es|gs|ps|cs|cs_chain|cs_chain_preserve)$/;

/** The bits of 2, 4 and 0.5, for which `omod` is 1, 2 and 3. */
const FACTORS: Readonly<Record<string, readonly bigint[]>> = {
  F16: [0x4000n, 0x4400n, 0x3800n],
  F32: [0x40000000n, 0x40800000n, 0x3f000000n],
  F64: [0x4000000000000000n, 0x4010000000000000n, 0x3fe0000000000000n],
};
const FACTOR_NAMES = ['2', '4', '0.5'];

/** llc's `tryFoldClamp`: a clamped maximum of a value and itself. */
export const foldClamp = peephole({
  appliesTo: (opcode) => hasClampOperand(opcode) && MAXIMUM.test(opcode.canonical),
  find: findClamp,
});

/** llc's `tryFoldOMod`: a multiplication by 2, 4 or 0.5, or the sum of a value and itself. */
export const foldOMod = peephole({
  appliesTo: (opcode) => hasClampOperand(opcode) && SCALING.test(opcode.canonical),
  find: findScale,
});

function findClamp(folder: Folder, user: Instruction): Rewrite | Blocker | undefined {
  if (user.field('clamp') === 0) return undefined;
  const input = repeatedInput(user);
  if (input === undefined || user.field('omod') !== 0) return undefined;
  const refusal = findModifier(user, user.opcode.is.packed ? HIGH_READS_UPPER : 0n) ?? findException(user);
  if (refusal !== undefined) return refusal;

  let reader = input;
  let producer = producerOf(reader.register);
  for (let step = 0; step < MAX_CHAIN && producer !== undefined && isCopy(producer); step++) {
    const shared = findOtherUser(reader);
    const copied = producer.register(1);
    if (shared !== undefined || copied === undefined) return shared;
    reader = copied;
    producer = producerOf(reader.register);
  }
  if (producer === undefined) return undefined;
  const { opcode } = producer;
  const clampsAlike = CLAMP_KINDS.every((kind) => opcode.is[kind] === user.opcode.is[kind]);
  if (!clampsAlike || producer.operand('clamp') === undefined) {
    return blocker('no-output-modifier', producer, () => `${opcode.name} has no clamp of this kind`);
  }
  return moveModifier(folder, user, reader, producer, { field: 'clamp', value: 1, words: 'the clamp' });
}

function findScale(folder: Folder, user: Instruction): Rewrite | Blocker | undefined {
  const [, operation, type = ''] = SCALING.exec(user.opcode.canonical) ?? [];
  const constant = user.immediate('src0') ?? user.immediate('src1');
  const bits = constant === undefined ? undefined : BigInt.asUintN(Number(type.slice(1)), constant);
  const factor = operation === 'ADD' ? 0 : (FACTORS[type] ?? []).findIndex((each) => each === bits);
  const input = operation === 'ADD' ? repeatedInput(user) : (user.register('src0') ?? user.register('src1'));
  const producer = input && input.subReg === undefined ? producerOf(input.register) : undefined;
  if (factor < 0 || input === undefined || producer?.operand('omod') === undefined) return undefined;
  if (producer.opcode.is.SDWA && !folder.subtarget.has('sdwa-omod')) {
    return blocker('no-output-modifier', producer, () => `SDWA has no omod on ${folder.subtarget.label}`);
  }
  const refusal =
    findModeBlocker(folder, user, type) ??
    findModifier(user, 0n) ??
    findOutputModifier(user) ??
    findOutputModifier(producer) ??
    (operation === 'MUL' ? findException(user) : undefined) ??
    findModeOverride(folder, producer, bitsAgainstOmod(folder, type));
  const words = `the factor ${FACTOR_NAMES[factor]}`;
  return refusal ?? moveModifier(folder, user, input, producer, { field: 'omod', value: factor + 1, words });
}

function moveModifier(
  folder: Folder,
  user: Instruction,
  reader: RegisterOperand,
  producer: Instruction,
  { field, value, words }: { field: string; value: number; words: string },
): Rewrite | Blocker | undefined {
  const { copy } = folder;
  const result = soleResult(user);
  const produced = reader.register as VirtualRegister;
  if (result === undefined || copy.fn.isSnippet || user.isBundled || definesMore(user)) return undefined;
  const refusal =
    findOtherUser(reader) ??
    findException(producer) ??
    findModeChange(folder, producer, user) ??
    findLabel(user, producer);
  if (refusal !== undefined) return refusal;
  const { opcode } = producer;
  const [given, wanted] = [opcode, user.opcode].map(({ canonical }) => RESULT_TYPE.exec(canonical)?.[1]);
  if ((given !== undefined && given !== wanted) || (reader.subReg !== undefined && reader.subReg.offset !== 0)) {
    return blocker('no-output-modifier', producer, () => `the result of ${opcode.name} is read as another type`);
  }
  // The uses of a scalar or wider result need a copy, unless they are copies themselves.
  const isRenamed =
    sharedClass(result, produced) !== undefined ||
    (reader.file === 'vgpr' && result.uses.toArray().every((use) => isCopy(use.parent) && use.subReg === undefined));
  const threeAddress = threeAddressOpcode(folder, opcode);
  return {
    subject: `${words} into ${opcode.name}`,
    message: `${words} can be the ${field} modifier of ${opcode.name}`,
    perform() {
      copy.replaceOperand(producer.operand(field) as Operand, value);
      if (isRenamed) {
        folder.bypass(user, result, produced);
      } else {
        copy.update(user, { flags: [] });
        folder.recast(user, folder.opcode('COPY'), [user.operands[0] as Operand, reader.with({ flags: 0 })]);
        folder.extendLife(produced);
      }
      if (threeAddress !== undefined) toThreeAddress(folder, producer, threeAddress);
    },
  };
}

function hasClampOperand({ is }: Opcode): boolean {
  return is.fpClamp || is.clampLo;
}

function repeatedInput(user: Instruction): RegisterOperand | undefined {
  const [first, second] = [user.register('src0'), user.register('src1')];
  return first && second && sameValue(first, second) && first.subReg === undefined ? first : undefined;
}

/** llc is content if one of the two is neutral, and drops the other. */
function findModifier(user: Instruction, neutral: bigint): Blocker | undefined {
  const name = ['src0_modifiers', 'src1_modifiers'].find((each) => (user.immediate(each) ?? neutral) !== neutral);
  return name === undefined
    ? undefined
    : blocker('source-modifier', user.operand(name), () => `${name} changes the value that is read`);
}

function findOutputModifier(instruction: Instruction): Blocker | undefined {
  const name = ['clamp', 'omod'].find((each) => instruction.field(each) !== 0);
  return name === undefined
    ? undefined
    : blocker('no-output-modifier', instruction.operand(name), () => `${instruction.opcode.name} already sets ${name}`);
}

function findOtherUser(reader: RegisterOperand): Blocker | undefined {
  const register = reader.virtualRegister;
  if (register === undefined || hasOneUser(register)) return undefined;
  let other = register.uses.first;
  while (other?.parent === reader.parent) other = other.next;
  const culprit = other ?? reader;
  return blocker('other-users', culprit, (lineOf) => `line ${lineOf(culprit)} needs ${operandName(reader)} unmodified`);
}

function findException(instruction: Instruction): Blocker | undefined {
  const { opcode, flags } = instruction;
  if (!opcode.is.mayRaiseFPException || flags.includes('nofpexcept')) return undefined;
  return blocker('fp-exception', instruction, () => `${opcode.name} may raise an exception, as it lacks nofpexcept`);
}

/** The hardware ignores `omod` in IEEE mode and while it keeps denormals, and it turns -0 into +0. */
function findModeBlocker({ copy: { fn }, subtarget }: Folder, user: Instruction, type: string): Blocker | undefined {
  const isOn = (bit: ModeBit): boolean => fn.info.machine?.mode[bit] !== false;
  const refuse = (why: string): Blocker => blocker('float-mode', undefined, () => `an output modifier needs ${why}`);
  if (subtarget.generation >= 12) {
    if (!SHADER.test(fn.context.irFunction?.callingConvention ?? '')) return refuse("a shader's calling convention");
  } else if (isOn('ieee')) {
    return refuse('`ieee: false` in the mode of machineFunctionInfo');
  }
  if (!user.flags.includes('nsz') && fn.info.machine?.noSignedZerosFPMath !== true) {
    return refuse('the flag nsz');
  }
  const denormals = type === 'F32' ? 'fp32-output-denormals' : 'fp64-fp16-output-denormals';
  return isOn(denormals) ? refuse(`\`${denormals}: false\` in the mode of machineFunctionInfo`) : undefined;
}

/** gfx12 has no IEEE mode. */
function bitsAgainstOmod({ subtarget }: Folder, type: string): number[] {
  const denormals = type === 'F32' ? ModeRegisterBit.Fp32OutputDenormals : ModeRegisterBit.Fp64Fp16OutputDenormals;
  return subtarget.generation >= 12 ? [denormals] : [denormals, ModeRegisterBit.Ieee];
}
