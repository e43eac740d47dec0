import assert from 'node:assert/strict';
import { checkFix, checkNoFix, checkRule } from '../../../support/checks';

const load = (address: string) => `%1:vgpr_32 = GLOBAL_LOAD_DWORD ${address}, 0, 0, implicit $exec`;

describe('wrong-class', () => {
  it('says what the operand needs and what it got, and where the class comes from', () => {
    const [found] = checkRule('wrong-class', `%3:vgpr_32 = IMPLICIT_DEF\n${load('«%3»')}`);
    assert.equal(
      found.message,
      '`vaddr` of GLOBAL_LOAD_DWORD needs a 64-bit VGPR (`vreg_64`); `%3` is `vgpr_32`, 32 bits',
    );
    assert.equal(found.related.length, 1);
    checkRule('wrong-class', load('«undef $sgpr0_sgpr1»'), { message: /is a 64-bit SGPR$/ });
  });

  it('wants a subclass, and names a register that makes it none', () => {
    checkRule('wrong-class', '«%0:sreg_32» = S_LOAD_DWORD_IMM undef $sgpr0_sgpr1, 0, 0', {
      message: /which may be `\$\w+`/,
    });
    checkRule('wrong-class', '%0:sgpr_32 = S_LOAD_DWORD_IMM undef $sgpr0_sgpr1, 0, 0');
  });

  it('judges the part that an index names', () => {
    checkRule('wrong-class', `%0:vreg_128 = IMPLICIT_DEF\n${load('%0.sub1_sub2')}`);
    checkRule('wrong-class', `%0:vreg_128 = IMPLICIT_DEF\n${load('«%0.sub1»')}`, { message: /32 bits of `vreg_128`/ });
  });

  it('reports a wrong annotation once, but each misuse of a sound register', () => {
    const uses = (first: string, second: string) => `S_SETPC_B64 ${first}\nS_SETPC_B64 ${second}`;
    checkRule('wrong-class', `«%0:sreg_32» = S_MOV_B64 0\n${uses('%0', '%0')}`);
    checkRule('wrong-class', `%0:sreg_32 = COPY $exec\n${uses('«%0»', '%0')}`);
    checkRule('wrong-class', `%0:sreg_32 = S_MOV_B32 0\n${uses('«%0»', '«%0»')}`);
  });

  it('sizes a lane mask by the wave', () => {
    const compare = (result: string) => `${result} = V_CMP_EQ_U32_e64 0, 0, implicit $exec`;
    checkRule('wrong-class', compare('%0:sreg_64'));
    checkRule('wrong-class', compare('«%0:sreg_64»'), { cpu: 'gfx1030' });
    checkRule('wrong-class', compare('%0:sreg_64'), { cpu: 'gfx1030', mattr: '+wavefrontsize64' });
  });

  it('wants even tuples on gfx90a', () => {
    const options = { cpu: 'gfx90a', message: /odd register$/ };
    checkRule('wrong-class', load('«undef $vgpr1_vgpr2»'), options);
    checkRule('wrong-class', `%0:vreg_64 = IMPLICIT_DEF\n${load('«%0»')}`, options);
    checkRule('wrong-class', `%0:vreg_128_align2 = IMPLICIT_DEF\n${load('«%0.sub1_sub2»')}`, options);
    checkRule('wrong-class', '%0:vreg_64 = IMPLICIT_DEF\n$vgpr0 = V_MOV_B32_e32 %0.sub1, implicit $exec', {
      cpu: 'gfx90a',
    });
  });

  it('lets a 64-bit source be odd up to LLVM 21', () => {
    const fixture = '$vgpr0_vgpr1 = V_RCP_F64_e32 «undef $vgpr1_vgpr2», implicit $mode, implicit $exec';
    checkRule('wrong-class', fixture, { cpu: 'gfx90a' });
    checkRule('wrong-class', fixture.replace(/[«»]/g, ''), { cpu: 'gfx90a', llvm: '21' });
  });

  it('takes AGPRs as memory data from gfx90a, but not beside a second data register', () => {
    const read = (result: string) => `${result} = DS_READ_B32_gfx9 undef $vgpr0, 0, 0, implicit $exec`;
    const write2 = 'DS_WRITE2_B32_gfx9 undef $vgpr0, «undef $agpr0», undef $vgpr1, 0, 1, 0, implicit $exec';
    for (const llvm of ['16', '21', '22']) {
      checkRule('wrong-class', read('«$agpr0»'), { cpu: 'gfx908', llvm });
      checkRule('wrong-class', read('$agpr0'), { cpu: 'gfx90a', llvm });
      checkRule('wrong-class', write2, { cpu: 'gfx90a', llvm });
    }
  });

  it('names the subtargets that object, where not all do', () => {
    const fixture = `
      # RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none %s
      # RUN: llc -mtriple=amdgcn -mcpu=gfx90a -run-pass=none %s
      ---
      name: f
      body: |
        bb.0:
          ${load('«$vgpr1_vgpr2»')}`;
    checkRule('wrong-class', fixture, { message: /\(for gfx90a\)$/ });
  });

  it('wants a class, not only a bank', () => {
    checkRule('wrong-class', '«%0:sgpr(s32)» = S_MOV_B32 0', { message: /generic register/ });
    checkRule('wrong-class', '%0:sreg_32(s32) = S_MOV_B32 0');
  });

  it('checks the other targets with tables', () => {
    checkRule('wrong-class', '«%0:gr64» = MOV32ri 0', { mtriple: 'x86_64' });
    checkRule('wrong-class', '«$w0» = MOVZXi 0, 0', { mtriple: 'aarch64' });
    checkRule('wrong-class', '«$f0_f» = ADDI $x0, 0', { mtriple: 'riscv64' });
  });

  it('offers a class only if it suits every mention', () => {
    checkFix(/vreg_64/, {
      before: `%0:vgpr_32 = IMPLICIT_DEF\n${load('‸%0')}`,
      after: `%0:vreg_64 = IMPLICIT_DEF\n${load('%0')}`,
    });
    checkNoFix(/class/, `%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n${load('‸%0')}`);
  });
});

describe('invalid-subregister', () => {
  it('says why the part is missing', () => {
    const copy = (className: string, index: string) =>
      `%0:${className} = IMPLICIT_DEF\nS_NOP 0, «implicit %0.${index}»`;
    checkRule('invalid-subregister', copy('vreg_64', 'sub2'), { message: /64 bits, and that part is bits 64 to 95/ });
    checkRule('invalid-subregister', copy('vgpr_32', 'sub0'), { message: /all of it/ });
    checkRule('invalid-subregister', copy('sgpr_128', 'sub1_sub2'), { message: /no register of `sgpr_128`/ });
    checkRule('invalid-subregister', copy('_(s64)', 'sub0'), { message: /generic register/ });
  });
});

describe('odd-register', () => {
  const barrier = (data: string) => `DS_GWS_BARRIER ${data}, 0, implicit $m0, implicit $exec`;
  const options = { cpu: 'gfx90a', llvm: '21' };

  it('takes only an even part of an aligned tuple for a virtual register', () => {
    checkRule('odd-register', barrier('«undef %0:vgpr_32»'), options);
    checkRule('odd-register', barrier('«undef %0.sub1:vreg_64_align2»'), options);
    checkRule('odd-register', barrier('undef %0.sub0:vreg_64_align2'), options);
  });

  it('is for the gfx90a family alone', () => {
    checkRule('odd-register', barrier('undef $vgpr1'), { ...options, cpu: 'gfx908' });
  });

  it('covers image addresses', () => {
    const operands = 'undef %0:sgpr_256, 1, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))';
    checkRule('odd-register', `$vgpr0 = IMAGE_LOAD_V1_V1_gfx90a «undef $vgpr1», ${operands}`, { cpu: 'gfx90a' });
  });
});
