import assert from 'node:assert/strict';
import { join } from 'node:path';
import { bundledReleases, bundledTarget, loadTargetFile } from '../../../server/target/load';
import { inReleases, names } from './table/releases';

const built = (name) => join(__dirname, '../../../dist/tables', `${name}.table`);

describe('loading targets', () => {
  it('gives each bundled table once, and no other', () => {
    assert.deepEqual(bundledReleases('x86'), [21, 22]);
    assert.equal(bundledReleases('amdgpu').length, 15);
    assert.equal(bundledTarget('amdgpu', 22), bundledTarget('amdgpu', 22));
    assert.equal(bundledTarget('x86', 20), undefined);
    assert.equal(bundledTarget('amdgpu', 23), undefined);
  });

  it("reads a user's table, and refuses what is none", () => {
    const target = loadTargetFile(built('riscv-21'));
    assert.deepEqual([target.architecture, target.release], ['riscv', 21]);
    assert.throws(() => loadTargetFile(__filename), /is not a table made for mir-lsp/);
    assert.throws(() => loadTargetFile(built('release-index')), /is not the table of a target/);
    assert.throws(() => loadTargetFile(built('absent')), /no such file/);
  });

  inReleases('leaves other architectures the common opcodes', (_, release) => {
    const target = bundledTarget('other', release)!;
    const subtarget = target.subtarget('mips', 'mips32', '+msa');
    assert.ok(target.opcodeNames().every((name) => target.opcode(name)!.is.targetIndependent));
    assert.equal(target.canonicalOpcode('G_PTR_ADD')!.slots.length, 3);
    assert.deepEqual([target.registerNames(), target.registerClasses(), target.processorNames()], [['noreg'], [], []]);
    assert.deepEqual(
      [subtarget.has('msa'), subtarget.generation, subtarget.alwaysReserves(target.noRegister)],
      [false, 0, false],
    );
  });

  inReleases('knows intrinsics', (target) => {
    assert.deepEqual(target.intrinsic('llvm.amdgcn.sin.f32'), {
      name: 'llvm.amdgcn.sin',
      accessesMemory: false,
      convergent: false,
    });
    assert.deepEqual(target.intrinsic('llvm.amdgcn.s.barrier'), {
      name: 'llvm.amdgcn.s.barrier',
      accessesMemory: true,
      convergent: true,
    });
    assert.equal(target.intrinsic('llvm.amdgcn.s.barrier.f32'), undefined);
    assert.equal(target.intrinsic('llvm.amdgcn.sine'), undefined);
  });

  inReleases('knows target flags', (target, release) => {
    assert.ok(target.operandFlags.direct.includes('amdgpu-rel32-lo'));
    assert.equal(target.memoryFlags.includes('amdgpu-noclobber'), release >= 15);
  });

  for (const release of [21, 22]) {
    it(`knows X86 in LLVM ${release}`, () => {
      const target = bundledTarget('x86', release)!;
      const base = target.opcode('MOV32rm')!.slots[1];
      const on = (triple) => target.subtarget(triple, 'skylake', '');
      assert.deepEqual(
        ['x86_64--', 'i686--'].map((triple) => on(triple).slotClass(base)!.name),
        ['gr64', 'gr32'],
      );
      assert.equal(names(target.opcode('ADD32rr')!.implicitDefs), 'eflags');
      assert.equal(target.register('rax')!.subRegister(target.subRegIndex('sub_8bit_hi')!)!.name, 'ah');
      assert.deepEqual(
        ['rsp', 'xmm16', 'r16'].map((name) => on('x86_64--').alwaysReserves(target.register(name)!)),
        [true, false, false],
      );
      assert.ok(on('x86_64--').has('sse2'));
    });

    it(`knows AArch64 in LLVM ${release}`, () => {
      const target = bundledTarget('aarch64', release)!;
      const subtarget = target.subtarget('aarch64--', '', '');
      assert.equal(subtarget.slotClass(target.opcode('ADDXri')!.slots[0])!.name, 'gpr64sp');
      assert.deepEqual(
        ['sp', 'fp'].map((name) => subtarget.alwaysReserves(target.register(name)!)),
        [true, false],
      );
      assert.equal(target.register('q0')!.bits, 128);
    });

    it(`knows RISC-V in LLVM ${release}`, () => {
      const target = bundledTarget('riscv', release)!;
      assert.equal(target.subtarget('riscv32', '', '').slotClass(target.opcode('ADDI')!.slots[0])!.name, 'gpr');
      assert.ok(target.subtarget('riscv64', '', '+d').has('f'));
    });
  }
});
