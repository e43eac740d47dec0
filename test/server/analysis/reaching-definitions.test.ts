import assert from 'node:assert/strict';
import { reachedUses, reachingDefinitions, usesOfLiveIn } from '../../../server/analysis/reaching-definitions';
import { shifted, touches, type Span } from '../../../server/syntax/span';
import { load, mark, type FixtureOptions } from '../../support/fixture';

/** From the use, def or live-in at the cursor, the search finds exactly the marked ranges. */
function checkChain(fixture: string, options: FixtureOptions = {}) {
  const { text, snapshot, cursor, ranges } = load(fixture, options);
  const { model, start } = snapshot.functions()[0];
  const { fn } = model;
  const atCursor = ({ span }: { span: Span }) => touches(span, cursor - start);
  const search = (): readonly { span: Span }[] => {
    const block = fn.blocks.find(({ liveIns }) => liveIns.some(atCursor));
    if (block) return usesOfLiveIn(fn, block, block.liveIns.find(atCursor)!);
    const operand = fn.instructionAt(cursor - start)!.operands.find(atCursor);
    assert.equal(operand?.kind, 'register');
    if (operand.isDef) return reachedUses(fn, operand);
    const { defs, liveIns } = reachingDefinitions(fn, operand);
    return [...defs, ...liveIns];
  };
  assert.equal(
    mark(
      text,
      search().map(({ span }) => shifted(span, start)),
    ),
    mark(text, ranges),
  );
}

describe('reaching definitions', () => {
  it('stops at the nearest def of each part', () => {
    checkChain(`
      $vgpr0 = IMPLICIT_DEF
      «$vgpr0_vgpr1_vgpr2» = IMPLICIT_DEF
      «$vgpr1» = IMPLICIT_DEF
      $vgpr2 = IMPLICIT_DEF
      $vgpr0_vgpr1 = COPY ‸$vgpr0_vgpr1`);
  });

  it('follows every path, back to the live-ins of the entry', () => {
    checkChain(`
      bb.0:
        liveins: «$sgpr0_sgpr1», $sgpr2
        S_CBRANCH_SCC0 %bb.2, implicit undef $scc
      bb.1:
        «$sgpr0» = S_MOV_B32 0
      bb.2:
        liveins: $sgpr0
        «$sgpr0» = S_MOV_B32 ‸$sgpr0
        S_BRANCH %bb.2`);
  });

  it("falls back on a block's live-in where nothing defines the register", () => {
    checkChain('bb.0:\n  S_NOP 0\nbb.1:\n  liveins: «$sgpr0»\n  S_ENDPGM 0, implicit ‸$sgpr0');
  });

  it('takes a mask for the def of what it clobbers', () => {
    checkChain(`
      «$vgpr0_vgpr1» = IMPLICIT_DEF
      S_NOP 0, «CustomRegMask($vgpr1)»
      S_NOP 0, CustomRegMask($vgpr0, $vgpr1)
      $vgpr2_vgpr3 = COPY ‸$vgpr0_vgpr1`);
  });

  it('looks past the header of a bundle to its members', () => {
    checkChain(`
      «$sgpr0» = S_MOV_B32 0
      BUNDLE implicit-def $sgpr0, implicit $sgpr0 {
        $sgpr0 = S_MOV_B32 ‸$sgpr0
      }`);
  });

  it('reads an implicit $vcc as $vcc_lo in wave32', () => {
    const fixture = '«$vcc_hi» = S_MOV_B32 0\nS_NOP 0, implicit-def $vcc\n$sgpr0 = COPY ‸$vcc_hi';
    checkChain(fixture, { cpu: 'gfx1030' });
  });

  it('links registers that the tables lack by name, and $noreg to nothing', () => {
    checkChain('«$r0» = MOVi 1\n$r1 = MOVi 2\nBX ‸$r0', { mtriple: 'armv7' });
    checkChain('$noreg = IMPLICIT_DEF\n$sgpr0 = COPY ‸$noreg');
  });
});

describe('reached uses', () => {
  it('lasts until every part is written again', () => {
    checkChain(`
      ‸$vgpr0_vgpr1 = IMPLICIT_DEF
      $vgpr0 = COPY «$vgpr0»
      $vgpr2 = COPY $vgpr0
      $vgpr2 = COPY undef $vgpr1
      $vgpr1_vgpr2 = COPY «$vgpr0_vgpr1»
      $vgpr3 = COPY $vgpr1`);
  });

  it('goes round a loop', () => {
    checkChain(`
      bb.0:
        $sgpr1 = COPY «$sgpr0»
        ‸$sgpr0 = S_MOV_B32 «$sgpr0»
        S_CBRANCH_SCC0 %bb.0, implicit undef $scc
      bb.1:
        $sgpr2 = COPY «$sgpr0»`);
  });

  it('starts from a live-in', () => {
    checkChain('liveins: ‸$sgpr0_sgpr1\n$sgpr0 = COPY «$sgpr1»\n$sgpr2 = COPY $sgpr0');
  });
});
