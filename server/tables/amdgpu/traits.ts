// Translates AMDGPU's target flags, whose bits move between releases, to traits.
import type { OpcodeTrait } from '../../target/model';
import type { Dump, DumpedOpcode } from '../dump';

/** A trait, an opcode that has it, and its bit from each listed release on. The witness proves the bit. */
const BITS: readonly (readonly [OpcodeTrait, witness: RegExp, bitFromRelease: Readonly<Record<number, number>>])[] = [
  ['SALU', /^S_MOV_B32$/, { 8: 0 }],
  ['VALU', /^V_MOV_B32_e32$/, { 8: 1 }],
  ['SOP1', /^S_MOV_B32$/, { 8: 2 }],
  ['SOP2', /^S_AND_B32$/, { 8: 3 }],
  ['SOPC', /^S_CMP_EQ_U32$/, { 8: 4 }],
  ['SOPK', /^S_MOVK_I32$/, { 8: 5 }],
  ['SOPP', /^S_NOP$/, { 8: 6 }],
  ['VOP1', /^V_MOV_B32_e32$/, { 8: 7 }],
  ['VOP2', /^V_ADD_F32_e32$/, { 8: 8 }],
  ['VOPC', /^V_CMP_EQ_U32_e32$/, { 8: 9 }],
  ['VOP3', /^V_ADD_F32_e64$/, { 8: 10 }],
  ['VOP3P', /^V_PK_ADD_F16$/, { 8: 12 }],
  ['VINTRP', /^V_INTERP_P1_F32$/, { 8: 13 }],
  ['SDWA', /^V_ADD_F32_sdwa$/, { 8: 14 }],
  ['DPP', /^V_ADD_F32_dpp$/, { 8: 15 }],
  ['TRANS', /^V_RCP_F32_e32$/, { 12: 16 }],
  ['MUBUF', /^BUFFER_LOAD_DWORD_OFFEN$/, { 8: 16, 12: 17 }],
  ['MTBUF', /^TBUFFER_LOAD_FORMAT_X_OFFEN$/, { 8: 17, 12: 18 }],
  ['SMRD', /^S_LOAD_DWORD_IMM$/, { 8: 18, 12: 19 }],
  ['MIMG', /^IMAGE_LOAD_V1_V1$/, { 8: 19, 12: 20 }],
  ['VIMAGE', /^IMAGE_LOAD_V1_V1_gfx12$/, { 18: 21 }],
  ['VSAMPLE', /^IMAGE_SAMPLE_V1_V1_gfx12$/, { 18: 22 }],
  ['EXP', /^EXP$/, { 8: 20, 12: 21, 18: 23 }],
  ['FLAT', /^FLAT_LOAD_DWORD$/, { 8: 21, 12: 22, 18: 24 }],
  ['DS', /^DS_READ_B32$/, { 8: 22, 12: 23, 18: 25 }],
  ['LDSDIR', /^LDS_PARAM_LOAD$/, { 15: 26, 18: 28 }],
  ['VINTERP', /^V_INTERP_P10_F32_inreg$/, { 15: 27, 18: 29 }],
  ['VOPD3', /^V_DUAL_.*_e96_/, { 21: 30 }],
  ['vmCount', /^FLAT_LOAD_DWORD$/, { 8: 32 }],
  ['expCount', /^EXP$/, { 8: 33 }],
  ['lgkmCount', /^DS_READ_B32$/, { 8: 34 }],
  ['gather4', /^IMAGE_GATHER4_V4_V2$/, { 8: 37 }],
  ['scalarStore', /^S_STORE_DWORD_IMM$/, { 8: 39 }],
  ['fixedSize', /^S_CMP_EQ_U32$|^S_SET_GPR_IDX_ON$|^SI_|^V_MAD[AM]K/, { 8: 40 }],
  ['opSel', /^V_MAD_U32_U16/, { 8: 42 }],
  ['fpClamp', /^V_ADD_F32_e64$/, { 8: 45 }],
  ['intClamp', /^V_MAD_U32_U24/, { 8: 46 }],
  ['clampLo', /^V_PK_ADD_F16$/, { 8: 47 }],
  ['clampHi', /^V_PK_ADD_F16$/, { 8: 48 }],
  ['packed', /^V_PK_ADD_F16$/, { 8: 49 }],
  ['d16Buffer', /^BUFFER_LOAD_FORMAT_D16_X_OFFEN$/, { 8: 50 }],
  ['flatGlobal', /^GLOBAL_LOAD_DWORD$/, { 12: 51 }],
  ['MAI', /^V_MFMA_F32_4X4X1F32/, { 9: 54 }],
  ['DOT', /^V_DOT2_F32_F16$/, { 10: 55 }],
  ['flatScratch', /^SCRATCH_LOAD_DWORD$/, { 12: 56 }],
  ['atomicNoReturn', /^FLAT_ATOMIC_ADD$/, { 13: 57 }],
  ['atomicReturn', /^FLAT_ATOMIC_ADD_RTN$/, { 13: 58 }],
  ['WMMA', /^V_WMMA_F32_16X16X16_F16/, { 15: 59 }],
  ['GWS', /^DS_GWS_INIT$/, { 18: 62 }],
  ['SWMMAC', /^V_SWMMAC_/, { 18: 63 }],
];

/** LLVM's own predicates, by function. */
const TESTS: Readonly<Record<string, OpcodeTrait>> = {
  isTrue16Inst: 'true16',
  isVOPD: 'VOPD',
};

const ATOMIC = /^(T?BUFFER|FLAT|GLOBAL|IMAGE|S|S_BUFFER)_ATOMIC_/;
const DS_ATOMIC = /^DS_(ADD|R?SUB|INC|DEC|MIN|MAX|AND|X?OR|MSKOR|CMPST|WRXCHG2?(ST64)?|WRAP|CONDXCHG32)_(?!SRC2)/;

/** What an opcode's name tells, in a release with no bit or predicate for the trait. */
const DERIVED: readonly (readonly [OpcodeTrait, holds: (opcode: DumpedOpcode) => boolean])[] = [
  ['spill', ({ name }) => /^SI_(BLOCK_)?SPILL_\w+_(SAVE|RESTORE)$/.test(name)],
  ['TRANS', ({ name }) => /^V_(EXP|LOG|RCP|RSQ|SQRT|SIN|COS)_/.test(name)],
  ['flatGlobal', ({ name }) => name.startsWith('GLOBAL_')],
  ['flatScratch', ({ name }) => name.startsWith('SCRATCH_')],
  ['DOT', ({ name }) => name.startsWith('V_DOT')],
  ['GWS', ({ name }) => name.startsWith('DS_GWS_')],
  ['atomicReturn', ({ name, defCount }) => (ATOMIC.test(name) || DS_ATOMIC.test(name)) && defCount > 0],
  ['atomicNoReturn', ({ name, defCount }) => (ATOMIC.test(name) || DS_ATOMIC.test(name)) && defCount === 0],
  ['scalarBuffer', ({ name }) => name.startsWith('S_BUFFER_')],
  ['VOPD', ({ name }) => name.startsWith('V_DUAL_')],
  ['mac', ({ name }) => /^V_(F?MAC|PK_FMAC|DOT\dC)_/.test(name)],
];

export function amdgpuTraits(dump: Dump, doubt: (message: string) => void): OpcodeTrait[][] {
  const masks = traitMasks(dump, doubt);
  const tested = new Set(dump.opcodes.flatMap(({ tests = [] }) => tests.map((test) => TESTS[test])));
  const derived = DERIVED.filter(([trait]) => !masks.has(trait) && !tested.has(trait));
  const flagged = new Map<string, OpcodeTrait[]>();
  for (const flags of new Set(dump.opcodes.map(({ targetFlags }) => targetFlags)))
    flagged.set(
      flags,
      [...masks].filter(([, mask]) => (BigInt(flags) & mask) !== 0n).map(([trait]) => trait),
    );
  return dump.opcodes.map((opcode, id) =>
    id < dump.targetIndependentCount
      ? []
      : [
          ...(flagged.get(opcode.targetFlags) ?? []),
          ...(opcode.tests ?? []).flatMap((test) => TESTS[test] ?? []),
          ...derived.filter(([, holds]) => holds(opcode)).map(([trait]) => trait),
        ],
  );
}

function traitMasks({ release, opcodes }: Dump, doubt: (message: string) => void): Map<OpcodeTrait, bigint> {
  const masks = new Map<OpcodeTrait, bigint>();
  for (const [trait, witness, bitFromRelease] of BITS) {
    const bit = Object.entries(bitFromRelease).findLast(([first]) => Number(first) <= release)?.[1];
    if (bit === undefined) continue;
    const mask = 1n << BigInt(bit);
    if (opcodes.some(({ name, targetFlags }) => witness.test(name) && (BigInt(targetFlags) & mask) !== 0n))
      masks.set(trait, mask);
    else doubt(`bit ${bit} of the target flags does not seem to mean ${trait}`);
  }
  return masks;
}
