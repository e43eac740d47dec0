import assert from 'node:assert/strict';
import { completionsAt } from '../../../server/ide/completion/index';
import { hoverAt } from '../../../server/ide/hover/index';
import { Snapshot } from '../../../server/ide/snapshot';
import { finish } from '../../../server/ir/steps';
import { unrolledKernel } from '../../../tools/bench/inputs';

const KERNEL = unrolledKernel(2400).replace(/^ {2}bb\.0:\n.*\n/m, '$&    %far:sgpr_128 = IMPLICIT_DEF\n');

/** Asks at the cursor of a line put near the end: at once, and when the function has been built. */
function ask(request, line: string) {
  const at = KERNEL.lastIndexOf('\n', KERNEL.length - 4000) + 1;
  const text = `${KERNEL.slice(0, at)}    ${line}\n${KERNEL.slice(at)}`;
  const snapshot = new Snapshot(text.replace('‸', ''));
  const { model } = snapshot.functions()[0]!;
  const early = finish(request(snapshot, text.indexOf('‸')));
  const waited = model.isQuickToBuild;
  finish(model.build());
  assert.deepEqual(early, finish(request(snapshot, text.indexOf('‸'))));
  assert.ok(early !== undefined && (early as { candidates?: [] }).candidates?.length !== 0);
  return waited;
}

describe('in a long function that has not been built', () => {
  for (const [request, line, waits] of [
    [hoverAt, 'S_NOP 0, implicit %‸12', false],
    [hoverAt, 'S_NOP 0, implicit %‸0012', false],
    [hoverAt, 'S_NOP 0, implicit %‸far.sub1', false],
    [hoverAt, 'S_WAITCNT ‸127', false],
    [hoverAt, 'S_‸NOP 0', false],
    [hoverAt, 'S_NOP 0, implicit $‸vgpr0', true],
    [hoverAt, '%9000:vgpr_32 = DS_‸READ_B32_gfx9 %0, 0, 0, implicit $exec :: (load (s32), addrspace 3)', true],
    [completionsAt, 'V_ADD_U3‸', false],
    [completionsAt, '%9000:vgpr_32 = V_NOT_B32_e32 %‸', false],
    [completionsAt, '%9000:vgpr_32 = V_NOT_B32_e32 %12‸', false],
    [completionsAt, '%9000:sreg_32 = COPY %far.‸', false],
    [completionsAt, 'S_BRANCH %bb.‸', false],
    [completionsAt, '%9000:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET %‸', true],
  ] as const) {
    it(`${request.name} on \`${line}\` ${waits ? 'builds it' : 'answers as the whole would, without building it'}`, () => {
      assert.equal(ask(request, line), waits);
    });
  }
});
