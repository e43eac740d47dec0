import assert from 'node:assert/strict';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LineIndex } from '../../../../server/syntax/lines';
import { plainText } from '../../../../server/syntax/log/dump-text';
import { LogFile } from '../../../../server/syntax/log/file';
import { MAX_DUMPS, momentOf, textInMemory } from '../../../../server/syntax/log/model';
import { startsLog } from '../../../../server/syntax/log/recognise';
import { indexLog } from '../../../../server/syntax/log/scan';
import { after, ALLOCATED, dump } from '../../../support/logs';

const END = 'S_ENDPGM 0';
const index = (text) => indexLog(textInMemory(text));
const plain = (text, side?) => index(text).dumps.map((each) => plainText(text.slice(each.start, each.end), each, side));

describe("a log's banners", () => {
  const BANNERS = {
    '# *** IR Dump After SI Fold Operands (si-fold-operands) ***:': 'after si-fold-operands',
    '# *** IR Dump After Fold (a/b) & More->Less (post-RA-thing) ***:': 'after post-RA-thing',
    '# *** IR Dump After SI Fold Operands ***:': 'after si-fold-operands',
    '#\u00a0***\u00a0IR Dump After SI\u00a0Fold Operands ***:': 'after si-fold-operands',
    '# *** IR Dump Before MIR Printing Pass ***:': 'before MIR Printing Pass',
    '*** IR Dump After SI Fold Operands (si-fold-operands) on go on ***': 'after si-fold-operands',
    '; *** IR Dump After RAGreedyPass on go on ***': 'after greedy',
    '*** IR Dump After SelectionDAGISelPass on go on ***': 'after amdgpu-isel',
    '; *** IR Dump Before 137-SIFoldOperandsPass on go on ***': 'before si-fold-operands',
    '; *** IR Dump After OurOwnPass on go on ***': 'after OurOwnPass',
    '# After Instruction Selection:': 'after Instruction Selection',
    '# Before machine scheduling.': 'before machine scheduling',
    '# After Register Coalescer\n********** INTERVALS **********\n%0 [16r,48r:0) 0@16r\nRegMasks:\n********** MACHINEINSTRS **********':
      'after register-coalescer',
  };
  for (const [banner, moment] of Object.entries(BANNERS)) {
    it(`reads ${banner.split('\n')[0]}`, () => {
      const [found] = index(`noise\n${banner}\n${dump(END, { name: 'go on' })}`).dumps;
      assert.deepEqual([momentOf(found), found.line, found.pipeline.name], [moment, 1, 'go on']);
    });
  }

  it("gives an IR dump's banner to no later dump", () => {
    const [found] = index(`*** IR Dump After LICM (licm) ***\ndefine void @f() {\n}\n${dump(END)}`).dumps;
    assert.deepEqual([found.banner, found.line], [undefined, 3]);
  });

  it('counts the passes that print nothing', () => {
    const omitted = '*** IR Dump After Sink on Demand (sink) on f omitted because no change ***\n';
    const [{ passes }] = index(after('a', END) + omitted + after('b', END)).pipelines;
    assert.deepEqual(
      passes.map(({ argument }) => argument),
      ['a', 'sink', 'b'],
    );
  });
});

describe("a log's functions", () => {
  const shape = (text) => index(text).pipelines.map(({ name, dumps }) => `${name} ${dumps.length}`);

  it('are told apart when they are interleaved', () => {
    const log = ['f', 'g', 'f', 'g', 'f'].map((name) => after('a', END, { name })).join('');
    assert.deepEqual(shape(log), ['f 3', 'g 2']);
  });

  it('start again when they are compiled again', () => {
    const once = after('a', END) + after('b', END, { properties: ALLOCATED });
    assert.deepEqual(shape(once + once), ['f 2', 'f 2']);
  });

  it('belong to the module before them', () => {
    const module = (cpu) => `*** IR Dump After X ***\n; ModuleID = 'a'\nattributes #0 = { "target-cpu"="${cpu}" }\n`;
    const log = ['gfx900', 'gfx900', 'gfx90a'].map((cpu) => module(cpu) + after('a', END)).join('');
    assert.deepEqual(shape(log), ['f 2', 'f 1']);
  });

  it('stop being read at the limit', () => {
    const { dumps, overflows } = index(
      '# Machine code for function f: \n# End machine code for function f.\n'.repeat(MAX_DUMPS + 1),
    );
    assert.deepEqual([dumps.length, overflows], [MAX_DUMPS, true]);
  });
});

describe("a dump's plain text", () => {
  const PLAIN = dump('S_NOP 0\nS_ENDPGM 0').slice(0, -1);

  it('has no slot indexes, addresses or returns', () => {
    const numbered = after('a', '0B\tbb.0:\n16B\t  S_NOP 0; 0x55d0c1a2\n\t  S_ENDPGM 0');
    assert.deepEqual(plain(numbered.replaceAll('\n', '\r\n')), [PLAIN]);
  });

  it('is either side of a diff in colour', () => {
    const lines = [
      '*** IR Dump After A (a) on f ***',
      '\x1b[31m-# Machine code for function f: IsSSA\x1b[0m',
      '\x1b[32m+# Machine code for function f: IsSSA, TracksLiveness\x1b[0m',
      ...[' ', ' bb.0:', '\x1b[31m-  S_NOP 1\x1b[0m', '\x1b[32m+  S_NOP 0\x1b[0m', '   S_ENDPGM 0', ' '],
      ' # End machine code for function f.\n',
    ].join('\n');
    assert.deepEqual(plain(lines), [PLAIN]);
    assert.deepEqual(plain(lines, 'old'), [PLAIN.replace('NOP 0', 'NOP 1').replace(', TracksLiveness', '')]);
  });

  it('is one dump where a diff removes lines between its two titles', () => {
    const lines = [
      '*** IR Dump After A (a) on f ***',
      '-# Machine code for function f: IsSSA',
      '-Function Live Ins: $vgpr0 in %0',
      '+# Machine code for function f: IsSSA, TracksLiveness',
      ...[' ', ' bb.0:', '   S_NOP 0', '   S_ENDPGM 0', ' ', ' # End machine code for function f.\n'],
    ].join('\n');
    assert.deepEqual(plain(lines), [PLAIN]);
  });

  it("is either side of the new manager's diff, which has only blocks", () => {
    const diff = (pass, lines) => `*** IR Dump After ${pass} on f ***\n${lines}`;
    const text =
      diff('EarlyCSEPass', ' bb.0:\n-  %a = call i32 @F()\n   ret void\n\n') +
      diff('RAGreedyPass', ' bb.0:\n-  S_NOP 1\n+  S_NOP 0\n\n') +
      diff('BranchFolderPass', '-\n+bb.1:\n+  S_NOP 2\nStack dump:\n');
    assert.deepEqual(
      index(text).dumps.map((each) => [momentOf(each), each.pipeline.name, each.isCut]),
      [
        ['after greedy', 'f', false],
        ['after branch-folder', 'f', true],
      ],
    );
    assert.deepEqual([plain(text)[0], plain(text, 'old')[0]], ['bb.0:\n  S_NOP 0\n\n', 'bb.0:\n  S_NOP 1\n\n']);
  });

  it('ends where a crash has cut it short', () => {
    const cut = '# Machine code for function f: IsSSA\n\nbb.0:\n  S_NOP 0\n';
    const text = `${cut}PLEASE submit a bug report\n #0 0x7f00 main\n${after('a', END)}`;
    assert.deepEqual(
      index(text).dumps.map(({ isCut }) => isCut),
      [true, false],
    );
    assert.equal(plain(text)[0], cut);
  });
});

describe('what counts as a log', () => {
  it('has a banner, several dumps, or something around its dump', () => {
    for (const text of [
      after('a', END),
      dump(END) + dump(END),
      `${dump(END)}LLVM ERROR: x`,
      '; *** IR Dump After A on f ***\n',
    ])
      assert.equal(startsLog(text), true, text);
  });

  it('is no pasted dump, and no test that quotes one', () => {
    const test = '---\nname: f\nbody: |\n  bb.0:\n...\n';
    for (const text of [dump(END), dump(END).replace(/^(?=[b ])/gm, '# ') + test, test + after('a', END)])
      assert.equal(startsLog(text), false, text);
  });
});

describe('a log on disk', () => {
  for (const [name, lineBreak] of Object.entries({ LF: '\n', CRLF: '\r\n', CR: '\r' })) {
    it(`reads as one in memory does, with ${name} and across pieces`, () => {
      const dumps = Array.from({ length: 900 }, (_, id) =>
        after('a', 'S_NOP 0 ; é😀\n'.repeat(id % 70) + END, { name: `ƒ${id % 7}` }),
      );
      const text = `${'x'.repeat(600_000)}\n${dumps.join('')}`.replaceAll('\n', lineBreak);
      const folder = mkdtempSync(join(tmpdir(), 'mir-lsp-log-'));
      writeFileSync(join(folder, 'log'), `\uFEFF${text}`);
      const descriptor = openSync(join(folder, 'log'), 'r');
      try {
        const [file, lines] = [new LogFile(descriptor), new LineIndex(text)];
        const facts = (source, { dumps }, { lineOf, startOf, textOf }) =>
          dumps.map(({ start, end, line }) => [
            line,
            source.slice(start, end),
            lineOf(end),
            startOf(line),
            textOf(line),
          ]);
        const bound = (of) => ({
          lineOf: of.lineOf.bind(of),
          startOf: of.startOf.bind(of),
          textOf: of.textOf.bind(of),
        });
        const expected = facts(text, index(text), bound(lines));
        assert.equal(expected.length, dumps.length);
        assert.deepEqual(facts(file, indexLog(file), bound(file)), expected);
        assert.equal(file.count, lines.count);
      } finally {
        closeSync(descriptor);
        rmSync(folder, { recursive: true });
      }
    });
  }
});
