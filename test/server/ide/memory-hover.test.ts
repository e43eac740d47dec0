import assert from 'node:assert/strict';
import { hoverAt } from '../../../server/ide/hover/index';
import { asPlainText } from '../../../server/ide/hover/markdown';
import { finish } from '../../../server/ir/steps';
import { EXEC, load, type FixtureOptions } from '../../support/fixture';
import { body, cursor, dsRead, dsWrite, globalLoad, globalStore, scalarLoad } from '../passes/merge/accesses';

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

  it('clusters stores only from gfx11', () => {
    const writes = [cursor(dsWrite('%5', 0)), dsWrite('%5', 4)];
    assert.match(hover(writes), /stores are clustered only from gfx11/);
    assert.match(hover(writes, { cpu: 'gfx1100' }), /cluster with line 13/);
  });
});
