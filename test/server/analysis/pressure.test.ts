import assert from 'node:assert/strict';
import fc from 'fast-check';
import { computePressure } from '../../../server/analysis/pressure';
import { finish } from '../../../server/ir/steps';
import { loadFunction, type FixtureOptions } from '../../support/fixture';

/** Each instruction's comment states its SGPR, VGPR and AGPR pressure. */
function checkPressure(fixture: string, options: FixtureOptions = {}) {
  const { fn } = loadFunction(fixture, options);
  const pressure = finish(computePressure(fn));
  const found = fn.instructions.map((instruction) => Object.values(pressure.at(instruction)).join(' '));
  assert.deepEqual(found, fixture.match(/(?<=; )\d+ \d+ \d+$/gm));
  return pressure;
}

describe('register pressure', () => {
  it('counts each file in dwords, and finds where it peaks', () => {
    const { peaks } = checkPressure(`
      %0:sgpr_128 = IMPLICIT_DEF ; 4 0 0
      %1:vreg_64 = IMPLICIT_DEF ; 4 2 0
      S_NOP 0, implicit %0 ; 4 2 0
      %2:av_32 = IMPLICIT_DEF ; 0 3 0
      S_ENDPGM 0, implicit %1, implicit %2 ; 0 3 0`);
    assert.deepEqual(
      Object.values(peaks).map(({ dwords, instruction }) => [dwords, instruction?.id]),
      [
        [4, 0],
        [3, 3],
        [0, undefined],
      ],
    );
  });

  it('frees the lanes of a tuple one by one', () => {
    checkPressure(`
      %0:vreg_128 = IMPLICIT_DEF ; 0 4 0
      S_NOP 0, implicit %0.sub0_sub1 ; 0 3 0
      S_NOP 0, implicit %0.sub3 ; 0 1 0`);
  });

  it('starts the lanes of a tuple at their own defs', () => {
    checkPressure(`
      S_NOP 0 ; 0 0 0
      undef %0.sub0:areg_128 = IMPLICIT_DEF ; 0 0 1
      %0.sub1:areg_128 = IMPLICIT_DEF ; 0 0 2
      S_ENDPGM 0, implicit %0.sub0_sub1 ; 0 0 2`);
  });

  it('follows physical registers through overlaps and halves, but no special ones', () => {
    checkPressure(`
      $vgpr0_vgpr1 = IMPLICIT_DEF ; 2 2 0
      $vgpr1_hi16 = IMPLICIT_DEF ; 2 1 0
      $vcc = S_MOV_B64 $sgpr0_sgpr1 ; 2 1 0
      S_ENDPGM 0, implicit $vgpr1, implicit $vcc ; 0 1 0`);
  });

  it('ends at a call what its mask does not preserve', () => {
    checkPressure(`
      S_NOP 0 ; 0 1 0
      S_NOP 0, CustomRegMask($vgpr40) ; 0 2 0
      S_ENDPGM 0, implicit $vgpr0, implicit $vgpr40 ; 0 2 0`);
  });

  it('keeps a value all round a loop, and an input of a PHI only on its own edge', () => {
    checkPressure(`
      bb.0:
        %0:sreg_32 = IMPLICIT_DEF ; 1 0 0
        %1:vreg_64 = IMPLICIT_DEF ; 1 2 0
      bb.1:
        %2:vreg_64 = PHI %1, %bb.0, %3, %bb.1 ; 1 2 0
        S_NOP 0, implicit killed %0, implicit %2 ; 1 2 0
        S_NOP 0 ; 1 0 0
        %3:vreg_64 = IMPLICIT_DEF ; 1 2 0
        S_CBRANCH_SCC0 %bb.1, implicit undef $scc ; 1 2 0
      bb.2:
        S_ENDPGM 0 ; 0 0 0`);
  });

  it("lets a block's PHIs take effect together", () => {
    checkPressure(`
      bb.0:
        %0:vreg_64 = IMPLICIT_DEF ; 0 2 0
      bb.1:
        %1:vreg_64 = PHI %0, %bb.0, %2, %bb.1 ; 0 4 0
        %2:vreg_64 = PHI %0, %bb.0, %1, %bb.1 ; 0 4 0
        S_CBRANCH_SCC0 %bb.1, implicit undef $scc ; 0 4 0
      bb.2:
        S_ENDPGM 0 ; 0 0 0`);
  });

  it('counts an early-clobber result with the sources, and a tied one once', () => {
    checkPressure(`
      %0:vreg_64 = IMPLICIT_DEF ; 0 2 0
      early-clobber %1:vreg_128 = KILL %0 ; 0 6 0
      S_NOP 0 ; 0 4 0
      early-clobber %1:vreg_128 = KILL %1 ; 0 4 0
      %2:vreg_64 = V_MOV_B64_PSEUDO 0, implicit $exec, implicit %1 ; 0 4 0
      %3:vreg_64 = V_MQSAD_PK_U16_U8_e64 %2, 0, 0, 0, implicit $exec ; 0 4 0`);
  });

  it('leaves out the lanes of a tuple that nothing writes', () => {
    checkPressure(`
      undef %0.sub0:vreg_128 = IMPLICIT_DEF ; 0 1 0
      %0.sub2:vreg_128 = IMPLICIT_DEF ; 0 2 0
      S_ENDPGM 0, implicit %0 ; 0 2 0`);
  });

  it('leaves out a lane that is read with its tuple before it is written', () => {
    checkPressure(`
      undef %0.sub0:vreg_64 = IMPLICIT_DEF ; 0 1 0
      S_NOP 0, implicit %0 ; 0 1 0
      %0.sub1:vreg_64 = IMPLICIT_DEF ; 0 2 0
      S_ENDPGM 0, implicit %0 ; 0 2 0`);
  });

  it('counts a lane only on the paths that have written it', () => {
    checkPressure(`
      bb.0:
        undef %0.sub0:vreg_64 = IMPLICIT_DEF ; 0 1 0
      bb.1:
        S_NOP 0 ; 0 1 0
      bb.2:
        S_NOP 0, implicit %0 ; 0 2 0
        %0.sub1:vreg_64 = IMPLICIT_DEF ; 0 2 0
        S_CBRANCH_SCC0 %bb.2, implicit undef $scc ; 0 2 0
      bb.3:
        S_ENDPGM 0 ; 0 0 0`);
  });

  it('sizes lane masks by the wave, and generic registers by their types', () => {
    const fixture = (mask: number) => `
      %0:vreg_1 = IMPLICIT_DEF ; ${mask} 0 0
      %1:vcc(s1) = G_IMPLICIT_DEF ; ${mask} 0 0
      %2:vgpr(<2 x p1>) = G_IMPLICIT_DEF ; 0 4 0
      %3:_(s64) = G_IMPLICIT_DEF ; 0 0 0`;
    checkPressure(fixture(2));
    checkPressure(fixture(1), { cpu: 'gfx1030' });
  });

  it('ignores debug uses, undef uses and the operands of a BUNDLE', () => {
    checkPressure(`
      %0:vgpr_32 = IMPLICIT_DEF ; 0 1 0
      DBG_VALUE %0, $noreg ; 0 0 0
      BUNDLE implicit-def $agpr0 { ; 0 0 0
        $agpr0 = IMPLICIT_DEF ; 0 0 1
        S_NOP 0, implicit internal $agpr0, implicit undef %0 ; 0 0 1
      }`);
  });

  it('copes with half-typed lines', () => {
    checkPressure(`
      %0:vreg_64 = V_MOV ; 0 2 0
      %1 = PHI %0, %bb.7, $vgp ; 0 1 0
      S_NOP 0, implicit %0.sub7, implicit %0.sub1, %2:vgpr_ ; 0 1 0`);
  });

  it('agrees with a search from each point, on any graph', () => {
    const REGISTERS = 40;
    const register = fc.nat(REGISTERS - 1);
    const line = fc.record({ def: register, uses: fc.array(register, { maxLength: 4 }) });
    const block = fc.record({ lines: fc.array(line, { maxLength: 6 }), exits: fc.array(fc.nat(), { maxLength: 2 }) });
    const property = fc.property(fc.array(block, { minLength: 1, maxLength: 40, size: 'max' }), (blocks) => {
      const exitsOf = (index: number) => blocks[index].exits.map((exit) => exit % blocks.length);
      const isLive = (name: number, index: number, from: number, seen = new Set<number>()): boolean => {
        const next = blocks[index].lines.slice(from).find(({ def, uses }) => def === name || uses.includes(name));
        if (next) return next.uses.includes(name);
        return exitsOf(index).some((exit) => !seen.has(exit) && isLive(name, exit, 0, seen.add(exit)));
      };
      const count = (test: (name: number) => boolean) => [...Array(REGISTERS).keys()].filter(test).length;
      const text = blocks.flatMap(({ lines }, index) => [
        `bb.${index}:`,
        `  successors: ${exitsOf(index).map((exit) => `%bb.${exit}`)}`,
        ...lines.map(({ def, uses }, at) => {
          const before = count((name) => isLive(name, index, at));
          const after = count((name) => name === def || isLive(name, index, at + 1));
          return `  %${def}:vgpr_32 = KILL ${uses.map((use) => `%${use}:vgpr_32`)} ; 0 ${Math.max(before, after)} 0`;
        }),
      ]);
      fc.pre(blocks.some(({ lines }) => lines.length > 0));
      checkPressure(text.join('\n'));
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
