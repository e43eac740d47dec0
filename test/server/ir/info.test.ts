import assert from 'node:assert/strict';
import { loadFunction } from '../../support/fixture';

const DUMP = `
# Machine code for function spill: NoPHIs, TracksLiveness
Frame Objects:
  fi#-2: size=4, align=4, fixed, at location [SP+4]
  fi#-1: size=8, align=16, fixed, at location [SP]
  fi#0: id=1 size=4, align=4, at location [SP-8]
  fi#1: variable sized, align=1, at location [SP]
Function Live Ins: $vgpr0 in %3, $sgpr4

bb.0:
  S_ENDPGM 0

# End machine code for function spill.`;

const withoutSpan = (object: object | undefined) =>
  JSON.parse(JSON.stringify({ ...object, start: undefined, end: undefined }));

describe("a function's facts", () => {
  it('come from its header', () => {
    const { fn } = loadFunction('S_ENDPGM 0', {
      header: `
        stack:
          - { id: 3, size: 4, type: spill-slot }
        frameInfo: { hasCalls: true }
        machineFunctionInfo: { ldsSize: 64, wwmReservedRegs: [ '$vgpr9' ], mode: { ieee: false } }`,
    });
    const { properties, objects, frame, machine } = fn.info;
    assert.equal(fn.form, 'mir');
    assert.deepEqual([properties.tracksRegLiveness, properties.isSSA], [true, undefined]);
    assert.deepEqual(withoutSpan(objects.stack?.get(3)), { size: '4', type: 'spill-slot' });
    assert.equal(objects.constant?.size, 0);
    assert.deepEqual([frame?.hasCalls, frame?.adjustsStack], [true, false]);
    assert.deepEqual([machine?.ldsSize, machine?.setAsideRegisters, machine?.mode.ieee], [64, ['$vgpr9'], false]);
  });

  it("come from a dump's preamble, which leaves the frame and the machine's unknown", () => {
    const { fn } = loadFunction(DUMP, { verbatim: true });
    const { properties, objects, liveIns, frame, machine } = fn.info;
    assert.equal(fn.form, 'dump');
    assert.deepEqual([properties.noPhis, properties.tracksRegLiveness, properties.isSSA], [true, true, false]);
    assert.deepEqual(withoutSpan(objects.fixedStack?.get(1)), { size: '8', alignment: '16', offset: '0' });
    assert.deepEqual(withoutSpan(objects.stack?.get(0)), {
      size: '4',
      alignment: '4',
      offset: '-8',
      stackId: 'sgpr-spill',
    });
    assert.equal(objects.stack?.get(1)?.type, 'variable-sized');
    const names = liveIns.flatMap(({ physical, virtual }) => [physical, virtual]);
    assert.deepEqual(
      names.map((name) => name && fn.document.text.slice(name.start, name.end)),
      ['$vgpr0', '%3', '$sgpr4', undefined],
    );
    assert.deepEqual([frame, machine], [undefined, undefined]);
  });

  it('are unknown for a dump that is cut short, which is a snippet', () => {
    const { fn } = loadFunction(DUMP.slice(0, DUMP.indexOf('# End')), { verbatim: true });
    assert.equal(fn.form, 'snippet');
    assert.deepEqual([fn.info.properties.noPhis, fn.info.objects.stack], [undefined, undefined]);
  });
});
