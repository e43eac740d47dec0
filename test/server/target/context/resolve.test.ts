import assert from 'node:assert/strict';
import { parseFile } from '../../../../server/syntax/parse';
import { bundledTarget } from '../../../../server/target/load';
import { resolveParts } from '../../../../server/target/context/resolve';
import { flagValue, readRunLines } from '../../../../server/target/context/run-lines';

const FUNCTION = '---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n';
const run = (...lines: string[]) => lines.map((line) => `# RUN: ${line}\n`).join('');
const llc = (flags: string) => `llc -mtriple=amdgcn ${flags} %s`;
const partOf = (text: string, options = {}) => resolveParts(parseFile(text), options)[0]!;
const flagsOf = (subtargets: readonly { cpu: string; features: string }[]) =>
  subtargets.map(({ cpu, features }) => `${cpu} ${features}`.trim());
const chosen = (head: string, options = {}) => flagsOf(partOf(head + FUNCTION, options).context.subtargets);
const notesOf = (text: string, options = {}) =>
  partOf(text, options).notes.map(({ code, start, end }) => `${code} ${text.slice(start, end)}`);

describe('RUN lines', () => {
  for (const [lines, expected] of [
    [['llc -march amdgcn -mcpu fiji %s'], ['fiji']],
    [[`llc --mtriple="amdgcn--" '-mcpu=fiji' -o - < %s 2>&1|FileCheck -mcpu=tahiti %s`], ['fiji']],
    [['llc -mtriple=amdgcn \\', '  -mcpu=gfx90a %s'], ['gfx90a']],
    [[llc('-mcpu=gfx900 -mattr=+xnack -mattr=-dpp')], ['gfx900 +xnack,-dpp']],
    [[llc('')], ['']],
    [
      [llc('-mcpu=fiji'), llc('-mcpu=gfx900'), llc('-mcpu=fiji -O0')],
      ['fiji', 'gfx900'],
    ],
    [[`not --crash ${llc('-mcpu=tahiti')}`, llc('-mcpu=fiji')], ['fiji']],
    [[`not ${llc('-mcpu=tahiti')}`], ['tahiti']],
    [[`%if asserts %{ env A=1 ${llc('-mcpu=fiji')} %}`], ['fiji']],
    [[`${llc('-mcpu=fiji')} -o - | llc -x mir -mtriple=amdgcn -mcpu=gfx900`], ['fiji']],
    [['cat %s | llc -x mir -mtriple=amdgcn -mcpu=fiji', 'llc -mtriple=amdgcn -mcpu=gfx900 %t.mir'], ['fiji']],
    [
      ['cat %s | llc -x mir -mtriple=amdgcn -misched-limit 4 -mcpu=fiji', llc('-mcpu=tonga')],
      ['fiji', 'tonga'],
    ],
    [
      ['llc -mtriple=amdgcn -mcpu=fiji -O0 %/s', llc('-mcpu=tonga')],
      ['fiji', 'tonga'],
    ],
    [
      ['llc -mtriple=amdgcn -mcpu=fiji -pass-remarks-output %t.mir < %s', llc('-mcpu=tonga')],
      ['fiji', 'tonga'],
    ],
    [[llc('%if asserts %{ -mcpu=fiji %} %else %{ -mcpu=tonga %}')], ['fiji', 'tonga']],
    [[llc('%{flags}'), llc('-mcpu=%{cpu}'), llc('-mcpu=fiji %{flags}')], ['fiji']],
    [['llc -mtriple=amd-amdhsa-amdgcn -mcpu=fiji %s'], ['fiji']],
    [['llc -mtriple=amdgpu9.0a-amd-amdhsa %s'], ['gfx90a']],
    [[llc('-mcpu=fiji'), 'llc -mtriple=r600 -mcpu=cypress %s'], ['fiji']],
  ] as [string[], string[]][]) {
    it(lines.join(' ⏎ '), () => assert.deepEqual(chosen(run(...lines)), expected));
  }

  it('read the same with CRLF, a byte order mark and no space after `#`', () => {
    const text = `\uFEFF#RUN: llc -mtriple=amdgcn \\\r\n#RUN: -mcpu=fiji %s\r\n# XUN: ${llc('-mcpu=tahiti')}\r\n`;
    assert.deepEqual(chosen(text), ['fiji']);
  });

  it('give the place of each value, even an empty one', () => {
    const text = run('llc -mtriple amdgcn \\', '-mcpu= %s');
    const [command] = readRunLines(parseFile(text)).commands;
    const { start, end } = flagValue(command!, 'mtriple')!;
    assert.equal(text.slice(start, end), 'amdgcn');
    assert.equal(flagValue(command!, 'mcpu')!.start, text.indexOf(' %s'));
  });

  for (const [flags, triple] of [
    ['-mtriple=unknown-linux-x86_64', 'x86_64-unknown-linux'],
    ['-mtriple=x86_64-gnux32-linux', 'x86_64-linux-gnux32'],
    ['-mtriple=amdhsa -march=amdgcn', 'amdgcn-amdhsa'],
  ]) {
    it(`read ${flags} as ${triple}`, () =>
      assert.equal(partOf(run(`llc ${flags} %s`) + FUNCTION).context.subtargets[0].triple, triple));
  }

  it('point at the definition of an unknown processor', () =>
    assert.deepEqual(notesOf(`# DEFINE: %{cpu} = gfx09\n${run(llc('-mcpu=%{cpu}'))}${FUNCTION}`), [
      'unknown-processor gfx09',
    ]));

  it('go to the `split-file` part that they name', () => {
    const head = run('split-file %s %t', 'llc -mtriple=amdgcn -mcpu=fiji %t/a.mir');
    const text = `${head}#--- a.mir\n${FUNCTION}#--- b.mir\n${run('llc -mtriple=x86_64 %t/b.mir')}${FUNCTION}`;
    const parts = resolveParts(parseFile(text), {});
    assert.deepEqual(
      parts.map(({ context }) => `${context.target.architecture} ${context.subtargets[0].cpu}`),
      ['amdgpu fiji', 'x86 '],
    );
  });
});

describe('options', () => {
  const head = run(llc('-mcpu=gfx1010 -mattr=+wavefrontsize64'), llc('-mcpu=gfx1100'));
  it('replace only the fields that they give', () => {
    assert.deepEqual(chosen(head, { mattr: '+xnack' }), ['gfx1010 +xnack', 'gfx1100 +xnack']);
    assert.deepEqual(chosen(head, { mcpu: 'gfx1200' }), ['gfx1200 +wavefrontsize64', 'gfx1200']);
  });
  it('keep to the RUN lines of the processor that they name', () =>
    assert.deepEqual(chosen(head, { mcpu: 'gfx1100' }), ['gfx1100']));
  it("take nothing from another architecture's RUN lines", () =>
    assert.deepEqual(chosen(head, { mtriple: 'x86_64' }), ['']));
  it('choose the subtarget that drives the passes', () => {
    const { subtargets, choices } = partOf(head + FUNCTION, { subtargetIndex: 1 }).context;
    assert.deepEqual([subtargets[0].cpu, choices[0]!.cpu], ['gfx1100', 'gfx1010']);
  });
  it('name the release ahead of a comment', () => {
    const releaseOf = (options: object) => {
      const { target, releaseOrigin, trunk } = partOf(`# mir-lsp: llvm=15\n${FUNCTION}`, options).context;
      return `${target.release} ${releaseOrigin} ${trunk}`;
    };
    assert.equal(releaseOf({}), '15 comment false');
    assert.equal(releaseOf({ llvm: '11' }), '11 option false');
    assert.equal(releaseOf({ llvm: 'trunk' }), '23 option true');
    assert.equal(releaseOf({ customTargets: [bundledTarget('amdgpu', 19)] }), '19 custom tables false');
  });
});

describe('the IR module', () => {
  const module = `--- |
  target triple = "amdgcn-amd-amdhsa"
  define void @f() "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" { ret void }
  define void @g() { ret void }
...
`;
  it("has a function's processor win over the command's, and its features come first", () => {
    const { context } = partOf(run('llc -mcpu=gfx900 -mattr=+xnack %s') + module + FUNCTION);
    assert.deepEqual(flagsOf(context.forFunction('f').subtargets), ['gfx1030 +wavefrontsize64,+xnack']);
    assert.deepEqual(flagsOf(context.forFunction('g').subtargets), ['gfx900 +xnack']);
  });
  it("has a pick win over a function's processor and its instruction sets, but not its wave size", () => {
    const text = module.replace('+wavefrontsize64', '+dpp,+wavefrontsize64') + FUNCTION;
    const inF = (options: object) =>
      flagsOf(partOf(text, { ...options, picked: true }).context.forFunction('f').subtargets);
    assert.deepEqual(inF({ mcpu: 'gfx1100' }), ['gfx1100 +wavefrontsize64']);
    assert.deepEqual(inF({ mcpu: 'gfx1030' }), ['gfx1030 +dpp,+wavefrontsize64']);
    assert.deepEqual(inF({ mcpu: 'gfx1200', llvm: '12' }), ['gfx1030 +dpp,+wavefrontsize64']);
  });
  it("has `-mattr` replace a function's features up to LLVM 10", () => {
    const { context } = partOf(module.replace('gfx1030', 'gfx900') + FUNCTION, { llvm: '10', mattr: '+xnack' });
    assert.deepEqual(flagsOf(context.forFunction('f').subtargets), ['gfx900 +xnack']);
  });
  it('settles the subtarget only of the functions that name one', () => {
    const { context, notes } = partOf(module + FUNCTION);
    assert.deepEqual([context.subtargetOrigin, notes], ['module', []]);
    assert.deepEqual([context.forFunction('f').guessed, context.forFunction('g').guessed], [false, true]);
  });
  it("leaves pointer sizes to the target's layout", () => {
    const bits = (options: object, addressSpace: number) =>
      partOf(`--- |\n  target datalayout = "p:16:16-p3:16:16"\n...\n${FUNCTION}`, options)
        .context.forFunction('f')
        .pointerBits(addressSpace);
    assert.deepEqual([bits({}, 0), bits({}, 3), bits({}, 7), bits({ llvm: '16' }, 7)], [64, 32, 160, 64]);
    assert.deepEqual([bits({ mtriple: 'i686' }, 0), bits({ mtriple: 'riscv64' }, 3)], [32, 64]);
  });
});

describe('a text that names no target', () => {
  for (const [snippet, architecture, cpu] of [
    ['$vgpr0 = V_MOV_B32_e32 0, implicit $exec', 'amdgpu', 'gfx900'],
    ['$agpr0 = V_ACCVGPR_WRITE_B32_e64 0, implicit $exec', 'amdgpu', 'gfx908'],
    ['$exec_lo = S_MOV_B32 -1', 'amdgpu', 'gfx1010'],
    ['%0:vgpr_32 = V_MISSPELT', 'amdgpu', 'gfx900'],
    ['$eax = MOV32ri 1', 'x86', ''],
    ['$w0 = ADDWri $w0, 1, 0', 'aarch64', ''],
    ['$r0 = tMOVr $sp, 14, $noreg', 'other', ''],
  ] as const) {
    it(`takes ${architecture} ${cpu} from ${snippet}`, () => {
      const { context, notes } = partOf(snippet);
      assert.deepEqual([context.target.architecture, context.subtargets[0].cpu], [architecture, cpu]);
      assert.deepEqual([context.forFunction(undefined).guessed, notes.length], [true, 1]);
    });
  }
});

describe('notes', () => {
  it('are none for a file that names its processor, or an empty one', () => {
    assert.deepEqual(notesOf(run(llc('-mcpu=fiji')) + FUNCTION), []);
    assert.deepEqual(notesOf(''), []);
  });
  it('say once that a target has no tables', () => {
    assert.deepEqual(notesOf(run('llc -mtriple=thumbv7 %s') + FUNCTION + FUNCTION), ['no-tables thumbv7']);
    assert.deepEqual(notesOf(run('llc -mtriple=x86_64 %s') + FUNCTION, { llvm: '11' }), ['no-tables x86_64']);
  });
  it('point at an unknown processor, on which no error then rests', () => {
    const text = run(llc('-mcpu=gfx09')) + FUNCTION;
    assert.deepEqual(notesOf(text), ['unknown-processor gfx09']);
    assert.ok(partOf(text).context.forFunction('f').guessed);
  });
  it("tell Rust's MIR", () =>
    assert.deepEqual(notesOf('fn one() -> u32 {\n    let mut _0: u32;\n}\n'), ['foreign-mir fn one() -> u32 {']));
});

describe('after an edit', () => {
  const text = run(llc('-mcpu=fiji')) + FUNCTION;
  const keepsContext = (edited: string) => {
    const file = parseFile(text);
    const before = resolveParts(file, {});
    return resolveParts(parseFile(edited, file), {}, before)[0]!.context === before[0]!.context;
  };
  it('the context stays the same object if nothing in it changed', () => {
    assert.ok(keepsContext(text.replace('S_ENDPGM 0', 'S_NOP 0')));
    assert.ok(keepsContext(`# a comment\n${text.replace('%s', '-O0 %s')}`));
  });
  it('the context is new if the processor changed', () => assert.ok(!keepsContext(text.replace('fiji', 'tonga'))));
});
