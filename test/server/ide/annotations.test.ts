import assert from 'node:assert/strict';
import { inlayHints, registerTokens } from '../../../server/ide/annotations';
import { Snapshot } from '../../../server/ide/snapshot';
import { folds, outline } from '../../../server/ide/structure';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { load, wrap } from '../../support/fixture';
import { SAMPLE } from '../../support/sample';

function checkHints(hinted: string, inlayHintOptions = {}) {
  const { text, snapshot } = load(hinted.replace(/\[.*?\]/g, ''), { options: { inlayHints: inlayHintOptions } });
  const hints = finish(inlayHints(snapshot, { start: 0, end: text.length }));
  assert.equal(
    applyEdits(
      text,
      hints.map(({ offset, label }) => ({ start: offset, end: offset, text: `[${label}]` })),
    ),
    wrap(hinted),
  );
}

describe('inlay hints', () => {
  it('name the operands of target opcodes', () => {
    checkHints(
      '%1:vgpr_32 = GLOBAL_LOAD_DWORD [vaddr:]%0, [offset:]4, [cpol:]0, implicit $exec\n%2:vgpr_32 = COPY %1\n$sgpr0 = S_MOV_B32 0\nS_ENDPGM 0',
    );
  });
  it('name the operands typed so far', () =>
    checkHints('%1:vgpr_32 = GLOBAL_LOAD_DWORD [vaddr:]%0, [offset:]4, (\nGLOBAL_LOAD_DWORD %0, 4'));
  it('give sizes on request', () => {
    checkHints('%0:vreg_64[64b] = IMPLICIT_DEF\n$vgpr0[32b] = V_AND_B32_e32 1, %0.sub1[32b], implicit $exec', {
      operandNames: false,
      registerSizes: true,
    });
  });
});

describe('register tokens', () => {
  it('tell files, defs and uses apart', () => {
    const { text, snapshot } = load(
      'bb.0:\n  liveins: $agpr0\n  %0:vgpr_32 = COPY $agpr0\n  %1:sgpr(s32) = COPY %0, implicit-def $scc',
    );
    const tokens = finish(registerTokens(snapshot, { start: 0, end: text.length }));
    assert.deepEqual(
      tokens.map(({ start, end, file, defines }) => `${text.slice(start, end)} ${file} ${defines ? 'def' : 'use'}`),
      ['$agpr0 agpr use', '%0 vgpr def', '$agpr0 agpr use', '%1 sgpr def', '%0 vgpr use', '$scc undefined def'],
    );
  });
});

describe('the structure of a file', () => {
  const snapshot = new Snapshot(SAMPLE);

  it('has an outline of functions and blocks', () => {
    assert.deepEqual(
      outline(snapshot).map(({ name, children }) => [name, ...children.map((block) => block.name)]),
      [['IR module'], ['sum', 'bb.0.entry', 'bb.1.done'], ['generic', 'bb.0']],
    );
  });

  it('folds documents, keys, blocks, bundles and runs of comments', () => {
    const found = folds(snapshot).map(
      ({ firstLine, lastLine }) => `${snapshot.lines.textOf(firstLine).trim().slice(0, 10)} +${lastLine - firstLine}`,
    );
    assert.deepEqual(found, [
      ...['# RUN: llc +1', '--- | +11', '--- +35', 'registers: +1', 'stack: +1', 'machineFun +1'],
      ...['bb.0.entry +15', 'bb.1.done: +7', 'BUNDLE { +2', '--- +8', 'bb.0: +4'],
    ]);
  });
});
