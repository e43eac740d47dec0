import assert from 'node:assert/strict';
import { sourceActions } from '../../../server/ide/actions';
import { definitionsAt, mentionsAt } from '../../../server/ide/navigation/definitions';
import { rename } from '../../../server/ide/navigation/rename';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { load, mark, wrap, type FixtureOptions } from '../../support/fixture';

const checker = (find: typeof definitionsAt) => (fixture: string, options?: FixtureOptions) => {
  const { text, snapshot, cursor, ranges } = load(fixture, options);
  assert.equal(mark(text, finish(find(snapshot, cursor))), mark(text, ranges));
};
const checkDefinitions = checker(definitionsAt);
const checkMentions = checker(mentionsAt);

const inFunction = (module: string, line: string) =>
  `--- |\n  ${module}\n...\n---\nname: f\nbody: |\n  bb.0:\n    ${line}\n...`;

describe('going to a definition', () => {
  it('finds every def of a register', () =>
    checkDefinitions('undef «%0».sub0:vreg_64 = IMPLICIT_DEF\n«%0».sub1 = COPY ‸%0.sub0'));
  it('falls back on its entry', () =>
    checkDefinitions('S_NOP 0, implicit ‸%3', { header: 'registers:\n  - { id: «3», class: vgpr_32 }' }));
  it('finds a block', () => checkDefinitions('bb.0:\n  successors: ‸%bb.1\n«bb.1»:'));
  it('finds a stack object', () =>
    checkDefinitions('S_NOP ‸%stack.1', { header: 'stack:\n  - { id: 0, size: 4 }\n  - { id: «1», size: 4 }' }));
  it('finds a constant', () =>
    checkDefinitions('S_NOP ‸%const.0', { header: "constants:\n  - id: «0»\n    value: 'i32 1'" }));
  it('finds an IR value', () =>
    checkDefinitions(inFunction('define void @f(ptr «%p») { ret void }', 'S_NOP 0 :: (load (s32) from ‸%ir.p)')));
  it('finds a global', () => checkDefinitions(inFunction('«@g» = global i32 0', 'S_NOP ‸@g')));
  it('finds metadata', () => checkDefinitions(inFunction('«!4 = !{}»', 'S_NOP 0, debug-location ‸!4')));

  it('finds the defs that reach a physical register, overlap included', () => {
    checkDefinitions(`
      bb.0:
        liveins: «$vgpr1»
        $vgpr0 = IMPLICIT_DEF
        «$vgpr0» = IMPLICIT_DEF
        S_CBRANCH_SCC1 %bb.2, implicit undef $scc
      bb.1:
        «$vgpr1_vgpr2» = IMPLICIT_DEF
      bb.2:
        liveins: $vgpr0_vgpr1
        S_ENDPGM 0, implicit ‸$vgpr0_vgpr1`);
  });
});

describe('references', () => {
  it('stay within the function', () => {
    const body = (marked: string) =>
      `body: |\n  bb.0:\n    ${marked}:vgpr_32 = IMPLICIT_DEF\n    S_NOP 0, implicit ${marked}, implicit %10`;
    checkMentions(
      `---\nname: a\n${body('%1')}\n...\n---\nname: b\nliveins:\n  - { reg: '$vgpr0', virtual-reg: '«‸%1»' }\n${body('«%1»')}\n...`,
    );
  });
  it('to a block include jump tables', () => {
    checkMentions('bb.0:\n  S_BRANCH «%bb.1»\n«‸bb.1»:', {
      header: "jumpTable:\n  kind: inline\n  entries:\n    - { id: 0, blocks: [ '«%bb.1»' ] }",
    });
  });
  it('survive a syntax error', () => checkMentions('«‸%0»:vgpr_32 = IMPLICIT_DEF\n%1 = = ? «%0»'));
  it('to a physical register follow its value', () => {
    checkMentions(
      '«$vgpr0» = IMPLICIT_DEF\n$vgpr1 = COPY «‸$vgpr0»\n$vgpr0 = COPY «$vgpr0»\nS_ENDPGM 0, implicit $vgpr0',
    );
  });
});

describe('renaming', () => {
  function renamed(fixture: string, name: string, options?: FixtureOptions) {
    const { text, snapshot, cursor } = load(fixture, options);
    const result = rename(snapshot, cursor, name);
    return 'edits' in result ? applyEdits(text, result.edits) : result.refusal;
  }
  const header = (id: number) => `registers:\n  - { id: ${id}, class: vgpr_32 }`;

  it('changes a register, and leaves comments', () => {
    assert.equal(
      renamed('‸%0:vreg_64 = IMPLICIT_DEF ; %0\nS_NOP 0, implicit %0.sub1', '%sum'),
      wrap('%sum:vreg_64 = IMPLICIT_DEF ; %0\nS_NOP 0, implicit %sum.sub1'),
    );
  });
  it("changes a register's entry", () => {
    assert.equal(
      renamed('‸%0 = IMPLICIT_DEF', '12', { header: header(0) }),
      wrap('%12 = IMPLICIT_DEF', { header: header(12) }),
    );
  });
  it('changes a block, and keeps its IR name', () => {
    assert.equal(renamed('bb.0.entry:\n  S_BRANCH ‸%bb.0.entry', 'bb.4'), wrap('bb.4.entry:\n  S_BRANCH %bb.4.entry'));
  });
  it('refuses a clash', () => {
    assert.match(renamed('‸%0:vgpr_32 = COPY %1', '%01'), /already has %1/);
    assert.match(renamed('‸bb.0:\nbb.1:', '1'), /already has %bb.1/);
  });
  it('refuses what llc could not read', () => {
    for (const name of ['a b', '1a', 'bb', '', '4294967296'])
      assert.match(renamed('‸%0:vgpr_32 = IMPLICIT_DEF', name), /takes a number or a word/);
    const liveIn = "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%0' }";
    assert.match(renamed('‸%0:vgpr_32 = IMPLICIT_DEF', 'sum', { header: liveIn }), /only numbered/);
    assert.match(renamed('‸$vgpr0 = IMPLICIT_DEF', 'x'), /Only virtual/);
  });
});

describe('renumbering', () => {
  function action(fixture: string, options?: FixtureOptions) {
    const { text, snapshot } = load(fixture, options);
    return { text, ...finish(sourceActions(snapshot, 0)).find(({ title }) => title.startsWith('Renumber'))! };
  }

  it('follows the order of defs and labels, sorts the entries and keeps comments and names', () => {
    const entries = (first: string, second: string) => `registers:\n  - { ${first} }\n  - { ${second} }`;
    const { text, edits } = action(
      'bb.3:\n  %9 = PHI %4, %bb.3 ; first\n  %4 = COPY %9\n  %x:vgpr_32 = COPY %4\n  S_BRANCH %bb.3',
      { header: entries("id: 4, class: vgpr_32, preferred-register: '%9'", 'id: 9, class: av_32') },
    );
    assert.equal(
      applyEdits(text, finish(edits())),
      wrap('bb.0:\n  %0 = PHI %1, %bb.0 ; first\n  %1 = COPY %0\n  %x:vgpr_32 = COPY %1\n  S_BRANCH %bb.0', {
        header: entries('id: 0, class: av_32', "id: 1, class: vgpr_32, preferred-register: '%0'"),
      }),
    );
  });

  it('is disabled by a syntax error', () => assert.match(action('S_NOP "%3').disabled ?? '', /syntax error/));
});
