import assert from 'node:assert/strict';
import { hoverAt } from '../../../server/ide/hover/index';
import { asPlainText, code, prose } from '../../../server/ide/hover/markdown';
import { finish } from '../../../server/ir/steps';
import { load, type FixtureOptions } from '../../support/fixture';

function markdownOf(fixture: string, options?: FixtureOptions) {
  const { snapshot, cursor } = load(fixture, options);
  return finish(hoverAt(snapshot, cursor))?.markdown;
}

function checkHover(fixture: string, wanted: RegExp[], options?: FixtureOptions) {
  const text = asPlainText(markdownOf(fixture, options) ?? '');
  for (const pattern of wanted) assert.match(text, pattern);
}

describe('the hover', () => {
  it('on a physical register names the class that people would', () => {
    checkHover('S_NOP 0, implicit ‸$vgpr0', [/in class vgpr_32\./]);
    checkHover('S_NOP 0, implicit ‸$sgpr4_sgpr5', [/in class sgpr_64\./]);
    checkHover('S_NOP 0, implicit ‸$vgpr2_vgpr3', [/in class vreg_64\./]);
  });

  it('on an ALU delay names who waits for whom, in either spelling', () => {
    const delayed = (delay) => `
      $vgpr0 = V_MOV_B32_e32 0, implicit $exec
      $vgpr1 = V_EXP_F32_e32 0, implicit $mode, implicit $exec
      $vgpr2 = V_MOV_B32_e32 2, implicit $exec
      ${delay}
      $vgpr3 = V_NOT_B32_e32 $vgpr0, implicit $exec
      $sgpr0 = S_MOV_B32 0
      $sgpr1 = S_MOV_B32 1
      KILL $sgpr1
      $vgpr4 = V_MOV_B32_e32 $sgpr0, implicit $exec`;
    const symbolic = '.id0_VALU_DEP_2_skip_SKIP_2_id1_SALU_CYCLE_1';
    const wanted = [
      /instid0\(VALU_DEP_2\) \| instskip\(SKIP_2\) \| instid1\(SALU_CYCLE_1\)/,
      /V_NOT_B32_e32 on line 10 waits for the second last VALU instruction, on line 6:\s+\$vgpr0 = V_MOV/,
      /V_MOV_B32_e32 on line 14 waits 1 SALU cycle for its source from line 11:/,
    ];
    for (const delay of [`S_DELAY_ALU ‸${symbolic}`, `‸S_DELAY_ALU ${symbolic}`, 'S_DELAY_ALU ‸1202'])
      checkHover(delayed(delay), wanted, { cpu: 'gfx1100' });
    checkHover(delayed('S_DELAY_ALU ‸.id0_TRANS32_DEP_1'), [/last transcendental instruction, on line 7/], {
      cpu: 'gfx1100',
    });
  });

  it('on an ALU delay follows every path', () => {
    const loop = `
      bb.0:
        $vgpr0 = V_MOV_B32_e32 0, implicit $exec
      bb.1:
        S_DELAY_ALU ‸.id0_VALU_DEP_1
        $vgpr0 = V_NOT_B32_e32 $vgpr0, implicit $exec
        S_CBRANCH_SCC1 %bb.1, implicit undef $scc
      bb.2:`;
    checkHover(loop, [/on line 6 or 9:/], { cpu: 'gfx1100' });
  });

  it("on a fence's scope numbers the scopes as llc would in this file", () => {
    const file = (scope) => `
      # CHECK: syncscope("agent")
      --- |
        define void @f() {
          fence syncscope("wavefront") acquire
          ret void
        }
      ---
      name: f
      body: |
        bb.0:
          ATOMIC_FENCE 4, ‸${scope}`;
    checkHover(file(2), [/syncscope\("wavefront"\)/]);
    checkHover(file(4), [/syncscope\("workgroup"\)/]);
    checkHover(file(12), [/No scope has this number/]);
  });

  it('reads an integer as a float only if it looks like one', () => {
    checkHover('$sgpr0 = S_MOV_B32 ‸1036831949', [/as f32, 0\.1\.$/]);
    checkHover('$sgpr0 = S_MOV_B32 ‸1023', [/extra dword\.$/]);
    checkHover('$sgpr0 = S_MOV_B32 ‸-1023', [/extra dword\.$/]);
  });

  it('on a typed constant gives it in the other base', () => {
    checkHover('%0:_(s16) = G_CONSTANT i16 ‸-2', [/-2, 0xfffe$/]);
    checkHover('%0:_(s32) = G_FCONSTANT float ‸0x3FB99999A0000000', [/: 0\.1$/]);
    checkHover('%0:_(s16) = G_FCONSTANT half ‸0xHC500', [/: -5\.0$/]);
  });

  it('on a class in the header gives its size', () => {
    checkHover('name: f\nregisters:\n  - { id: 0, class: vr‸eg_64 }', [/^vreg_64: 64 bits/]);
  });

  it("on an immediate decodes it for the file's processor", () => {
    checkHover('S_WAITCNT ‸127', [/vmcnt\(15\) lgkmcnt\(0\)$/m]);
    checkHover('S_WAITCNT ‸127', [/\nlgkmcnt\(0\)$/m], { cpu: 'fiji' });
    checkHover('---\nname: f\nbody: |\n  bb.0:\n    S_WAITCNT ‸127', [/, assuming gfx900$/m], { verbatim: true });
    checkHover('INLINEASM &"", 1, ‸12, implicit-def $vgpr0', [/clobber, for the next operand/]);
  });

  it('on a virtual register gives its size, class and def', () => {
    checkHover('%0:vreg_64 = IMPLICIT_DEF\nS_NOP 0, implicit ‸%0', [
      /^%0: 64 bits, 8 bytes, 2 dwords/,
      /Class vreg_64, a 64-bit VGPR\. 1 use/,
      /Defined on line 6:\n%0:vreg_64 = IMPLICIT_DEF/,
    ]);
  });

  it('on a part gives its own size first, and what it covers', () => {
    checkHover('%0:vreg_128 = IMPLICIT_DEF\nS_NOP 0, implicit ‸%0.sub1_sub2', [
      /^%0.sub1_sub2: 64 bits/,
      /bits 32 to 95 \(dwords 1 to 2\) of %0, which has 128 bits/,
    ]);
  });

  it('on a generic register sizes its type by the data layout', () => {
    checkHover('‸%0:sgpr(<2 x p3>) = G_IMPLICIT_DEF', [/^%0: 64 bits/, /Bank sgpr\. Type <2 x p3>/]);
  });

  it('on a tuple lists its members and what reaches it', () => {
    checkHover('bb.0:\n  liveins: $sgpr5\n  $sgpr4 = S_MOV_B32 0\n  S_NOP 0, implicit ‸$sgpr4_sgpr5', [
      /^\$sgpr4_sgpr5: 64 bits/,
      /Members: \$sgpr4, \$sgpr5/,
      /Defined on line 7/,
    ]);
  });

  it('finds a physical register that is no operand', () => {
    checkHover('bb.0:\n  liveins: ‸$vgpr0_vgpr1_vgpr2', [/96 bits/]);
    checkHover('CFI_INSTRUCTION undefined ‸$sgpr0', [/32 bits/]);
    checkHover('S_NOP 0', [/128 bits/], {
      header: "machineFunctionInfo:\n  scratchRSrcReg: '‸$sgpr0_sgpr1_sgpr2_sgpr3'",
    });
  });

  it('works on a half-typed line', () => checkHover('%0:vreg_96 = IMPLICIT_DEF\n%1: = V_MOV ‸%0, (', [/96 bits/]));

  it('on an opcode gives its signature, encoding and processors', () => {
    checkHover(
      '$vgpr0, $vgpr1 = ‸V_SWAP_B32 undef $vgpr1, undef $vgpr0, implicit $exec',
      [
        /vdst:vgpr_32.* = V_SWAP_B32 src0:.*implicit \$exec/,
        /Encoding VOP1, 4 bytes/,
        /vdst: a 32-bit VGPR/,
        /On gfx900 to gfx\d+\. Not on gfx803/,
      ],
      { cpu: 'gfx803' },
    );
  });

  it('on an opcode sets apart the processors for which the tables cannot tell', () => {
    checkHover('‸V_CMPX_GT_I16_sdwa', [/On gfx900 to gfx950\. Perhaps on gfx801 to gfx810\./]);
  });

  it("on an opcode gives the size in the subtarget's generation", () => {
    const load = '$vgpr0 = ‸GLOBAL_LOAD_DWORD undef $vgpr0_vgpr1, 0, 0, implicit $exec';
    checkHover(load, [/FLAT, 8 bytes/]);
    checkHover(load, [/FLAT, 12 bytes/], { cpu: 'gfx1200' });
    checkHover('$vgpr0 = ‸V_MADAK_F32 0, undef $vgpr0, 1, implicit $mode, implicit $exec', [/VOP2, 8 bytes/]);
  });

  it('on an opcode says why a pass leaves it', () => {
    const reads = ['%1:vgpr_32 = ‸GLOBAL_LOAD_DWORD %0, 0, 0', '%2:vgpr_32 = GLOBAL_LOAD_DWORD %0, 4, 1'];
    const lines = reads.map((read) => `${read}, implicit $exec :: (load (s32), addrspace 1)`).join('\n');
    checkHover(`%0:vreg_64 = IMPLICIT_DEF\n${lines}`, [/not merged with line 8/]);
  });

  it('on an opcode says when an error hides what the passes would do', () => {
    checkHover('$sgpr0 = ‸S_MOV_B32 0\nS_NOPE 0', [/hidden, since the function has an error on line 7: .*S_NOPE/]);
    assert.doesNotMatch(markdownOf('‸$sgpr0 = S_MOV_B32 0\nS_NOPE 0')!, /hidden/);
  });

  it('on an opcode gives no reason that holds for every such line', () => {
    const load = (dword: number) =>
      `GLOBAL_LOAD_DWORD undef $vgpr4_vgpr5, ${dword * 4}, 0, implicit $exec :: (load (s32), addrspace 1)`;
    for (const fixture of [
      '$sgpr0 = ‸S_MOV_B32 0',
      '%0:vgpr_32 = ‸COPY undef $vgpr0',
      `$vgpr0 = ‸${load(0)}\n$vgpr1 = ${load(1)}`,
      'bb.0:\n  %0:sreg_32 = ‸S_MOV_B32 0\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0',
    ])
      assert.doesNotMatch(markdownOf(fixture)!, /not (?:folded|merged)|hidden/);
  });

  it('on an immediate gives its name, bits and encoding', () => {
    checkHover('$vgpr0 = V_ADD_F32_e32 ‸1065353216, undef $vgpr0, implicit $mode, implicit $exec', [
      /src0 of V_ADD_F32_e32: 1065353216, 0x3f800000/,
      /An inline constant; as f32, 1\.0/,
    ]);
    checkHover('$vgpr0 = V_ADD_F16_e32 ‸48640, undef $vgpr0, implicit $mode, implicit $exec', [
      /A literal.*as f16, -1\.5/,
    ]);
    checkHover('$sgpr0_sgpr1 = S_MOV_B64 ‸-1', [/0xffffffffffffffff/, /An inline constant\.$/]);
  });

  it('on a class and an index', () => {
    checkHover('%0:‸sgpr_128 = IMPLICIT_DEF', [/^sgpr_128: 128 bits/, /members: \$sgpr0_sgpr1_sgpr2_sgpr3/]);
    checkHover('%0:vreg_64 = REG_SEQUENCE undef %1:vgpr_32, ‸%subreg.sub1', [/32 bits/, /bits 32 to 63 \(dword 1\)/]);
  });

  it('on a block, a stack object and a memory operand', () => {
    checkHover('bb.0:\n  S_BRANCH ‸%bb.1\nbb.1:\n  S_ENDPGM 0', [
      /%bb.1: 1 instruction, from line 7/,
      /Predecessors: %bb.0/,
    ]);
    checkHover('$sgpr0 = S_MOV_B32 ‸%stack.0', [/stack object/, /size 16, alignment 4/], {
      header: 'stack:\n  - { id: 0, size: 16, alignment: 4 }',
    });
    checkHover('S_NOP 0 :: (‸volatile load (s64), addrspace 3)', [
      /A load of 64 bits, 8 bytes/,
      /Address space 3.*local/,
      /volatile/,
    ]);
  });

  it('on an IR value quotes its definition', () => {
    const file =
      '--- |\n  define void @f(ptr %p) { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n    S_NOP 0 :: (load (s32) from ‸%ir.p)';
    checkHover(file, [/on line 2:\ndefine void @f\(ptr %p\)/]);
  });

  it('is absent on nothing in particular', () => assert.equal(markdownOf('S_NOP 0 ; a ‸comment'), undefined));
});

describe("the file's text in Markdown", () => {
  it('cannot leave a code span or a code block', () => {
    assert.equal(code('a`b\n# c'), '`` a`b # c ``');
    const markdown = markdownOf('INLINEASM &"``` [x](y)", 0, 10, def ‸%0:vgpr_32')!;
    assert.match(markdown, /\n````llvm-mir\nINLINEASM .*\n````$/);
  });

  it('cannot make links or tags in a message', () => {
    assert.equal(prose('`%0` [a](b) <img> *c* `open'), '`%0` \\[a\\](b) \\<img\\> \\*c\\* open');
  });
});
