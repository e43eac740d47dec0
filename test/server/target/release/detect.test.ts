import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseFile } from '../../../../server/syntax/parse';
import type { FilePart } from '../../../../server/target/context/model';
import { resolveParts } from '../../../../server/target/context/resolve';

interface Case {
  lines?: string[];
  flags?: string;
  header?: string;
  module?: string;
}

function textOf({ lines = [], flags = '-mtriple=amdgcn -mcpu=gfx900', header = '', module }: Case) {
  const ir = module === undefined ? '' : `--- |\n  ${module}\n...\n`;
  return `# RUN: llc ${flags} %s\n${ir}---\nname: f\n${header}\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n...\n`;
}
const releaseOf = ([part]: readonly FilePart[]) => (part!.context.trunk ? 'trunk' : part!.context.target.release);

const MARCH = '-march=amdgcn -mcpu=gfx900';
const NO_MODE = '$vgpr0 = V_ADD_F32_e32 1, $vgpr0, implicit $exec';
const OLD_ADD = '$vgpr0 = V_ADD_I32_e32 1, $vgpr0, implicit-def $vcc, implicit $exec';
const load = (bits: string) => `$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, ${bits}, implicit $exec`;
const BYTES = '$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (load 4)';
const TYPED = BYTES.replace('load 4', 'load (s32)');
const CONVERGENT = '%1:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.readfirstlane), %0';

const CASES: [string, Case, number | 'trunk'][] = [
  ['no marker', { lines: ['S_NOP 0'] }, 22],
  ['old signs without a marker', { lines: [BYTES], flags: MARCH }, 22],
  ['one line without `$mode`', { lines: [NO_MODE] }, 22],
  ['one old opcode', { lines: [OLD_ADD] }, 22],
  ['one operand too many', { lines: [load('0, 0')] }, 22],
  ['an operand too many twice, which only leniency takes', { lines: ['S_NOP 0, 0', 'S_NOP 0, 0'] }, 22],
  ['a misspelt opcode among old signs', { lines: ['S_NOPE 0', BYTES], flags: MARCH }, 22],
  ['two slips beside a new form', { lines: [NO_MODE, NO_MODE, TYPED] }, 22],
  ['a slip on a processor that is too new for it', { lines: [NO_MODE], flags: '-march=amdgcn -mcpu=gfx1100' }, 22],
  ['a slip beside opaque pointers', { lines: [NO_MODE], flags: MARCH, module: 'declare void @f(ptr %p)' }, 22],
  ['an alignment that is off', { header: 'alignment: 3' }, 22],
  ['one `i32`', { lines: ['%0:_(i32) = G_IMPLICIT_DEF'] }, 22],
  ['two old lines', { lines: [OLD_ADD, OLD_ADD] }, 11],
  ['an old line and `load 4`', { lines: [OLD_ADD, BYTES] }, 11],
  ['an old line and `-march`', { lines: [NO_MODE], flags: MARCH }, 10],
  ['an old line and typed pointers', { lines: [OLD_ADD], module: 'declare void @f(i32 addrspace(1)* %p)' }, 11],
  ['an old line and an old layout', { lines: [NO_MODE], module: 'target datalayout = "e-p:64:64-A5-ni:7"' }, 10],
  ['`glc slc dlc`, which 13 would only tolerate', { lines: [load('0, 0, 0')] }, 12],
  ['`S_ENDPGM` without an operand', { lines: ['S_ENDPGM'], flags: MARCH }, 8],
  ['an old file with a typo', { lines: [OLD_ADD, OLD_ADD, 'S_NOPE 0'] }, 11],
  ['a class that is no longer allocatable', { lines: ['%0:sreg_128 = IMPLICIT_DEF'], flags: MARCH }, 15],
  ['a convergent intrinsic on the plain opcode', { lines: [CONVERGENT], flags: MARCH }, 17],
  ['a retired key', { header: 'hasEHCatchret: false' }, 20],
  ['a retired processor', { flags: '-mtriple=amdgcn -mcpu=gfx940' }, 20],
  ['a save point as a string', { header: "frameInfo:\n  savePoint: ''", flags: '-mtriple=x86_64' }, 21],
  [
    'a header as 13 prints it',
    { header: "exposesReturnsTwice: false\ncallSites: []\ndebugValueSubstitutions: []\nframeInfo: { savePoint: '' }" },
    13,
  ],
  ['a triple with a processor', { flags: '-mtriple=amdgpu11.00-amd-amdhsa' }, 23],
  ['wait counts in words', { lines: ['S_WAITCNT .Vmcnt_0'] }, 23],
  ['a processor after the newest', { flags: '-mtriple=amdgcn -mcpu=gfx1310' }, 23],
  ['a flag that came after 23', { lines: ['nonnull S_NOP 0'] }, 'trunk'],
];

describe('release detection', () => {
  for (const [title, fixture, expected] of CASES) {
    it(`takes ${expected} for ${title}`, () =>
      assert.equal(releaseOf(resolveParts(parseFile(textOf(fixture)), {})), expected));
  }

  it('gives the same after any edits as afresh', () => {
    const line = fc.constantFrom(NO_MODE, OLD_ADD, BYTES, TYPED, load('0, 0, 0'), 'S_WAITCNT .Vmcnt_0', 'S_NOP (');
    const header = fc.constantFrom('', 'hasEHCatchret: false', 'isSSA: false');
    const version = fc.array(fc.record({ lines: fc.array(line, { maxLength: 4 }), header }), { maxLength: 3 });
    const property = fc.property(fc.array(version, { maxLength: 6 }), (versions) => {
      let file = parseFile('');
      let parts = resolveParts(file, {});
      for (const functions of versions) {
        const text = functions.map(textOf).join('');
        file = parseFile(text, file);
        parts = resolveParts(file, {}, parts);
        assert.equal(releaseOf(parts), releaseOf(resolveParts(parseFile(text), {})));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
