// Allocated functions with loops, bundles, calls and inline asm, on so few registers that most hazards arise.
import { catalogue } from '../../server/analysis/hazards/catalogue';
import type { OpcodeTest } from '../../server/analysis/hazards/model';
import { isWideShift } from '../../server/analysis/hazards/rows/shift';
import { bundledTarget } from '../../server/target/load';
import { NEWEST_RELEASE, type Opcode, type OperandSlot, type Subtarget, type Target } from '../../server/target/model';
import { Random } from './random';
import { functionDocument, instructionText } from './text';

export interface HazardTarget {
  readonly name: string;
  readonly mattr?: string;
}

export const HAZARD_TARGETS: readonly HazardTarget[] = [
  ...['tahiti', 'bonaire', 'gfx801', 'gfx900', 'gfx908', 'gfx90a', 'gfx942', 'gfx950'].map((name) => ({ name })),
  ...['gfx1010', 'gfx1030', 'gfx1100', 'gfx1150', 'gfx1200', 'gfx1250'].map((name) => ({ name })),
  { name: 'gfx1010', mattr: '+wavefrontsize64,-xnack' },
  { name: 'gfx1100', mattr: '+wavefrontsize64' },
];

/** By operand name, the texts to choose from. `s` stands for any SGPR that fits. */
type Choices = Readonly<Record<string, readonly (string | number)[]>>;

/** A weight, the opcodes, operands that are not simply vector registers and zeros, and the generations if limited. */
type Kind = readonly [weight: number, opcodes: RegExp, choices?: Choices, from?: number, to?: number];

/** A kind, for one subtarget. */
type Choice = readonly [readonly Opcode[], Choices];

const FORMATS = [0, 1, 2, 4];
const KINDS: readonly Kind[] = [
  [8, /^V_(?:MOV_B32|ADD_F32|MUL_F32)_e32$/, { src0: ['s', 'v', 'v', 'v'] }],
  [4, /^V_(?:RCP|SQRT)_F32_e32$/],
  [2, /^V_(?:FMA_F32|FMA_F64|DIV_FMAS_F32)_e64$/],
  [2, /^V_(?:CMP_EQ_U32_e(?:32|64)|ADD_CO_U32_e64)$/],
  [2, /^V_CMPX_EQ_U32_(?:nosdst_)?e(?:32|64)$/],
  [4, /^V_(?:CNDMASK_B32|ADDC_U32)_e(?:32|64)$/],
  [3, /^V_READ(?:FIRST)?LANE_B32$/, { src1: ['s', 1] }],
  [1, /^V_WRITELANE_B32$/, { src0: [1], src1: ['s'] }],
  [1, /^V_MOV_B32_dpp$/],
  [1, /^V_MOV_B32_sdwa$/, { dst_sel: [4, 6], src0_sel: [6] }, 8, 10],
  [1, /^V_PK_ADD_F16$/, { src0_modifiers: [0, 8] }],
  [1, /^V_CVT_(?:SR_FP8_F32|SCALEF32_(?:SR_)?PK_FP4_F32)_e64$/, { src2_modifiers: [0, 4, 8] }],
  [2, /^V_(?:DOT2_F32_F16|DOT4_I32_I8)$/],
  [2, /^V_PERMLANE(?:16_B32_e64|16_SWAP_B32_e32)$/, { src1: [0], src2: [0] }],
  [
    1,
    /^V_LSHLREV_B64_e64$/,
    { src0: ['$vgpr7', '$vgpr7', '$vgpr47', 'v'], vdst: ['v', '$vgpr6_vgpr7'], src1: ['v', '$vgpr6_vgpr7'] },
  ],
  [1, /^V_NOP_e32$/],
  [9, /^V_(?:MFMA|SMFMAC)_\w*[FI](?:32|64)_\d+X\w+_e64$/, { cbsz: FORMATS, blgp: FORMATS }],
  [5, /^V_ACCVGPR_(?:READ|WRITE)_B32_e64$/],
  [7, /^V_(?:WMMA|SWMMAC)_\w+_twoaddr(?:_w\d\d)?$/, { matrix_a_fmt: FORMATS, matrix_b_fmt: FORMATS }],
  [5, /^S_(?:MOV|AND)_B(?:32|64)$/],
  [4, /^S_MOV_B32$/, { sdst: ['$m0', '$m0', '$exec_lo', '$exec_lo', '$vcc_hi'] }],
  [2, /^S_[GS]ETREG_B32$/, { simm16: [1, 1, 2, 3, 20, 2051] }],
  [2, /^S_(?:SENDMSG|TTRACEDATA|MOVRELS_B32|RFE_B64|SETPRIO)$/, { simm16: [0, 1, 3] }],
  [3, /^(?:S_DENORM_MODE|GLOBAL_ATOMIC_FMAX)$/, {}, 10, 10],
  [2, /^V_(?:MFMA_F64_\w+|FMA_F64)_e64$/, {}, 9, 9],
  [2, /^S_NOP$/, { simm16: [0, 0, 1, 3, 7, 15] }],
  [1, /^S_WAITCNT$/, { simm16: [0, 127, 3952] }],
  [1, /^S_WAITCNT_(?:VS|LGKM)CNT$/, { sdst: ['$sgpr_null'], simm16: [0, 1] }],
  [1, /^S_WAITCNT_DEPCTR$/, { simm16: [0, 3999, 61855, 62367, 65411, 65437, 65438] }],
  [4, /^S_(?:BUFFER_)?LOAD_DWORD_IMM$/],
  [3, /^BUFFER_(?:LOAD_DWORD|STORE_DWORDX4)_OFFEN$/, { soffset: ['s', 0], offset: [0, 4] }, 6, 11],
  [3, /^BUFFER_(?:LOAD_DWORD|STORE_DWORDX4)_VBUFFER_OFFEN$/, {}, 12],
  [3, /^(?:FLAT|GLOBAL)_(?:LOAD_DWORD|STORE_DWORD(?:X4)?|ATOMIC_FMAX)$/],
  [1, /^(?:DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64|V_INTERP_P1_F32)$/],
  [1, /^BUFFER_LOAD_DWORD_LDS_OFFSET$/, {}, 9, 10],
  [2, /^DS_(?:READ|WRITE)_B32(?:_gfx9)?$/],
  [4, /^IMAGE_SAMPLE_C_B_CL_V1_V6_nsa_gfx10$/, { dmask: [1], dim: [2] }],
  [2, /^L?DS_PARAM_LOAD$/, { waitvdst: [0, 15], waitvsrc: [0, 1] }],
  [1, /^EXP$/],
];

const OTHER_LINES = [
  '$vgpr0 = IMPLICIT_DEF',
  'KILL $sgpr1',
  'INLINEASM &"", 1, 12, implicit-def early-clobber $vgpr1',
  '$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu',
];
const OWN_LINES: Readonly<Record<string, readonly string[]>> = {
  gfx900: ['$m0 = S_MOV_B32 0', '$vgpr0 = V_MOV_B32_e32 $lds_direct, implicit $exec'],
  gfx1250: ['$sgpr102 = S_MOV_B32 0', '$sgpr4 = S_MOV_B32 $src_flat_scratch_base_lo'],
};

/** An operand is one of the first so many registers that fit, in each file. */
const REGISTER_CHOICES = 3;

export class HazardGenerator {
  private readonly subtarget: Subtarget;
  private readonly kinds: Choice[];
  private readonly registers = new Map<string, string[]>();
  private random = new Random(0);

  constructor(private readonly processor: HazardTarget) {
    const target = bundledTarget('amdgpu', NEWEST_RELEASE) as Target;
    const subtarget = (this.subtarget = target.subtarget('amdgcn', processor.name, processor.mattr ?? ''));
    const otherWaveSize = subtarget.waveSize === 32 ? '_w64' : '_w32';
    this.kinds = KINDS.flatMap(([weight, pattern, choices = {}, from = 0, to = Infinity]) => {
      if (subtarget.generation < from || subtarget.generation > to) return [];
      const opcodes = namesMatching(target, pattern)
        .map((name) => target.opcode(name) as Opcode)
        .filter(
          (opcode) =>
            (subtarget.supports(opcode) ?? subtarget.hasEncoding(opcode)) && !opcode.name.includes(otherWaveSize),
        );
      return Array.from({ length: opcodes.length > 0 ? weight : 0 }, () => [opcodes, choices] as const);
    });
  }

  /** One function, as a YAML document. Its name holds the seed. */
  generate(seed: number): string {
    const random = (this.random = new Random(seed * HAZARD_TARGETS.length + HAZARD_TARGETS.indexOf(this.processor)));
    // A function has few kinds of instructions, among them the two of some hazard.
    const row = random.pick(catalogue(this.subtarget));
    const kinds = Array.from({ length: random.between(2, 6) }, () => random.pick(this.kinds));
    kinds.push(...this.kindsOf(row.later), ...('earlier' in row ? this.kindsOf(row.earlier) : []));
    // llc crashes on a shift in a bundle that also needs wait states.
    const bundles = kinds.every(([opcodes]) => !opcodes.some(isWideShift));
    const blockCount = random.pick([1, 1, 2, 3, 4, 6]);
    const lines: string[] = [];
    for (let block = 0; block < blockCount; block++) {
      lines.push(`bb.${block}:`);
      for (let left = blockCount === 1 ? random.between(8, 24) : random.between(0, 8); left > 0; left--) {
        const next = (): string => this.instruction(...random.pick(kinds));
        if (bundles && random.chance(6)) lines.push('BUNDLE {', `  ${next()}`, `  ${next()}`, '}');
        else lines.push(random.chance(8) ? this.otherLine() : next());
      }
      if (block === blockCount - 1) lines.push('S_ENDPGM 0');
      else if (random.chance(60)) lines.push(`S_CBRANCH_SCC1 %bb.${random.between(1, blockCount - 1)}, implicit $scc`);
      else if (random.chance(40)) lines.push(`S_BRANCH %bb.${random.between(1, blockCount - 1)}`);
    }
    return functionDocument(`seed_${seed}`, [], lines);
  }

  private kindsOf(test: OpcodeTest): Choice[] {
    const fitting = this.kinds.filter(([opcodes]) => opcodes.some(test));
    const picked = fitting.length === 0 ? [] : [this.random.pick(fitting), this.random.pick(fitting)];
    return picked.map(([opcodes, choices]) => [opcodes.filter(test), choices]);
  }

  private otherLine(): string {
    const own = OWN_LINES[this.processor.name];
    return this.random.pick(own !== undefined && this.random.chance(60) ? own : OTHER_LINES);
  }

  private instruction(opcodes: readonly Opcode[], choices: Choices): string {
    const opcode = this.random.pick(opcodes);
    const operands: string[] = [];
    for (const slot of opcode.slots) {
      const choice = String(this.random.pick(choices[slot.name ?? ''] ?? ['v']));
      operands.push(operands[slot.tiedTo] ?? (choice === 'v' || choice === 's' ? this.operand(slot, choice) : choice));
    }
    const extra: string[] = [];
    if (this.random.chance(8)) {
      // The parts of a tuple's copy name the whole tuple like this.
      const file = opcode.is.SALU ? 'sgpr' : opcode.is.MAI && this.random.chance(50) ? 'agpr' : 'vgpr';
      extra.push(`${this.random.pick(['implicit', 'implicit-def'])} $${file}0_${file}1_${file}2_${file}3`);
    }
    const memory = opcode.image === undefined ? '' : ' :: (load (s32))';
    return instructionText(opcode, operands, extra) + memory;
  }

  private operand(slot: OperandSlot, wanted: 'v' | 's'): string {
    const registerClass = this.subtarget.slotClass(slot);
    if (registerClass === undefined) return '0';
    const key = `${registerClass.name} ${wanted}`;
    let names = this.registers.get(key);
    if (names === undefined) {
      const all = registerClass.members().map(({ name }) => name);
      const first = (file: string): string[] => all.filter((name) => name.startsWith(file)).slice(0, REGISTER_CHOICES);
      const vectors = wanted === 'v' ? first('vgpr').concat(first('agpr')) : [];
      names = vectors.length > 0 ? vectors : first('sgpr').concat(all.filter((name) => /^vcc(?:_lo)?$/.test(name)));
      this.registers.set(key, names);
    }
    return `$${this.random.pick(names)}`;
  }
}

function namesMatching(target: Target, pattern: RegExp): string[] {
  return target.opcodeNames().filter((name) => pattern.test(name));
}
