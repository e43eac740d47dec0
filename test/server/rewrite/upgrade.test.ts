import assert from 'node:assert/strict';
import { sourceActions } from '../../../server/ide/actions';
import { Snapshot } from '../../../server/ide/snapshot';
import { upgradeFile } from '../../../server/ide/upgrade';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { bundledTarget } from '../../../server/target/load';
import { checkFix, checkNoFix } from '../../support/checks';
import { dedent, EXEC, wrap } from '../../support/fixture';

const RSRC = '$sgpr0_sgpr1_sgpr2_sgpr3';
const LLC = 'llc -mtriple=amdgcn -mcpu=gfx900';
const HEADER = { header: 'tracksRegLiveness: false' };
const fileOf = (body: string, header = '') =>
  wrap(body, { header: `${HEADER.header}\n${header && dedent(header)}`.trim() });

function upgrade(text: string, from: number | undefined, to = 22, more = {}) {
  const options = { llvm: from?.toString(), mtriple: 'amdgcn', mcpu: 'gfx900', ...more };
  const snapshot = new Snapshot(text, options);
  const { edits, leftovers, staleChecks } = finish(upgradeFile(snapshot, { to }));
  const result = applyEdits(text, edits);
  assert.deepEqual(finish(upgradeFile(new Snapshot(result, options), { to })).edits, [], 'a second upgrade changes it');
  const lineAt = (offset: number) => snapshot.lines.textOf(snapshot.lines.lineOf(offset)).trim();
  return {
    result,
    left: leftovers.map(({ offset, reason }) => `${lineAt(offset)}: ${reason}`),
    stale: staleChecks.map(lineAt),
  };
}

/** Each `[old|new]` in the text is a change. */
function check(marked: string, from: number | undefined, to = 22, more = {}) {
  const side = (group: string) => marked.replace(/\[([^[\]|]*)\|([^[\]|]*)\]/g, group);
  assert.deepEqual(upgrade(side('$1'), from, to, more), { result: side('$2'), left: [], stale: [] });
}
const STAMP = '[|# mir-lsp: llvm=22\n]';

describe('upgrading instructions', () => {
  const LINES: [from: number, line: string, to?: number][] = [
    [11, `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 16, [0, 1, 0|2], ${EXEC} :: (load [4|(s32)], addrspace 1) ; stays`],
    [8, `$vgpr2 = FLAT_LOAD_DWORD $vgpr0_vgpr1,  0, [-1, 1|3], ${EXEC}, implicit $flat_scr`],
    [11, `BUFFER_STORE_DWORD_OFFSET $vgpr2, ${RSRC}, 0, 4, [1, 0, 0, 1, 1|5, 1], ${EXEC}`],
    [11, `BUFFER_STORE_DWORD_OFFSET $vgpr2, ${RSRC}, 0, 4, [1, 0, 0, 1, 1|5, 0, 1], ${EXEC}`, 14],
    [11, `$vgpr3 = GLOBAL_ATOMIC_ADD_RTN $vgpr0_vgpr1, $vgpr2, 0, [1|1, 1], ${EXEC}`, 12],
    [11, `$vgpr2, $vcc = [V_ADD_I32_e64|V_ADD_CO_U32_e64] $vgpr2, $vgpr0, 0, ${EXEC}`],
    [11, `$vgpr2 = [V_ADD_I32_gfx9|V_ADD_I32_e64] $vgpr2, $vgpr0, 0, ${EXEC}`],
    [8, `$vgpr0 = V_CNDMASK_B32_e64 [|0, ]$vgpr1, [|0, ]$vgpr2, $vcc, ${EXEC}`],
    [9, `$vgpr3 = GLOBAL_ATOMIC_ADD_RTN $vgpr0_vgpr1, $vgpr2, 0, [1|3], ${EXEC}`],
    [9, '$sgpr4 = [V_READLANE_B32_vi|V_READLANE_B32] $vgpr0, 1'],
    [8, 'S_ENDPGM[| 0]'],
    [8, '$sgpr0 = S_BITSET0_B32 3[|, $sgpr0]'],
    [9, `$vgpr0 = [fpexcept |]V_ADD_F32_e32 $vgpr1, $vgpr2, [|implicit $mode, ]${EXEC}`],
    [
      10,
      `$vgpr0 = V_ADD_F32_e32 1, $vgpr2, [|implicit $mode, ]${EXEC}, implicit-def $vgpr4, implicit $vgpr4(tied-def [4|5])`,
    ],
    [11, `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, [1 /* glc */, 0, 0|1 /* glc */], ${EXEC}`],
    [11, `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, [1, 0, 0, 0|1], ${EXEC}`],
    [
      11,
      `$sgpr4 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0[, 0|] :: (load [4|(s32)] from constant-pool + 4, [align|basealign] 16)`,
    ],
    [11, '%0:[sreg_256|sgpr_256] = IMPLICIT_DEF'],
    [14, '$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, [csr_amdgpu_highregs|csr_amdgpu]'],
    [
      17,
      '%1:_(s32) = COPY $vgpr0\n%0:_(s32) = [G_INTRINSIC|G_INTRINSIC_CONVERGENT] intrinsic(@llvm.amdgcn.readfirstlane), %1:_(s32)',
    ],
    [11, 'INLINEASM &"load 4 ", 1, [1835017|1245193] /* reguse:VGPR_32 */, $vgpr0'],
    [15, `BUNDLE implicit-def ${RSRC}_sgpr4_sgpr5_sgpr6_sgpr7[, implicit-def $sgpr3_sgpr4_sgpr5|] {\n  S_NOP 0\n}`],
    [22, '%1:sreg_64 = SUBREG_TO_REG [0, |]$sgpr0, %subreg.sub0', 23],
    [8, '%0:vreg_64 = REG_SEQUENCE $vgpr0, [1|%subreg.sub0], $vgpr1, [2|%subreg.sub1]'],
    [11, `%1:sreg_32 = IMPLICIT_DEF\n%2:[sreg_32|sreg_32_xm0] = V_READFIRSTLANE_B32 $vgpr0, ${EXEC}`],
  ];
  for (const [from, line, to] of LINES) it(`${from}: ${line.split('\n').at(-1)}`, () => check(fileOf(line), from, to));

  it('marks a file whose result could pass for the old one', () => {
    check(STAMP + fileOf(`$vgpr3 = GLOBAL_ATOMIC_ADD_RTN $vgpr0_vgpr1, $vgpr2, 0, [0|1], ${EXEC}`), 11);
  });

  it('takes the pseudo that the processor has got for itself', () => {
    check(fileOf(`$vgpr0 = V_SUB_U16_e64 $vgpr1, $vgpr2, 0, ${EXEC}`), 14);
    const line = `$vgpr0 = [V_SUB_U16_e64 |V_SUB_NC_U16_e64 0, ]$vgpr1, [|0, ]$vgpr2, 1, [|0, ]${EXEC}`;
    check(fileOf(line), 14, 22, { mcpu: 'gfx1030' });
  });

  it('moves the offsets of a relocation, which llc now adds itself', () => {
    const halves = 'target-flags(amdgpu-rel32-lo) &f[ + 4|], target-flags(amdgpu-rel32-hi) &f[ + 4|]';
    check(fileOf(`$sgpr0_sgpr1 = SI_PC_ADD_REL_OFFSET ${halves}, implicit-def $scc`), 11);
  });

  it('turns the mark of a skip into the skip, or drops it before one', () => {
    const rest = 'bb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0';
    const head = 'bb.0:\n  successors: %bb.1, %bb.2\n';
    check(fileOf(`${head}  %0:vgpr_32 = IMPLICIT_DEF\n  [SI_MASK_BRANCH|S_CBRANCH_EXECZ] %bb.2, ${EXEC}\n${rest}`), 11);
    check(fileOf(`${head}  [SI_MASK_BRANCH %bb.2, ${EXEC} |]; why\n  S_CBRANCH_EXECZ %bb.2, ${EXEC}\n${rest}`), 11);
  });

  const LEFT: [from: number | undefined, line: string, reason: RegExp][] = [
    [11, `$vgpr2 = BUFFER_LOAD_DWORD_OFFSET ${RSRC}, 0, 4, 0, 0, 1, 0, 0, ${EXEC}`, /`tfe` is set/],
    [11, `$vgpr2 = GLOBAL_LOAD_DWORD_SADDR $vgpr0_vgpr1, $sgpr0_sgpr1, 0, 0, 0, 0, ${EXEC}`, /32 bits rather than 64/],
    [11, `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, 0, 0, 1, ${EXEC}`, /not the operands/],
    [11, '$sgpr0 = S_MOV_FED_B32 $sgpr0', /no counterpart/],
    [8, '%0:sreg_32 = S_BITSET0_B32 3', /earlier value/],
    [11, 'INLINEASM &"", 1, 1835017 /* reguse:VReg_64 */, $sgpr0', /class in its comment/],
    [17, '%0:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.ldexp), $vgpr0, $vgpr1', /no intrinsic/],
    [undefined, `BUFFER_STORE_DWORD_OFFSET $vgpr2, ${RSRC}, 0, 4, 0, 1, 0, ${EXEC}`, /is set|one thing in LLVM/],
  ];
  for (const [from, line, reason] of LEFT) {
    it(`leaves ${line}`, () => {
      const { result, left } = upgrade(fileOf(line), from);
      assert.equal(result, fileOf(line));
      assert.equal(left.length, 1);
      assert.match(left[0]!, reason);
      assert.ok(left[0]!.startsWith(line));
    });
  }

  it('leaves what may be old or new in a file that is partly ported', () => {
    const atomic = `GLOBAL_ATOMIC_ADD $vgpr0_vgpr1, $vgpr2, 0, 1, ${EXEC}`;
    const load = (bits: string) => `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, ${bits}, ${EXEC}`;
    const { result, left } = upgrade(fileOf(`${load('2')}\n${load('1, 0, 0')}\n${atomic}`), 11);
    assert.equal(result, fileOf(`${load('2')}\n${load('1')}\n${atomic}`));
    assert.deepEqual(left, [`${atomic}: the file is partly upgraded, and this line may be old or new`]);
  });

  it('finds the release itself, also in a checkout that is at the target already', () => {
    const text = fileOf(`$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, [0, 1, 0|2], ${EXEC} :: (load [4|(s32)])`);
    check(text, undefined);
    check(text, undefined, 22, { checkout: { release: 22, unreleased: false } });
  });

  it('refuses to go back', () => {
    assert.match(upgrade(fileOf('S_ENDPGM 0'), 22, 15).left[0]!, /for LLVM 22, which is later than 15/);
  });
});

describe('upgrading what is around the code', () => {
  it('follows the keys of the header, with any line break', () => {
    const text = dedent(`
      # mir-lsp: llvm=[10|22]
      ---
      name: f
      registers:
        - { id: 0, class: [sreg_512|sgpr_512] }
      frameInfo:
        [|adjustsStack: true
        ]hasCalls: true
      [  savePoint: ''
      |]  restorePoint: ['%bb.0'|@]
      machineFunctionInfo:
        maxKernArgAlign: [0|1]
        [scratchWaveOffsetReg: '$sgpr4' |]# why
        mode: { [fp32-denormals|fp32-input-denormals: false, fp32-output-denormals]: false }
      body: |
        bb.0 ([address-taken|machine-block-address-taken]):
          ADJCALLSTACKUP 0, 0, implicit-def $scc
          ADJCALLSTACKDOWN 0, 0, implicit-def $scc
      ...`);
    for (const lineBreak of ['\n', '\r\n']) {
      const side = (group: string) => text.replace(/\[([^[\]|]*)\|([^[\]|]*)\]/g, group).replaceAll('\n', lineBreak);
      const result = side('$2').replace('@', "[ { point: '%bb.0' } ]");
      assert.deepEqual(upgrade(side('$1'), undefined), { result, left: [], stale: [] });
    }
  });

  it('turns exponents into bytes', () => {
    const header = 'alignment: [8|256]\nstack:\n  - { id: 0, size: 4, alignment: 4, stack-id: [1|sgpr-spill] }';
    check(fileOf('bb.0 (align [2|4]):\n  S_ENDPGM[| 0]', header), 8);
  });

  it('follows the flags of RUN lines, and names those that are gone', () => {
    const flags = '-run-pass=[simple-register-coalescing|register-coalescer],greedy -mattr=+[sram-ecc|sramecc]';
    check(`# RUN: ${LLC} ${flags} [-misched-topdown|-misched-prera-direction=topdown] %s\n${fileOf('S_NOP 0')}`, 11);
    for (const flag of ['-run-pass si-insert-skips', '-mattr=-code-object-v3', '-enable-unsafe-fp-math'])
      assert.match(upgrade(`# RUN: ${LLC} ${flag} %s\n${fileOf('S_NOP 0')}`, 11).left[0]!, /LLVM 22 has no/);
  });

  describe('CHECK lines', () => {
    const code = `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, 0, 0, ${EXEC}`;
    const run = (pattern: string, prefix = 'GCN-NEXT') => {
      const text = `# RUN: ${LLC} %s | FileCheck -check-prefix=GCN %s\n# ${prefix}: ${pattern}\n${fileOf(code)}`;
      const { result, stale } = upgrade(text, 11);
      return { pattern: result.split('\n')[1]!.slice(prefix.length + 4), stale: stale.length > 0 };
    };
    const FOLLOWING = [
      [
        `[[A:%[0-9]+]]:vgpr_32 = GLOBAL_LOAD_DWORD [[B]], 8, 1, 1, 0, ${EXEC} :: (load 4)`,
        `[[A:%[0-9]+]]:vgpr_32 = GLOBAL_LOAD_DWORD [[B]], 8, 3, ${EXEC} :: (load (s32))`,
      ],
      ['S_LOAD_DWORDX8_IMM %{{[0-9]+}}, 0, 1, 0{{$}}', 'S_LOAD_DWORDX8_IMM %{{[0-9]+}}, 0, 1{{$}}'],
      ['%1:sreg_256 = COPY', '%1:sgpr_256 = COPY'],
      ['V_FMA_F32 0, {{.*}}', 'V_FMA_F32_e64 0, {{.*}}'],
      ['= V_ADD_I32_e64', '= V_ADD_CO_U32_e64'],
      ['GLOBAL_LOAD_DWORD %0, 16', 'GLOBAL_LOAD_DWORD %0, 16'],
    ];
    for (const [before, pattern] of FOLLOWING)
      it(`follow: ${before}`, () => assert.deepEqual(run(before!), { pattern, stale: false }));

    for (const pattern of [
      'GLOBAL_LOAD_DWORD %0, 16, 0, 1',
      `GLOBAL_LOAD_DWORD {{.*}}, 1, 0, ${EXEC}`,
      `%1 = GLOBAL_LOAD_DWORD %0, 0, {{[01]}}, 0, 0, ${EXEC}`,
      'V_ADD_I32',
    ])
      it(`need regenerating: ${pattern}`, () => assert.deepEqual(run(pattern), { pattern, stale: true }));

    it('are comments under a prefix that no command uses', () =>
      assert.deepEqual(run('V_FMA_F32 0', 'TODO'), { pattern: 'V_FMA_F32 0', stale: false }));
  });
});

describe('upgrading to a table with an operand of its own', () => {
  const stock = bundledTarget('amdgpu', 22)!;
  const sleep = stock.opcode('S_SLEEP')!;
  const slots = [...sleep.slots, { ...sleep.slots[0]!, name: 'depth' }];
  const longer = Object.create(sleep, { slots: { value: slots } });
  const lookUp = { value: (name: string) => (name === 'S_SLEEP' ? longer : stock.opcode(name)) };
  const to = new Proxy(stock, {
    get: (target, key) => {
      const value = key === 'opcode' || key === 'canonicalOpcode' ? lookUp.value : Reflect.get(target, key);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
  const text = fileOf('S_SLEEP 3');
  const run = (fills: [string, bigint][]) =>
    finish(upgradeFile(new Snapshot(text, { mtriple: 'amdgcn' }), { to, fills: new Map(fills) }));

  it('asks for its neutral value', () => {
    const { edits, leftovers } = run([]);
    assert.deepEqual(edits, []);
    assert.match(leftovers[0]!.reason, /--fill depth=VALUE/);
  });

  it('writes the value that it is given', () => {
    const { edits, leftovers } = run([['depth', 7n]]);
    assert.deepEqual([applyEdits(text, edits), leftovers], [fileOf('S_SLEEP 3, 7'), []]);
  });
});

describe('upgrading in the editor', () => {
  it('offers the upgrade of a line, which keeps its cache bits', () =>
    checkFix(/^Upgrade this line from LLVM 9 to 12$/, {
      ...HEADER,
      before: `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 16, 0, ‸1, 0, ${EXEC} :: (load 4, addrspace 1)`,
      after: `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 16, 2, ${EXEC} :: (load (s32), addrspace 1)`,
    }));

  it('offers none for a line that no release reads', () =>
    checkNoFix(/^Upgrade/, `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 16, 0, ‸7, 0, ${EXEC}`, HEADER));

  it('upgrades the file, and says and shows what is left', () => {
    const text = fileOf(`$vgpr0 = V_MAD_U32_U24 0, 0, 0, 0, ${EXEC}\n$sgpr0 = S_MOV_FED_B32 $sgpr0`);
    const actions = finish(sourceActions(new Snapshot(text, { mtriple: 'amdgcn' }), 0));
    const warnings: string[] = [];
    const edits = finish(
      actions.find(({ title }) => title === 'Upgrade this file to LLVM 22')!.edits((message) => warnings.push(message)),
    );
    assert.equal(applyEdits(text, edits), `# mir-lsp: llvm=22\n${text.replace('U24', 'U24_e64')}`);
    assert.match(warnings.join(), /1 line left \(LLVM 22 has no counterpart of S_MOV_FED_B32\)/);
  });
});
