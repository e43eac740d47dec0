import assert from 'node:assert/strict';
import { Snapshot } from '../../../../server/ide/snapshot';
import { checkFix, checkRule, errorsOf } from '../../../support/checks';
import { NO_LIVENESS, ruleCases } from '../../../support/rule-cases';

const VALUES = {
  bit: 's1',
  half: 's16',
  word: 's32',
  long: 's64',
  global: 'p1',
  local: 'p3',
  halves: '<2 x s16>',
  words: '<2 x s32>',
  bits: '<2 x s1>',
};

/** The line, after a def of each of the `VALUES` that it names. */
const given = (line: string) =>
  Object.entries(VALUES)
    .filter(([name]) => new RegExp(`%${name}\\b`).test(line))
    .map(([name, type]) => `%${name}:_(${type}) = G_IMPLICIT_DEF\n`)
    .join('') + line;

const cases: typeof ruleCases = (code, rows) =>
  ruleCases(
    code,
    rows.map(([title, line, options]) => [title, given(line), options]),
  );

cases('generic-operand', [
  ['fires on a physical register', '%0:_(s32) = G_ADD %word, «$vgpr0»', { message: /`COPY`/ }],
  ['fires on a class without a type', '%0:vgpr_32 = IMPLICIT_DEF\n%1:_(s32) = G_FNEG «%0»'],
  ['wants a type on every part', '%0:vgpr_32 = IMPLICIT_DEF\n%1:_(s64) = G_MERGE_VALUES %word, «%0»'],
  ['spares the parts of a merge in LLVM 8', '%0:_(s64) = G_MERGE_VALUES %word, $noreg', { llvm: '8' }],
  ['fires on `$noreg` as a part', '%0:_(<2 x s32>) = G_BUILD_VECTOR %word, «$noreg»'],
  ['takes a class with a type', '%0:vgpr_32(s32) = G_FNEG %word'],
  ['wants a typed constant', '%0:_(s32) = G_CONSTANT «7»', { message: /`i32 7`/ }],
  ['wants an immediate offset', '%0:_(s32) = G_EXTRACT %long, «%word»'],
  [
    'takes an immediate argument of an intrinsic',
    '%0:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.s.getreg), 1',
  ],
  ["spares a target's own opcodes", '%0:_(s32) = G_AMDGPU_FFBH_U32 $vgpr0'],
]);

cases('type-mismatch', [
  ['blames the result where the sources agree', '«%0:_(s64)» = G_ADD %word, %word'],
  ['blames the odd source', '%0:_(s32) = G_ADD «%half», %word', { message: /`%0` is `s32`.*`%half` is `s16`/ }],
  ['compares the sources of a compare', '%0:_(s1) = G_ICMP intpred(eq), %word, «%long»'],
  ['lets a shift amount differ', '%0:_(s64) = G_SHL %long, %word'],
  ['works without tables', '%0:_(s32) = G_ADD %word, «%half»', { mtriple: 'mips' }],
]);

cases('wrong-type', [
  ['wants a pointer as the base', '%0:_(s64) = G_PTR_ADD «%long», %long'],
  ['wants an offset as wide as the pointer', '%0:_(p1) = G_PTR_ADD %global, «%word»', { message: /64 bits/ }],
  ['knows the width of a local pointer', '%0:_(p3) = G_PTR_ADD %local, %word'],
  ['takes any offset before LLVM 19', '%0:_(p1) = G_PTR_ADD %global, %word', { llvm: '18' }],
  ['wants a condition for each element', '«%0:_(s1)» = G_ICMP intpred(eq), %words, %words'],
  ['lets one condition select vectors', '%0:_(<2 x s32>) = G_SELECT %bit, %words, %words'],
  ['does not let two select a scalar', '%0:_(s32) = G_SELECT «%bits», %word, %word'],
  ['wants a vector to shift a vector', '%0:_(<2 x s32>) = G_SHL %words, «%word»'],
  ['wants a 32-bit index on AMDGPU', '%0:_(s32) = G_EXTRACT_VECTOR_ELT %words, «%long»'],
  ['and a 64-bit one on AArch64', '%0:_(s32) = G_EXTRACT_VECTOR_ELT %words, %long', { mtriple: 'aarch64' }],
]);

cases('invalid-conversion', [
  ['fires on an extension that keeps the size', '«%0:_(s32)» = G_SEXT %word'],
  ['fires on a truncation that widens', '«%0:_(s64)» = G_TRUNC %word'],
  ['compares elements', '%0:_(<2 x s32>) = G_ZEXT %halves'],
  ['keeps their number', '«%0:_(s64)» = G_ZEXT %halves'],
  ['does not truncate a pointer', '%0:_(s32) = G_TRUNC «%global»', { message: /G_PTRTOINT/ }],
  ['takes a bitcast of one size', '%0:_(s32) = G_BITCAST %halves'],
  ['fires on one of two sizes', '«%0:_(s64)» = G_BITCAST %halves'],
  ['fires on one that changes nothing', '«%0:_(s32)» = G_BITCAST %word'],
  ['which LLVM 10 took', '%0:_(s32) = G_BITCAST %word', { llvm: '10' }],
  ['fires on one to a pointer', '«%0:_(p1)» = G_BITCAST %long'],
  ['lets a pointer cast change the size', '%0:_(p1) = G_INTTOPTR %word'],
  ['wants another address space', '«%0:_(p1)» = G_ADDRSPACE_CAST %global'],
]);

cases('parts-mismatch', [
  ['wants parts of one type', '%0:_(s48) = G_MERGE_VALUES %word, «%half»'],
  ['does not merge into a vector', '«%0:_(<2 x s32>)» = G_MERGE_VALUES %word, %word', { message: /G_BUILD_VECTOR/ }],
  ['splits a pointer', '%0:_(s32), %1:_(s32) = G_UNMERGE_VALUES %global'],
  ['wants a split to cover its source', '%0:_(s16), %1:_(s16) = G_UNMERGE_VALUES «%long»'],
  ['keeps the elements of split vectors', '%0:_(<2 x s16>), %1:_(<2 x s16>) = G_UNMERGE_VALUES «%words»'],
  ['but not in LLVM 15', '%0:_(<2 x s16>), %1:_(<2 x s16>) = G_UNMERGE_VALUES %words', { llvm: '15' }],
  ['wants a source for each element', '«%0:_(<3 x s32>)» = G_BUILD_VECTOR %word, %word'],
  ['truncates wider sources', '%0:_(<2 x s16>) = G_BUILD_VECTOR_TRUNC %word, %word'],
  ['adds up concatenated elements', '«%0:_(<3 x s16>)» = G_CONCAT_VECTORS %halves, %halves'],
]);

cases('constant-width', [
  ['fires on a float', '%0:_(s32) = G_FCONSTANT «double 1.0»'],
  ['knows the width of pointers', '%0:_(p3) = G_CONSTANT i32 0\n%1:_(p1) = G_CONSTANT «i32 0»'],
  ['does not guess it without tables', '%0:_(p0) = G_CONSTANT i32 0', { mtriple: 'mips' }],
  ['fires on a vector', '«%0:_(<2 x s16>)» = G_CONSTANT i32 0'],
]);

cases('bit-range', [
  ['fires on extracting everything', '«%0:_(s32)» = G_EXTRACT %word, 0'],
  ['takes the last bits', '%0:_(s64) = G_INSERT %long, %half, 48'],
  ['fires one bit later', '%0:_(s64) = G_INSERT %long, %half, «49»', { message: /at most 48/ }],
  ['wants a proper part kept', '%0:_(s32) = G_SEXT_INREG %word, «32»\n%1:_(s32) = G_SEXT_INREG %word, 31'],
]);

cases('invalid-shuffle', [
  ['takes undefined entries', '%0:_(<2 x s32>) = G_SHUFFLE_VECTOR %words, %words, shufflemask(undef, 3)'],
  ['counts the entries', '%0:_(<3 x s32>) = G_SHUFFLE_VECTOR %words, %words, «shufflemask(0, 1)»'],
  ['takes scalars in LLVM 21', '%0:_(<2 x s32>) = G_SHUFFLE_VECTOR %word, %word, shufflemask(0, 1)', { llvm: '21' }],
  ['and not in 22', '%0:_(<2 x s32>) = G_SHUFFLE_VECTOR «%word», %word, shufflemask(0, 1)'],
]);

const copy = 'G_MEMCPY %global, %local, %word, 0 :: ';

cases('generic-access', [
  ['wants a memory operand', '«G_STORE» %word, %global'],
  ['takes a narrower store', 'G_STORE %word, %global :: (store (s8), addrspace 1)'],
  ['rounds a value up to bytes', 'G_STORE %bit, %global :: (store (s8), addrspace 1)'],
  ['wants an extending load to extend', '%0:_(s32) = G_ZEXTLOAD %global :: (load «(s32)», addrspace 1)'],
  ['reads sizes in bytes', '%0:_(s32) = G_LOAD %global :: (load «8», addrspace 1)', { llvm: '11' }],
  ['does not let a load release', '%0:_(s32) = G_LOAD %global :: «(load release (s32), addrspace 1)»'],
  ['takes a copy', `${copy}(store (s8), addrspace 1), (load (s8), addrspace 3)`],
  ['compares its address spaces', `${copy}(store (s8), addrspace 1), «(load (s8))»`],
]);

cases('intrinsic-opcode', [
  ['fires on needless side effects', '%0:_(s32) = «G_INTRINSIC_W_SIDE_EFFECTS» intrinsic(@llvm.amdgcn.rcp), %word'],
  ['wants the convergent opcode', '%0:_(s32) = «G_INTRINSIC» intrinsic(@llvm.amdgcn.readfirstlane), %word'],
  ['which LLVM 17 lacks', '%0:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.readfirstlane), %word', { llvm: '17' }],
]);

cases('undef-generic-use', [
  ['fires in a COPY', '$vgpr0 = COPY «undef %word»'],
  ['is quiet in LLVM 10', '$vgpr0 = COPY undef %word', { llvm: '10' }],
]);

const selected = { header: 'tracksRegLiveness: false\nselected: true' };

cases('unfinished-selection', [
  ['reports the first generic opcode only', '%0:vgpr(s32) = «G_IMPLICIT_DEF»\n%1:vgpr(s32) = G_FNEG %0', selected],
  ['wants a class', '«%0:vgpr(s32)» = COPY $vgpr0', selected],
  ['takes a class with a type', '%0:vgpr_32(s32) = COPY $vgpr0', selected],
  ['is quiet where selection failed', '%0:_(s32) = G_IMPLICIT_DEF', { header: `${selected.header}\nfailedISel: true` }],
]);

describe('fixes for generic instructions', () => {
  const fixes: [RegExp, string, string][] = [
    [/`i64`/, '%0:_(s64) = G_CONSTANT ‸i32 -7', '%0:_(s64) = G_CONSTANT i64 -7'],
    [/Remove `undef`/, '$vgpr0 = COPY ‸undef %word', '$vgpr0 = COPY %word'],
    [
      /_CONVERGENT_W_/,
      '‸G_INTRINSIC intrinsic(@llvm.amdgcn.s.barrier)',
      'G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.s.barrier)',
    ],
  ];
  for (const [title, before, after] of fixes) {
    it(`gives ${after}`, () => checkFix(title, { ...NO_LIVENESS, before: given(before), after: given(after) }));
  }

  it('clears `selected`', () => {
    const file = (value: boolean) => `name: f\nselected: ${value}\nbody: |\n  bb.0:\n    %0:_(s32) = ‸G_IMPLICIT_DEF`;
    checkFix(/selected: false/, { before: file(true), after: file(false) });
  });

  it('points to no `selected` key in a dump, which has none', () => {
    const dump =
      '# Machine code for function f: IsSSA, Selected\n\nbb.0:\n  %0:vgpr(s32) = G_IMPLICIT_DEF\n\n# End machine code for function f.\n';
    const errors = errorsOf(new Snapshot(dump, {}));
    assert.deepEqual(
      errors.map(({ code, related }) => [code, related]),
      [['unfinished-selection', []]],
    );
  });
});

describe('a form that was common until a late release', () => {
  it('is only a warning where nothing shows the release', () => {
    const fixture = given('%0:_(s32) = G_EXTRACT_VECTOR_ELT %words, «%long»');
    assert.equal(checkRule('wrong-type', fixture)[0]!.severity, 'error');
    assert.equal(checkRule('wrong-type', fixture, { options: { llvm: undefined } })[0]!.severity, 'warning');
  });
});

describe('one wrong type', () => {
  it('gives no errors where the register is used', () => {
    const uses = '\n%1:_(s32) = G_ADD %0, %0\n$vgpr0 = COPY %0';
    checkRule('constant-width', `%0:_(s64) = G_CONSTANT «i32 1»${uses}`);
    checkRule('type-mismatch', given(`%0:_(s64) = G_FNEG «%word»${uses}`));
  });
});
