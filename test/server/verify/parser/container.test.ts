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
    'a key on the line of the marker': '--- «name»: f\n...',
    'a key indented by a tab': '---\n name: f\n\t«legalized»: true\n...',
    'a key left of the first': '---\n  name: f\n«legalized»: true\n...',
    'text after the bar': '---\nname: f\nbody: | «bb.0:»\n...',
  })) {
    it(`reports ${name}`, () => void checkRule('yaml-syntax', fixture));
  }

  it('refuses nesting past the limit', () => {
    checkRule('yaml-syntax', `---\nname: f\n«liveins: ${'['.repeat(20_000)}»\n...`, {
      message: /deeper than the limit/,
    });
  });

  for (const [name, value] of Object.entries({
    dashes: `\n  ${'- '.repeat(5000)}a`,
    indent: Array.from({ length: 200 }, (_, depth) => `\n${' '.repeat(depth + 1)}a:`).join(''),
  })) {
    it(`refuses nesting by ${name} past the limit`, () =>
      void checkRule('yaml-syntax', `---\nname: f\n«stack:»${value}\n...`, { message: /deeper than the limit/ }));
  }

  for (const [name, fixture] of Object.entries({
    'a flow mapping over lines with no indent':
      "---\nname: f\nliveins:\n- { reg: '$vgpr0',\nvirtual-reg: '' }\nframeInfo: {\nhasCalls: true,\nstackSize: 4\n}\n...",
    'comments after the body': body('    S_NOP 0\n# one\n   # two'),
    'stray commas between brackets': '---\nname: f\nstack: [, { id: 0,, size: 4 },, ]\n...',
    'keys after the body': '---\nbody: |-  # why not\n  bb.0:\nname: f\n...',
    'indented keys and no markers': '  name: f\n  body: |\n    bb.0:\n      S_NOP 0\n#',
    'explicit keys': '---\n? name\n: f\nlegalized: true\n? alignment\n: 4\n...',
    'tabs before keys': '---\nname: f\nframeInfo:\n\tstackSize: 4\n...',
    'a flow mapping and a quoted body': "--- { name: f }\n---\nname: g\nbody: 'bb.0:'\n...",
    'a directive, an anchor and empty documents': '%YAML 1.2\n--- &a\nname: f\n...\n---\n...\n--- # nothing',
    'a flow mapping continued in its key’s column': '---\nname: f\nstack:\n- { id: 0,\nsize: 4 }\n...',
  })) {
    it(`accepts ${name}`, () =>
      checkClean(`# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\n${fixture}`, { verbatim: true }));
  }
});

describe('a body in an unusual style', () => {
  it('is checked after an anchor or a tag', () => {
    checkRule('unknown-opcode', 'name: f\nbody: &a !!str |\n  bb.0:\n    «S_NOPP» 0');
  });
  it('is checked in a flow mapping', () =>
    void checkRule('unknown-opcode', "--- { name: f, body: 'bb.0: «S_NOPP» 0' }"));
  it('gets a note if it has escapes', () => {
    checkRule('unusual-body', 'name: f\nbody: «"bb.0:\\n  S_NOP 0"»', { message: /checked only after/ });
  });
});

describe('a dump of llc', () => {
  const dump = (lines: string) =>
    `# Machine code for function f: IsSSA\n${lines}\n\n# End machine code for function f.`;
  const CALL = 'SI_CALL_ISEL %0:sreg_64, @g, <regmask $sgpr30 $sgpr31 and 9 more...>, implicit $vgpr0';

  it('may use the forms that only dumps have', () => {
    const lines = [
      'Frame Objects:\n  fi#0: dead\nsave/restore points:\nsave points are empty\nrestore points are empty\n\n0B\tbb.0:',
      `16B\t  ${CALL}`,
      '\t  DBG_VALUE $vgpr0, $noreg, !"a", !DIExpression(), debug-location <0x5f10>; a.c:3:2 line no:0',
      '\t  DBG_LABEL "out", debug-location !7; a.c:4:1',
      '32B\t  INLINEASM &"; $0" [sideeffect] [attdialect], $0:[regdef:VGPR_32], def %1:vgpr_32, $1:[reguse tiedto:$0], %1:vgpr_32(tied-def 3)',
      '40B\t  INLINEASM &"" [attdialect], $0:[regdef-ec:VGPR_32], def early-clobber %3:vgpr_32',
      '48B\t  %2:vgpr_32 = DS_READ_B32_gfx9 %1:vgpr_32, 0, 0, implicit $exec :: (load (s32), !tbaa <0x5f20>, addrspace 3)',
    ];
    checkClean(dump(lines.join('\n')), { verbatim: true });
  });

  it('lends them to no MIR file, which llc must read', () => {
    checkRule('syntax-error', 'S_NOP 0, «<»regmask $sgpr30>');
  });
});

describe('a symbolic immediate', () => {
  const gfx11 = { cpu: 'gfx1100' };
  it('names one or two delays', () =>
    checkClean('S_DELAY_ALU .id0_NONE\nS_DELAY_ALU .id0_TRANS32_DEP_1_skip_SKIP_2_id1_SALU_CYCLE_1', gfx11));
  it('names no other', () => void checkRule('unknown-target-name', 'S_DELAY_ALU «.id0_VALU_1»', gfx11));
  it('needs each number', () => {
    for (const delay of ['VALU_DEP_', 'NONE1', 'NONE_skip_SKIP__id1_NONE', 'NONE_skip_NEXT_id1_SALU_CYCLE_'])
      checkRule('unknown-target-name', `S_DELAY_ALU «.id0_${delay}»`, gfx11);
  });
  it('is for no other opcode', () => void checkRule('unknown-target-name', 'S_NOP «.id0_NONE»', gfx11));
});

describe('the structure of a body', () => {
  it('needs each label on a line of its own', () => void checkRule('misplaced-line', 'bb.0: «bb.1»:'));
  it('needs a label first', () => void checkRule('misplaced-line', 'name: f\nbody: |\n  «S_NOP 0»\n  S_NOP 1'));
  it('takes lists in any order and number', () =>
    checkClean('bb.0:\n  liveins: $vgpr0\n  successors: %bb.1\n  liveins: $vgpr1\nbb.1:'));
  it('needs a bundle closed before a label', () =>
    void checkRule('unbalanced-bundle', 'bb.0:\n  BUNDLE {\n    S_NOP 0\n«bb.1:»'));
  it('needs a bundle closed before the end', () => void checkRule('unbalanced-bundle', 'BUNDLE «{»\n  S_NOP 0'));
  it('nests no bundles', () => void checkRule('unbalanced-bundle', 'BUNDLE {\n  BUNDLE «{»\n    S_NOP 0\n  }\n}'));
  it('takes labels in any order', () => checkClean('bb.5:\nbb.2:\n  S_ENDPGM 0'));
});
