import { checkClean, checkRule } from '../../../support/checks';

const body = (lines: string) => `---\nname: f\nbody: |\n  bb.0:\n${lines}\n...`;

describe('yaml-syntax', () => {
  for (const [name, fixture] of Object.entries({
    'a hash comment inside the body': body('    «# no»\n    S_NOP 0'),
    'a hash comment that ends the body early': body('    S_NOP 0\n«# no»\n    S_NOP 1'),
    'a tab as indent': body('«\tS_NOP 0»'),
    'prose after the end marker': `${body('    S_NOP 0')}\n«some prose»`,
    'an alias': '---\nname: f\nlegalized: «*a»\n...',
    'an unclosed bracket, which costs one key': '---\nname: f\nliveins: [«{»\nbody: |\n  bb.0:\n...',
    'a second module': '--- |\n  define void @f() { ret void }\n...\n«--- |»\n  ; more\n...',
    'text after the bar': '---\nname: f\nbody: | «bb.0:»\n...',
  })) {
    it(`reports ${name}`, () => void checkRule('yaml-syntax', fixture));
  }

  it('refuses nesting past the limit', () => {
    checkRule('yaml-syntax', `---\nname: f\n«liveins: ${'['.repeat(20_000)}»\n...`, {
      message: /deeper than the limit/,
    });
  });

  for (const [name, fixture] of Object.entries({
    'comments after the body': body('    S_NOP 0\n# one\n   # two'),
    'keys after the body': '---\nbody: |-  # why not\n  bb.0:\nname: f\n...',
    'indented keys and no markers': '  name: f\n  body: |\n    bb.0:\n      S_NOP 0\n#',
    'tabs before keys': '---\nname: f\nframeInfo:\n\tstackSize: 4\n...',
    'a flow mapping and a quoted body': "--- { name: f }\n---\nname: g\nbody: 'bb.0:'\n...",
    'a directive, an anchor and empty documents': '%YAML 1.2\n--- &a\nname: f\n...\n---\n...\n--- # nothing',
    'a flow mapping continued in its key’s column': '---\nname: f\nstack:\n- { id: 0,\nsize: 4 }\n...',
  })) {
    it(`accepts ${name}`, () =>
      checkClean(`# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\n${fixture}`, { verbatim: true }));
  }
});

describe('the structure of a body', () => {
  it('needs a label first', () => void checkRule('misplaced-line', 'name: f\nbody: |\n  «S_NOP 0»\n  S_NOP 1'));
  it('takes lists in any order and number', () =>
    checkClean('bb.0:\n  liveins: $vgpr0\n  successors: %bb.1\n  liveins: $vgpr1\nbb.1:'));
  it('needs a bundle closed before a label', () =>
    void checkRule('unbalanced-bundle', 'bb.0:\n  BUNDLE {\n    S_NOP 0\n«bb.1:»'));
  it('needs a bundle closed before the end', () => void checkRule('unbalanced-bundle', 'BUNDLE «{»\n  S_NOP 0'));
  it('nests no bundles', () => void checkRule('unbalanced-bundle', 'BUNDLE {\n  BUNDLE «{»\n    S_NOP 0\n  }\n}'));
  it('takes labels in any order', () => checkClean('bb.5:\nbb.2:\n  S_ENDPGM 0'));
});
