import assert from 'node:assert/strict';
import { AliasAnalysis } from '../../../../server/analysis/memory/alias';
import { EXEC, loadFunction } from '../../../support/fixture';

const MODULE = `--- |
  %pair = type { i8, <3 x i32>, i16 }
  @a = addrspace(1) global [64 x i32] poison
  @b = addrspace(1) global [64 x i32] poison
  define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) noalias %only, i32 %i, i32 %j) {
    %slot = alloca i32, addrspace(5)
    %loaded = load ptr addrspace(1), ptr addrspace(1) %p
    %p4 = getelementptr i32, ptr addrspace(1) %p, i32 1
    %field = getelementptr inbounds %pair, ptr addrspace(1) %p, i32 0, i32 2
    %p32 = getelementptr [2 x i64], ptr addrspace(1) %p, i64 2
    %next = add nsw i32 %i, 1
    %wraps = add i32 %i, 1
    %ai = getelementptr i32, ptr addrspace(1) @a, i32 %i
    %anext = getelementptr i32, ptr addrspace(1) @a, i32 %next
    %awraps = getelementptr i32, ptr addrspace(1) @a, i32 %wraps
    %even = getelementptr [2 x i32], ptr addrspace(1) @a, i32 %i, i32 0
    %odd = getelementptr [2 x i32], ptr addrspace(1) @a, i32 %j, i32 1
    ret void
  }
...
---
name: f
stack:
  - { id: 0, size: 4, type: spill-slot }
  - { id: 1, size: 4 }
body: |
  bb.0:
`;
const load = (memory = '(load (s32))', offset = 0) =>
  `%9:vgpr_32 = GLOBAL_LOAD_DWORD %1, ${offset}, 0, ${EXEC} :: ${memory}`;
const store = (memory = '(store (s32))', base = '%2') => `GLOBAL_STORE_DWORD ${base}, %0, 0, 0, ${EXEC} :: ${memory}`;

function reason(first: string, second: string, release = 22) {
  const { fn } = loadFunction(`${MODULE}    ${first}\n    ${second}`);
  const alias = new AliasAnalysis(fn, release);
  return alias.mayAlias(alias.accessOf(fn.instructions[0]!), alias.accessOf(fn.instructions[1]!));
}

const byPointers = (from: string, into: string) =>
  reason(load(`(load (s32) from ${from})`), store(`(store (s32) into ${into})`));

describe('alias analysis', () => {
  it('never sets two loads against each other', () => {
    assert.equal(reason(load(), load()), undefined);
  });

  it('separates encodings, in one direction only', () => {
    const write = `DS_WRITE_B32_gfx9 %0, %0, 0, 0, ${EXEC} :: (store (s32))`;
    assert.equal(reason(write, load()), undefined);
    assert.equal(reason(load(), write), 'no-pointer');
    assert.equal(reason(write.replace('store', 'volatile store'), load()), 'no-pointer');
    assert.equal(reason(write.replace(/ ::.*/, ''), load()), 'no-memory-operand');
  });

  it('separates offsets from one base, given one memory operand each', () => {
    assert.equal(reason(load(undefined, 4), store(undefined, '%1')), undefined);
    assert.equal(reason(load(undefined, -4), store(undefined, '%1')), undefined);
    assert.equal(reason(load(undefined, 2), store(undefined, '%1')), 'overlap');
    assert.equal(reason(load('(load (s16)), (load (s16))', 4), store(undefined, '%1')), 'several-memory-operands');
  });

  it('trusts operands that prove an overlap more than memory operands that deny it', () => {
    assert.equal(reason(load('(load (s32) from @a)'), store('(store (s32) into @b)', '%1')), 'overlap');
  });

  it('compares several memory operands pair by pair only after LLVM 11', () => {
    const halves = load('(load (s16) from @a), (load (s16) from @a + 2)');
    assert.equal(reason(halves, store('(store (s32) into @b)')), undefined);
    assert.equal(reason(halves, store('(store (s32) into @b)'), 11), 'several-memory-operands');
  });

  it('knows which objects are distinct', () => {
    const apart = [
      ['@a', '@b'],
      ['%ir.only', '%ir.p'],
      ['%ir.slot', '%ir.p'],
      ['%ir.ai', '%ir.only'],
      ['`ptr addrspace(1) poison`', '%ir.p'],
      ['%stack.0', '%ir.p'],
      ['constant-pool', '@a'],
    ];
    for (const [from, into] of apart) assert.equal(byPointers(from!, into!), undefined, `${from} and ${into}`);
    const unrelated = [
      ['%ir.p', '%ir.q'],
      ['%ir.p', '@a'],
      ['%ir.loaded', '@a'],
      ['%stack.1', '%ir.p'],
      ['%stack.0', '%stack.1'],
    ];
    for (const [from, into] of unrelated)
      assert.equal(byPointers(from!, into!), 'unrelated-pointers', `${from} and ${into}`);
  });

  it('compares ranges in one object', () => {
    assert.equal(byPointers('%ir.p + 4', '%ir.p'), undefined);
    assert.equal(byPointers('%ir.p + 2', '%ir.p'), 'overlap');
    assert.equal(reason(load('(load unknown-size from %ir.p + 4)'), store('(store (s32) into %ir.p)')), 'unknown-size');
    assert.equal(byPointers('%ir.p4', '%ir.p'), undefined);
    assert.equal(byPointers('%ir.field', '%ir.p32'), 'overlap');
    assert.equal(
      byPointers('`ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @a, i32 4)`', '@a'),
      undefined,
    );
  });

  it('cancels equal indices, unless one may wrap', () => {
    assert.equal(byPointers('%ir.ai', '%ir.anext'), undefined);
    assert.equal(byPointers('%ir.ai', '%ir.awraps'), 'unrelated-pointers');
    assert.equal(byPointers('%ir.even', '%ir.odd'), undefined);
  });
});
