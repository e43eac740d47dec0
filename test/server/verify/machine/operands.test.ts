import assert from 'node:assert/strict';
import { checkFix, checkNoFix, checkRule } from '../../../support/checks';

const X86 = { mtriple: 'x86_64' };

describe('missing-implicit-operand', () => {
  it('names all that are missing', () => {
    checkRule('missing-implicit-operand', '$vgpr0 = «V_ADD_F32_e32 0, undef $vgpr0»', {
      message: /needs `implicit \$mode` and `implicit \$exec`/,
    });
    checkRule('missing-implicit-operand', '$eax = «ADD32ri undef $eax, 1, implicit undef $eflags»', X86);
  });

  it('takes any operand with the register and direction, in any order', () => {
    checkRule('missing-implicit-operand', '$sgpr0 = S_MOVRELS_B32 $m0');
    checkRule(
      'missing-implicit-operand',
      '$vgpr0 = V_ADD_F32_e32 0, undef $vgpr0, implicit undef $exec, implicit $mode',
    );
  });

  it('follows the release', () => {
    checkRule('missing-implicit-operand', '$vgpr0 = V_ADD_F32_e32 0, undef $vgpr0, implicit $exec', { llvm: '10' });
  });

  it('does not take $vcc_lo for $vcc in wave64', () => {
    checkRule('missing-implicit-operand', '«V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def $vcc_lo, implicit $exec»');
  });

  it('leaves a misspelt register to its own rule', () => {
    checkRule('unknown-register', '$vgpr0 = V_MOV_B32_e32 0, implicit «$exce»');
  });

  it('adds them in order, before the memory operands and the comment', () => {
    checkFix(/Add `implicit \$m0`/, {
      before: '$vgpr0 = ‸DS_READ_B32 undef $vgpr0, 0, 0, implicit $exec :: (load (s32)) ; stays',
      after: '$vgpr0 = DS_READ_B32 undef $vgpr0, 0, 0, implicit $m0, implicit $exec :: (load (s32)) ; stays',
    });
  });

  it('keeps the numbers of written ties', () => {
    checkFix(/Add/, {
      before: '$vgpr0 = ‸V_MOV_B32_e32 0, implicit-def $vgpr1, implicit undef $vgpr1(tied-def 2)',
      after: '$vgpr0 = V_MOV_B32_e32 0, implicit-def $vgpr1, implicit undef $vgpr1(tied-def 2), implicit $exec',
    });
  });
});

describe('implicit-vcc-lo', () => {
  it('writes $vcc, and keeps the flags', () => {
    checkFix(/\$vcc/, {
      cpu: 'gfx1030',
      before: 'V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def dead ‸$vcc_lo, implicit $exec',
      after: 'V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def dead $vcc, implicit $exec',
    });
  });

  it('leaves an additional $vcc_lo alone', () => {
    const fixture = 'V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def $vcc, implicit $exec, implicit-def $vcc_lo';
    checkRule('implicit-vcc-lo', fixture, { cpu: 'gfx1030' });
  });
});

describe('invalid-tie-index', () => {
  it('wants a def that exists and is free', () => {
    checkRule('invalid-tie-index', '$sgpr0 = KILL undef $sgpr0(tied-def «2»)', { message: /no operand 2/ });
    checkRule('invalid-tie-index', '$sgpr0 = KILL undef $sgpr0(tied-def 0), undef $sgpr0(tied-def «0»)', {
      message: /already/,
    });
    checkRule('invalid-tie-index', '$sgpr0 = KILL undef $sgpr0(tied-def 0)');
  });
});

describe('missing-operand', () => {
  it('shows the signature, and nothing else for a half-typed line', () => {
    checkRule('missing-operand', '%0:vgpr_32 = «GLOBAL_LOAD_DWORD»\nS_NOP 0, implicit %0', {
      message:
        /takes 4 explicit operands, not 1: `vdst:\w+ = GLOBAL_LOAD_DWORD vaddr:vreg_64, offset:imm, cpol:imm, implicit \$exec`/,
    });
  });

  it('counts an explicit operand that is written after an implicit one', () => {
    checkRule('missing-operand', '$vgpr0 = V_MOV_B32_e32 implicit $exec, 0');
  });

  it('holds a variadic opcode to its declared operands', () => {
    checkRule('missing-operand', '%0:sreg_64 = «REG_SEQUENCE»', { message: /at least 2/ });
  });

  it('fills trailing fields with zeros, but never makes up a register', () => {
    checkFix(/Add 0 for `offset`, `cpol`/, {
      before: '$vgpr0 = ‸GLOBAL_LOAD_DWORD undef $vgpr0_vgpr1',
      after: '$vgpr0 = GLOBAL_LOAD_DWORD undef $vgpr0_vgpr1, 0, 0, implicit $exec',
    });
    checkNoFix(/Add 0/, '$vgpr0 = ‸GLOBAL_LOAD_DWORD 0, 0, implicit $exec');
  });
});

describe('extra-operand', () => {
  it('lets masks, metadata, MC symbols and implicit registers follow', () => {
    checkRule('extra-operand', 'S_NOP 0, CustomRegMask($sgpr0), !DIExpression(), <mcsymbol a>, implicit $exec');
  });

  it('is an error for a register in every release, and for an immediate from LLVM 15', () => {
    const severity = (fixture: string, llvm: string) => checkRule('extra-operand', fixture, { llvm })[0].severity;
    assert.equal(severity('S_NOP 0, «undef $sgpr0»', '8'), 'error');
    assert.equal(severity('S_NOP 0, «1, 2»', '14'), 'warning');
    assert.equal(severity('S_NOP 0, «1, 2»', '15'), 'error');
  });

  it('points at the operand that is out of place', () => {
    checkRule('extra-operand', '$vgpr0 = DS_READ_B32_gfx9 undef $vgpr0, «undef $vgpr1», 16, 0, implicit $exec');
    checkRule('extra-operand', '$vgpr0 = DS_READ_B32_gfx9 «0», undef $vgpr0, 16, 0, implicit $exec');
  });

  it('supplies a forgotten `implicit`', () => {
    checkFix(/implicit/, {
      before: '$vgpr0 = V_MOV_B32_e32 0, ‸$exec',
      after: '$vgpr0 = V_MOV_B32_e32 0, implicit $exec',
    });
  });

  it('removes them', () => {
    checkFix(/Remove/, {
      before: '$vgpr0 = V_MOV_B32_e32 0, ‸1, 2, implicit $exec',
      after: '$vgpr0 = V_MOV_B32_e32 0, implicit $exec',
    });
  });
});

describe('wrong-direction', () => {
  it('reports a result without `=`, and not the reads of it', () => {
    checkRule('wrong-direction', 'S_MOV_B32 «%0:sreg_32», 1\nS_NOP 0, implicit %0');
  });

  it('reports a source left of `=`, unless the opcode is variadic', () => {
    checkRule('wrong-direction', '$sgpr0, «$sgpr1» = S_MOV_B32');
    checkRule('wrong-direction', '$sgpr0, $sgpr1 = KILL');
  });

  it('lets a patch point have no result', () => {
    checkRule('wrong-direction', 'PATCHPOINT 5, 5, 0, 0, 0, csr_64', X86);
  });
});

describe('wrong-operand-kind', () => {
  it('says what the operand needs', () => {
    checkRule('wrong-operand-kind', '$vgpr0 = DS_READ_B32_gfx9 «16», 0, 0, implicit $exec', {
      message: /`addr` of DS_READ_B32_gfx9 needs a 32-bit VGPR \(`vgpr_32`\); `16` is an immediate/,
    });
    checkRule('wrong-operand-kind', 'S_NOP «$noreg»', { message: /needs an immediate/ });
    checkRule('wrong-operand-kind', '$vgpr0 = V_MADAK_F32 0, undef $vgpr0, «&k», implicit $mode, implicit $exec');
  });

  it('lets a frame index stand anywhere, and $noreg for any register', () => {
    const header = 'stack: [{ id: 0, size: 4 }]';
    checkRule('wrong-operand-kind', '$vgpr0 = DS_READ_B32_gfx9 %stack.0, %stack.0, 0, implicit $exec', { header });
    checkRule('wrong-operand-kind', '$vgpr0 = DS_READ_B32_gfx9 $noreg, 0, 0, implicit $exec');
  });

  it('rejects a symbol for a register from LLVM 10', () => {
    checkRule('wrong-operand-kind', 'S_SETPC_B64 &f', { llvm: '9' });
    checkRule('wrong-operand-kind', 'S_SETPC_B64 «&f»', { llvm: '10' });
  });

  it('lets a symbol be an immediate on other targets', () => {
    checkRule('wrong-operand-kind', '$eax = MOV32ri &f', X86);
    checkRule('wrong-operand-kind', '$eax = MOV32ri «undef $ebx»', X86);
  });
});

describe('broken-tie', () => {
  it('lets virtual registers differ, except outside SSA up to LLVM 10', () => {
    const fixture = '%0:sreg_32 = S_MOV_B32 0\n%0 = S_MOV_B32 1\n%1:sreg_32 = S_ADDK_I32 «%0», 1, implicit-def $scc';
    checkRule('broken-tie', fixture, { llvm: '10' });
    checkRule('broken-tie', fixture.replace(/[«»]/g, ''), { llvm: '11' });
  });

  it('lets only implicit operands add a tie, and only to a free def', () => {
    checkRule('broken-tie', '$sgpr0 = S_MOV_B32 «undef $sgpr0(tied-def 0)»');
    checkRule('broken-tie', '$sgpr0 = S_MOV_B32 0, implicit undef $sgpr0(tied-def 0)');
    checkRule(
      'broken-tie',
      '$sgpr0 = S_ADDK_I32 undef $sgpr0, 1, implicit-def $scc, «implicit undef $sgpr0(tied-def 0)»',
    );
  });

  it("offers the def's register", () => {
    checkFix(/\$eax/, {
      ...X86,
      before: '$eax = ADD32ri undef ‸$ebx, 1, implicit-def $eflags',
      after: '$eax = ADD32ri undef $eax, 1, implicit-def $eflags',
    });
  });
});

describe('misplaced-flag', () => {
  it('follows the release', () => {
    checkRule('misplaced-flag', 'undef %0:sreg_32 = S_MOV_B32 0', { llvm: '14' });
    checkRule('misplaced-flag', '«undef %0:sreg_32» = S_MOV_B32 0', { llvm: '15' });
    checkRule('misplaced-flag', 'undef %0:_(s32) = G_IMPLICIT_DEF', { llvm: '10' });
    checkRule('misplaced-flag', '«undef %0:_(s32)» = G_IMPLICIT_DEF', { llvm: '11' });
    checkRule('misplaced-flag', 'S_NOP 0, implicit debug-use $exec', { llvm: '13' });
    checkRule('misplaced-flag', 'S_NOP 0, «implicit debug-use $exec»', { llvm: '14' });
  });

  it('removes the flag', () => {
    checkFix(/Remove `undef`/, { before: '‸undef %0:sreg_32 = S_MOV_B32 0', after: '%0:sreg_32 = S_MOV_B32 0' });
  });
});

describe('renamable-reserved', () => {
  it('knows the registers that the header reserves, and their parts', () => {
    const header = "machineFunctionInfo: { scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3' }";
    checkRule('renamable-reserved', '«renamable $sgpr2» = S_MOV_B32 0', { header });
    checkRule('renamable-reserved', 'renamable $sgpr4 = S_MOV_B32 0', { header });
  });

  it('passes over the sources of vector ALU instructions', () => {
    checkRule('renamable-reserved', '$vgpr0 = V_MOV_B32_e32 renamable $m0, implicit $exec');
  });

  it('removes the flag', () => {
    checkFix(/Remove `renamable`/, { before: '‸renamable $m0 = S_MOV_B32 0', after: '$m0 = S_MOV_B32 0' });
  });
});
