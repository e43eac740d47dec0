import assert from 'node:assert/strict';
import { checkFix, checkNoFix, checkRule } from '../../../support/checks';
import { EXEC } from '../../../support/fixture';

const COMBINE = /^Combine memory operands/;

const file = (...instructions: string[]) => `--- |
  define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
    %p4 = getelementptr i32, ptr addrspace(1) %p, i32 1
    ret void
  }
...
---
name: f
body: |
  bb.0:
    %0:vreg_64 = IMPLICIT_DEF
    %1:sgpr_64 = IMPLICIT_DEF
    ${instructions.join('\n    ')}`;
const wideLoad = (memory: string, policy = '0') =>
  `%2:vreg_64 = GLOBAL_LOAD_DWORDX2 %0, 0, ${policy}, ${EXEC} :: ${memory}`;
const read2 = (memory: string) => `%2:vreg_64 = DS_READ2_B32_gfx9 %0.sub0, 0, 1, 0, ${EXEC} :: ${memory}`;

describe('multi-mmo', () => {
  it("says what the file's release loses", () => {
    checkRule('multi-mmo', file(wideLoad('«(load (s32)), (load (s32))»')), {
      message: /LLVM 22 cannot tell it from other accesses to its base/,
    });
    const old = `%0:vreg_64 = IMPLICIT_DEF\n${wideLoad('«(load 4), (load 4)»', '0, 0, 0')}`;
    checkRule('multi-mmo', old, { llvm: '11', message: /LLVM 11 takes it to alias every access/ });
  });

  it('links an access that it aliases only for that', () => {
    const store = (offset: number) => `GLOBAL_STORE_DWORD %0, %0.sub0, ${offset}, 0, ${EXEC} :: (store (s32))`;
    const links = (offset: number) =>
      checkRule('multi-mmo', file(wideLoad('«(load (s32)), (load (s32))»'), store(offset)))[0]!.related.length;
    assert.equal(links(8), 1);
    assert.equal(links(4), 0);
  });

  it('leaves read2, LDS DMA and alternatives alone', () => {
    checkRule('multi-mmo', file(read2('(load (s32)), (load (s32))')));
    checkRule(
      'multi-mmo',
      file(
        `GLOBAL_LOAD_LDS_DWORD %0, 0, 0, implicit $m0, ${EXEC} :: (load (s16), addrspace 1), (store (s16), addrspace 3)`,
      ),
    );
    checkRule('multi-mmo', file(wideLoad('(load (s64) from %ir.p), (load (s64) from %ir.q)')));
  });

  it('combines pieces that lie end to end, from the lowest', () => {
    checkFix(COMBINE, {
      before: file(wideLoad('‸(load (s32) from %ir.p + 8), (load (s32) from %ir.p + 4, basealign 16) ; kept')),
      after: file(wideLoad('(load (s64) from %ir.p + 4, align 4, basealign 16) ; kept')),
    });
    checkFix(COMBINE, {
      before: file(wideLoad('‸(load (s32) from %ir.p, align 8), (load (s32) from %ir.p4)')),
      after: file(wideLoad('(load (s64) from %ir.p)')),
    });
  });

  it('has no fix where the pieces do not add up to one', () => {
    const unsound = [
      '(load (s32) from %ir.p), (load (s32) from %ir.q + 4)',
      '(load (s32) from %ir.p), (load (s32) from %ir.p + 8)',
      '(load (s32) from %ir.p), (load (s32))',
      '(load (s32)), (invariant load (s32))',
      '(volatile load (s32)), (volatile load (s32))',
      '(load (s32), addrspace 1), (load (s32), addrspace 4)',
      '(load (s32)), (load (s16))',
    ];
    for (const memory of unsound) {
      checkRule('multi-mmo', file(wideLoad(`«${memory}»`)));
      checkNoFix(COMBINE, file(wideLoad(`‸${memory}`)));
    }
  });
});

describe('mmo-too-small', () => {
  it('is fixed without claiming more alignment', () => {
    checkFix(/^Change the size to 8 bytes/, {
      before: file(wideLoad('(load ‸(s32) from %ir.p)')),
      after: file(wideLoad('(load (s64) from %ir.p, align 4)')),
    });
  });

  it('accepts what the compiler writes', () => {
    checkRule('mmo-too-small', file(read2('(load (s32))')));
    checkRule('mmo-too-small', file(read2('(load «(s16)»)')));
    checkRule('mmo-too-small', file('%2:sgpr_128 = S_LOAD_DWORDX4_IMM %1, 0, 0 :: (load (s96))'));
    checkRule('mmo-too-small', file('%2:sgpr_128 = S_LOAD_DWORDX4_IMM %1, 0, 0 :: (load «(s64)»)'));
    checkRule('mmo-too-small', file(wideLoad('(load unknown-size)')));
    checkRule('mmo-too-small', file(wideLoad('(load (p1))')));
  });
});

describe('mmo-address-space', () => {
  it('is fixed to the usual space of the encoding', () => {
    checkFix(/`addrspace 1`/, {
      before: file(wideLoad('(load (s64), addrspace ‸3)')),
      after: file(wideLoad('(load (s64), addrspace 1)')),
    });
  });

  it('accepts a space that is possible or not stated', () => {
    checkRule('mmo-address-space', file(wideLoad('(load (s64), addrspace 4)')));
    checkRule('mmo-address-space', file(read2('(load (s64) from %ir.p)')));
  });
});
