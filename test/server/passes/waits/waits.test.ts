import assert from 'node:assert/strict';
import { passNamed, runPass } from '../../../../server/ide/passes';
import { finish } from '../../../../server/ir/steps';
import { checkPass } from '../../../support/checks';
import { EXEC, load } from '../../../support/fixture';

const PASS = 'si-insert-waitcnts';
const KERNEL = 'tracksRegLiveness: false\nmachineFunctionInfo: { isEntryFunction: true }';
const LOAD = (n: number) => `$vgpr${n} = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, ${EXEC}`;
const STORE = `GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr8, 0, 0, ${EXEC}`;
const LDS = (n: number) => `$vgpr${n} = DS_READ_B32_gfx9 $vgpr0, 0, 0, ${EXEC}`;
const USE = (n: number) => `$vgpr9 = V_NOT_B32_e32 $vgpr${n}, ${EXEC}`;
const LOOP = 'S_CBRANCH_SCC1 %bb.1, implicit $scc';

/** A line that starts with `+` is only in the result, and one with `-` only in the input. */
function check(cpu: string, lines: string[], header = KERNEL) {
  const isBody = lines[0].startsWith('bb.');
  const side = (other: string) =>
    lines
      .filter((line) => !line.startsWith(other))
      .map((line) => (isBody && !line.startsWith('bb.') ? '  ' : '') + line.replace(/^[+-]/, ''))
      .join('\n');
  checkPass(PASS, { cpu, header, before: side('+'), after: side('-') });
}

describe(PASS, () => {
  for (const [cpu, one, none] of [
    ['gfx900', 'S_WAITCNT 3953', 'S_WAITCNT 3952'],
    ['gfx1030', 'S_WAITCNT 16241', 'S_WAITCNT 16240'],
    ['gfx1100', 'S_WAITCNT 2039', 'S_WAITCNT 1015'],
    ['gfx1200', 'S_WAIT_LOADCNT 1', 'S_WAIT_LOADCNT 0'],
  ]) {
    it(`leaves later loads in flight on ${cpu}`, () =>
      check(cpu, [LOAD(2), LOAD(3), `+${one}`, USE(2), `+${none}`, USE(3)]));
  }

  it('waits for 0 while a scalar load shares the counter', () =>
    check('gfx900', [LDS(2), '$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0', '+S_WAITCNT 49279', USE(2)]));

  it('tightens a wait in place, and keeps comments', () =>
    check('gfx900', [
      LOAD(2),
      '-S_WAITCNT 49279 ; lds',
      '+S_WAITCNT 112 ; lds',
      '-S_WAITCNT 49279 ; again',
      '+; again',
      USE(2),
    ]));

  it('drops a soft wait with nothing outstanding, and hardens one that is needed', () =>
    check('gfx900', ['-S_WAITCNT_soft 3952', STORE, '-S_WAITCNT_soft 112', '+S_WAITCNT 3952', 'S_ENDPGM 0']));

  it('combines two counters on gfx12', () =>
    check('gfx1200', [LOAD(2), LDS(3), '+S_WAIT_LOADCNT_DSCNT 0', `$vgpr9 = V_AND_B32_e32 $vgpr2, $vgpr3, ${EXEC}`]));

  it('waits on entry and before a return in a function that has a caller', () =>
    check('gfx900', ['+S_WAITCNT 0', LOAD(2), '+S_WAITCNT 3952', 'SI_RETURN'], 'tracksRegLiveness: false'));

  it('guards the sources of an access on gfx1250', () =>
    check('gfx1250', [STORE, '+S_WAIT_XCNT 0', `$vgpr8 = V_MOV_B32_e32 0, ${EXEC}`]));

  it('waits ahead of a loop that only stores', () =>
    check('gfx900', ['bb.0:', LOAD(8), '+S_WAITCNT 3952', 'bb.1:', STORE, LOOP, 'bb.2:', 'S_ENDPGM 0']));

  it('waits before a store for a scalar load, and forgets that only where all paths have come', () => {
    const store = `${STORE} :: (store (s32), addrspace 1)`;
    const scalar = '$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0 :: (load (s32), addrspace 1)';
    const branch = 'S_CBRANCH_SCC1 %bb.2, implicit $scc';
    check('gfx900', [
      'bb.0:',
      scalar,
      branch,
      'bb.1:',
      '+S_WAITCNT 49279',
      store,
      'bb.2:',
      '+S_WAITCNT 49279',
      store,
      'S_ENDPGM 0',
    ]);
  });

  it('releases many VGPRs while stores finish', () =>
    check('gfx1100', [USE(99), STORE, '+S_NOP 0', '+S_SENDMSG 3, implicit $exec, implicit $m0', 'S_ENDPGM 0']));

  describe('unlike llc 22', () => {
    it('keeps a soft wait that only the back edge needs', () =>
      check('gfx900', [
        'bb.0:',
        'S_NOP 0',
        'bb.1:',
        '-S_WAITCNT_soft 3952',
        '+S_WAITCNT 3952',
        STORE,
        LOOP,
        'bb.2:',
        'S_ENDPGM 0',
      ]));

    it('keeps the wait after a write-back', () =>
      check('gfx942', [`BUFFER_WBL2 17, ${EXEC}`, '-S_WAITCNT_soft 3952', '+S_WAITCNT 3952', STORE]));

    it('keeps its VGPRs if the back edge brings a scratch store', () => {
      const scratch = `SCRATCH_STORE_DWORD $vgpr99, $vgpr0, 0, 0, ${EXEC}, implicit $flat_scr`;
      const exit = 'S_CBRANCH_SCC1 %bb.3, implicit $scc';
      check('gfx1100', ['bb.0:', STORE, 'bb.1:', exit, 'bb.2:', scratch, 'S_BRANCH %bb.1', 'bb.3:', 'S_ENDPGM 0']);
    });
  });

  it('declines a function in expert scheduling mode', () => {
    const module = '--- |\n  define void @f() "amdgpu-expert-scheduling-mode"="true" { ret void }\n...';
    const { snapshot } = load(`${module}\n---\nname: f\nbody: |\n  bb.0:\n    SI_RETURN\n...`, { cpu: 'gfx1200' });
    const { edits, refusals } = finish(runPass(snapshot, passNamed(PASS)!, snapshot.functions()));
    assert.deepEqual(edits, []);
    assert.match(refusals.join(), /amdgpu-expert-scheduling-mode/);
  });
});
