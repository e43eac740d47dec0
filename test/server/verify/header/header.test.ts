import assert from 'node:assert/strict';
import { checkClean, checkFix, checkRule } from '../../../support/checks';

const fn = (keys: string, body = 'S_NOP 0') => `name: f\n${keys}\nbody: |\n  bb.0:\n    ${body}`;
const info = (keys: string) => fn(`machineFunctionInfo:\n  ${keys}`);
const withModule = (keys: string) =>
  `--- |\n  define void @f(ptr %p) { %slot = alloca i32 ret void }\n  !0 = !{}\n...\n---\n${fn(keys)}\n...`;

/** Each fixture marks what the rule must report; one without a mark must pass. */
function cases(code: string, fixtures: (string | [string, object])[]) {
  for (const fixture of fixtures) {
    const [text, options] = typeof fixture === 'string' ? [fixture, {}] : fixture;
    it(`${JSON.stringify(text)} ${JSON.stringify(options)}`, () => void checkRule(code, text, options));
  }
}

describe('unknown-key', () => {
  cases('unknown-key', [
    [fn('«ldsSize»: 4'), { message: /a key of `machineFunctionInfo`/ }],
    [fn('«hasEHCatchret»: false'), { message: /LLVM 15 to 20/ }],
    [fn('hasEHCatchret: false'), { llvm: '20' }],
    info('mode: { «ieeee»: true }'),
    info('argumentInfo: { dispatchPtr: { reg: $vcc, «offset»: 4 } }'),
    fn('stack:\n  - { id: 0, type: variable-sized, «size»: 4 }'),
    fn('fixedStack:\n  - { id: 0, type: spill-slot, «isAliased»: true }'),
    fn('stack:\n  - { id: 0, «sise»: 4 }'),
    fn('stack:\n  - { id: 0, «sise»: 4, «ofset»: 0, «alignmnt»: 4 }'),
    ['name: f\nmachineFunctionInfo: { anything: 1 }', { mtriple: 'aarch64' }],
    ['name: f\nmachineFunctionInfo: { «ldsSize»: 1 }', { mtriple: 'x86_64' }],
  ]);
  it('only warns of what a later release reads', () => {
    assert.equal(checkRule('unknown-key', fn('«isSSA»: true'), { llvm: '19' })[0]!.severity, 'warning');
    assert.equal(checkRule('unknown-key', fn('«prefetch-targets»: []'))[0]!.severity, 'warning');
  });
  it('mends the spelling', () =>
    checkFix(/legalized/, { before: fn('‸legalised: true'), after: fn('legalized: true') }));
  it('removes the key from a block or from braces', () => {
    checkFix(/Remove/, { before: fn('‸old:\n  a: 1\nlegalized: true'), after: fn('legalized: true') });
    checkFix(/Remove/, { before: info('mode: { ‸x: 1, ieee: true }'), after: info('mode: { ieee: true }') });
    checkFix(/Remove/, { before: info('mode: { ieee: true, ‸x: 1 }'), after: info('mode: { ieee: true }') });
  });
});

describe('duplicate-key', () => {
  cases('duplicate-key', [info('ldsSize: 1\n  «ldsSize»: 2'), `${fn('')}\n${fn('').replace('name', '«name»')}`]);
  it('only warns where llc takes the last', () =>
    assert.equal(checkRule('duplicate-key', fn('«name»: f'), { llvm: '16' })[0]!.severity, 'warning'));
  it('separates two functions', () =>
    checkFix(/---/, { before: `${fn('')}\n‸name: g`, after: `---\n${fn('')}\n---\nname: g\n...` }));
});

describe('missing-key', () => {
  cases('missing-key', [
    '---\n«legalized»: true\n...',
    fn('registers:\n  - { «class»: vgpr_32 }'),
    fn('«jumpTable»:'),
    info('argumentInfo:\n    «queuePtr»: { mask: 1 }'),
    fn('stack:\n  - { id: 0, type: variable-sized }'),
    [fn('debugValueSubstitutions:\n  - { srcinst: 1, srcop: 0, dstinst: 2, dstop: 0 }'), { llvm: '12' }],
  ]);
});

describe('invalid-value', () => {
  cases('invalid-value', [
    fn('legalized: «1»'),
    fn('«legalized»:'),
    fn('legalized: Yes\nregisters:\nliveins: null\nframeInfo:\nisSSA: <none>'),
    [fn('legalized: «yes»'), { llvm: '11' }],
    [fn('alignment: 3'), { llvm: '10' }],
    fn('frameInfo: «[]»'),
    fn('frameInfo: { stackSize: 0x10, offsetAdjustment: -010, maxAlignment: «4294967296», localFrameSize: «-1» }'),
    [fn("frameInfo: { savePoint: «''» }"), { message: /up to 21/ }],
    [fn("frameInfo: { savePoint: '' }"), { llvm: '21' }],
    fn("frameInfo: { stackProtector: «'0'» }"),
    fn('stack:\n  - { id: 0, size: 4, stack-id: «wasm-local» }'),
    [fn('stack:\n  - { id: 0, size: 4, stack-id: 255 }\n  - { id: 1, size: 4, stack-id: «256» }'), { llvm: '8' }],
    fn('stack:\n  - { id: 0, type: «variable-size» }'),
    fn(
      "liveins:\n  - { reg: «'%0'» }\n  - { reg: $vgpr0, virtual-reg: «$vgpr1» }\n  - { reg: $vgpr1, virtual-reg: '' }",
    ),
    info("scratchRSrcReg: «''»\n  vgprForAGPRCopy: ''\n  wwmReservedRegs: [ $vgpr1, «7» ]"),
    fn('constants:\n  - { id: 0, value: «7» }\n  - { id: 1, value: float 1.0 }\n  - { id: 2, value: «int 1» }'),
  ]);
  it('mends a boolean', () => checkFix(/true/, { before: fn('legalized: ‸1'), after: fn('legalized: true') }));
  it("removes LLVM 21's empty save point", () =>
    checkFix(/Remove/, { before: fn("frameInfo:\n  savePoint: ‸''"), after: fn('frameInfo:') }));
});

describe('numbers in the header', () => {
  it('reads octal and binary ids as llc does', () => {
    const keys = 'registers:\n  - { id: 010, class: vgpr_32 }\nstack:\n  - { id: 0b11, size: 4 }';
    checkClean(fn(keys, '%8 = V_MOV_B32_e32 %stack.3, implicit $exec\n    S_ENDPGM 0, implicit %8'));
  });
});

describe('header-register', () => {
  cases('header-register', [
    fn('registers:\n  - { id: 0, class: «vgpr_64» }'),
    fn('registers:\n  - { id: 0, class: _, preferred-register: «$vgpr0» }'),
    fn("calleeSavedRegisters: [ '$vgpr0', «'$vgrp1'» ]"),
    [info('scratchRSrcReg: «$sgpr0_sgpr1»'), { message: /128-bit SGPR.*64-bit SGPR/ }],
    info('scratchRSrcReg: $private_rsrc_reg\n  frameOffsetReg: «$sp_reg»'),
    info('argumentInfo: { workItemIDX: { reg: «$sgpr0» }, dispatchPtr: { reg: $vcc } }'),
  ]);
  it('mends a name inside its quotes', () =>
    checkFix(/sgpr32/, { before: info("frameOffsetReg: '‸$sgrp32'"), after: info("frameOffsetReg: '$sgpr32'") }));
});

describe('header-reference', () => {
  cases('header-reference', [
    fn("jumpTable:\n  kind: inline\n  entries:\n    - { id: 0, blocks: [ '%bb.0', «'%bb.1'», «'%bb.0.x'» ] }"),
    fn("stack:\n  - { id: 5, size: 4 }\nmachineFunctionInfo: { scavengeFI: '%stack.0' }"),
    fn("stack:\n  - { id: 5, size: 4 }\nmachineFunctionInfo: { scavengeFI: «'%stack.5'» }"),
    fn("registers:\n  - { id: 0, class: vgpr_32, preferred-register: «'%9'» }"),
    fn('stack:\n  - { id: 0, size: 4, name: «slot» }'),
    withModule('stack:\n  - { id: 0, size: 4, name: slot }\n  - { id: 1, size: 4, name: «p» }'),
    withModule(`machineMetadataNodes:\n  - '!1 = distinct !{!0, !1, !"!8"}'\n  - «'!2 = !{!3}'»`),
  ]);
});

describe('duplicate-id', () => {
  cases('duplicate-id', [
    fn('registers:\n  - { id: 1, class: vgpr_32 }\n  - { id: «0x1», class: vgpr_32 }'),
    fn('stack:\n  - { id: 0, size: 4 }\nfixedStack:\n  - { id: 0 }'),
    fn("machineMetadataNodes:\n  - '!1 = !{}'\n  - «'!1 = !{}'»"),
  ]);
});

describe('function names', () => {
  cases('duplicate-function', [
    '---\nname: f\n---\nname: g\n---\nname: «f»',
    '# RUN: split-file %s %t\n#--- a.mir\n---\nname: f\n#--- b.mir\n---\nname: f',
  ]);
  cases('undefined-function', ['--- |\n  declare void @f()\n---\nname: f\n---\nname: «g»']);
});

describe('false-property', () => {
  cases('false-property', [
    fn('isSSA: «true»', '%0:vgpr_32 = IMPLICIT_DEF\n    %0 = IMPLICIT_DEF'),
    fn('isSSA: «true»', 'undef %0.sub0:vreg_64 = IMPLICIT_DEF'),
    fn('isSSA: true\nnoPhis: true\nhasFakeUses: true', '%0:vgpr_32 = IMPLICIT_DEF'),
    fn('noVRegs: «true»\nregisters:\n  - { id: 0, class: vgpr_32 }'),
    fn('hasFakeUses: «false»', 'FAKE_USE undef $vgpr0'),
    fn('noPhis: «true»', 'S_NOP 0\n  bb.1:\n    %0:vgpr_32 = PHI undef %1:vgpr_32, %bb.0'),
  ]);

  it('takes no def from a line that is still being typed', () => {
    checkRule('syntax-error', '%0:vgpr_32 = IMPLICIT_DEF\n%0, «1»', { header: 'isSSA: true' });
  });
});

describe('invalid-call-site', () => {
  cases('invalid-call-site', [
    fn('callSites:\n  - { bb: «1», offset: 0 }\n  - { bb: 0, offset: «1» }\n  - { bb: 0, offset: «0» }'),
  ]);
});

describe('a snippet', () => {
  it('has no header to check', () => checkClean('S_NOP 0', { verbatim: true }));
});
