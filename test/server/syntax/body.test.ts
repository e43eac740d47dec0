import assert from 'node:assert/strict';
import { RegisterFlag, type InstructionStatement } from '../../../server/syntax/body/nodes';
import { parseFile } from '../../../server/syntax/parse';
import { shifted } from '../../../server/syntax/span';
import type { FunctionDocument } from '../../../server/syntax/tree';
import { mark, unmark } from '../../support/fixture';

const bodyOf = (text: string) => (parseFile(text).documents[0] as FunctionDocument).body;
const instruction = (text: string) => bodyOf(text).statements[0] as InstructionStatement;

function problemsOf(text: string) {
  const { statements, starts } = bodyOf(text);
  return statements.flatMap(({ problem }, index) =>
    problem ? [{ ...shifted(problem, starts[index]!), message: problem.message }] : [],
  );
}

describe('the syntax of a body', () => {
  for (const line of [
    'bb.0.for.body (landing-pad, align 16, bbsections Cold, bb_id 3 1, call-frame-size 0x10):',
    'bb.7 (%ir-block."a b", ir-block-address-taken %ir-block.2): liveins: $vgpr0:0x0000000F',
    'bb.0:\n  successors: %bb.1(0x40000000), %bb.2.exit(50)\n  liveins:',
    'bb.0:\n  successors: %bb.1(-1)\n  liveins: $vgpr0:-1',
    'dead early-clobber %0.sub0:vreg_64(s64), _, = nnan nofpexcept OP undef %x(tied-def 0), implicit-def dead $scc,',
    '%0:_(<vscale x 4 x p1>) = OP i1 true, i128 -1, half 0xH3C00, float 0x3FF0000000000000, double 0.1, float 1.5e3',
    'OP @g + 4, @"a\\22b" - 8, @0, &memcpy, <mcsymbol .Ltmp0> + 1, %const.1 + 2, %jump-table.0, %fixed-stack.1, %stack.0.x.addr',
    'OP target-flags(a, b) blockaddress(@f, %ir-block.1) + 2, target-index(a-b) - 1, intrinsic(@llvm.trap), intpred(slt)',
    'OP floatpred(true), shufflemask(0, undef), lanemask(0xF), dbg-instr-ref(1, 0), CustomRegMask($a,$b), liveout($a), csr_a',
    'S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_NONE',
    'DBG_VALUE $noreg, 0, !3, !DIExpression(DW_OP_plus_uconst,\n    4), debug-location !DILocation(line: 1, scope: !2, inlinedAt: !5)',
    'DBG_VALUE $noreg, 0, !3, !DIExpression(DW_OP_deref, ; no end: )\n    DW_OP_deref), 0',
    'OP pre-instr-symbol <mcsymbol a>, heap-alloc-marker !1, pcsections !2, cfi-type 7, debug-instr-number 1 debug-location !3',
    'CFI_INSTRUCTION llvm_def_aspace_cfa $sgpr32, -4, 6\nCFI_INSTRUCTION escape 0x0f, 0x09\nCFI_INSTRUCTION remember_state',
    'OP :: (volatile "a-flag" load store syncscope("agent") acq_rel monotonic (s32) on %ir."p q" + 4, align 4, basealign 8, !tbaa !0)',
    'OP :: (load 4 from `i32* null`, addrspace 1), (store unknown-size into stack - 8), (load (p0) from call-entry &f),',
    'INLINEASM &"; not a comment", 1 /* sideeffect\n attdialect */, 18446744073709551615 ; a comment',
    'INLINEASM &"", sideeffect attdialect, regdef:VGPR_32, def %0, reguse tiedto:$0, %1(tied-def 3)',
    'BUNDLE implicit $exec { S_NOP 0\n} S_NOP 1',
  ]) {
    it(`reads ${line.slice(0, 70).replaceAll('\n', '⏎')}`, () => assert.deepEqual(problemsOf(line), []));
  }

  for (const [marked, message] of [
    ['OP %0 «%1»', /comma is missing/],
    ['%0 «OP» 1', /`=`/],
    ['%0 «=»', /an opcode before the line ends/],
    ['OP «0x10»', /decimal/],
    ['OP «18446744073709551616»', /64 bits/],
    ['OP «%4294967296»', /32 bits/],
    ['OP «%bb.x»', /block number/],
    ['OP «&"open»', /quotation/],
    ['OP 1 «/* open»\nOP 2', /never closed/],
    ['OP 1 «/* one */» ; two', /only one comment/],
    ['«killed %0» = OP', /def cannot be `killed`/],
    ['OP «dead %0»', /use cannot be `dead`/],
    ['OP undef «undef» %0', /says again/],
    ['OP $vgpr0.«sub0»', /only a virtual register/],
    ['$vgpr0(«s32») = OP', /only a virtual register/],
    ['%0:_(<«0» x s32>) = OP', /1 to 65535 elements/],
    ['%0:_(«x32») = OP', /a type such as/],
    ['OP float «0x3FB999999999999A»', /not exactly a `float`/],
    ['OP i8 «true»', /an integer after/],
    ['OP target-flags(a) «$vgpr0»', /other than a register/],
    ['OP :: («lod» (s32))', /`load` or `store`/],
    ['OP :: (load (s32) «into» %ir.p)', /takes `from`/],
    ['OP :: (load (s32), align «3»)', /power of two/],
    ['OP debug-location !1«,» 3', /end of the operands/],
    ['bb.0 («aligned» 4):', /block attribute/],
    ['bb.0:\n  liveins: «%0»', /physical register/],
    ['OP «é»', /an operand/],
  ] as const) {
    it(`faults ${marked.replaceAll('\n', '⏎')}`, () => {
      const { text } = unmark(marked);
      const problems = problemsOf(text);
      assert.equal(mark(text, problems), marked);
      assert.match(problems[0]!.message, message);
    });
  }

  it('splits a register into its parts', () => {
    const text = 'undef %007.sub0:vreg_64(s64) = OP';
    const [operand] = instruction(text).operands;
    assert.ok(operand?.kind === 'register');
    assert.deepEqual(
      [operand.name.text, operand.subReg?.text, operand.registerClass?.text, operand.type?.type.text, operand.flags],
      ['7', 'sub0', 'vreg_64', 's64', RegisterFlag.Def | RegisterFlag.Undef],
    );
  });

  it('wraps the upper half of the unsigned range, and decodes quoted names', () => {
    const [number, global] = instruction('OP 18446744073709551615, @"caf\\C3\\A9\\\\"').operands;
    assert.equal(number?.kind === 'immediate' && number.value, -1n);
    assert.equal(global?.kind === 'global' && global.name.text, 'café\\');
  });

  it('keeps the registers of a faulty line', () => {
    const { operands, defCount, opcode } = instruction('%1:vgpr_32, ? %2 = OP ??, %3, %bb.4');
    assert.deepEqual(
      [operands.map(({ kind }) => kind), defCount, opcode.text],
      [['register', 'register', 'register', 'block'], 2, 'OP'],
    );
  });

  it('reads a dump of llc, with its slot indices', () => {
    const dump =
      '# Machine code for function f: IsSSA\nFunction Live Ins: $vgpr0 in %0\n\n0B\tbb.0 (%ir-block.0):\n16B\t  %0:vgpr_32 = COPY $vgpr0\n';
    assert.deepEqual(problemsOf(dump), []);
    assert.equal((parseFile(dump).documents[0] as FunctionDocument).name?.text, 'f');
  });

  it('refuses a line past the limit, and reads the next', () => {
    const { statements } = bodyOf(`OP ${'1, '.repeat(400_000)}\nOP 1`);
    assert.match(statements[0]!.problem!.message, /longer than the limit of 1000000/);
    assert.equal(statements[1]!.kind, 'instruction');
  });

  it('refuses locations that nest past the limit', () => {
    const location = '!DILocation(line: 1, scope: !1, inlinedAt: '.repeat(5000);
    assert.match(problemsOf(`OP debug-location ${location}`)[0]!.message, /deeper than the limit/);
  });
});
