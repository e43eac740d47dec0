import fc from 'fast-check';

/** A valid file with a little of everything, for tests that edit or mangle text. */
export const SAMPLE = `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s | FileCheck %s
# A comment with accents: déjà vu 😀
--- |
  @table = addrspace(1) global i32 0
  define amdgpu_kernel void @sum(ptr addrspace(1) %in, ptr addrspace(3) %tile) {
  entry:
    %slot = alloca i32, addrspace(5)
    br label %done
  done:
    ret void
  }
  define void @generic() { ret void }
  !0 = !{}
...
---
name: sum
tracksRegLiveness: true
registers:
  - { id: 0, class: vreg_64, preferred-register: '' }
stack:
  - { id: 0, name: slot, size: 4, alignment: 4 }
machineFunctionInfo:
  isEntryFunction: true
body: |
  bb.0.entry:
    successors: %bb.1(0x80000000)
    liveins: $vgpr0_vgpr1, $vgpr2, $vgpr3

    ; CHECK: GLOBAL_LOAD_DWORDX2
    %0 = COPY $vgpr0_vgpr1
    %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec :: (load (s32) from %ir.in, addrspace 1)
    %2:vgpr_32 = GLOBAL_LOAD_DWORD %0, 4, 0, implicit $exec :: (load (s32) from %ir.in + 4, addrspace 1) ; second
    %3:sreg_32 = S_MOV_B32 7
    %4:vgpr_32 = V_ADD_U32_e64 %3, %1, 0, implicit $exec
    %5:vreg_64 = REG_SEQUENCE %4, %subreg.sub0, %2, %subreg.sub1
    %6:vgpr_32 = V_MOV_B32_e32 %stack.0.slot, implicit $exec
    $vgpr4 = V_MOV_B32_e32 $vgpr2, implicit $exec
    $vgpr2 = V_MOV_B32_e32 $vgpr3, implicit $exec
    $vgpr3 = V_MOV_B32_e32 $vgpr4, implicit $exec
    S_BRANCH %bb.1

  bb.1.done:
    DS_WRITE_B32_gfx9 %6, %5.sub0, 0, 0, implicit $exec :: (store (s32) into %ir.tile, addrspace 3)
    DS_WRITE_B32_gfx9 %6, %5.sub1, 8, 0, implicit $exec :: (store (s32) into %ir.tile + 8, addrspace 3)
    BUNDLE {
      S_NOP 0 /* one wait state */
      S_NOP 1
    }
    S_ENDPGM 0
...
---
name: generic
body: |
  bb.0:
    %0:_(s32) = G_CONSTANT i32 1
    %1:_(p1) = G_GLOBAL_VALUE @table
    %2:_(<2 x s32>) = G_BUILD_VECTOR %0(s32), %0(s32)
    G_STORE %2(<2 x s32>), %1(p1) :: (store (<2 x s32>), addrspace 1)
...
`;

const FRAGMENTS = [
  ...[
    '\n',
    '\r',
    '\r\n',
    ' ',
    '\t',
    '%',
    '$',
    ',',
    '(',
    ')',
    '::',
    '=',
    '.',
    ':',
    '"',
    "'",
    '`',
    '{',
    '}',
    '[',
    '#',
    ';',
    '!',
    '<',
  ],
  ...[
    '/*',
    '*/',
    '---\n',
    '...\n',
    '--- |\n',
    'bb.9:\n',
    'body: |\n',
    '!DIExpression(',
    'é😀',
    '0',
    '64',
    '-1',
    '%1',
    'killed ',
  ],
  ...['undef ', 'implicit ', '.sub1', '$exec', '$noreg', '%bb.0', '99999999999999999999'],
];

interface Edit {
  at: number;
  removed: number;
  inserted: string;
}

export const arbitraryEdit: fc.Arbitrary<Edit> = fc.record({
  at: fc.noBias(fc.nat(1 << 20)),
  removed: fc.constantFrom(0, 0, 0, 1, 1, 2, 5, 40, 300),
  inserted: fc.oneof(
    fc.constant(''),
    fc.constantFrom(...FRAGMENTS),
    fc
      .tuple(fc.noBias(fc.nat(SAMPLE.length)), fc.nat(200))
      .map(([start, length]) => SAMPLE.slice(start, start + length)),
  ),
});

export function edited(text: string, { at, removed, inserted }: Edit) {
  const start = at % (text.length + 1);
  return text.slice(0, start) + inserted + text.slice(start + removed);
}

/** Seeded and quick. `FUZZ_RUNS` and `FUZZ_SEED` ask for a longer or another run. */
export function fuzzSettings(runs: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? runs) };
}
