// Blockers in words.
import { ALIAS_REASONS } from '../../analysis/memory/alias';
import { mayLoad, mayStore } from '../../ir/effects';
import { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import type { Subtarget } from '../../target/model';
import { shown } from '../../verify/wording';
import { describeLabel } from '../common/labels';
import type { LineOf, NearMiss } from '../pass';
import type { BarrierCause, Blocker } from './blockers';
import { MERGE_TITLE } from './opportunities';

interface Scene {
  readonly access: Instruction;
  readonly partner: Instruction;
  readonly subtarget: Subtarget;
  readonly lineOf: LineOf;
}

const BARRIER_CAUSES: Readonly<Record<BarrierCause, string>> = {
  'side-effects': 'has side effects',
  call: 'is a call',
  'no-memory-operand': 'has no memory operand',
  volatile: 'is volatile',
  atomic: 'is atomic',
};

export function toNearMiss(
  blocker: Blocker,
  access: Instruction,
  partner: Instruction,
  subtarget: Subtarget,
): NearMiss {
  const culprit = 'culprit' in blocker ? blocker.culprit : partner;
  return {
    kind: 'blocked',
    reason: blocker.reason,
    span: access.opcodeSpan,
    culprit: culprit instanceof Instruction ? culprit.opcodeSpan : culprit.span,
    title: MERGE_TITLE,
    explain: (lineOf) =>
      `not merged with line ${lineOf(partner)}: ${describe(blocker, { access, partner, subtarget, lineOf })}`,
  };
}

function describe(blocker: Blocker, { access, partner, subtarget, lineOf }: Scene): string {
  const the = (instruction: Instruction): string =>
    instruction === access ? `this ${nounFor(access)}` : `the ${nounFor(instruction)} on line ${lineOf(instruction)}`;
  const opcodes = `\`${access.opcode.name}\` and \`${partner.opcode.name}\``;
  const mover = access.id < partner.id === mayStore(access) ? 'it' : `that ${nounFor(partner)}`;
  switch (blocker.reason) {
    case 'optnone':
      return 'the function is `optnone`';
    case 'pass-disabled':
      return 'the feature `load-store-opt` is turned off';
    case 'base-redefined':
      return `line ${lineOf(blocker.culprit)} writes ${shown(blocker.base)}, so their offsets are not from one base`;
    case 'opcode':
      return `the pass does not merge \`${blocker.culprit.opcode.name}\``;
    case 'bundled':
      return `${the(blocker.culprit)} is in a bundle`;
    case 'ordered-access':
      return `${the(blocker.culprit)} ${BARRIER_CAUSES[blocker.cause]}${blocker.cause === 'no-memory-operand' ? ', so it counts as volatile' : ''}`;
    case 'barrier':
      if (blocker.cause === 'no-memory-operand' && (mayStore(access) || mayStore(blocker.culprit))) {
        return `${the(blocker.culprit)} may alias it, because it has no memory operand`;
      }
      return `nothing moves past ${the(blocker.culprit)}, because it ${BARRIER_CAUSES[blocker.cause]}`;
    case 'different-block':
      return 'they are in different blocks';
    case 'swizzled':
      return `${the(blocker.culprit)} is swizzled`;
    case 'labelled':
      return describeLabel(blocker.culprit, lineOf(blocker.culprit));
    case 'unknown-format':
      return `format ${blocker.culprit.field('format')} of ${the(blocker.culprit)} is not made of 8-, 16- or 32-bit components of one type`;
    case 'unsupported-address':
      return `the address has ${shown(blocker.culprit)}, and only virtual registers and immediates are compared`;
    case 'different-family':
      return `${opcodes} are different kinds of access`;
    case 'different-address':
      return `\`${blocker.other.slot?.name}\` is ${shown(blocker.other)} here and ${shown(blocker.culprit)} there${copyNote(blocker.other, blocker.culprit)}`;
    case 'ds-data':
      return `a write2 needs its data in virtual VGPRs, which ${shown(blocker.culprit)} is not`;
    case 'not-neighbours':
      return `only neighbours in ${access.opcode.image ? 'program' : 'offset'} order are tried, and ${the(blocker.culprit)} comes between them`;
    case 'already-paired':
      return `one of them pairs with ${the(blocker.culprit)} first, and a DS pair grows no further`;
    case 'pairing-order':
      return 'another merge comes first, and the pass does not go back to them';
    case 'different-subfamily':
      return `${opcodes} differ in ${access.opcode.is.DS ? 'element size or encoding' : access.opcode.image ? 'their operation' : 'addressing mode'}`;
    case 'no-such-width':
      return `the merged ${nounFor(access)} would have ${blocker.width} dwords, and ${subtarget.label} has none of that width`;
    case 'missing-opcode':
      return `LLVM ${subtarget.target.release} has no \`${blocker.name}\` that fits`;
    case 'same-offset':
      return `both are at offset ${blocker.low}`;
    case 'unaligned-offset':
      return `offsets ${blocker.low} and ${blocker.high} are not both multiples of ${blocker.unit}`;
    case 'offset-gap':
      return `the accesses at offsets ${blocker.low} and ${blocker.high} leave a gap`;
    case 'offset-overlap':
      return `the accesses at offsets ${blocker.low} and ${blocker.high} overlap`;
    case 'offset-sign':
      return `offsets are compared as unsigned numbers, so ${blocker.high} does not follow ${blocker.low}`;
    case 'too-far-apart':
      return `offsets ${blocker.low} and ${blocker.high} are over 255 elements apart, and no ST64 form reaches both`;
    case 'different-format':
      return 'their formats differ in component size or numeric type';
    case 'format-alignment':
      return `the merged format needs an offset that is a multiple of ${blocker.needed}, not ${blocker.low}`;
    case 'cache-policy':
      return 'their cache policies differ';
    case 'scaled-offset':
      return 'their offsets are scaled by the size of the access, which a merge would change';
    case 'scalar-order':
      return 'the narrower load has the lower offset, so the wider result would be a misaligned SGPR tuple';
    case 'status-result':
      return `${the(blocker.culprit)} sets \`tfe\` or \`lwe\`, and its status result would be lost`;
    case 'gds':
      return `${the(blocker.culprit)} accesses GDS`;
    case 'packed-d16':
      return 'with `d16` two channels share a register, so the merged result could not be split';
    case 'image-data-size':
      return `the result of ${the(blocker.culprit)} is not one register for each channel of its \`dmask\``;
    case 'image-modifier':
      return `they differ in \`${blocker.name}\``;
    case 'dmask':
      return `\`dmask\` ${blocker.low} and ${blocker.high} are not two runs of channels, one after the other`;
    case 'strict-bounds':
      return 'the module sets `amdgpu.tbuffer.oob.mode` to strict, and a merged access is out of bounds as a whole if a part is';
    case 'several-memory-operands':
      return `${the(blocker.culprit)} has several memory operands that cannot be combined`;
    case 'implicit-def':
      return `${the(blocker.culprit.parent)} also defines ${shown(blocker.culprit)}, which would be lost`;
    case 'may-alias':
      return `${the(blocker.culprit)} may alias ${mover}, because ${ALIAS_REASONS[blocker.cause]}`;
    case 'register-dependence':
      return `${the(blocker.culprit.parent)} ${blocker.culprit.isDef ? 'writes' : 'reads'} ${shown(blocker.culprit)}, so the ${mayStore(access) ? 'earlier store cannot move down' : 'later load cannot move up'}`;
  }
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
