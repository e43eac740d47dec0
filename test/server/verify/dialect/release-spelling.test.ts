import assert from 'node:assert/strict';
import { checkClean, checkFix, checkRule } from '../../../support/checks';

const read = (memory: string) => `$vgpr0 = DS_READ_B32_gfx9 undef $vgpr1, 0, 0, implicit $exec :: (${memory})`;

describe('release-spelling', () => {
  for (const [fixture, llvm, severity] of [
    ['«fpexcept» S_NOP 0', '22', 'error'],
    ['«inbounds» S_NOP 0', '21', 'warning'],
    ['«nusw» S_NOP 0', '20', 'warning'],
    ['«lr-split» S_NOP 0', '22', 'warning'],
    ['S_NOP 0, «cfi-type» 1', '15', 'warning'],
    ['S_WAITCNT «.Vmcnt_0»', '22', 'warning'],
    [read('load «(s32)»'), '12', 'warning'],
    [read('load 4, «basealign» 8'), '11', 'warning'],
    [read('load 4 «+ 4»'), '11', 'warning'],
    [read('load 4 «+ 4»'), '22', 'error'],
    ['KILL «!DIExpression()»\nS_NOP 0', '22', 'warning'],
  ] as const) {
    it(`gives ${fixture} in ${llvm} the severity ${severity}`, () =>
      assert.equal(checkRule('release-spelling', fixture, { llvm })[0]!.severity, severity));
  }

  it('takes each spelling in a release that reads it', () => {
    checkClean('fpexcept S_NOP 0', { llvm: '9' });
    checkClean('lr-split S_WAITCNT .Vmcnt_0', { llvm: 'trunk' });
    checkClean(read('load 4, addrspace 3'));
    checkClean('KILL !DIExpression()');
  });

  it("offers the release's own spelling", () => {
    checkFix(/`4`/, { llvm: '12', before: read('load ‸(<2 x s16>)'), after: read('load 4') });
    checkFix(/unknown-address/, { before: read('load 4 ‸+ 4'), after: read('load 4 from unknown-address + 4') });
  });
});
