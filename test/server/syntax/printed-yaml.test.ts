import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readPrintedEntry } from '../../../server/syntax/container/printed-yaml';
import { parseYaml } from '../../../server/syntax/container/yaml-value';
import { fuzzSettings } from '../../support/sample';

const PRINTED = [
  'name:            first.one\n',
  'stack:           []\n\n# CHECK: x\n',
  'liveins:\n',
  "registers:\n  - { id: 0, class: vgpr_32, preferred-register: '', flags: [  ] }\n  - { id: 1, class: _ }\n",
  "stack:\n- { id: 0, name: '', offset: -4, \n      stack-id: default }\n",
  "machineFunctionInfo:\r\n  argumentInfo:\r\n    workItemIDX: { reg: '$vgpr0', mask: 1023 }\r\n  mode:\r\n    ieee: true\r\n  regs:\r\n    - '$vgpr1'\r\n  last:",
];
const PIECES = ['', ' ', '  ', '\n', '\r\n', '\n  ', '\t', '- ', ': ', ' # c', '\n# c\n', 'k: v', ...`,:-#'"[]{}x%!.`];

/** Without what only one of the two readers puts on a key. */
const comparable = (node) =>
  JSON.parse(JSON.stringify(node, (name, value) => (name === 'key' ? [value.start, value.end, value.text] : value)));

function assertAsLibrary(source: string) {
  const entry = readPrintedEntry(source, 7);
  if (entry === undefined) return false;
  const problems = [];
  const { entries } = parseYaml(source, 7, problems) as never;
  assert.deepEqual(
    { entries: comparable([entry]), problems: [] },
    { entries: entries && comparable(entries), problems },
  );
  return true;
}

describe("the reader of llc's own YAML", () => {
  it('takes what llc prints', () => {
    for (const source of PRINTED) assert.ok(assertAsLibrary(source), source);
  });

  it('reads as the library does, or leaves the text to it', () => {
    const edit = fc.tuple(fc.noBias(fc.nat(999)), fc.nat(3), fc.constantFrom(...PIECES));
    const property = fc.property(fc.constantFrom(...PRINTED), fc.array(edit, { maxLength: 3 }), (printed, edits) => {
      let source = printed;
      for (const [position, length, piece] of edits) {
        const at = position % (source.length + 1);
        source = source.slice(0, at) + piece + source.slice(at + length);
      }
      assertAsLibrary(source);
    });
    fc.assert(property, fuzzSettings(2000));
  });
});
