import assert from 'node:assert/strict';
import { hoverAt } from '../../../server/ide/hover/index';
import { definitionsAt, mentionsAt } from '../../../server/ide/navigation/definitions';
import { rename, renameSpanAt } from '../../../server/ide/navigation/rename';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { load, mark } from '../../support/fixture';
import { functionWith, litTest } from '../../support/lit-test';

const finds = (find) => (fixture: string) => {
  const { text, snapshot, cursor, ranges } = load(fixture);
  assert.equal(mark(text, finish(find(snapshot, cursor))), mark(text, ranges));
};
const checkDefinitions = finds(definitionsAt);
const checkMentions = finds(mentionsAt);

function hover(fixture: string) {
  const { snapshot, cursor } = load(fixture);
  return finish(hoverAt(snapshot, cursor))?.markdown ?? '';
}

function renamed(fixture: string, name: string) {
  const { text, snapshot, cursor } = load(fixture);
  assert.ok(renameSpanAt(snapshot, cursor));
  const result = rename(snapshot, cursor, name);
  return 'edits' in result ? applyEdits(text, result.edits) : result.refusal;
}

describe('CHECK lines in the editor', () => {
  it("leads from a variable to each command's latest definition", () => {
    const lines = 'A: [[V:a]]\nA: [[«V»:b]]\nB: [[«V»:c]]\nALL: [[‸V]]\nA: [[V:d]]';
    checkDefinitions(litTest(lines, '-check-prefixes=ALL,A', '-check-prefixes=ALL,B', '-check-prefix=ALL -D«V»=1'));
  });

  it('leads from a label to its function, and from a prefix to its RUN lines', () => {
    checkDefinitions(litTest('CHECK-LABEL: name: ‸g') + functionWith('g2', '') + functionWith('«g»', ''));
    checkDefinitions(`# CHECK-LABEL: {{^}}‸g:\n${litTest('')}${functionWith('«g»', '')}`);
    checkDefinitions(litTest('‸A: a\nB: b', '-check-prefixes=B,«A»', '-check-prefix=B', '-check-prefix «A»'));
  });

  it("keeps one function's and one prefix's variable apart from its namesakes", () => {
    const own = 'A-LABEL: name: f\nA: [[«V»:a]]\nA: [[«‸V»]]\nA: [[«V»:b]]\nB: [[V:a]] [[V]]';
    const other = functionWith('g', 'A-LABEL: name: g\nA: [[V:a]] [[V]]');
    checkMentions(litTest(own, '-check-prefix=A', '-check-prefix=B') + other);
  });

  it('renames a variable with its -D and its numeric uses', () => {
    assert.equal(
      renamed(litTest('CHECK: [[#‸N+1]] N', '-D#N=1'), 'SIZE'),
      litTest('CHECK: [[#SIZE+1]] N', '-D#SIZE=1'),
    );
  });

  it('refuses a name that is none, or that would change what a use takes', () => {
    const test = litTest('CHECK: [[‸A:a]]\nCHECK: [[B:b]]\nCHECK: [[A]]');
    assert.match(renamed(test, 'B'), /already have a variable B/);
    assert.match(renamed(test, 'a-b'), /only letters/);
  });

  it('explains a variable, a directive and a label', () => {
    assert.match(hover(litTest('CHECK: [[V:%[0-9]+]] = COPY\nCHECK: [[‸V]]')), /line 6[^]*\[\[V:%\[0-9\]\+\]\] = COPY/);
    assert.match(hover(litTest('CHECK: [[‸V:a]] [[V]]')), /1 use\./);
    assert.match(hover(litTest('CHECK: [[‸V]]')), /not defined/);
    assert.match(hover(litTest('‸CHECK-NOT: a')), /Must not occur[^]*line 1 `-mcpu=gfx900`/);
    assert.match(hover(litTest('CHECK-LABEL: name: ‸f')), /function `f`, on line 3/);
  });
});
