import assert from 'node:assert/strict';
import { statusAt } from '../../../../server/ide/status';
import { finish } from '../../../../server/ir/steps';
import { targetOf } from '../../../../server/target/load';
import { checkClean, checkNoFix, checkPass, checkRule, diagnosticsOf } from '../../../support/checks';
import { EXEC, load } from '../../../support/fixture';

const summary = (fixture, options) =>
  diagnosticsOf(load(fixture, options).snapshot)
    .filter(({ severity }) => severity !== 'hint')
    .map(({ severity, code }) => `${severity} ${code}`);

describe('LLVM 23', () => {
  const llvm = '23';
  const LDS_LOAD = `GLOBAL_LOAD_LDS_DWORD undef $vgpr0_vgpr1, 0, 0, 1, implicit $m0, ${EXEC}`;
  const MARKERS: [body: string, header?: string][] = [
    ['S_NOP 0', 'frameInfo: { framePointerPolicy: non-leaf }'],
    ['S_NOP 0', 'machineFunctionInfo: { minNumAGPRs: 4294967295 }'],
    ['S_NOP 0', "registers: [{ id: 0, class: vgpr_32, split-from: '', assigned-phys: '$vgpr1' }]"],
    ['%0:_(s32) = G_FCONSTANT float f0x3F800000'],
    ['%0:_(s32) = G_FCONSTANT float 0.1\n%1:_(s16) = G_FCONSTANT half 1.000000e-01'],
    ['%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTTZ_ZERO_POISON %0'],
    ['CFI_INSTRUCTION llvm_vector_registers $pc_reg, $vgpr2, 0, 32, $vgpr2, 1, 32'],
    ['CFI_INSTRUCTION llvm_vector_offset $vgpr2, 32, $exec, 64, -256'],
    ['ASYNCMARK\nWAIT_ASYNCMARK 0'],
    [`$m0 = S_MOV_B32 0\n${LDS_LOAD}\n${LDS_LOAD}`],
    [
      `$vgpr0 = SCRATCH_LOAD_DWORD undef $vgpr0, 0, 0, ${EXEC}, implicit $flat_scr :: ("amdgpu-thread-private" load (s32), addrspace 5)`,
    ],
  ];
  for (const [body, header] of MARKERS) {
    it(`is detected from, and reads, ${header ?? body.split('\n').at(-1)}`, () => {
      const options = { llvm: '', header };
      const { release, trunk } = finish(statusAt(load(body, options).snapshot, 0))!;
      assert.deepEqual([release, trunk, summary(body, options)], [23, false, []]);
    });
  }

  it('changes the opcodes of 22, and keeps their canonical names', () => {
    const target = targetOf('amdgpu', 23)!;
    assert.equal(target.canonicalOpcode('G_CTLZ_ZERO_UNDEF')!.name, 'G_CTLZ_ZERO_POISON');
    assert.deepEqual(
      target.opcode('SUBREG_TO_REG')!.slots.map(({ name }) => name),
      ['dst', 'subsrc', 'subidx'],
    );
    assert.deepEqual(target.opcode('SI_SPILL_V32_CFI_SAVE')!.slots, target.opcode('SI_SPILL_V32_SAVE')!.slots);
    const listed = (name) => target.opcodeNames().includes(name);
    assert.deepEqual(['TENSOR_LOAD_TO_LDS_d4', 'SI_SPILL_S64_CFI_SAVE', 'TENSOR_LOAD_TO_LDS'].map(listed), [
      true,
      true,
      false,
    ]);
    assert.equal(targetOf('x86', 23)!.opcodeNames().includes('ASYNCMARK'), false);
  });

  it('holds a dump in SSA form to whole defs, which 22 does not', () => {
    const dump = (def) =>
      `# Machine code for function f: IsSSA\n\nbb.0:\n  ${def} = IMPLICIT_DEF\n\n# End machine code for function f.`;
    const options = { verbatim: true, mtriple: 'amdgcn', cpu: 'gfx900' };
    checkRule('false-property', dump('«undef %0.sub0:vreg_64»'), { ...options, llvm: '23' });
    checkRule('false-property', dump('undef %0.sub0:vreg_64'), { ...options, llvm: '22' });
  });

  it('has true16 on from gfx12', () => {
    const has = (release, features) =>
      targetOf('amdgpu', release)!.subtarget('amdgcn', 'gfx1200', features).has('real-true16');
    assert.deepEqual([has(22, ''), has(23, ''), has(23, '-real-true16')], [false, true, false]);
  });

  it('tells integers from floats, and takes `s32` for either', () => {
    const values = '%0:_(i32) = G_IMPLICIT_DEF\n%1:_(f32) = G_IMPLICIT_DEF\n%2:_(<2 x f16>) = G_IMPLICIT_DEF\n';
    checkRule('type-mismatch', `${values}%3:_(i32) = G_ADD %0, «%1»`, { llvm });
    checkRule('copy-mismatch', `${values}%3:_(<2 x bf16>) = COPY «%2»`, { llvm });
    checkRule('conflicting-type', `${values}S_NOP 0, implicit %0(«f32»)`, { llvm });
    checkRule('invalid-conversion', `${values}«%3:_(f32)» = G_BITCAST %1`, { llvm });
    const mixed = '%3:_(s32) = G_ADD %0(s32), %0\n%4:_(<2 x s16>) = COPY %2\n%5:_(<2 x s32>) = G_BUILD_VECTOR %0, %3';
    checkClean(`${values}${mixed}\n%6:_(s32) = G_BITCAST %1\n%7:_(i32) = G_BITCAST %1`, { llvm });
  });

  it('reads the floats that it prints, which 22 does not', () => {
    for (const word of ['+inf', '-qnan', '+snan(0x1)']) checkClean(`%0:_(s32) = G_FCONSTANT float ${word}`, { llvm });
    assert.deepEqual(summary('%0:_(s32) = G_FCONSTANT float 0.1', {}), ['error release-spelling']);
  });

  it('only warns of what it has dropped', () => {
    assert.deepEqual(summary('%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTLZ_ZERO_UNDEF %0', { llvm }), [
      'warning unknown-opcode',
    ]);
    assert.deepEqual(summary('S_NOP 0', { llvm, header: 'machineFunctionInfo: { noSignedZerosFPMath: false }' }), [
      'warning unknown-key',
    ]);
  });
});

describe('a release without tables', () => {
  const trunk = { llvm: 'trunk' };
  const read = (register, more = '') =>
    `%${register}:vgpr_32 = DS_READ_B32_gfx9 undef %9:vgpr_32, ${register * 4}, 0${more}, ${EXEC} :: (load (s32), addrspace 3)`;
  const dataFirst = `GLOBAL_STORE_DWORD undef $vgpr2, undef $vgpr0_vgpr1, 0, 0, ${EXEC}`;
  const NOVELTIES: [string, string, string?][] = [
    ['the key `hasNews`', 'S_NOP 0', '‸hasNews: true'],
    ['a value of `framePointerPolicy`', 'S_NOP 0', 'frameInfo: { framePointerPolicy: ‸nome }'],
    ['the opcode `S_MOV_B33`', '%0:sreg_32 = ‸S_MOV_B33 0\nS_NOP 0, implicit %0'],
    ['the word `nsx`, the word `quick`', '%0:sreg_32 = ‸nsx nuw quick S_MOV_B32 0\nS_NOP 0, implicit %0'],
    ['the word `pinned`', '‸pinned %0:sreg_32 = S_MOV_B32 0\nS_NOP 0, implicit pinned %0'],
    ['the word `llvm_def_cfa_scaled`', 'frame-setup CFI_INSTRUCTION ‸llvm_def_cfa_scaled $sgpr32, 4, 6 ; why'],
    ['the word `max-bytes`', 'bb.0 (align 4, ‸max-bytes 8):\n  S_NOP 0'],
    ['the word `ehcont-target`', 'bb.0 (‸ehcont-target):\n  S_NOP 0'],
    ['the word `!mem.cache_hint`', read(0).replace(/\)$/, ', ‸!mem.cache_hint !0)')],
    ['the word `streaming`', read(0).replace('(load', '(‸streaming load')],
    ['the memory operand flag `amdgpu-last-user`', read(0).replace('(load', '("‸amdgpu-last-user" load')],
    ['the class `vgpr_33`', '%0:‸vgpr_33 = IMPLICIT_DEF'],
    ['the operands of `DS_READ_B32_gfx9`', `${read(0, ', 1').replace('DS', '‸DS')}\n${read(1, ', 0')}`],
    ['the operands of `GLOBAL_STORE_DWORD`', `${dataFirst.replace('GLOBAL', '‸GLOBAL')}\n${dataFirst}`],
  ];
  for (const [named, body, header] of NOVELTIES) {
    it(`has a note and no fix for ${named}`, () => {
      const options = { ...trunk, header };
      assert.deepEqual(summary(body, options), ['info newer-llvm']);
      assert.ok(diagnosticsOf(load(body, options).snapshot)[0]!.message.includes(`: ${named};`));
      checkNoFix(/./, body, options);
      assert.match(summary(body, { header }).join(), /error|warning/);
    });
  }

  it('has one note for all functions, with the first place of each novelty', () => {
    const fn = (name) => `---\nname: ${name}\nhasNews: true\nbody: |\n  bb.0:\n    S_NEW\n    S_NEW\n...\n`;
    const { snapshot, text } = load(fn('f') + fn('g'), trunk);
    const [note, ...others] = diagnosticsOf(snapshot);
    assert.deepEqual(
      [others, note!.start, note!.related.map(({ start }) => start)],
      [[], text.indexOf('hasNews'), [text.indexOf('S_NEW')]],
    );
  });

  it('reports a novelty by itself if its rule is given a level', () =>
    assert.deepEqual(summary('S_NEW', { ...trunk, options: { rules: { 'unknown-opcode': 'error' } } }), [
      'error unknown-opcode',
    ]));

  for (const [code, body] of [
    ['undefined-virtual-register', 'S_NEW\nS_NOP 0, «implicit %0:sreg_32»'],
    ['undefined-physical-register', 'S_NEW\nS_NOP 0, «implicit $vgpr0»'],
    ['wrong-class', '«$vgpr0_vgpr1» = S_MOV_B32 0'],
    ['unknown-register', '«$sgpr1_sgpr2» = S_MOV_B64 0'],
    ['missing-implicit-operand', '$vgpr0 = «V_MOV_B32_e32 0»\n$vgpr0 = «V_MOV_B32_e32 1»'],
    ['missing-operand', '$sgpr0 = «S_MOV_B32»'],
    ['extra-operand', 'S_NOP 0\nS_NOP 0, «1»'],
    ['syntax-error', '$sgpr0 = S_ADD_U32 1 «2», implicit-def $scc'],
  ] as const) {
    it(`keeps ${code} an error where every release has it`, () => {
      for (const cpu of ['gfx900', 'gfx1310'])
        for (const { severity } of checkRule(code, body, { ...trunk, cpu })) assert.equal(severity, 'error');
    });
  }

  it('takes another order for a slip on one line, beside the usual one, or among the sources', () => {
    const usual = `GLOBAL_STORE_DWORD undef $vgpr0_vgpr1, undef $vgpr2, 0, 0, ${EXEC}`;
    const and = `$vgpr0 = V_AND_B32_e32 undef $vgpr1, 1, ${EXEC}`;
    assert.deepEqual(summary(dataFirst, trunk), ['error wrong-class']);
    assert.deepEqual(summary([dataFirst, dataFirst, usual].join('\n'), trunk), Array(2).fill('error wrong-class'));
    assert.deepEqual(summary(`${and}\n${and}`, trunk), Array(2).fill('error wrong-operand-kind'));
  });

  it('only warns of a class that may have grown', () =>
    assert.deepEqual(summary(`$agpr0 = V_NOT_B32_e32 0, ${EXEC}`, { ...trunk, cpu: 'gfx90a' }), [
      'warning wrong-class',
    ]));

  it('only warns of the operands of a young opcode', () =>
    assert.deepEqual(summary('S_WAIT_XCNT $sgpr0', { ...trunk, cpu: 'gfx1250' }), ['warning wrong-operand-kind']));

  it('runs the passes around an unknown instruction, and neither on it nor across it', () => {
    const and = (form) => `$vgpr0 = V_AND_B32_${form} 1, undef $vgpr1, ${EXEC}`;
    const flagged = and('e64').replace('V_', 'quick V_');
    checkPass('si-shrink-instructions', {
      ...trunk,
      before: `S_NEW\n${flagged}\n${and('e64')}`,
      after: `S_NEW\n${flagged}\n${and('e32')}`,
    });
    checkPass('si-shrink-instructions', {
      ...trunk,
      before: '$vgpr2 = COPY undef $vgpr0\nS_NEW\n$vgpr0 = COPY undef $vgpr1\n$vgpr1 = COPY $vgpr2',
    });
    checkPass('si-load-store-opt', { ...trunk, before: `${read(0)}\nS_NEW\n${read(1)}` });
    checkPass('si-load-store-opt', { ...trunk, before: `${read(0, ', 1')}\n${read(1, ', 1')}` });
    const codes = diagnosticsOf(load(`S_NEW\n${read(0)}\n${read(1)}`, trunk).snapshot).map(({ code }) => code);
    assert.deepEqual(codes, ['newer-llvm', 'missed-merge']);
    const users = `%1:sreg_32 = S_MOV_B32 1\n%2:vgpr_32 = V_NEW %1\n%3:sreg_32 = quick COPY %1\n%4:sreg_32 = COPY undef %0:sreg_32\n%5:vgpr_32 = V_NEW %4\nS_NOP 0, implicit %3`;
    checkPass('si-fold-operands', { ...trunk, before: users });
  });

  it('takes a new processor for its nearest relative', () => {
    const labelOf = (flags) =>
      finish(statusAt(load(`# RUN: llc ${flags} %s\n---\nname: f\n...`).snapshot, 0))!.subtarget;
    for (const [cpu, relative] of Object.entries({
      ...{ gfx1154: 'gfx1153', gfx1171: 'gfx1153', gfx1202: 'gfx1201', gfx1310: 'gfx1201' },
      ...{ 'gfx12-5-generic': 'gfx1250', 'gfx1250-strict': 'gfx1250', 'gfx13-generic': 'gfx1201' },
    }))
      assert.equal(labelOf(`-mtriple=amdgcn -mcpu=${cpu}`), `${cpu} (as ${relative})`);
    assert.equal(labelOf('-mtriple=amdgpu12.5-amd-amdhsa'), 'gfx12-5-generic (as gfx1250)');
    assert.equal(targetOf('amdgpu', 23)!.subtarget('amdgcn', 'gfx1170', '').waveSize, 32);
    for (const cpu of ['gfx9000', 'gfx940'])
      assert.deepEqual(summary('S_NOP 0', { ...trunk, cpu }), ['warning unknown-processor']);
  });
});
