import assert from 'node:assert/strict';
import { passNamed, runPass } from '../../../../server/ide/passes';
import { finish } from '../../../../server/ir/steps';
import { encodeDsOffsets } from '../../../../server/passes/merge/ds-offsets';
import { applyEdits } from '../../../../server/syntax/span';
import { checkFix, checkPass, checkRule, errorsOf } from '../../../support/checks';
import { EXEC, load, type FixtureOptions } from '../../../support/fixture';
import {
  body,
  cursor,
  dsRead,
  dsWrite,
  globalLoad,
  globalStore,
  imageLoad,
  lines,
  marked,
  scalarLoad,
  summedAddress,
  summedLoad,
  typedLoad,
} from './accesses';

const PASS = 'si-load-store-opt';
const MERGE = /^Apply load-store merge/;

/** The text after the pass, which has no errors. */
function merged(fixture: string, options: FixtureOptions = {}) {
  const { text, snapshot } = load(fixture, options);
  const { edits, refusals } = finish(runPass(snapshot, passNamed(PASS)!, snapshot.functions()));
  assert.deepEqual(refusals, []);
  const result = applyEdits(text, edits);
  assert.deepEqual(
    errorsOf(load(result, options).snapshot).map(({ message }) => message),
    [],
  );
  return result;
}

describe('the load-store optimizer', () => {
  it('merges loads where the earlier one was, with one memory operand', () => {
    checkPass(PASS, {
      before: body(
        globalLoad(6, 4, { memory: 'load (s32), addrspace 1' }),
        '%8:vgpr_32 = COPY %6',
        `${globalLoad(7, 0, { memory: 'load (<2 x s16>), align 16, addrspace 1' })} ; low`,
      ),
      after: body(`
        %9:vreg_64 = GLOBAL_LOAD_DWORDX2 %1, 0, 0, ${EXEC} :: (load (s64), align 16, addrspace 1)
        %6:vgpr_32 = COPY %9.sub1
        %7:vgpr_32 = COPY killed %9.sub0 ; low
        %8:vgpr_32 = COPY %6`),
    });
  });

  it('merges stores where the later one was, and clears a kill flag that they pass', () => {
    checkPass(PASS, {
      before: body(globalStore('%5', 0), '%6:vgpr_32 = COPY killed %5', globalStore('killed %6', 4)),
      after: body(`
        %6:vgpr_32 = COPY %5
        %7:vreg_64 = REG_SEQUENCE %5, %subreg.sub0, killed %6, %subreg.sub1
        GLOBAL_STORE_DWORDX2 %1, killed %7, 0, 0, ${EXEC} :: (store (s64), align 4)`),
    });
    assert.match(merged(body(globalStore('%5', 0), globalStore('killed %1.sub0', 4))), /%subreg.sub0, %1.sub0, /);
    assert.match(
      merged(
        body('$vgpr0 = COPY %5', globalStore('$vgpr0', 0), '%6:vgpr_32 = COPY killed $vgpr0', globalStore('%6', 4)),
      ),
      /= COPY \$vgpr0/,
    );
  });

  it('moves an access past one that cannot alias it', () => {
    assert.match(merged(body(globalLoad(6, 0), globalStore('%5', 0), globalLoad(7, 4))), /GLOBAL_LOAD_DWORDX2/);
    assert.match(merged(body(dsRead(6, 0), globalStore('%5', 4), dsRead(7, 4))), /DS_READ2_B32/);
  });

  it('lets each merge see those before it', () => {
    // The first write2 has no single range, so the write at 40 cannot be shown to miss it.
    const result = merged(body(dsWrite('%5', 0), dsWrite('%5', 40), dsWrite('%5', 16), dsWrite('%5', 44)));
    assert.deepEqual(result.match(/DS_WRITE\w+/g), ['DS_WRITE_B32_gfx9', 'DS_WRITE2_B32_gfx9', 'DS_WRITE_B32_gfx9']);
  });

  it('grows a vector access a dword at a time, and a scalar one by doubling', () => {
    const offsets = [0, 4, 8, 12, 16, 20, 24, 28];
    assert.deepEqual(
      merged(body(...offsets.slice(0, 7).map((offset, index) => globalLoad(6 + index, offset)))).match(/GLOBAL\w+/g),
      ['GLOBAL_LOAD_DWORDX4', 'GLOBAL_LOAD_DWORDX3'],
    );
    const scalars = (count: number, cpu: string) =>
      merged(body(...offsets.slice(0, count).map((offset, index) => scalarLoad(6 + index, offset))), { cpu }).match(
        /S_LOAD\w+/g,
      );
    assert.deepEqual(scalars(8, 'gfx1030'), ['S_LOAD_DWORDX8_IMM']);
    assert.deepEqual(scalars(3, 'gfx1030'), ['S_LOAD_DWORDX2_IMM', 'S_LOAD_DWORD_IMM']);
    assert.deepEqual(scalars(3, 'gfx1200'), ['S_LOAD_DWORDX3_IMM']);
    assert.match(merged(body(scalarLoad(6, 2), scalarLoad(7, 3)), { cpu: 'tahiti' }), /S_LOAD_DWORDX2_IMM %3, 2, 0/);
  });

  it('makes a scalar load early-clobber if it may be replayed and either half shows it under-aligned', () => {
    const descending = body(scalarLoad(6, 24, 'load (s32), align 8'), scalarLoad(7, 20));
    assert.match(merged(descending), /early-clobber %8:sreg_64_xexec = S_LOAD_DWORDX2_IMM_ec %3, 20, 0/);
    assert.match(merged(descending, { mattr: '-xnack' }), /S_LOAD_DWORDX2_IMM %3/);
    assert.match(merged(body(scalarLoad(6, 0, 'load (s32), align 8'), scalarLoad(7, 4))), /S_LOAD_DWORDX2_IMM %3/);
  });

  it('writes a negative offset as llc does, unsigned', () => {
    assert.match(merged(body(globalLoad(6, -8), globalLoad(7, -4))), /GLOBAL_LOAD_DWORDX2 %1, 4294967288,/);
  });

  it('makes a flat access of a global and a flat one', () => {
    const flat = `%7:vgpr_32 = FLAT_LOAD_DWORD %1, 4, 0, ${EXEC}, implicit $flat_scr :: (load (s32))`;
    assert.match(
      merged(body(globalLoad(6, 0, { memory: 'load (s32), addrspace 1' }), flat)),
      /FLAT_LOAD_DWORDX2 %1, 0, 0, implicit \$exec, implicit \$flat_scr :: \(load \(s64\), align 4\)/,
    );
  });

  it('keeps only the promises of a memory operand that hold for the whole', () => {
    const flags = (lower: string, higher: string) =>
      /:: \((.*)load/.exec(merged(body(globalLoad(6, 0, { memory: lower }), globalLoad(7, 4, { memory: higher }))))![1];
    assert.equal(flags('dereferenceable invariant load (s32)', 'invariant load (s32)'), 'invariant ');
    assert.equal(flags('dereferenceable invariant load (s32), align 8', 'load (s32)'), 'dereferenceable ');
    assert.equal(flags('"amdgpu-noclobber" load (s32)', 'load (s32)'), '');
    assert.match(
      merged(body(globalLoad(6, 0), globalLoad(7, 4, { memory: 'load unknown-size' }))),
      /X2 .*\(load unknown-size, align 4\)/,
    );
    assert.match(
      merged(body(globalLoad(6, 0, { width: 2, memory: 'load (s32)), (load (s32)' }), globalLoad(7, 8))),
      /X3 .*\(load \(s96\), align 4\)/,
    );
  });

  it('picks the format of the merged typed access for the generation', () => {
    const format = (value: number, step: number, count: number, cpu: string) =>
      /FORMAT_(\w+?)_OFFSET %2, 0, 0, (\d+)/
        .exec(
          merged(body(...Array.from({ length: count }, (_, index) => typedLoad(6 + index, index * step, value))), {
            cpu,
          }),
        )!
        .slice(1)
        .join(' ');
    assert.equal(format(116, 4, 3, 'gfx900'), 'XYZ 125');
    assert.equal(format(22, 4, 2, 'gfx1010'), 'XY 64');
    assert.equal(format(22, 4, 4, 'gfx1100'), 'XYZW 63');
    assert.equal(format(13, 2, 3, 'gfx1100'), 'XYZ 57');
  });

  it('joins the channels of image loads', () => {
    assert.match(
      merged(body(imageLoad(6, 4), imageLoad(7, 1))),
      /IMAGE_LOAD_V2_V1 %0, %4, 5, .*\n.*%6:vgpr_32 = COPY %8.sub1/,
    );
  });

  it('keeps AGPR data in AGPRs, and narrows the data of a write2 to VGPRs', () => {
    const reads = lines('%0:vgpr_32 = IMPLICIT_DEF', dsRead(1, 0), dsRead(2, 4)).replace(/(?<=%[12]:)v/g, 'a');
    assert.match(merged(reads, { cpu: 'gfx90a' }), /%3:areg_64_align2 = DS_READ2_B32_gfx9/);
    const writes = lines('%0:vgpr_32 = IMPLICIT_DEF', '%1:av_32 = IMPLICIT_DEF', dsWrite('%1', 0), dsWrite('%0', 4));
    assert.match(merged(writes, { cpu: 'gfx90a' }), /%1:vgpr_32 = IMPLICIT_DEF\n.*DS_WRITE2_B32_gfx9 %0, %1, %0, 0, 1/);
  });

  it('keeps what two debug locations have in common', () => {
    const location = (first: number, second: number) => {
      const accesses = body(
        dsRead(6, 0).replace(' ::', `, debug-location !${first} ::`),
        dsRead(7, 4).replace(' ::', `, debug-location !${second} ::`),
      );
      const module = `
        define void @f() { ret void }
        !0 = distinct !DISubprogram(name: "f")
        !1 = distinct !DILexicalBlock(scope: !0, line: 2)
        !2 = !DILocation(line: 3, column: 4, scope: !0)
        !3 = !DILocation(line: 3, column: 9, scope: !1)
        !4 = !DILocation(line: 5, column: 4, scope: !1)`;
      const file = `--- |${module}\n...\n---\nname: f\nbody: |\n  bb.0:\n${accesses.replace(/^/gm, '    ')}`;
      return /READ2.*debug-location (.*) ::/.exec(merged(file))![1];
    };
    assert.equal(location(2, 2), '!2');
    assert.equal(location(2, 3), '!DILocation(line: 3, scope: !0)');
    assert.equal(location(3, 4), '!DILocation(line: 0, scope: !1)');
  });

  it('works on a snippet whose registers have no classes', () => {
    const snippet = lines(dsWrite('%1', 0), dsWrite('%2', 4), globalLoad(6, 0), globalLoad(7, 4)).replaceAll(
      ':vgpr_32',
      '',
    );
    assert.match(merged(snippet, { verbatim: true }), /DS_WRITE2_B32_gfx9 %0, %1, %2, 0, 1[^]*GLOBAL_LOAD_DWORDX2/);
  });
});

describe('a DS pair', () => {
  it('takes the first form that reaches both offsets', () => {
    assert.deepEqual(encodeDsOffsets(0, 64), { st64: true, shift: 0, offset0: 0, offset1: 1 });
    assert.deepEqual(encodeDsOffsets(1, 65), { st64: false, shift: 0, offset0: 1, offset1: 65 });
    assert.deepEqual(encodeDsOffsets(1025, 1089), { st64: true, shift: 1, offset0: 16, offset1: 17 });
    assert.deepEqual(encodeDsOffsets(300, 310), { st64: false, shift: 256, offset0: 44, offset1: 54 });
  });

  it("adds a new base to the address's sub-register", () => {
    checkPass(PASS, {
      before: body(dsRead(6, 1200, { address: '%1.sub1' }), dsRead(7, 1240, { address: 'killed %1.sub1' })),
      after: body(`
        %9:sreg_32 = S_MOV_B32 1024
        %10:vgpr_32 = V_ADD_U32_e64 %9, %1.sub1, 0, ${EXEC}
        %8:vreg_64 = DS_READ2_B32_gfx9 killed %10, 44, 54, 0, ${EXEC} :: (load (s32))
        %6:vgpr_32 = COPY %8.sub0
        %7:vgpr_32 = COPY killed %8.sub1`),
    });
  });

  it('keeps an undefined address undefined', () => {
    assert.match(
      merged(lines(dsRead(6, 0, { address: 'undef %0:vgpr_32' }), dsRead(7, 4, { address: 'undef %0' }))),
      /READ2_B32_gfx9 undef %0/,
    );
  });
});

describe('a merge in an old release', () => {
  it("uses LLVM 8's add, whose carry stays out of $vcc", () => {
    const write = (offset: number) => `DS_WRITE_B32 %0, %5, ${offset}, 0, implicit $m0, ${EXEC} :: (store 4)`;
    checkPass(PASS, {
      llvm: '8',
      cpu: 'fiji',
      before: body(write(2060), write(2048)),
      after: body(`
        %6:sreg_32 = S_MOV_B32 2048
        %7:vgpr_32, dead %8:sreg_64 = V_ADD_I32_e64 %6, %0, ${EXEC}
        DS_WRITE2_B32 killed %7, %5, %5, 0, 3, 0, implicit $m0, ${EXEC} :: (store 4)`),
    });
  });

  it('compares and keeps glc, slc and dlc, and writes sizes in bytes', () => {
    const store = (offset: number, policy: string) =>
      `BUFFER_STORE_DWORD_OFFSET %5, %2, 0, ${offset}, ${policy}, ${EXEC} :: (store 4)`;
    const options = { llvm: '9', cpu: 'gfx1010' };
    assert.match(
      merged(body(store(0, '1, 0, 0, 1'), store(4, '1, 0, 0, 1')), options),
      /DWORDX2_OFFSET killed %6, %2, 0, 0, 1, 0, 0, 1, implicit \$exec :: \(store 8, align 4\)/,
    );
    checkPass(PASS, { ...options, before: body(store(0, '0, 0, 0, 1'), store(4, '0, 0, 0, 0')) });
  });
});

describe('constant-offset promotion', () => {
  const offsets = (text: string) =>
    [...text.matchAll(/GLOBAL_LOAD_\w+ (%\d+), (-?\d+)/g)].map((match) => `${match[1]} ${match[2]}`);

  it('gives accesses the address of the furthest one in reach', () => {
    const fixture = body(summedLoad(12, 4096), summedLoad(19, 6144), 'S_NOP 0', summedLoad(26, 8192));
    assert.deepEqual(offsets(merged(fixture)), ['%32 -4096', '%32 -2048', '%32 0']);
    assert.match(merged(fixture), /%27:sreg_32 = S_MOV_B32 8192\n.*V_ADD_CO_U32_e64 %1.sub0, %27,/);
    checkPass(PASS, {
      cpu: 'gfx1010',
      mattr: '+wavefrontsize64',
      before: body(summedLoad(12, 4096), summedLoad(19, 8192)),
    });
  });

  it('clears a kill flag on the base', () => {
    const load = (result: number, address: number) => globalLoad(result, 0).replace('%1,', `%${address},`);
    const sums = lines(summedAddress(11, 512), summedAddress(17, 1024).replace('%1.sub1', 'killed $&'));
    assert.doesNotMatch(merged(body(sums, load(18, 11), load(19, 17))), /killed %1\./);
  });

  it('gives no access with a defined base an address from an `undef` one', () =>
    checkPass(PASS, { before: body(summedLoad(12, 512), summedLoad(19, 1024).replace('%1.sub0', 'undef $&')) }));

  it('leaves alone what is no 64-bit sum, or lies past a change of $exec', () => {
    checkPass(PASS, {
      before: body(summedLoad(12, 512), summedLoad(19, 1024).replace('killed %15', '%8')).replace('killed %8', '%8'),
    });
    checkPass(PASS, {
      before: body(summedLoad(12, 512), summedLoad(19, 1024).replace(/sub0(, %16, %subreg.)sub1/, 'sub1$1sub0')),
    });
    checkPass(PASS, { before: body(summedLoad(12, 512), '$exec = S_MOV_B64 -1', summedLoad(19, 1024)) });
  });
});

describe('a missed merge', () => {
  const run = [globalLoad(6, 8), globalLoad(7, 0), globalLoad(8, 4), globalLoad(9, 12)];

  it('stands once on the first access of a run, and links the others', () => {
    const [finding] = checkRule('missed-merge', body(marked(run[0]!), ...run.slice(1)), {
      message: /^4 loads .* `GLOBAL_LOAD_DWORDX4`$/,
    });
    assert.equal(finding!.related.length, 3);
  });

  it('is fixed in one action from any access of the run, and leaves other runs alone', () => {
    const others = [dsRead(10, 0), dsRead(11, 4)];
    for (const index of run.keys()) {
      checkFix(MERGE, {
        before: body(...run.with(index, cursor(run[index]!)), ...others),
        after: body(
          `
          %14:vreg_128 = GLOBAL_LOAD_DWORDX4 %1, 0, 0, ${EXEC} :: (load (s128), align 4)
          %13:vreg_96 = COPY %14.sub0_sub1_sub2
          %9:vgpr_32 = COPY killed %14.sub3
          %6:vgpr_32 = COPY %13.sub2
          %12:vreg_64 = COPY killed %13.sub0_sub1
          %7:vgpr_32 = COPY %12.sub0
          %8:vgpr_32 = COPY killed %12.sub1`,
          ...others,
        ),
      });
    }
  });

  it('is not offered where it needs another merge to go first', () => {
    // The global load cannot pass the DS write, but the DS write can sink past it to its partner.
    const fixture = body(
      dsWrite('%5', 64),
      globalLoad(6, 0),
      marked(dsWrite('%5', 0)),
      globalLoad(7, 4),
      dsWrite('%5', 4),
    );
    checkRule('missed-merge', fixture);
    assert.match(merged(fixture), /GLOBAL_LOAD_DWORDX2/);
  });

  it('is found where promotion enables it, and its fix changes only the run', () => {
    const loads = [summedLoad(12, 4096), summedLoad(19, 4100), summedLoad(26, 6144)];
    checkRule('missed-merge', body(loads[0]!.replace(/GLOBAL\w+/, '«$&»'), ...loads.slice(1)), {
      message: /offsets from one address/,
    });
    checkFix(MERGE, {
      before: body(loads[0]!, cursor(loads[1]!), loads[2]!),
      after: body(
        summedAddress(11, 4096),
        `
        %27:sreg_32 = S_MOV_B32 6144
        %30:vgpr_32, %28:sreg_64_xexec = V_ADD_CO_U32_e64 %1.sub0, %27, 0, ${EXEC}
        %31:vgpr_32, dead %29:sreg_64_xexec = V_ADDC_U32_e64 %1.sub1, 0, killed %28, 0, ${EXEC}
        %32:vreg_64 = REG_SEQUENCE %30, %subreg.sub0, %31, %subreg.sub1
        %33:vreg_64 = GLOBAL_LOAD_DWORDX2 %32, -2048, 0, ${EXEC} :: (load (s64), align 4)
        %12:vgpr_32 = COPY %33.sub0
        %19:vgpr_32 = COPY killed %33.sub1`,
        summedAddress(18, 4100),
        loads[2]!,
      ),
    });
  });
});
