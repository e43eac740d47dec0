// Why two accesses stay apart.
import { ALIAS_REASONS, type AliasReason } from '../../analysis/memory/alias';
import { mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { shown } from '../../verify/wording';
import { blocker, type Blocker, type LineOf } from '../blocker';
import { describeLabel } from '../common/labels';

const BARRIER_CAUSES = {
  'side-effects': 'has side effects',
  call: 'is a call',
  'no-memory-operand': 'has no memory operand',
  volatile: 'is volatile',
  atomic: 'is atomic',
};
export type BarrierCause = keyof typeof BARRIER_CAUSES;

/** The access that the reader looks at, and the one that it is not merged with. */
interface Scene {
  readonly access: Instruction;
  readonly partner: Instruction;
  readonly lineOf: LineOf;
  /** "this load", or "the store on line 12". */
  the(instruction: Instruction): string;
}

/** Each takes the facts that its sentence needs. The first is the culprit, if it is an instruction or an operand. */
const REASONS = {
  'base-redefined': ({ lineOf }, writer: Instruction, base: Operand) =>
    `line ${lineOf(writer)} writes ${shown(base)}, so their offsets are not from one base`,
  opcode: (_, { opcode }: Instruction) => `the pass does not merge \`${opcode.name}\``,
  bundled: ({ the }, member: Instruction) => `${the(member)} is in a bundle`,
  'ordered-access': ({ the }, ordered: Instruction, cause: BarrierCause) =>
    `${the(ordered)} ${BARRIER_CAUSES[cause]}${cause === 'no-memory-operand' ? ', so it counts as volatile' : ''}`,
  barrier: ({ the, access }, barrier: Instruction, cause: BarrierCause) =>
    cause === 'no-memory-operand' && (mayStore(access) || mayStore(barrier))
      ? `${the(barrier)} may alias it, because it has no memory operand`
      : `nothing moves past ${the(barrier)}, because it ${BARRIER_CAUSES[cause]}`,
  'different-block': () => 'they are in different blocks',
  swizzled: ({ the }, swizzled: Instruction) => `${the(swizzled)} is swizzled`,
  labelled: ({ lineOf }, labelled: Instruction) => describeLabel(labelled, lineOf(labelled)),
  'unknown-format': ({ the }, typed: Instruction) =>
    `format ${typed.field('format')} of ${the(typed)} is not made of 8-, 16- or 32-bit components of one type`,
  'unsupported-address': (_, part: Operand) =>
    `the address has ${shown(part)}, and only virtual registers and immediates are compared`,
  'different-family': (scene) => `${opcodesOf(scene)} are different kinds of access`,
  'different-address': (_, there: Operand, here: Operand) =>
    `\`${here.slot?.name}\` is ${shown(here)} here and ${shown(there)} there${copyNote(here, there)}`,
  'ds-data': (_, data: Operand) => `a write2 needs its data in virtual VGPRs, which ${shown(data)} is not`,
  'not-neighbours': ({ the, access }, between: Instruction) =>
    `only neighbours in ${access.opcode.image ? 'program' : 'offset'} order are tried, and ${the(between)} comes between them`,
  'already-paired': ({ the }, rival: Instruction) =>
    `one of them pairs with ${the(rival)} first, and a DS pair grows no further`,
  'pairing-order': () => 'another merge comes first, and the pass does not go back to them',
  'different-subfamily': (scene) => {
    const { is, image } = scene.access.opcode;
    return `${opcodesOf(scene)} differ in ${is.DS ? 'element size or encoding' : image ? 'their operation' : 'addressing mode'}`;
  },
  'no-such-width': ({ access }, width: number) =>
    `the merged ${nounFor(access)} would have ${width} dwords, and ${access.block.fn.subtarget.label} has none of that width`,
  'missing-opcode': ({ access }, name: string) => `LLVM ${access.block.fn.target.release} has no \`${name}\` that fits`,
  'same-offset': (_, { low }: Offsets) => `both are at offset ${low}`,
  'unaligned-offset': (_, { low, high, unit }: Offsets) =>
    `offsets ${low} and ${high} are not both multiples of ${unit}`,
  'offset-gap': (_, { low, high }: Offsets) => `the accesses at offsets ${low} and ${high} leave a gap`,
  'offset-overlap': (_, { low, high }: Offsets) => `the accesses at offsets ${low} and ${high} overlap`,
  'offset-sign': (_, { low, high }: Offsets) =>
    `offsets are compared as unsigned numbers, so ${high} does not follow ${low}`,
  'too-far-apart': (_, { low, high }: Offsets) =>
    `offsets ${low} and ${high} are over 255 elements apart, and no ST64 form reaches both`,
  'different-format': () => 'their formats differ in component size or numeric type',
  'format-alignment': (_, offset: number, needed: number) =>
    `the merged format needs an offset that is a multiple of ${needed}, not ${offset}`,
  'cache-policy': () => 'their cache policies differ',
  'scaled-offset': () => 'their offsets are scaled by the size of the access, which a merge would change',
  'scalar-order': () => 'the narrower load has the lower offset, so the wider result would be a misaligned SGPR tuple',
  'status-result': ({ the }, setter: Instruction) =>
    `${the(setter)} sets \`tfe\` or \`lwe\`, and its status result would be lost`,
  gds: ({ the }, global: Instruction) => `${the(global)} accesses GDS`,
  'packed-d16': (_, { opcode }: Instruction) =>
    `with \`d16\` two channels of \`${opcode.name}\` share a register, so the merged result could not be split`,
  'image-data-size': ({ the }, misfit: Instruction) =>
    `the result of ${the(misfit)} is not one register for each channel of its \`dmask\``,
  'image-modifier': (_, name: string) => `they differ in \`${name}\``,
  dmask: (_, low: number, high: number) =>
    `\`dmask\` ${low} and ${high} are not two runs of channels, one after the other`,
  'strict-bounds': () =>
    'the module sets `amdgpu.tbuffer.oob.mode` to strict, and a merged access is out of bounds as a whole if a part is',
  'several-memory-operands': ({ the }, holder: Instruction) =>
    `${the(holder)} has several memory operands that cannot be combined`,
  'implicit-def': ({ the }, def: Operand) => `${the(def.parent)} also defines ${shown(def)}, which would be lost`,
  'may-alias': ({ the, access, partner }, other: Instruction, cause: AliasReason) => {
    const mover = access.id < partner.id === mayStore(access) ? 'it' : `that ${nounFor(partner)}`;
    return `${the(other)} may alias ${mover}, because ${ALIAS_REASONS[cause]}`;
  },
  'register-dependence': ({ the, access }, mention: RegisterOperand) =>
    `${the(mention.parent)} ${mention.isDef ? 'writes' : 'reads'} ${shown(mention)}, so the ${mayStore(access) ? 'earlier store cannot move down' : 'later load cannot move up'}`,
} satisfies Record<string, (scene: Scene, ...facts: never[]) => string>;

interface Offsets {
  readonly low: number;
  readonly high: number;
  readonly unit: number;
}

type Reason = keyof typeof REASONS;
type FactsOf<Name extends Reason> = Parameters<(typeof REASONS)[Name]> extends [unknown?, ...infer Facts] ? Facts : [];

export type OffsetFault =
  'same-offset' | 'unaligned-offset' | 'offset-gap' | 'offset-overlap' | 'offset-sign' | 'too-far-apart';

export function blocked<Name extends Reason>(reason: Name, ...facts: FactsOf<Name>): Blocker {
  const [first] = facts as readonly unknown[];
  const culprit = typeof first === 'object' && first !== null && 'span' in first ? first : undefined;
  return blocker(reason, culprit as Blocker['culprit'], (lineOf, parties) => {
    const [access, partner] = parties as [Instruction, Instruction];
    const the = (each: Instruction): string =>
      each === access ? `this ${nounFor(access)}` : `the ${nounFor(each)} on line ${lineOf(each)}`;
    const sentence = REASONS[reason] as (scene: Scene, ...facts: unknown[]) => string;
    return sentence({ access, partner, lineOf, the }, ...facts);
  });
}

function opcodesOf({ access, partner }: Scene): string {
  return `\`${access.opcode.name}\` and \`${partner.opcode.name}\``;
}

function nounFor(instruction: Instruction): string {
  if (instruction.isBundleHeader) return 'bundle';
  const plain = mayLoad(instruction) !== mayStore(instruction) && !instruction.isInlineAsm;
  return plain ? (mayLoad(instruction) ? 'load' : 'store') : `\`${instruction.opcode.name}\``;
}

function copyNote(a: Operand, b: Operand): string {
  return copiedFrom(a) === copiedFrom(b) ? ', and the pass does not look through a COPY' : '';
}

function copiedFrom(operand: Operand): string {
  const whole = operand.kind === 'register' && operand.subReg === undefined;
  const definition = whole ? operand.virtualRegister?.definition : undefined;
  const source = definition?.opcode.canonical === 'COPY' ? definition.register(1) : undefined;
  return operandName(source?.register.virtual ? source : operand);
}
