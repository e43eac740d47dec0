import { counted } from '../../../shared/counted';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { Rule } from '../rule';
import { slotLabel } from '../wording';

/** Before this, an odd number of packed halves was rounded down. */
const HALVES_ROUNDED_UP_SINCE = 17;
const GATHERED_VALUES = 4;

export const imageResultSize: Rule = {
  code: 'image-result-size',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'An image load returns more dwords than its result register holds.',
    why: 'It returns a value for each bit of `dmask`, or four for a gather. Packed `d16` values share dwords, and `tfe` or `lwe` adds one.',
    bad: 'liveins: $vgpr0\n%0:sgpr_256 = IMPLICIT_DEF\n%1:vgpr_32 = IMAGE_LOAD_V1_V1 $vgpr0, %0, «3», 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s64))',
    good: 'liveins: $vgpr0\n%0:sgpr_256 = IMPLICIT_DEF\n%1:vreg_64 = IMAGE_LOAD_V2_V1 $vgpr0, %0, 3, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s64))',
  },
  appliesTo: ({ is }) => (is.MIMG || is.VIMAGE || is.VSAMPLE) && !is.mayStore,
  checkInstruction(context, instruction) {
    const { opcode } = instruction;
    const mask = instruction.operand('dmask');
    const slot = instruction.register('vdata')?.slot;
    const bits = slot && context.subtarget.slotClass(slot)?.bits;
    if (mask?.kind !== 'immediate' || bits === undefined) return;

    const values = opcode.is.gather4 ? GATHERED_VALUES : countBits(mask.value);
    const packed = instruction.field('d16') !== 0 && !context.subtarget.has('unpacked-d16-vmem');
    const round = context.target.release >= HALVES_ROUNDED_UP_SINCE ? Math.ceil : Math.floor;
    const status = instruction.field('tfe') !== 0 || instruction.field('lwe') !== 0;
    const needed = (packed ? round(values / 2) : values) + Number(status);
    if (needed * DWORD_BITS <= bits) return;

    const wider = opcode.image?.variant(opcode.image.encoding, needed, opcode.image.addressDwords);
    context.report(
      mask.span,
      `${slotLabel(mask)} asks for ${counted(values, packed ? 'packed value' : 'value')}${status ? ' besides the status of `tfe` or `lwe`' : ''}: ` +
        `${needed} dwords, but \`vdata\` holds ${bits / DWORD_BITS}${wider === undefined ? '' : `; ${wider.name} has room`}`,
    );
  },
};

function countBits(value: bigint): number {
  let count = 0;
  for (let rest = BigInt.asUintN(64, value); rest !== 0n; rest &= rest - 1n) count++;
  return count;
}
