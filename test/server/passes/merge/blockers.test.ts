import assert from 'node:assert/strict';
import { attemptsAt } from '../../../../server/ide/passes';
import { checkBlocked, checkPass } from '../../../support/checks';
import { EXEC, load, type FixtureOptions } from '../../../support/fixture';
import {
  body,
  bufferLoad,
  cursor,
  dsRead,
  dsWrite,
  globalLoad,
  globalStore,
  imageLoad,
  marked,
  scalarLoad,
  summedLoad,
  typedLoad,
} from './accesses';

const FLOAT32 = 116;
const UINT32 = 68;
const UINT8 = 65;

/** The access at the cursor is blocked for `reason`, and the whole pass changes nothing either. */
function checkStaysApart(reason: string, message: RegExp, parts: string[], options: FixtureOptions = {}) {
  checkBlocked(reason, body(...parts), { ...options, message });
  checkPass('si-load-store-opt', { ...options, before: body(...parts) });
}

describe('two accesses stay apart', () => {
  const [first, second] = [cursor(globalLoad(6, 0)), globalLoad(7, 4)];

  it('where the pass is off', () => {
    checkStaysApart('pass-disabled', /`load-store-opt` is turned off/, [first, second], { mattr: '-load-store-opt' });
    const instructions = body(first, second).replace(/^/gm, '    ');
    const file = `--- |\n  define void @f() noinline optnone { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n${instructions}`;
    checkBlocked('optnone', file);
    checkPass('si-load-store-opt', { before: file });
  });

  it('if an opcode never merges, or stands in a bundle', () => {
    checkStaysApart('opcode', /does not merge `GLOBAL_LOAD_UBYTE`/, [first, marked(second.replace('DWORD', 'UBYTE'))]);
    const bundle = `BUNDLE implicit-def %7, implicit %1, ${EXEC} :: (load (s32)) {\n  ${marked(second)}\n}`;
    checkStaysApart('bundled', /is in a bundle/, [first, bundle]);
  });

  it('if one is volatile, atomic or without a memory operand', () => {
    checkStaysApart('ordered-access', /^not merged with line 13: the load on line 13 is volatile$/, [
      first,
      marked(globalLoad(7, 4, { memory: 'volatile load (s32)' })),
    ]);
    checkStaysApart('ordered-access', /is atomic/, [first, globalLoad(7, 4, { memory: 'load monotonic (s32)' })]);
    checkStaysApart('ordered-access', /this load has no memory operand/, [first.replace(/ ::.*/, ''), second]);
  });

  it('across a barrier or a label', () => {
    checkStaysApart('barrier', /`S_NOP` on line 13, because it has side effects/, [first, '«S_NOP» 0', second]);
    checkStaysApart(
      'barrier',
      /^not merged with line 14: the store on line 13 may alias it, because it has no memory operand$/,
      [first, marked(dsWrite('%5', 0).replace(/ ::.*/, '')), second],
    );
    checkBlocked('different-block', `bb.0:\n${body(first).replace(/^/gm, '  ')}\nbb.1:\n  ${marked(second)}`);
  });

  it('if one is swizzled', () => {
    checkStaysApart('swizzled', /is swizzled/, [cursor(bufferLoad(6, 0)), marked(bufferLoad(7, 4, { swz: 1 }))]);
  });

  it('unless their addresses are the same virtual registers', () => {
    const physical = { address: '$vgpr0' };
    checkStaysApart('unsupported-address', /`\$vgpr0`/, [
      '$vgpr0 = COPY %0',
      cursor(dsRead(6, 0, physical)),
      dsRead(7, 4, physical),
    ]);
    checkStaysApart('different-address', /`addr` is `%1.sub0` here and `%1.sub1` there$/, [
      cursor(dsRead(6, 0, { address: '%1.sub0' })),
      dsRead(7, 4, { address: '«%1.sub1»' }),
    ]);
    checkStaysApart('different-address', /does not look through a COPY/, [
      '%8:vgpr_32 = COPY %0',
      cursor(dsRead(6, 0)),
      dsRead(7, 4, { address: '%8' }),
    ]);
  });

  it('if they are of different families or sub-families', () => {
    checkStaysApart('different-family', /different kinds/, [
      cursor(scalarLoad(6, 0)),
      scalarLoad(7, 4).replace('S_LOAD_DWORD_IMM %3', 'S_BUFFER_LOAD_DWORD_IMM %2'),
    ]);
    checkStaysApart('different-subfamily', /addressing mode/, [
      cursor(bufferLoad(6, 0)),
      bufferLoad(7, 4, { mode: 'IDXEN' }),
    ]);
    checkStaysApart('different-subfamily', /element size/, [
      cursor(dsRead(6, 0)),
      dsRead(7, 8).replace('vgpr_32', 'vreg_64').replace('B32', 'B64'),
    ]);
  });

  it('if a DS write takes its data from an AGPR', () => {
    const fixture = ['%6:agpr_32 = IMPLICIT_DEF', cursor(dsWrite('%5', 0)), dsWrite('«%6»', 4)].join('\n');
    checkBlocked('ds-data', `%0:vgpr_32 = IMPLICIT_DEF\n%5:vgpr_32 = IMPLICIT_DEF\n${fixture}`, { cpu: 'gfx90a' });
  });

  it('if another access comes between them or first', () => {
    checkStaysApart('not-neighbours', /the load on line 13 comes between/, [
      first,
      marked(globalLoad(8, 0, { cpol: 1 })),
      second,
    ]);
    checkBlocked('already-paired', body(marked(dsRead(6, 0)), dsRead(7, 4), cursor(dsRead(8, 8))));
    // The load at 4096 has a partner already, so the one at 4092 is not promoted to join it.
    const partner = globalLoad(27, 4).replace('%1,', '%11,');
    const promotable = [summedLoad(12, 4096), cursor(summedLoad(19, 4092)), summedLoad(26, 6144), partner];
    checkBlocked('pairing-order', body(...promotable));
  });

  it('if no instruction is that wide', () => {
    checkStaysApart('no-such-width', /5 dwords/, [first, globalLoad(7, 4, { width: 4 })]);
    const wide = `%7:vreg_64 = BUFFER_LOAD_DWORDX2_OFFEN %0, %2, 0, 4, 0, 0, ${EXEC} :: (load (s64))`;
    checkStaysApart('no-such-width', /3 dwords, and tahiti/, [cursor(bufferLoad(6, 0)), wide], { cpu: 'tahiti' });
  });

  it('if the release lacks the merged opcode', () => {
    const typed = (result: string, components: string, offset: number) =>
      `${result} = TBUFFER_LOAD_FORMAT_${components}_OFFSET %2, 0, ${offset}, ${FLOAT32}, 0, 0, 0, ${EXEC} :: (load 4)`;
    checkStaysApart(
      'missing-opcode',
      /LLVM 8 has no `TBUFFER_LOAD_FORMAT_XYZ_OFFSET`/,
      [cursor(typed('%6:vgpr_32', 'X', 0)), typed('%7:vreg_64', 'XY', 4)],
      { llvm: '8' },
    );
  });

  it('if their offsets do not fit', () => {
    checkStaysApart('same-offset', /both are at offset 0/, [first, globalLoad(7, 0)]);
    checkStaysApart('same-offset', /both are at offset 8/, [cursor(dsRead(6, 8)), dsRead(7, 8)]);
    checkStaysApart('unaligned-offset', /2 and 6 are not both multiples of 4/, [
      cursor(globalLoad(6, 2)),
      globalLoad(7, 6),
    ]);
    checkStaysApart('offset-gap', /0 and 8 leave a gap/, [first, globalLoad(7, 8)]);
    checkStaysApart('offset-overlap', /0 and 4 overlap/, [cursor(globalLoad(6, 0, { width: 2 })), second]);
    checkStaysApart('offset-sign', /0 does not follow -4/, [first, globalLoad(7, -4)]);
    checkStaysApart('too-far-apart', /0 and 1028/, [cursor(dsRead(6, 0)), dsRead(7, 1028)]);
  });

  it('if their formats do not combine', () => {
    checkStaysApart('unknown-format', /format 6 /, [cursor(typedLoad(6, 0, FLOAT32)), marked(typedLoad(7, 4, 6))]);
    checkStaysApart('different-format', /numeric type/, [cursor(typedLoad(6, 0, FLOAT32)), typedLoad(7, 4, UINT32)]);
    checkStaysApart('format-alignment', /multiple of 2, not 1/, [
      cursor(typedLoad(6, 1, UINT8)),
      typedLoad(7, 2, UINT8),
    ]);
  });

  it('if their cache policies differ, typed buffers included, or scale the offset', () => {
    checkStaysApart('cache-policy', /policies differ/, [first, globalLoad(7, 4, { cpol: 2 })]);
    checkStaysApart('cache-policy', /policies differ/, [cursor(typedLoad(6, 0, FLOAT32)), typedLoad(7, 4, FLOAT32, 1)]);
    const scaled = (result: number, offset: number) =>
      `%${result}:vgpr_32 = GLOBAL_LOAD_DWORD_SADDR %3, %0, ${offset}, 2048, ${EXEC} :: (load (s32))`;
    checkStaysApart('scaled-offset', /scaled/, [cursor(scaled(6, 0)), scaled(7, 4)], { cpu: 'gfx1250' });
  });

  it('if the narrower scalar load is the lower', () => {
    checkStaysApart(
      'scalar-order',
      /misaligned SGPR tuple/,
      [cursor(scalarLoad(6, 0)), '%7:sreg_64_xexec = S_LOAD_DWORDX2_IMM %3, 4, 0 :: (load (s64))'],
      { cpu: 'gfx1200' },
    );
  });

  it('if they are images that do not combine', () => {
    const red = cursor(imageLoad(6, 1));
    checkStaysApart('status-result', /`tfe`/, [red, marked(imageLoad(7, 2, { width: 2, tfe: 1 }))]);
    checkStaysApart('image-modifier', /`unorm`/, [red, imageLoad(7, 2, { unorm: 1 })]);
    checkStaysApart('dmask', /2 and 5/, [cursor(imageLoad(6, 2)), imageLoad(7, 5, { width: 2 })]);
    checkStaysApart('dmask', /0 and 1/, [red, imageLoad(7, 0)]);
    checkStaysApart('packed-d16', /`d16`/, [cursor(imageLoad(6, 1, { d16: 1 })), imageLoad(7, 2, { d16: 1 })]);
    checkStaysApart('image-data-size', /one register for each channel/, [red, marked(imageLoad(7, 2, { width: 2 }))]);
  });

  it('if the merge would lose something', () => {
    checkStaysApart('gds', /accesses GDS/, [cursor(dsRead(6, 0)), marked(dsRead(7, 4, { gds: 1 }))]);
    checkStaysApart('implicit-def', /`\$vgpr9`/, [first, second.replace(EXEC, `${EXEC}, «implicit-def $vgpr9»`)]);
    checkStaysApart('several-memory-operands', /cannot be combined/, [
      first,
      marked(`${second}, (invariant load (s32))`),
    ]);
  });

  it('if what lies between may alias the one that moves', () => {
    checkStaysApart('may-alias', /the store on line 13 may alias that load, because their bytes overlap/, [
      first,
      marked(globalStore('%5', 4)),
      second,
    ]);
    checkStaysApart('may-alias', /the load on line 13 may alias it, because a memory operand names no IR pointer/, [
      cursor(globalStore('%5', 0)),
      marked(bufferLoad(6, 64)),
      globalStore('%0', 4),
    ]);
  });

  it('if a write2 between covers more than its one memory operand says', () => {
    const write2 = `DS_WRITE2_B32_gfx9 %0, %5, %5, 1, 2, 0, ${EXEC} :: (store (s32))`;
    checkStaysApart('may-alias', /overlap/, [cursor(dsRead(6, 0)), marked(write2), dsRead(7, 8)]);
  });

  it('if what lies between uses the registers of the one that moves', () => {
    checkStaysApart('register-dependence', /writes `\$exec`, so the later load cannot move up/, [
      first,
      '«$exec» = S_MOV_B64 -1',
      second,
    ]);
    checkStaysApart('register-dependence', /writes `\$exec_lo`/, [first, '«$exec_lo» = S_MOV_B32 -1', second]);
    checkStaysApart('register-dependence', /writes `%5`, so the earlier store cannot move down/, [
      cursor(globalStore('%5', 0)),
      '«%5» = COPY %0',
      globalStore('%5', 4),
    ]);
    checkStaysApart('register-dependence', /reads `%5`/, [first, '%8:vgpr_32 = COPY «%5»', globalLoad(5, 4)]);
  });

  it('if the earlier load overwrites the address', () => {
    checkStaysApart('base-redefined', /line 12 writes `%0`/, [cursor(dsRead(0, 0)), dsRead(7, 4)]);
  });

  it('if promotion leaves them at -4 and 0', () => {
    checkBlocked('offset-sign', body(cursor(summedLoad(12, 4096)), summedLoad(19, 4100)));
  });

  it('and nothing is said of an access without a neighbour, or inside a run', () => {
    const kinds = (...parts: string[]) => {
      const { snapshot, cursor: at } = load(body(...parts));
      const placed = snapshot.functionAt(at)!;
      return attemptsAt(placed.model.fn.instructionAt(at - placed.start)!).map(({ kind }) => kind);
    };
    assert.deepEqual(kinds(first, dsRead(7, 4)), []);
    assert.deepEqual(kinds(first, second, globalLoad(8, 64)), ['opportunity']);
  });
});
