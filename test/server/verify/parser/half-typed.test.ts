import assert from 'node:assert/strict';
import { checkRule, errorsOf } from '../../../support/checks';
import { load } from '../../../support/fixture';

/** The lines of a fixture that have an error. */
function faultyLines(fixture: string) {
  const { text, snapshot } = load(fixture, {});
  const lines = text.split('\n');
  return errorsOf(snapshot).map(({ start }) => lines[snapshot.lines.lineOf(start)]!.trim());
}

describe('a line that is half typed or mistyped', () => {
  for (const label of ['bb', 'bb:', 'bb1:', 'b.1:', 'bbb.1:', 'BB.1:', 'b:', ':', ': ; why']) {
    it(`has the only error as the label \`${label}\``, () => {
      const fixture = `bb.0:\n  S_BRANCH %bb.1\n${label}\n  liveins: $vgpr0\n  S_ENDPGM 0, implicit $vgpr0`;
      assert.deepEqual(faultyLines(fixture), [label]);
    });
  }

  for (const def of [
    '%1:_(',
    '%1:_(s3',
    '%1:_(<2 x ) = G_IMPLICIT_DEF',
    '%:_(s32) = G_IMPLICIT_DEF',
    '1:_(s32) = COPY',
  ]) {
    it(`has the only error as the def \`${def}\``, () => {
      assert.deepEqual(faultyLines(`%0:_(s32) = G_IMPLICIT_DEF\n${def}\n%2:_(s32) = G_ADD %0, %1`), [def]);
    });
  }

  it('may be the def of a register that has a class', () => {
    checkRule('syntax-error', '«:»vgpr_32 = IMPLICIT_DEF\nS_ENDPGM 0, implicit %0:vgpr_32');
  });

  it('hides no missing def if its own can be read', () => {
    const lines = ['%0:sreg_32 = S_MOV_B32 1 2', 'S_ENDPGM 0, implicit %1'];
    assert.deepEqual(faultyLines(lines.join('\n')), lines);
  });
});
