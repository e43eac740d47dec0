// One case for each hazard, as llc 22 leaves it. `+` marks what its pass inserts.
export const E = 'implicit $exec';
const FP = `implicit $mode, ${E}`;

export const tuple = (file: string, first: number, count: number) =>
  `$${Array.from({ length: count }, (_, at) => `${file}gpr${first + at}`).join('_')}`;
const RSRC = tuple('s', 0, 4);
const [V4, V8, V16, A4, A16] = [
  tuple('v', 0, 4),
  tuple('v', 0, 8),
  tuple('v', 0, 16),
  tuple('a', 0, 4),
  tuple('a', 0, 16),
];

export const move = (to: string, from = '0') => `${to} = V_MOV_B32_e32 ${from}, ${E}`;
export const READ_LANE = `$sgpr4 = V_READFIRSTLANE_B32 $vgpr0, ${E}`;
export const BUFFER_LOAD = `$vgpr1 = BUFFER_LOAD_DWORD_OFFSET ${RSRC}, $sgpr4, 0, 0, 0, ${E}`;
export const MFMA_16_PASSES = `${V16} = V_MFMA_F32_32X32X2F32_vgprcd_e64 $vgpr20, $vgpr21, 0, 0, 0, 0, ${FP}`;
export const MASK_READ = `$vgpr0 = V_CNDMASK_B32_e64 0, $vgpr1, 0, $vgpr2, $sgpr2_sgpr3, ${E}`;
export const RCP = `$vgpr1 = V_RCP_F32_e32 $vgpr0, ${FP}`;
export const EXPORT = `EXP 0, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 1, ${E}`;
export const V_NOP = `V_NOP_e32 ${E}`;
export const depctr = (value: number) => `S_WAITCNT_DEPCTR ${value}`;
export const mfma = (
  result: string,
  a = '$vgpr20',
  accumulator = '0',
  form = result.startsWith('$v') ? '_vgprcd' : '',
) => `${result} = V_MFMA_F32_4X4X1F32${form}_e64 ${a}, $vgpr21, ${accumulator}, 0, 0, 0, ${FP}`;

const CMPX = `V_CMPX_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit-def $exec, ${E}`;
const CMPX_10 = `V_CMPX_EQ_U32_nosdst_e32 0, $vgpr0, implicit-def $exec, ${E}`;
const DPP = `$vgpr2 = V_MOV_B32_dpp $vgpr2, $vgpr1, 0, 15, 15, 0, ${E}`;
const M0 = '$m0 = S_MOV_B32 0';
const setreg = (id: number) => `S_SETREG_B32 $sgpr0, ${id}, implicit-def $mode, implicit $mode`;
const getreg = (id: number) => `$sgpr1 = S_GETREG_B32 ${id}, implicit $mode`;
const store = (data: string) => `GLOBAL_STORE_DWORD $vgpr30_vgpr31, ${data}, 0, 0, ${E}`;
const accRead = (from: string) => `$vgpr0 = V_ACCVGPR_READ_B32_e64 ${from}, ${E}`;
const accWrite = (to: string) => `${to} = V_ACCVGPR_WRITE_B32_e64 0, ${E}`;
const SWAP = `$vgpr0, $vgpr1 = V_PERMLANE16_SWAP_B32_e32 $vgpr0, $vgpr1, ${E}`;
const BIG = `${A16} = V_MFMA_F32_16X16X1F32_e64 $vgpr20, $vgpr21, ${tuple('a', 16, 16)}, 0, 0, 0, ${FP}`;
const DGEMM = `$vgpr0_vgpr1 = V_MFMA_F64_4X4X4F64_vgprcd_e64 $vgpr2_vgpr3, $vgpr2_vgpr3, 0, 0, 0, 0, ${FP}`;
const DOT = `$vgpr1 = V_DOT4_I32_I8 8, $vgpr0, 8, $vgpr0, 8, $vgpr0, 0, 0, 0, ${E}`;
const paramLoad = (wait: number) => `$vgpr1 = LDS_PARAM_LOAD 0, 0, ${wait}, implicit $m0, ${E}`;
const [F8, F16] = [tuple('v', 8, 8), tuple('v', 16, 8)];
const wmma11 = (result: string, a: string) =>
  `early-clobber ${result} = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, ${a}, 8, ${F8}, 8, ${result}, 0, 0, ${E}`;
const WMMA_1250 = `early-clobber ${V8} = V_WMMA_F32_16X16X32_F16_w32_twoaddr 8, ${F8}, 8, ${F8}, 8, ${V8}, 0, 0, 0, 0, ${E}`;
const addresses = [0, 1, 2, 3, 4, 5].map((at) => `$vgpr${at}`).join(', ');

/** The hazard, the processor with its features, and the lines. */
export const CASES: [name: string, target: string, ...lines: string[]][] = [
  ['valu-sgpr-smem', 'tahiti', READ_LANE, '+S_NOP 3', '$sgpr0 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0'],
  [
    'salu-sgpr-buffer-load',
    'tahiti',
    '$sgpr0 = S_MOV_B32 0',
    '+S_NOP 3',
    `$sgpr8 = S_BUFFER_LOAD_DWORD_IMM ${RSRC}, 0, 0`,
  ],
  ['valu-sgpr-vmem', 'gfx900', READ_LANE, '+S_NOP 4', BUFFER_LOAD],
  ['vgpr-dpp', 'gfx900', move('$vgpr1'), '+S_NOP 1', DPP],
  ['valu-exec-dpp', 'gfx900', CMPX, '+S_NOP 4', DPP],
  [
    'valu-vcc-div-fmas',
    'gfx900',
    CMPX,
    '+S_NOP 3',
    `$vgpr0 = V_DIV_FMAS_F32_e64 0, $vgpr1, 0, $vgpr2, 0, $vgpr3, 0, 0, implicit $mode, implicit $vcc, ${E}`,
  ],
  ['valu-lane-select', 'gfx900', READ_LANE, '+S_NOP 3', '$sgpr5 = V_READLANE_B32 $vgpr0, $sgpr4'],
  ['setreg-getreg', 'gfx900', setreg(1), '+S_NOP 1', getreg(1)],
  ['setreg-setreg', 'tahiti', setreg(1), '+S_NOP 0', setreg(2049)],
  ['setreg-rfe', 'gfx900', setreg(3), '+S_NOP 0', 'S_RFE_B64 $sgpr2_sgpr3'],
  ['m0-message', 'gfx803', M0, '+S_NOP 0', `S_SENDMSG 1, ${E}, implicit $m0`],
  ['m0-index', 'gfx900', M0, '+S_NOP 0', '$sgpr0 = S_MOVRELS_B32 $sgpr1, implicit $m0'],
  ['m0-lds-dma', 'gfx900', M0, '+S_NOP 0', `BUFFER_LOAD_DWORD_LDS_OFFSET ${RSRC}, 0, 0, 0, 0, ${E}, implicit $m0`],
  ['m0-lds-direct', 'gfx900', M0, '+S_NOP 0', move('$vgpr0', '$lds_direct')],
  ['wide-store-data', 'gfx942', `GLOBAL_STORE_DWORDX4 $vgpr8_vgpr9, ${V4}, 0, 0, ${E}`, '+S_NOP 1', move('$vgpr3')],
  ['trans-forward', 'gfx942', RCP, '+S_NOP 0', move('$vgpr2', '$vgpr1')],
  [
    'partial-write-forward',
    'gfx942',
    `$vgpr1 = V_MOV_B32_sdwa 0, $vgpr0, 0, 4, 0, 6, ${E}`,
    '+S_NOP 0',
    move('$vgpr2', '$vgpr1'),
  ],
  ['valu-sgpr-valu', 'gfx942', READ_LANE, '+S_NOP 1', move('$vgpr2', '$sgpr4')],
  ['valu-vgpr-readlane', 'gfx942', move('$vgpr0'), '+S_NOP 0', READ_LANE],
  ['valu-exec-lane', 'gfx942', CMPX, '+S_NOP 3', READ_LANE],
  ['cmpx-permlane-swap', 'gfx950', CMPX, '+S_NOP 3', SWAP],
  ['valu-permlane-swap', 'gfx950', move('$vgpr1'), '+S_NOP 1', SWAP],
  [
    'nsa-buffer',
    'gfx1010',
    `$vgpr8 = IMAGE_SAMPLE_C_B_CL_V1_V6_nsa_gfx10 ${addresses}, ${tuple('s', 0, 8)}, ${RSRC}, 1, 2, 0, 0, 0, 0, 0, 0, 0, ${E} :: (load (s32))`,
    '+S_NOP 0',
    `$vgpr9 = BUFFER_LOAD_DWORD_OFFSET ${RSRC}, 0, 4, 0, 0, ${E}`,
  ],
  [
    'fp-atomic-denorm-mode',
    'gfx1030',
    `GLOBAL_ATOMIC_FMAX $vgpr0_vgpr1, $vgpr2, 0, 0, ${E}`,
    '+S_NOP 2',
    'S_DENORM_MODE 0, implicit-def $mode, implicit $mode',
  ],
  [
    'smem-clause',
    'gfx900',
    '$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 0',
    '+S_NOP 0',
    '$sgpr2 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0',
  ],
  ['vmem-clause', 'gfx900', BUFFER_LOAD, '+S_NOP 0', store('$vgpr5')],
  ['valu-exec-mfma', 'gfx908', CMPX, '+S_NOP 3', mfma(A4)],
  ['valu-mfma-source', 'gfx90a', move('$vgpr20'), '+S_NOP 1', mfma(A4)],
  ['mfma-mfma-accumulator', 'gfx908', BIG, '+S_NOP 1', mfma(A4, '$vgpr20', A4)],
  ['mfma-mfma-accumulator', 'gfx942', mfma(V4), '+S_NOP 1', mfma(V4, '$vgpr20', V4)],
  ['mfma-mfma-source', 'gfx90a', mfma(V4), '+S_NOP 4', mfma(A4, '$vgpr0')],
  ['mfma-acc-read', 'gfx908', BIG, '+S_NOP 9', accRead('$agpr0')],
  ['mfma-acc-write', 'gfx908', BIG, '+S_NOP 6', accWrite('$agpr0')],
  ['mfma-accumulator-overwrite', 'gfx908', BIG, '+S_NOP 4', accWrite('$agpr16')],
  ['mfma-accumulator-overwrite', 'gfx90a', BIG, '+S_NOP 6', accWrite('$agpr16')],
  ['acc-write-use', 'gfx908', accWrite('$agpr0'), '+S_NOP 2', accRead('$agpr0')],
  ['acc-read-memory', 'gfx908', accRead('$agpr0'), '+S_NOP 1', store('$vgpr0')],
  ['valu-acc-memory', 'gfx908', move('$vgpr1'), accRead('$agpr0'), '+S_NOP 0', store('$vgpr1')],
  ['dot-read', 'gfx90a', DOT, '+S_NOP 2', move('$vgpr2', '$vgpr1')],
  ['dot-overwrite', 'gfx90a', DOT, '+S_NOP 2', move('$vgpr1')],
  ['dgemm-fma', 'gfx90a', DGEMM, '+S_NOP 1', `$vgpr8_vgpr9 = V_FMA_F64_e64 0, 0, 0, 0, 0, 0, 0, 0, ${FP}`],
  ['valu-dgemm-memory', 'gfx90a', move('$vgpr9'), DGEMM, '+S_NOP 0', store('$vgpr9')],
  ['mfma-valu-read', 'gfx90a', MFMA_16_PASSES, '+S_NOP 15', '+S_NOP 2', move('$vgpr20', '$vgpr0')],
  ['mfma-memory-read', 'gfx942', DGEMM, '+S_NOP 8', store('$vgpr0')],
  ['mfma-overwrite', 'gfx942', mfma(V4), '+S_NOP 3', move('$vgpr0')],
  ['vmem-scalar-write', 'gfx1010', BUFFER_LOAD, `+${depctr(65283)}`, '$sgpr4 = S_MOV_B32 0'],
  [
    'cmpx-permlane',
    'gfx1010',
    CMPX_10,
    `+${move('$vgpr1', 'killed $vgpr1')}`,
    `$vgpr2 = V_PERMLANE16_B32_e64 0, $vgpr1, 0, 0, 0, 0, $vgpr2, 0, ${E}`,
  ],
  [
    'smem-vector-write',
    'gfx1010',
    '$sgpr0 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0',
    '+$sgpr_null = S_MOV_B32 0',
    READ_LANE,
  ],
  ['exec-read-cmpx', 'gfx1010', '$sgpr0 = S_MOV_B32 $exec_lo', `+${depctr(65310)}`, CMPX_10],
  [
    'lds-branch-vmem',
    'gfx1010',
    `$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 0, 0, ${E}`,
    'S_BRANCH %bb.1',
    'bb.1:',
    '+S_WAITCNT_VSCNT undef $sgpr_null, 0',
    BUFFER_LOAD,
  ],
  ['vmem-lds-direct', 'gfx1100', store('$vgpr1'), `+${depctr(65411)}`, paramLoad(15)],
  [
    'partial-forwarding',
    'gfx1100 +wavefrontsize64',
    move('$vgpr0'),
    '$exec = S_MOV_B64 -1',
    move('$vgpr1'),
    `+${depctr(3999)}`,
    `$vgpr2 = V_ADD_U32_e32 $vgpr0, $vgpr1, ${E}`,
  ],
  ['trans-use', 'gfx1100', RCP, `+${depctr(3999)}`, move('$vgpr2', '$vgpr1')],
  ['trans-coexecution', 'gfx1250', RCP, `+${V_NOP}`, move('$vgpr0')],
  ['wmma-source', 'gfx1100', wmma11(V8, F8), `+${V_NOP}`, wmma11(F16, V8)],
  [
    'wmma-coexecution',
    'gfx1250',
    WMMA_1250,
    move('$vgpr30'),
    move('$vgpr31'),
    `+${V_NOP}`,
    `+${V_NOP}`,
    move('$vgpr8'),
  ],
  ['mask-write', 'gfx1100 +wavefrontsize64', MASK_READ, '$sgpr2 = S_MOV_B32 0', `+${depctr(65438)}`],
  ['export-priority', 'gfx1150', 'S_SETPRIO 2', EXPORT, '+S_SETPRIO 0', '+S_NOP 0', '+S_NOP 0', 'S_ENDPGM 0'],
  ['getreg-idle', 'gfx1250', `+${depctr(0)}`, getreg(2)],
  [
    'async-barrier-arrive',
    'gfx1250',
    `+${depctr(65411)}`,
    `DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 $vgpr1, 0, 0, implicit-def $asynccnt, implicit $asynccnt, ${E}`,
    `+${depctr(65411)}`,
  ],
  [
    'scratch-base',
    'gfx1250',
    '$sgpr102 = S_MOV_B32 0',
    `+${depctr(61854)}`,
    '$sgpr0 = S_MOV_B32 $src_flat_scratch_base_lo',
  ],
  ['setreg-mode', 'gfx1250', `+${V_NOP}`, `+${V_NOP}`, setreg(1)],
  // These change the later instruction; `-` marks it as it was.
  ['valu-lds-direct', 'gfx1100', move('$vgpr0', '$vgpr1'), move('$vgpr2'), `-${paramLoad(15)}`, `+${paramLoad(1)}`],
  [
    'shift64-high-register',
    'gfx90a',
    `-$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $vgpr7, $vgpr2_vgpr3, ${E}`,
    `+${move('$vgpr0', '$vgpr7')}`,
    `+$vgpr0_vgpr1 = V_LSHLREV_B64_e64 killed $vgpr0, $vgpr2_vgpr3, ${E}`,
  ],
];

/** A body from marked lines, as it is before or after the pass. */
export function bodyOf(lines: readonly string[], side: 'before' | 'after') {
  const kept = lines
    .filter((line) => !line.startsWith(side === 'before' ? '+' : '-'))
    .map((line) => line.replace(/^[+-]/, ''));
  return ['bb.0:', ...kept.map((line) => (/^‸?bb\./.test(line) ? line : `  ${line}`))].join('\n');
}

export function optionsFor(target: string) {
  const [cpu, mattr] = target.split(' ');
  return { cpu, mattr, header: 'tracksRegLiveness: false', options: { stage: 'finished' } };
}
