import assert from 'node:assert/strict';
import type { SyntaxProblem } from '../../../server/syntax/body/nodes';
import { parseYaml } from '../../../server/syntax/container/yaml-value';
import type { YamlNode } from '../../../server/syntax/tree';

/** The value, with each scalar taken from its place in the text. */
function read(source: string) {
  const problems: SyntaxProblem[] = [];
  const plain = (node: YamlNode): unknown => {
    if (node.kind === 'sequence') return node.items.map(plain);
    if (node.kind !== 'mapping') return source.slice(node.start, node.end);
    return Object.fromEntries(node.entries.map(({ key, value }) => [source.slice(key.start, key.end), plain(value)]));
  };
  return { value: plain(parseYaml(source, 0, problems)), problems };
}

describe('a list of dashes between braces', () => {
  const SITES = `
- { bb: 0, fwdArgRegs:
    - { arg: 0, reg: '$edi' } # first
    - { arg: 1, reg: '- }' }}
- { fwdArgRegs:
    - { arg: 2 }, offset: -1 }
- { bb: 3, fwdArgRegs: [] }
`;

  it('is read as llc prints it, and everything keeps its place', () => {
    const first = [
      { arg: '0', reg: "'$edi'" },
      { arg: '1', reg: "'- }'" },
    ];
    const value = [
      { bb: '0', fwdArgRegs: first },
      { fwdArgRegs: [{ arg: '2' }], offset: '-1' },
      { bb: '3', fwdArgRegs: [] },
    ];
    for (const text of [SITES, SITES.replaceAll('\n', '\r\n')]) assert.deepEqual(read(text), { value, problems: [] });
  });

  it('does not move a later error', () => {
    const startOf = (text: string) => read(text).problems[0]!.start;
    const faulty = '- { a: [ 1 } ]\n';
    assert.equal(startOf(SITES + faulty), SITES.length + startOf(faulty));
  });
});
