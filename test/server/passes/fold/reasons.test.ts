import { checkBlocked } from '../../../support/checks';
import type { FixtureOptions } from '../../../support/fixture';
import { STACK } from './support';

const FP = 'implicit $mode, implicit $exec';
const OMOD_MODE = 'machineFunctionInfo: { mode: { ieee: false, fp32-output-denormals: false } }';

/** Each fixture has a VGPR `%0` to begin with. The marked range is the operand at fault. */
function blocked(reason: string, message: RegExp, lines: string, options: FixtureOptions = {}) {
  const fixture = lines.includes('bb.0:') ? lines : `\n    %0:vgpr_32 = IMPLICIT_DEF${lines}`;
  it(`${reason}: ${message.source}`, () => void checkBlocked(reason, fixture, { ...options, message }));
}

// prettier-ignore
describe('si-fold-operands: why not', () => {
  blocked('physical-register', /\$sgpr0 is a physical register/, `
    ‸«$sgpr0» = S_MOV_B32 7`);
  blocked('physical-register', /\$exec_lo is a physical register/, `
    ‸%1:sreg_32 = COPY «$exec_lo»`);
  blocked('unreachable', /no path from the entry reaches %bb.1/, `
    bb.0:
      S_ENDPGM 0
    bb.1:
      %1:sreg_32 = «S_MOV_B32» 7
      ‸%2:sreg_32 = S_BREV_B32 %1`);
  blocked('redefined', /line 8 writes %1 too/, `
    %1:sreg_32 = S_MOV_B32 7
    «%1:sreg_32» = S_MOV_B32 8
    ‸%2:sreg_32 = S_BREV_B32 %1`);
  blocked('redefined', /line 8 may write %0 again/, `
    %1:vgpr_32 = COPY %0
    «%0:vgpr_32» = IMPLICIT_DEF
    ‸%2:vgpr_32 = V_BFREV_B32_e32 %1, implicit $exec`);
  blocked('unfoldable-user', /SDWA/, `
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    ‸%2:vgpr_32 = V_MOV_B32_sdwa 0, «%1», 0, 6, 0, 6, implicit $exec`);
  blocked('unfoldable-user', /the use is implicit/, `
    %1:sreg_32 = S_MOV_B32 7
    ‸S_NOP 0, «implicit %1»`);
  blocked('unfoldable-user', /PHI takes its operands as they are/, `
    bb.0:
      %1:sreg_32 = S_MOV_B32 7
    bb.1:
      ‸%2:sreg_32 = PHI «%1», %bb.0`);
  blocked('partial-read', /%2.sub1 reads a part, and %1 is folded only as a whole/, `
    %1:sreg_64 = IMPLICIT_DEF
    %2:sreg_64 = COPY %1
    ‸%3:sreg_32 = S_BREV_B32 «%2.sub1»`);
  blocked('partial-read', /%stack.0 is folded only as a whole/, `
    %1:sreg_64 = S_MOV_B64 %stack.0
    ‸%2:sreg_32 = S_BREV_B32 «%1.sub1»`, { header: STACK });
  blocked('register-only', /addr of DS_READ_B32_gfx9 takes only a register/, `
    %1:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
    ‸%2:vgpr_32 = DS_READ_B32_gfx9 «%1», 0, 0, implicit $exec`);
  blocked('inline-only', /65 is not an inline constant, and src1 of V_READLANE_B32 takes no literal/, `
    %1:sreg_32 = S_MOV_B32 «65»
    ‸%2:sreg_32_xm0 = V_READLANE_B32 %0, %1`);
  blocked('literal-not-encodable', /: 1234 is not an inline constant, and VOP3 takes no literal on gfx900$/, `
    %1:sreg_32 = S_MOV_B32 «1234»
    ‸%2:vgpr_32 = V_MUL_LO_U32_e64 %1, %0, implicit $exec`);
  blocked('second-literal', /999 already takes the instruction's one literal/, `
    %1:sreg_32 = S_MOV_B32 1234
    ‸%2:sreg_32 = S_MUL_I32 %1, «999»`);
  blocked('second-literal', /%stack.0 already takes/, `
    %1:sreg_32 = S_MOV_B32 1234
    ‸%2:sreg_32 = S_MUL_I32 %1, «%stack.0»`, { header: STACK });
  blocked('constant-bus', /room for 2 on gfx1030 and already reads %1.sub0 and %1.sub1/, `
    %1:sreg_64 = IMPLICIT_DEF
    %2:vgpr_32 = V_MOV_B32_e32 1234, implicit $exec
    ‸%3:vgpr_32 = V_ADD3_U32_e64 %2, «%1.sub0», %1.sub1, implicit $exec`, { cpu: 'gfx1030' });
  blocked('constant-bus', /already reads \$vcc/, `
    %1:vgpr_32 = V_MOV_B32_e32 1234, implicit $exec
    ‸%2:vgpr_32 = V_CNDMASK_B32_e32 %1, %0, «implicit undef $vcc», implicit $exec`);
  blocked('wide-literal', /4294967296 has no encoding as a 64-bit/, `
    %1:sreg_64 = S_MOV_B64_IMM_PSEUDO «4294967296»
    ‸%2:sreg_64 = S_BREV_B64 %1`);
  blocked('inline-constant-bug', /a hardware bug of gfx1200/, `
    %1:sreg_32 = S_MOV_B32 «15360»
    ‸%2:sreg_32_xexec = V_S_RCP_F16_e64 0, %1, 0, 0, ${FP}`, { cpu: 'gfx1200' });
  blocked('register-class', /%1 is in sreg_32, and addr of DS_READ_B32_gfx9 takes vgpr_32/, `
    %1:sreg_32 = IMPLICIT_DEF
    %2:vgpr_32 = COPY «%1»
    ‸%3:vgpr_32 = DS_READ_B32_gfx9 %2, 0, 0, implicit $exec`);
  blocked('register-class', /takes vreg_64_align2/, `
    %1:vreg_128_align2 = IMPLICIT_DEF
    %2:vreg_64_align2 = COPY «%1.sub1_sub2»
    ‸%3:vgpr_32 = GLOBAL_LOAD_DWORD %2, 0, 0, implicit $exec`, { cpu: 'gfx90a' });
  blocked('cannot-swap', /its sources cannot be swapped on gfx900/, `
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    ‸%2:vgpr_32 = V_LSHLREV_B32_e32 %0, «%1», implicit $exec`);
  blocked('cannot-swap', /src0 already holds the constant 3/, `
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    ‸%2:vgpr_32 = V_ADD_U32_e32 «3», %1, implicit $exec`);
  blocked('cannot-swap', /src0 is the same register/, `
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    ‸%2:vgpr_32 = V_ADD_U32_e32 «%1», %1, implicit $exec`);
  blocked('cannot-swap', /%2 cannot move to src1/, `
    %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
    %2:sreg_32 = IMPLICIT_DEF
    ‸%3:vgpr_32 = V_ADD_U32_e32 «%2», %1, implicit $exec`);
  blocked('exec-may-change', /line 8 changes \$exec/, `
    %1:vgpr_32 = V_MOV_B32_e32 %0, implicit $exec
    «$exec_lo» = S_MOV_B32 -1
    ‸%2:vgpr_32 = V_BFREV_B32_e32 %1, implicit $exec`);
  blocked('exec-may-change', /more than 20 instructions away/, `
    %1:vgpr_32 = «V_MOV_B32_e32» %0, implicit $exec${'\n    S_NOP 0'.repeat(21)}
    ‸%2:vgpr_32 = V_BFREV_B32_e32 %1, implicit $exec`);
  blocked('exec-may-change', /in another block/, `
    bb.0:
      %1:vgpr_32 = «V_MOV_B32_e32» 7, implicit $exec
    bb.1:
      ‸%2:sreg_32_xm0 = V_READFIRSTLANE_B32 %1, implicit $exec`);
  blocked('divergent-loop', /lanes leave the loop at line 9 on different trips/, `
    bb.0:
    bb.1:
      %1:sreg_32 = IMPLICIT_DEF
      %2:vgpr_32 = COPY %1
      «S_CBRANCH_EXECNZ» %bb.1, implicit $exec
    bb.2:
      ‸%3:vgpr_32 = V_BFREV_B32_e32 %2, implicit $exec`);
  blocked('copy-stays', /\$sgpr0 is in the class of %1/, `
    %1:sreg_32 = S_MOV_B32 7
    ‸«$sgpr0» = COPY %1`);
  blocked('copy-stays', /no move of a constant writes \$scc/, `
    %1:sreg_32 = S_MOV_B32 1
    ‸«$scc» = COPY %1`);
  blocked('short-carry', /would write \$vcc, which may be live/, `
    %1:sreg_32 = S_MOV_B32 1234
    $vcc = S_MOV_B64 0
    ‸%2:vgpr_32, %3:sreg_64 = V_ADD_CO_U32_e64 %1, %0, 0, implicit $exec
    S_NOP 0, «implicit $vcc»`);
  blocked('short-carry', /needs a VGPR where %2 is/, `
    %1:vgpr_32 = V_MOV_B32_e32 1234, implicit $exec
    %2:sreg_32 = IMPLICIT_DEF
    ‸%3:vgpr_32, %4:sreg_64 = V_ADD_CO_U32_e64 %1, «%2», 0, implicit $exec`);
  blocked('short-carry', /it has no clamp/, `
    %1:sreg_32 = S_MOV_B32 1234
    ‸%2:vgpr_32, %3:sreg_64 = V_ADD_CO_U32_e64 %1, %0, «1», implicit $exec`);
  blocked('sequence-part', /the constant %1 on line 8 fills sub1/, `
    %1:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
    %2:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, «%1», %subreg.sub1
    ‸%3:vreg_64 = V_LSHLREV_B64_e64 1, %2, implicit $exec`);
  blocked('not-stack-access', /does not use the stack's resource/, `
    %1:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec
    %2:sgpr_128 = IMPLICIT_DEF
    ‸%3:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %1, «%2», 0, 0, 0, 0, implicit $exec`, { header: STACK });
  blocked('not-stack-access', /has a soffset of 0/, `
    %1:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec
    ‸%2:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %1, $sgpr0_sgpr1_sgpr2_sgpr3, «4», 0, 0, 0, implicit $exec`, { header: STACK });
  blocked('already-queued', /folded only once/, `
    ‸%1:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
    %2:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, «%1», %subreg.sub1
    %3:vreg_64 = V_LSHLREV_B64_e64 1, %2, implicit $exec`);
  blocked('source-modifier', /src1_modifiers changes the value/, `
    %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, 0, ${FP}
    ‸%2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, «1», %1, 1, 0, ${FP}`);
  blocked('other-users', /line 9 needs %1 unmodified/, `
    %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, 0, ${FP}
    ‸%2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}
    S_NOP 0, «implicit %1»`);
  blocked('fp-exception', /V_RCP_F32_e64 may raise an exception/, `
    %1:vgpr_32 = «V_RCP_F32_e64» 0, %0, 0, 0, ${FP}
    ‸%2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}`);
  blocked('no-output-modifier', /V_RCP_F32_e32 has no clamp/, `
    %1:vgpr_32 = nofpexcept «V_RCP_F32_e32» %0, ${FP}
    ‸%2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}`);
  blocked('no-output-modifier', /is read as another type/, `
    %1:vgpr_32 = nofpexcept «V_CVT_I32_F32_e64» 0, %0, 0, 0, ${FP}
    ‸%2:vgpr_32 = nsz V_ADD_F32_e64 0, %1, 0, %1, 0, 0, ${FP}`, { header: OMOD_MODE });
  blocked('float-mode', /ieee: false/, `
    %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, 0, ${FP}
    ‸%2:vgpr_32 = nsz V_ADD_F32_e64 0, %1, 0, %1, 0, 0, ${FP}`);
  blocked('float-mode', /the flag nsz/, `
    %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, 0, ${FP}
    ‸%2:vgpr_32 = V_ADD_F32_e64 0, %1, 0, %1, 0, 0, ${FP}`, { header: OMOD_MODE });
});
