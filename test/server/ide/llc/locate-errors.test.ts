import assert from 'node:assert/strict';
import { locateLlcErrors } from '../../../../server/ide/llc/locate-errors';
import { parseFile } from '../../../../server/syntax/parse';
import { applyEdits } from '../../../../server/syntax/span';

/** Checks that llc's errors fall on the text's `«…»` ranges, and gives their messages. */
function check(marked, stderr) {
  const text = marked.replace(/[«»]/g, '');
  const errors = locateLlcErrors(parseFile(text), stderr);
  const marks = errors.map(({ start, end }) => ({ start, end, text: `«${text.slice(start, end)}»` }));
  assert.equal(applyEdits(text, marks), marked);
  return errors.map((error) => error.message);
}

const mir = (body, name = 'f') => `---\nname: other\n...\n---\nname: ${name}\nbody: |${body}\n`;
const dump = (body) => `\n# Machine code for function f: IsSSA\n${body}\n\n# End machine code for function f.\n`;
const report = (block, ...details) =>
  ['\n*** Bad machine code: Fault ***', '- function:    f', `- basic block: %bb.${block}  (0x10)`, ...details, ''].join(
    '\n',
  );

describe("locating llc's errors", () => {
  it('counts columns in bytes, with either line end', () => {
    const text = mir('\n  bb.0:\n    X &"é😀", «%bb.7», 0');
    const stderr = 'error: <stdin>:8:18: no such block\n    X\n    ^\n';
    assert.deepEqual(check(text, stderr), ['no such block']);
    assert.deepEqual(check(text.replaceAll('\n', '\r\n'), stderr), ['no such block']);
  });

  it('places an error of the YAML reader, and one past the end', () => {
    check('«nam:» f\n', "error: YAML:1:1: unknown key 'nam'\n");
    check('name: f\n«»', 'error: YAML:9:9: early end\n');
  });

  it('puts an error without a position on the function that it names, else on the first line', () => {
    check(mir('', '«f»'), "error: <stdin>: no class for 9 in function 'f'\n");
    check(mir('', '«f»'), 'LLVM ERROR: cannot select: X (in function: f)\n');
    assert.deepEqual(check('«---»\nname: f\n', 'llc: error: no such pass\n'), ['no such pass']);
  });

  it('finds nothing in a bare crash', () => {
    assert.deepEqual(check(mir(''), 'Stack dump:\n0.\tProgram arguments: llc\n'), []);
  });

  it('finds the operand although llc renumbers registers and blocks', () => {
    const text = mir(`
  bb.5:
  bb.2:
    liveins: $vgpr0
    ; a comment
    %7:vgpr_32 = COPY $vgpr0
    BUNDLE {
      %9:vgpr_32 = COPY «$vgpr1»
    }`);
    const stderr =
      dump(`
bb.0:
bb.1:
; predecessors: %bb.0
  liveins: $vgpr0
  %0:vgpr_32 = COPY $vgpr0
  BUNDLE {
    %1:vgpr_32 = COPY $vgpr1
  }`) + report(1, '- instruction: %1:vgpr_32 = COPY $vgpr1', '- operand 1:   $vgpr1', 'More about it.');
    assert.deepEqual(check(text, `${stderr}LLVM ERROR: Found 1 machine code errors.\n`), ['Fault\nMore about it.']);
  });

  it('tells equal instructions apart by slot index, or by the order of their reports', () => {
    check(
      mir('\n  bb.0:\n    S_NOP 0\n    «S_NOP 0»'),
      dump('0B\tbb.0:\n16B\t  S_NOP 0\n32B\t  S_NOP 0') + report(0, '- instruction: 32B\tS_NOP 0'),
    );
    check(
      mir('\n  bb.0:\n    «S_NOP 0»\n    «S_NOP 0»'),
      dump('bb.0:\n  S_NOP 0\n  S_NOP 0') + report(0, '- instruction: S_NOP 0').repeat(2),
    );
  });

  it('falls back on the block, and quotes the instruction, where it cannot tell which is meant', () => {
    const stderr = dump('bb.0:\n  S_NOP 0\n  S_NOP 0') + report(0, '- instruction: S_NOP 0');
    assert.deepEqual(check(mir('\n  «bb.0»:\n    S_NOP 0\n    S_NOP 0'), stderr), ['Fault\nIn: S_NOP 0']);
    check(mir('\n  «bb.0»:\n    S_NOP 0'), stderr);
  });

  it('falls back on the function when a pass has added a block', () => {
    check(mir('\n  bb.0:', '«f»'), dump('bb.0:\nbb.1:') + report(0));
  });
});
