import assert from 'node:assert/strict';
import { completionsAt } from '../../../server/ide/completion/index';
import { signatureAt } from '../../../server/ide/completion/signature';
import { Snapshot } from '../../../server/ide/snapshot';
import { finish } from '../../../server/ir/steps';
import { diagnosticsOf } from '../../support/checks';
import { load, type FixtureOptions } from '../../support/fixture';

function complete(fixture: string, options?: FixtureOptions) {
  const { text, snapshot, cursor } = load(fixture, options);
  const { start, end, candidates } = finish(completionsAt(snapshot, cursor));
  return { replaced: text.slice(start, end), candidates, labels: candidates.map(({ label }) => label) };
}

function checkOffers(fixture: string, present: string[], absent: string[] = [], options?: FixtureOptions) {
  const { labels } = complete(fixture, options);
  assert.deepEqual(
    [...present, ...absent].filter((label) => labels.includes(label)),
    present,
  );
}

describe('completion', () => {
  const DEFS = '%0:vgpr_32 = IMPLICIT_DEF\n%1:vreg_64 = IMPLICIT_DEF\n';

  for (const line of ['bb.1:‸', 'bb.1 (‸', 'liveins:‸', '%2:vgpr_32 =‸', 'S_NOP 0 ::‸', '%2 = COPY %0(‸']) {
    it(`offers nothing at ${line}`, () => assert.deepEqual(complete(`bb.0:\n${DEFS}${line}`).labels, []));
  }

  it('offers no value that would touch its key’s colon', () => {
    checkOffers('name: f\nlegalized:‸', [], ['true']);
    checkOffers('name: f\nlegalized: ‸', ['true']);
  });

  it('offers what stands in the parentheses of an operand', () => {
    checkOffers('%2:_(s1) = G_ICMP intpred(‸', ['ult'], ['oeq']);
    checkOffers('$sgpr0 = S_MOV_B32 target-flags(amd‸', ['amdgpu-rel32-lo'], ['killed']);
    checkOffers('G_INTRINSIC intrinsic(@llvm.amdgcn.worki‸', ['@llvm.amdgcn.workitem.id.x']);
  });

  it('finds the operand after the slot index of a dump', () => {
    checkOffers('0B\tbb.0:\n16B\t  %0:vgpr_32 = IMPLICIT_DEF\n32B\t  S_BRANCH %‸', ['%bb.0'], ['%0'], {
      verbatim: true,
    });
  });

  it('puts the likeliest first', () => {
    assert.deepEqual(complete(`${DEFS}%2:‸`).labels.slice(0, 2), ['vgpr_32', 'vreg_64']);
    assert.deepEqual(complete(`${DEFS}%2 = COPY %1.‸`).labels.slice(0, 2), ['sub0', 'sub1']);
    assert.deepEqual(complete(`${DEFS}%2:vgpr_32 = COPY %‸`).labels, ['%1', '%0', '%2']);
  });

  it('fills in a number for a buffer’s `swz`', () => {
    assert.match(complete('BUFFER_LOAD_DWORD_OFFEN‸').candidates[0]!.text!, /%soffset, 0, 0, 0, implicit/);
  });

  it('offers the opcodes that the subtarget has', () => {
    checkOffers('V_SWA‸', ['V_SWAP_B32'], ['V_SWAP_B32_vi']);
    checkOffers('V_SWA‸', [], ['V_SWAP_B32'], { cpu: 'gfx803' });
  });

  it('inserts a whole instruction, with a new register and the implicit operands', () => {
    const { replaced, candidates } = complete('%4:vgpr_32 = IMPLICIT_DEF\nglobal_load_dword‸');
    assert.equal(replaced, 'global_load_dword');
    assert.equal(
      candidates[0]?.snippet,
      '${1:%5:vgpr_32} = GLOBAL_LOAD_DWORD ${2:%vaddr}, ${3:0}, ${4:0}, implicit \\$exec',
    );
    assert.equal(candidates[0]?.text, '%5:vgpr_32 = GLOBAL_LOAD_DWORD %vaddr, 0, 0, implicit $exec');
  });

  it('inserts only what the line lacks', () => {
    assert.equal(complete('$sgpr0 = S_ADD_U32‸').candidates[0]?.text, 'S_ADD_U32 %src0, %src1, implicit-def $scc');
    assert.equal(complete('$sgpr0 = S_ADD_U32‸ 1, 2').candidates[0]?.text, undefined);
  });

  it('offers the registers and parts that fit the operand, the nearest first', () => {
    const defs =
      '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = IMPLICIT_DEF\n%2:sreg_64 = IMPLICIT_DEF\n%3:vreg_96 = IMPLICIT_DEF';
    assert.deepEqual(complete(`${defs}\n%4:vgpr_32 = GLOBAL_LOAD_DWORD %‸`).labels, [
      '%3.sub0_sub1',
      '%3.sub1_sub2',
      '%0',
    ]);
    checkOffers('$vgpr0 = GLOBAL_LOAD_DWORD $vgpr1‸', ['$vgpr1_vgpr2'], ['$vgpr1']);
    checkOffers('$vgpr0 = V_MOV_B32_e32 0, implicit $ex‸', ['$exec']);
  });

  it('offers classes, indices, blocks and flags', () => {
    checkOffers('%0:vreg_1‸', ['vreg_128'], ['vgpr_32']);
    checkOffers('%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0.‸', ['sub0', 'sub1'], ['sub2']);
    checkOffers('%0:vreg_64 = REG_SEQUENCE %1, %‸', ['%subreg.sub0']);
    checkOffers('bb.0:\n  S_BRANCH %‸\nbb.7:', ['%bb.0', '%bb.7']);
    checkOffers('bb.0:\n  successors: ‸\nbb.7:', ['%bb.7']);
    checkOffers('S_NOP 0, imp‸', ['implicit', 'implicit-def']);
    checkOffers('%0:vgpr_32 = nofp‸', ['nofpexcept']);
  });

  it('offers the words and pointers of a memory operand', () => {
    checkOffers('S_NOP 0 :: (vol‸', ['volatile', 'load']);
    const file =
      '--- |\n  define void @f(ptr %p, i32 %n) { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n    S_NOP 0 :: (load (s32) from %‸';
    checkOffers(file, ['%ir.p'], ['%ir.n']);
  });

  it("offers the header's keys and values, for the release", () => {
    checkOffers('S_NOP 0', ['isSSA', 'frameInfo'], ['name'], { header: 'is‸' });
    checkOffers('S_NOP 0', ['frameInfo'], ['isSSA'], { header: 'is‸', llvm: '11' });
    checkOffers('S_NOP 0', ['ieee'], ['ldsSize'], { header: 'machineFunctionInfo:\n  mode:\n    ‸' });
    checkOffers('S_NOP 0', ['size'], [], { header: 'stack:\n  - { id: 0, ‸' });
    checkOffers('S_NOP 0', ['spill-slot'], [], { header: 'stack:\n  - { id: 0, type: ‸' });
    checkOffers('S_NOP 0', ['true'], [], { header: 'legalized: ‸' });
  });

  it('offers processors and features in a RUN line', () => {
    const file = (flag: string) => `# RUN: llc -mtriple=amdgcn ${flag} %s\n---\nname: f\n...`;
    checkOffers(file('-mcpu=gfx11‸'), ['gfx1100']);
    assert.equal(complete(file('-mattr=+xnack,-wave‸')).replaced, 'wave');
  });

  it('replaces the whole word at the cursor', () => {
    assert.equal(complete('$sgpr0 = S_A‸DD_U32 1, 2').replaced, 'S_ADD_U32');
    assert.equal(complete(`${DEFS}%2:vgpr_32 = COPY %‸1.sub0`).replaced, '%1.sub0');
    assert.equal(complete(`${DEFS}%2:vg‸pr_32 = COPY %0`).replaced, 'vgpr_32');
    assert.equal(complete('%0:vgpr_32 = nofp‸V_RCP_F32_e32 0').replaced, 'nofp');
    const { replaced, candidates } = complete('name: f\ntracks‸RegLiveness: true');
    assert.deepEqual([replaced, candidates[0]?.text], ['tracksRegLiveness', 'tracksRegLiveness']);
  });

  it('leaves Enter nothing to change after a whole word', () => {
    const twelve = '%1:vgpr_32 = IMPLICIT_DEF\n%12:vgpr_32 = IMPLICIT_DEF';
    assert.deepEqual(complete(`${twelve}\nS_NOP 0, implicit %1‸`).labels, ['%1', '%12']);
    const [barrier] = complete('S_BARRIER‸').candidates;
    assert.deepEqual([barrier?.text, barrier?.snippet], ['S_BARRIER', undefined]);
    assert.deepEqual(complete('---\nname: f\n...‸').labels, []);
  });

  it('gives a load on gfx90a a class that other instructions take', () => {
    const first = (fixture: string) => complete(fixture, { cpu: 'gfx90a' }).candidates[0]!;
    assert.match(first('GLOBAL_LOAD_DWORD‸').text!, /^%0:vgpr_32 /);
    assert.match(first('DS_READ_B64_gfx9‸').text!, /^%0:vreg_64_align2 /);
    assert.match(first('V_ACCVGPR_WRITE_B32_e64‸').text!, /^%0:agpr_32 /);
    assert.equal(first('%0:vreg_6‸').label, 'vreg_64_align2');
  });

  it('puts live-ins and `$exec` before the rare registers', () => {
    const blocks = 'bb.0:\n  liveins: $sgpr9\nbb.1:\n  liveins: $vgpr7\n';
    assert.deepEqual(complete(`${blocks}  S_NOP 0, implicit $‸`).labels.slice(0, 4), [
      '$vgpr7',
      '$sgpr9',
      '$exec',
      '$vcc',
    ]);
    assert.deepEqual(complete(`${blocks}  $sgpr0 = S_MOV_B32 $‸`).labels.slice(0, 3), ['$sgpr9', '$m0', '$sgpr0']);
    checkOffers('S_NOP 0, implicit $‸', ['$vgpr0'], ['$tba']);
    checkOffers('S_NOP 0, implicit $tb‸', ['$tba']);
  });

  for (const llvm of [undefined, '8']) {
    it(`offers a sound test in an empty file, and then one more function, for LLVM ${llvm ?? 'by default'}`, () => {
      const offered = (text: string) =>
        finish(completionsAt(new Snapshot(text, { llvm }), text.length)).candidates[0]!.text!;
      const test = offered('');
      assert.match(test, /^# RUN: llc -mtriple=amdgcn\S* -mcpu=gfx900 .*FileCheck %s\n/);
      assert.deepEqual([offered('te'), offered('\uFEFF\r\n')], [test, test]);
      assert.match(offered(test), /^---\nname: f1\n/);
      assert.deepEqual(diagnosticsOf(new Snapshot(test + offered(test), { llvm })), []);
    });
  }

  it('offers the first key of a document, and opcodes in a new snippet', () => {
    checkOffers('---\nna‸', ['name']);
    checkOffers('---\nname: f\n...\n---\n‸\n...', ['name']);
    checkOffers('V_SWA‸', ['V_SWAP_B32'], ['test'], { verbatim: true, cpu: 'gfx900', mtriple: 'amdgcn' });
  });

  it('offers nothing in a comment', () => assert.deepEqual(complete('S_NOP 0 ; V_‸').labels, []));
});

describe('signature help', () => {
  function active(fixture: string) {
    const { snapshot, cursor } = load(fixture);
    const signature = signatureAt(snapshot, cursor);
    const parameter = signature?.parameters[signature.active];
    return parameter && signature.label.slice(parameter.start, parameter.end);
  }

  it('follows the commas', () => {
    assert.equal(active('%1:vgpr_32 = GLOBAL_LOAD_DWORD ‸'), 'vaddr:vreg_64');
    assert.equal(active('%1:vgpr_32 = nofpexcept GLOBAL_LOAD_DWORD target-flags(a, b) 0, 4, ‸'), 'cpol:imm');
  });
  it('marks what follows the explicit operands', () => {
    assert.equal(active('S_ADD_U32 1, implicit-def ‸'), 'implicit-def $scc');
    assert.equal(active('S_ENDPGM 0, ‸'), 'implicit …');
    assert.equal(active('%0:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %2, ‸'), '…');
  });
});
