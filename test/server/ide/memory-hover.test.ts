import assert from 'node:assert/strict';
import { hoverAt } from '../../../server/ide/hover/index';
import { asPlainText } from '../../../server/ide/hover/markdown';
import { finish } from '../../../server/ir/steps';
import { EXEC, load, type FixtureOptions } from '../../support/fixture';
import {
  body,
  bufferLoad,
  cursor,
  dsRead,
  dsWrite,
  globalLoad,
  globalStore,
  scalarLoad,
} from '../passes/merge/accesses';

function hover(parts: string[], options?: FixtureOptions) {
  const { snapshot, cursor: at } = load(body(...parts), options);
  return asPlainText(finish(hoverAt(snapshot, at))!.markdown);
}

describe('the hover on a memory instruction', () => {
  it('gives its base, offset, width and address space', () => {
    const write = `‸DS_WRITE_B32_gfx9 %0, %1.sub1, 4, 0, ${EXEC} :: (store (s32), addrspace 3)`;
    assert.match(hover([write]), /base %0; offset 4; width 4 bytes; address space 3, local \(LDS\)\./);
    const byte = `%6:vgpr_32 = ‸BUFFER_LOAD_UBYTE_OFFEN %0, %2, 16, 3, 0, 0, ${EXEC}`;
    assert.match(hover([byte]), /base %2, %0; offset 19; width 4 bytes in registers, 1 in memory; no memory operand/);
    assert.match(hover([cursor(scalarLoad(6, 9))], { cpu: 'tahiti' }), /offset 9 in dwords \(36 bytes\)/);
  });

  it('scales the offsets of a DS pair', () => {
    assert.match(hover([`‸DS_WRITE2_B32_gfx9 %0, %1.sub0, %5, 6, 7, 0, ${EXEC}`]), /offset 24; width 8 bytes/);
    assert.match(
      hover([`%6:vreg_128 = ‸DS_READ2ST64_B64_gfx9 %0, 1, 2, 0, ${EXEC}`]),
      /offset 512 and offset 1024; width 16 bytes/,
    );
  });

  it('lists the nearby accesses that it may alias', () => {
    const text = hover([globalStore('%5', 0), globalStore('%5', 8), cursor(globalLoad(6, 0)), dsWrite('%5', 0)]);
    assert.deepEqual(text.match(/May alias.*/g), ['May alias GLOBAL_STORE_DWORD on line 12: their bytes overlap.']);
    assert.match(hover([cursor(globalLoad(6, 0)), globalLoad(7, 0)]), /Aliases no nearby store/);
  });

  it("gives its cluster, by the rule of the file's release", () => {
    const reads = Array.from({ length: 9 }, (_, index) => dsRead(6 + index, 4 * index));
    const first = reads.with(0, cursor(reads[0]!));
    assert.match(hover(first), /cluster with lines 13, 14, 15, 16, 17, 18, 19, by LLVM 21's rule/);
    assert.match(hover(reads.with(8, cursor(reads[8]!))), /In no cluster, by LLVM 21's rule/);
    assert.match(
      hover(
        first.map((line) => line.replace('(s32)', '4')),
        { llvm: '11' },
      ),
      /cluster with lines 13, 14, 15, 16, by LLVM 11's rule/,
    );
    assert.match(
      hover(first, { header: 'machineFunctionInfo: { maxMemoryClusterDWords: 2 }' }),
      /cluster with line 14,/,
    );
    assert.match(hover([first[0]!, '$exec = S_MOV_B64 -1', first[1]!]), /In no cluster/);
  });

  it("counts a scalar load's SGPR offset in its base", () => {
    const load = '%6:sreg_32_xm0_xexec = ‸S_LOAD_DWORD_SGPR_IMM %3, $sgpr4, 8, 0';
    assert.match(hover([load]), /base %3, \$sgpr4; offset 8/);
  });

  describe('compares offsets only while the base keeps its value', () => {
    const on = (base: string, line: string) => line.replace('%1,', `${base},`);
    const across = (base: string, between: string) =>
      hover([on(base, globalStore('%5', 4)), between, on(base, cursor(globalLoad(6, 0)))]);

    for (const [base, write] of [
      ['$vgpr0_vgpr1', '$vgpr1 = IMPLICIT_DEF'],
      ['$vgpr0_vgpr1', 'S_NOP 0, CustomRegMask($vgpr40)'],
      ['%1', '%1.sub0:vreg_64 = IMPLICIT_DEF'],
    ] as const) {
      it(`not across ${write}`, () => {
        assert.match(across(base, write), /May alias GLOBAL_STORE_DWORD on line 12: line 13 writes/);
      });
    }

    it('but across a write of another register or lane', () => {
      assert.match(across('$vgpr0_vgpr1', '$vgpr2 = IMPLICIT_DEF'), /Aliases no/);
      const lanes = [
        '%9:vreg_128 = IMPLICIT_DEF',
        globalStore('%5', 4),
        '%9.sub2:vreg_128 = IMPLICIT_DEF',
        cursor(globalLoad(6, 0)),
      ];
      assert.match(hover(lanes.map((line) => on('%9.sub0_sub1', line))), /Aliases no/);
    });

    it('and has the same scale', () => {
      const scaled = [
        `GLOBAL_STORE_DWORDX2_SADDR %0, %1, %3, 8, 2048, ${EXEC} :: (store (s64))`,
        `%6:vgpr_32 = ‸GLOBAL_LOAD_DWORD_SADDR %3, %0, 0, 2048, ${EXEC} :: (load (s32))`,
      ];
      assert.match(hover(scaled, { cpu: 'gfx1250' }), /May alias/);
    });

    it('in clusters and merge reasons too', () => {
      const chase = `$vgpr0 = ‸DS_READ_B32_gfx9 $vgpr0, 0, 0, ${EXEC} :: (load (s32))`;
      const text = hover(['$vgpr0 = COPY %0', chase, 'S_WAITCNT 0', dsRead(7, 4, { address: '$vgpr0' })]);
      assert.match(text, /In no cluster/);
      assert.match(text, /not merged with line 15: line 13 writes \$vgpr0/);
    });
  });

  it('blames a physical address before a wait', () => {
    const [first, second] = [0, 1].map((index) => dsRead(6 + index, 4 * index, { address: '$vgpr0' }));
    assert.match(
      hover(['$vgpr0 = COPY %0', cursor(first!), 'S_WAITCNT 0', second!]),
      /line 15: the address has \$vgpr0/,
    );
  });

  it('clusters no accesses that must stay in order', () => {
    const first = cursor(bufferLoad(6, 0));
    assert.match(hover([first, bufferLoad(7, 4).replace('%0', '%5')]), /In a cluster/);
    assert.match(hover([first, '%8:vgpr_32 = COPY %6', bufferLoad(7, 4).replace('%0', '%8')]), /In no cluster/);
    assert.match(hover([first, 'S_BARRIER', bufferLoad(7, 4)]), /In no cluster/);
    const constant = 'dereferenceable invariant load (s32)';
    assert.match(hover([cursor(scalarLoad(6, 0, constant)), 'S_BARRIER', scalarLoad(7, 4, constant)]), /In a cluster/);
  });

  it('clusters stores only from gfx11', () => {
    const writes = [cursor(dsWrite('%5', 0)), dsWrite('%5', 4)];
    assert.match(hover(writes), /stores are clustered only from gfx11/);
    assert.match(hover(writes, { cpu: 'gfx1100' }), /cluster with line 13/);
  });
});
