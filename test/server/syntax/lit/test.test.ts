import assert from 'node:assert/strict';
import { readLitTest } from '../../../../server/syntax/lit/test';
import { parseFile } from '../../../../server/syntax/parse';

const read = (text: string) => readLitTest(parseFile(text));
const commandsOf = (text: string) => read(text).runs.flatMap((run) => run.pipelines.flatMap((each) => each.commands));
const wordsOf = (text: string) => commandsOf(text).map((command) => command.arguments.map((word) => word.text));

/** What lit 22 passes to `p`; for `%if`, with the feature and then without. */
const CASES: [name: string, lines: string[], words: string[][]][] = [
  ['a continuation inside a word', ['RUN: p -mcpu=gfx\\', 'RUN:900 \\  ', 'RUN: b'], [['-mcpu=gfx900', 'b']]],
  ['a continuation inside quotes', ['RUN: p "a \\', 'prose', 'RUN: b"'], [['a  b']]],
  [
    'quotes',
    [`RUN: p "a\\"|b" 'c\\' d\\ e "f\\\\" "\\g" x"y"'z' ""`],
    [['a"|b', 'c\\', 'd e', 'f\\', '\\g', 'xyz', '']],
  ],
  ['separators without blanks', ['RUN: p a|p b&&p c;p d'], [['a'], ['b'], ['c'], ['d']]],
  ['redirections', ['RUN: p a 2>&1 b2 </dev/null c'], [['a', 'b2', 'c']]],
  ['a keyword inside a word', ['FIXME-RUN: p a', 'XUN: p b'], [['a']]],
  ['END.', ['RUN: p a', 'END. or not', 'RUN: p b', 'END.', 'RUN: p c'], [['a'], ['b']]],
  [
    'definitions, as they stand at each line',
    ['DEFINE: %{a} = 1', 'DEFINE: %{b} = -x=%{a} \\', 'DEFINE: y', 'RUN: p %{b}', 'REDEFINE: %{a} =', 'RUN: p %{b}'],
    [
      ['-x=1', 'y'],
      ['-x=', 'y'],
    ],
  ],
  ['a definition of a pipeline', ['DEFINE: %{run} = p a | p', 'RUN: %{run} b'], [['a'], ['b']]],
  ['a later definition in an earlier one', ['DEFINE: %{a} = %{b}', 'DEFINE: %{b} = 1', 'RUN: p %{a}'], [['%{b}']]],
  [
    'a condition',
    ['RUN: p a %if f %{ b %} c'],
    [
      ['a', 'b', 'c'],
      ['a', 'c'],
    ],
  ],
  ['a negated condition', ['RUN: p %if f %{a%} %if !f %{b%} %else %{c%}'], [['a', 'c'], ['b']]],
  [
    'nested conditions around a definition',
    ['DEFINE: %{a} = 1', 'RUN: p %if f %{ %if f %{%{a}%} %else %{2%} 3 %} %else %{4%}'],
    [['1', '3'], ['4']],
  ],
];

describe('a lit test', () => {
  for (const [name, lines, words] of CASES) {
    for (const ending of ['\n', '\r\n']) {
      it(`has ${name}, with ${JSON.stringify(ending)}`, () =>
        assert.deepEqual(wordsOf(lines.map((line) => `# ${line}`).join(ending)), words));
    }
  }

  it('spells each path in one way', () =>
    assert.deepEqual(wordsOf('// RUN: p %/s %{s:real} %p/a %/t.b %%/s'), [['%s', '%s', '%S/a', '%t.b', '%%/s']]));

  it('knows what each command is meant to do', () => {
    const commands = commandsOf('# RUN: a | not b | not --crash env -u X Y=1 c | not not d');
    assert.deepEqual(
      commands.map(({ program, expects }) => `${program.text} ${expects}`),
      ['a success', 'b failure', 'c crash', 'd success'],
    );
  });

  it('keeps redirections, and what joins pipelines', () => {
    const [first, second] = read('# RUN: a <%s 2>&1 | b || c >> %t').runs[0]!.pipelines;
    const redirections = [first!, second!].map(({ commands }) =>
      commands[0]!.redirections.map(({ operator, target }) => `${operator} ${target.text}`),
    );
    assert.deepEqual([redirections, second!.after], [[['< %s', '2>& 1'], ['>> %t']], '||']);
  });

  it('gives each word its place in the file', () => {
    const text = '# DEFINE: %{a} = -O1\n# RUN: p "x y" %{a} -b\\\n# RUN:c\n';
    assert.deepEqual(
      commandsOf(text)[0]!.arguments.map(({ start, end, inOnePiece }) => [text.slice(start, end), inOnePiece]),
      [
        ['"x y"', true],
        ['-O1', true],
        ['-b', false],
      ],
    );
  });

  for (const [script, unexpanded] of [
    [`p %s %t.a %%b '$c' "%0"`, []],
    ['%python %{flags} %(line)', ['%python', '%{flags}', '%(line)']],
    ['p $HOME "`a`"', ['$HOME', '"`a`"']],
    ['p "a', ['"a']],
    ['p |', ['|']],
    ['p >', ['>']],
    ['p \\', ['\\']],
  ] as const) {
    it(`says what it cannot expand in: ${script}`, () =>
      assert.deepEqual(
        read(`# RUN: ${script}`).runs[0]!.unexpanded.map(({ text }) => text),
        unexpanded,
      ));
  }

  it('leaves definitions that explode unexpanded', () => {
    const doubling = Array.from({ length: 60 }, (_, n) => `# DEFINE: %{d${n + 1}} = %{d${n}} %{d${n}}\n`);
    const [run] = read(`${doubling.join('')}# RUN: p %{d60}`).runs;
    assert.equal(run!.unexpanded[0]!.text, '%{d60}');
  });

  it('lists its conditions', () => {
    const { xfail, requires, unsupported } = read(
      '# XFAIL: *\n# REQUIRES: a, b && \\\n# REQUIRES: c\n; UNSUPPORTED: d',
    );
    assert.deepEqual(
      [xfail, requires, unsupported].map((list) => list.map(({ text }) => text)),
      [['*'], ['a', 'b &&  c'], ['d']],
    );
  });
});

describe('a test that lit 22 refuses', () => {
  const faultOf = (lines: string[]) => read(lines.map((line) => `# ${line}\n`).join('')).refusal?.fault;
  for (const [lines, fault] of [
    [['DEFINE: %a = 1'], /not followed by/],
    [['DEFINE: %{a} 1'], /not followed by/],
    [['DEFINE: %{a} = 1', 'DEFINE: %{a} = 2'], /again/],
    [['REDEFINE: %{a} = 1'], /has not defined/],
    [['DEFINE: %{a} = 1 \\', 'DEFINE:'], /empty line/],
    [['DEFINE: %{a} = 1 \\', 'RUN: p', 'DEFINE: 2'], /does not continue/],
    [['RUN: p', 'RUN: q \\'], /does not continue/],
  ] as [string[], RegExp][]) {
    it(`has ${lines.join(', ')}`, () => assert.match(faultOf(lines) ?? '', fault));
  }

  it('is not one with an empty value, or a condition amid a definition', () => {
    assert.equal(faultOf(['DEFINE: %{a} \\', 'REQUIRES: x', 'DEFINE: = 2', 'REDEFINE: %{a} =']), undefined);
  });
});
