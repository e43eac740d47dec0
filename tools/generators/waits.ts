// Allocated functions with branches, loops and every family of access, for `si-insert-waitcnts`.
import { encodeCounts, waitOpcode, type Counts } from '../../server/target/amdgpu/counters';
import { bundledTarget } from '../../server/target/load';
import { NEWEST_RELEASE, type Opcode, type OperandSlot, type Subtarget, type Target } from '../../server/target/model';
import { PROCESSORS, type Processor } from './builder';
import { Random } from './random';
import { explicitOperands, functionDocument, instructionText } from './text';

export const WAIT_PROCESSORS: readonly Processor[] = [
  ...PROCESSORS,
  { name: 'gfx942', generation: 9 },
  { name: 'gfx1150', generation: 11 },
  { name: 'gfx1250', generation: 12 },
];

/** Each is a list of opcodes, of which a processor has some. Those that are listed twice come up more often. */
const FAMILIES = [
  'V_MOV_B32_e32 V_AND_B32_e32 V_ADD_F32_e32 V_CMP_EQ_U32_e32 V_READFIRSTLANE_B32',
  'V_MOV_B32_e32 V_AND_B32_e32 S_MOV_B32 S_MOV_B64 S_ADD_U32 S_CSELECT_B32',
  'GLOBAL_LOAD_DWORD GLOBAL_LOAD_DWORDX2 GLOBAL_LOAD_DWORD_SADDR GLOBAL_LOAD_SHORT_D16 BUFFER_LOAD_DWORD_OFFEN',
  'GLOBAL_STORE_DWORD BUFFER_STORE_DWORD_OFFEN SCRATCH_STORE_DWORD SCRATCH_LOAD_DWORD GLOBAL_ATOMIC_ADD BUFFER_ATOMIC_ADD_OFFEN_RTN',
  'FLAT_LOAD_DWORD FLAT_STORE_DWORD FLAT_ATOMIC_ADD_RTN',
  'DS_READ_B32 DS_READ_B64 DS_WRITE_B32 DS_ADD_RTN_U32 DS_SWIZZLE_B32',
  'S_LOAD_DWORD_IMM S_LOAD_DWORDX2_IMM S_BUFFER_LOAD_DWORD_IMM',
  'IMAGE_LOAD_V1_V1 IMAGE_SAMPLE_V1_V1 IMAGE_LOAD_V1_V1_gfx10 IMAGE_SAMPLE_V1_V1_gfx10 IMAGE_LOAD_V1_V1_gfx11 IMAGE_SAMPLE_V1_V1_gfx11 IMAGE_LOAD_V1_V1_gfx12 IMAGE_SAMPLE_V1_V1_gfx12',
  'EXP LDS_PARAM_LOAD DS_PARAM_LOAD V_INTERP_P10_F32_inreg_fake16 V_INTERP_P10_F32_inreg V_CMPX_EQ_U32_e32',
  'S_BARRIER S_SENDMSG S_SENDMSG_RTN_B32 S_BARRIER_SIGNAL_ISFIRST_IMM S_BARRIER_WAIT S_MEMTIME S_STORE_DWORD_IMM S_PREFETCH_DATA',
  'BUFFER_WBINVL1 BUFFER_GL0_INV BUFFER_INV GLOBAL_INV GLOBAL_WB BUFFER_LOAD_DWORD_LDS_OFFEN GLOBAL_LOAD_LDS_DWORD DS_GWS_INIT GLOBAL_PREFETCH_B8',
];
const OLD_WAITS = 'S_WAITCNT S_WAITCNT S_WAITCNT_soft S_WAITCNT_soft';
const SPLIT_WAITS =
  'S_WAIT_LOADCNT S_WAIT_LOADCNT_soft S_WAIT_DSCNT S_WAIT_DSCNT_soft S_WAIT_STORECNT_soft S_WAIT_KMCNT S_WAIT_LOADCNT_DSCNT S_WAIT_STORECNT_DSCNT';
const IMMEDIATES: Readonly<Record<string, readonly number[]>> = {
  dmask: [1],
  tgt: [0, 12, 32],
  waitexp: [7, 7, 1],
  en: [15],
};
const LOW_REGISTER = /^[sv]gpr\d+(?:_[sv]gpr\d+)*$/;
const REGISTER_COUNT = 10;

/** One function, as a YAML document. With `hasWaits`, it has hard and soft waits of its own. */
export function generateWaitFunction(processor: Processor, seed: number, { hasWaits }: { hasWaits: boolean }): string {
  const random = new Random(seed * WAIT_PROCESSORS.length + WAIT_PROCESSORS.indexOf(processor));
  const subtarget = (bundledTarget('amdgpu', NEWEST_RELEASE) as Target).subtarget('amdgcn', processor.name, '');
  const writer = new InstructionWriter(random, subtarget);
  const isEntry = random.chance(70);
  const families = [FAMILIES[0], ...Array.from({ length: random.between(2, 5) }, () => random.pick(FAMILIES))];
  const opcodes = families.map((names) => writer.available(names as string)).filter(({ length }) => length > 0);
  const blockCount = random.between(1, 5);
  const lines: string[] = [];
  for (let block = 0; block < blockCount; block++) {
    const code = Array.from({ length: random.between(1, 8) }, () =>
      hasWaits && random.chance(8)
        ? writer.wait()
        : random.chance(2)
          ? writer.call()
          : writer.write(random.pick(random.pick(opcodes))),
    );
    if (block === blockCount - 1) code.push(isEntry ? 'S_ENDPGM 0' : 'SI_RETURN');
    else if (random.chance(60)) code.push(writer.branch(random.between(1, blockCount - 1)));
    lines.push(`bb.${block}:`, ...code);
  }
  return functionDocument(`seed_${seed}`, [`machineFunctionInfo: { isEntryFunction: ${isEntry} }`], lines);
}

/** Fills an opcode's operands from the tables, with so few registers that instructions often share one. */
class InstructionWriter {
  constructor(
    private readonly random: Random,
    private readonly subtarget: Subtarget,
  ) {}

  available(names: string): Opcode[] {
    const { subtarget } = this;
    const opcodes = names.split(' ').flatMap((name) => subtarget.target.opcode(name) ?? []);
    return opcodes.filter((opcode) => subtarget.supports(opcode) === true && this.hasImageEncoding(opcode));
  }

  write(opcode: Opcode): string {
    const operands = explicitOperands(opcode, (slot) => this.operand(slot, opcode));
    return instructionText(opcode, operands) + this.memory(opcode);
  }

  wait(): string {
    const { random, subtarget } = this;
    const count = (): number | undefined => random.pick([0, 0, 1, 2, undefined]);
    if (subtarget.generation >= 10 && subtarget.generation < 12 && random.chance(25))
      return `S_WAITCNT_VSCNT${random.pick(['', '_soft'])} undef $sgpr_null, 0`;
    const name = random.pick((subtarget.generation >= 12 ? SPLIT_WAITS : OLD_WAITS).split(' '));
    const wait = waitOpcode(subtarget.target.opcode(name) as Opcode);
    const counts: Counts = { load: count() ?? 0, ds: count() ?? 1, store: 0, km: 0, exp: count() };
    if (wait?.form === 'packed') counts[random.pick(['load', 'ds', 'exp'] as const)] = undefined;
    return `${name} ${wait && encodeCounts(wait, counts, subtarget)}`;
  }

  call(): string {
    return '$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu, implicit $vgpr0';
  }

  branch(block: number): string {
    const [opcode, flag] = this.random.pick([
      ['S_CBRANCH_SCC1', 'scc'],
      ['S_CBRANCH_VCCNZ', 'vcc'],
    ]);
    return `${opcode} %bb.${block}, implicit $${flag}`;
  }

  private operand(slot: OperandSlot, { name }: Opcode): string {
    const members = this.subtarget.slotClass(slot)?.members() ?? [];
    const low = members.filter(
      (register) => register.hardwareIndex < REGISTER_COUNT && LOW_REGISTER.test(register.name),
    );
    const vector = low.filter(({ file }) => file === 'vgpr');
    if (low.length > 0) return `$${this.random.pick(vector.length > 0 ? vector : low).name}`;
    return String(this.random.pick(name === 'S_SENDMSG' ? [1, 3] : (IMMEDIATES[slot.name ?? ''] ?? [0])));
  }

  private memory({ is, name, image }: Opcode): string {
    if (name.includes('_LDS_') && is.mayLoad) return ' :: (load (s32), addrspace 1), (store (s32), addrspace 3)';
    const access = [is.mayLoad && 'load', is.mayStore && 'store'].filter(Boolean).join(' ');
    const isAccess = is.DS || is.FLAT || is.MUBUF || is.SMRD;
    if (image === undefined && (access === '' || !isAccess || this.random.chance(30))) return '';
    const isGeneric = is.FLAT && !is.flatGlobal && !is.flatScratch;
    const space = is.DS ? 3 : is.flatScratch ? 5 : isGeneric ? this.random.pick([0, 0, 1, 3]) : 1;
    return ` :: (${access} (s32), addrspace ${space})`;
  }

  private hasImageEncoding({ image }: Opcode): boolean {
    const { generation } = this.subtarget;
    if (image === undefined) return true;
    return !this.subtarget.has('gfx90a-insts') && image.encoding === (generation < 10 ? 'gfx6' : `gfx${generation}`);
  }
}
