import assert from 'node:assert/strict';
import { rename, renameSpanAt } from '../../../server/ide/navigation/rename';
import { renumber } from '../../../server/ide/navigation/renumber';
import { Snapshot } from '../../../server/ide/snapshot';
import { applyEdits } from '../../../server/syntax/span';
import { unmark } from '../../support/fixture';

const run = (flags = '-run-pass=none') => `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 ${flags} -o - %s | FileCheck %s\n`;
const fn = (lines: string[], header = '', name = 'f') =>
  `---\nname: ${name}\n${header}body: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
const entries = (...ids: number[]) => `registers:\n${ids.map((id) => `  - { id: ${id}, class: vgpr_32 }\n`).join('')}`;

function renamed(marked: string, name: string) {
  const { text, cursor } = unmark(marked);
  const result = rename(new Snapshot(text), cursor!, name);
  return 'edits' in result ? applyEdits(text, result.edits) : result.refusal;
}

describe('naming a register', () => {
  it('moves its class from its entry to its defs', () => {
    assert.equal(
      renamed(run() + fn(['‸%0 = IMPLICIT_DEF'], entries(0)), 'sum'),
      run() + fn(['%sum:vgpr_32 = IMPLICIT_DEF']),
    );
    assert.equal(
      renamed(run() + fn(['%0 = IMPLICIT_DEF', '%1 = COPY ‸%0'], entries(0, 1)), 'sum'),
      run() + fn(['%sum:vgpr_32 = IMPLICIT_DEF', '%1 = COPY %sum'], entries(1)),
    );
  });
  it('refuses where the entry would be missed', () => {
    const hinted = "registers:\n  - { id: 0, class: vgpr_32, preferred-register: '$vgpr1' }\n";
    assert.match(renamed(run() + fn(['‸%0 = IMPLICIT_DEF'], hinted), 'x'), /says more than its defs/);
    assert.match(
      renamed(run('-run-pass=greedy') + fn(['‸%0 = IMPLICIT_DEF', '%1 = COPY %0'], entries(0, 1)), 'x'),
      /greedy may depend/,
    );
  });
});

describe('CHECK lines', () => {
  it("follow what llc prints for a register, in that function's section alone", () => {
    const other = fn(['; CHECK-LABEL: name: g', '; CHECK: %0:vgpr_32', '%0:vgpr_32 = IMPLICIT_DEF'], '', 'g');
    const file = (printed: string, written: string) =>
      `${run()}# CHECK-LABEL: name: f\n# CHECK: ${printed}:vgpr_32 = IMPLICIT_DEF\n${fn([`${written}:vgpr_32 = IMPLICIT_DEF`])}${other}`;
    assert.equal(renamed(file('%0', '‸%5'), 'sum'), file('%sum', '%sum'));
    assert.equal(renamed(file('%sum', '‸%sum'), 'total'), file('%total', '%total'));
    assert.equal(renamed(file('%sum', '‸%sum'), '7'), file('%0', '%7'));
    assert.equal(renamed(file('%0', '‸%5'), '7'), file('%0', '%7'));
  });
  it('without labels belong to the function below, if every function has some above it', () => {
    const file = (printed: string, written: string) =>
      `${run()}# CHECK: %0\n${fn(['%0:vgpr_32 = IMPLICIT_DEF'])}# CHECK: ${printed}\n${fn([`${written}:vgpr_32 = IMPLICIT_DEF`], '', 'g')}`;
    assert.equal(renamed(file('%0', '‸%0'), 'a'), file('%a', '%a'));
  });
  it('follow the others when an entry goes', () =>
    assert.equal(
      renamed(run() + fn(['; CHECK: %1:vgpr_32 = COPY %0', '‸%0 = IMPLICIT_DEF', '%1 = COPY %0'], entries(0, 1)), 'a'),
      run() + fn(['; CHECK: %0:vgpr_32 = COPY %a', '%a:vgpr_32 = IMPLICIT_DEF', '%1 = COPY %a'], entries(1)),
    ));
  it('that take any number also take the word', () => {
    const file = (set: string, name: string) =>
      run() + fn([`; CHECK: [[D:%[${set}]+]]:vgpr_32 = COPY %{{[${set}]+}}, [[D]]`, `${name}:vgpr_32 = IMPLICIT_DEF`]);
    assert.equal(renamed(file('0-9', '‸%0'), 'my_sum'), file('0-9a-z_', '%my_sum'));
  });
  it('that cannot follow stop a rename', () => {
    const def = '‸%0:vgpr_32 = IMPLICIT_DEF';
    assert.match(renamed(run() + fn(['; CHECK: %{{0|1}}', def]), 'a'), /line 6 cannot follow/);
    assert.match(renamed(`${run()}# CHECK: %0\n${fn([def])}${fn(['S_NOP 0'], '', 'g')}`, 'a'), /line 2 cannot follow/);
  });

  function renumbered(text: string) {
    const snapshot = new Snapshot(text);
    return applyEdits(text, renumber(snapshot, snapshot.functions()[0]!));
  }
  const [before, after] = [
    ['%1 = IMPLICIT_DEF', '%0 = COPY %1'],
    ['%0 = IMPLICIT_DEF', '%1 = COPY %0'],
  ] as const;
  it('follow a renumbering', () =>
    assert.equal(
      renumbered(run() + fn(['; CHECK: %0:vgpr_32 = COPY %1', ...before], entries(0, 1))),
      run() + fn(['; CHECK: %1:vgpr_32 = COPY %0', ...after], entries(0, 1)),
    ));
  it('that cannot follow, or an allocator, leave the entries in their order', () => {
    for (const top of [`${run()}# CHECK: COPY %{{1|7}}\n`, run('-run-pass=greedy')])
      assert.equal(renumbered(top + fn([...before], entries(0, 1))), top + fn([...after], entries(1, 0)));
  });
});

describe('renaming a function', () => {
  const file = (name: string, at = -1) => {
    let count = 0;
    const n = () => (count++ === at ? `‸${name}` : name);
    return `${run()}--- |
  define void @${n()}() { ret void }
  define void @load2() {
    call void @${n()}() ; load
    ret void
  }
...
# CHECK-LABEL: name: ${n()}{{$}}
# CHECK: (load (s32))
${fn(['S_NOP 0'], '', n())}# CHECK-LABEL: name: load2
# CHECK: S_MOV_B32 @${name}
${fn([`$sgpr0 = S_MOV_B32 @${n()}`], '', 'load2')}`;
  };

  it('changes its IR, its callers and its CHECK lines, from any of its names', () => {
    for (let at = 0; at < 5; at++) {
      const { text, cursor } = unmark(file('load', at));
      const { start, end } = renameSpanAt(new Snapshot(text), cursor!)!;
      assert.match(text.slice(start, end), /^@?load$/);
      assert.equal(renamed(file('load', at), 'fold_imm'), file('fold_imm'));
    }
  });
  it('refuses a clash, and a name that would need quotes', () => {
    assert.match(renamed(file('load', 0), 'load2'), /already has @load2/);
    assert.match(renamed(file('load', 0), 'a b'), /takes a name/);
  });
  it("follows assembly's symbols, and refuses a line that it cannot tell", () => {
    const assembly = (name: string, marked: string, more = '') =>
      `${run('-start-before=greedy')}# CHECK-LABEL: {{^}}${name}:\n# CHECK: .set ${name}.num_vgpr, 0\n${more}${fn(['S_NOP 0'], '', marked)}`;
    assert.equal(renamed(assembly('off', '‸off'), 'g'), assembly('g', 'g'));
    assert.match(renamed(assembly('off', '‸off', '# CHECK: v0, off\n'), 'g'), /^Line 4 may name off/);
  });
});
