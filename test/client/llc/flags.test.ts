import assert from 'node:assert/strict';
import fc from 'fast-check';
import { printsMir, reprintFlags, vetFlags } from '../../../client/llc/flags';

const vet = (line) => vetFlags(line.split(' '));

describe('llc flags from a file', () => {
  it('keeps the target and the pass, as single words, and drops input and output', () => {
    assert.deepEqual(vet('-mtriple amdgcn-- --mcpu=gfx900 -mattr -xnack,+a -run-pass a,b -O0 -global-isel=1 -o - %s'), {
      allowed: ['-mtriple=amdgcn--', '-mcpu=gfx900', '-mattr=-xnack,+a', '-run-pass=a,b', '-O0', '-global-isel=1'],
      refused: [],
    });
  });

  it('passes the flags that the user allows, but no path with them', () => {
    assert.deepEqual(vetFlags(['-a', '--b=1', '-b', 'x', '-b=../x', '-c', '%s'], ['a', '-b']), {
      allowed: ['-a', '-b=1', '-b=x'],
      refused: ['-b=../x', '-c'],
    });
  });

  it('takes the summary of a profile for harmless', () => {
    assert.deepEqual(vet('-passes=require<profile-summary> -passes=sample-profile').refused, [
      '-passes=sample-profile',
    ]);
  });

  it('never passes an output file on', () => {
    assert.deepEqual(vet('-o out.s --o=out.s -filetype=obj'), { allowed: [], refused: [] });
  });

  for (const flag of [
    '-load=plugin.so',
    '--load-pass-plugin=plugin.so',
    '-pass-remarks-output=remarks.yaml',
    '-info-output-file=info',
    '-amdgpu-module-splitting-print-module-dotcfg=1',
    '-time-trace',
    '-run-pass=dot-machine-cfg',
    '-passes=function(view-cfg)',
    '-passes=a<../b>',
    '-verify-machineinstrs=out',
    '-mcpu=$(id)',
    '-mcpu @flags.rsp',
    '-mcpu -load=plugin.so',
    '-mcpu',
    '@flags.rsp',
    'other.mir',
    '--',
  ]) {
    it(`refuses ${flag}`, () => assert.deepEqual(vet(flag), { allowed: [], refused: [flag] }));
  }

  it('lets no path, space or response file through, whatever the words', () => {
    const piece = fc.constantFrom('-', '--', '=', 'mcpu', 'mattr', 'passes', 'O0', 'o', '@', '/', '\\', ' ', '\n', 'a');
    const word = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    const property = fc.property(fc.array(fc.oneof(word, fc.constantFrom('-mcpu', '-mattr', '-passes'))), (words) => {
      for (const flag of vetFlags(words).allowed) assert.match(flag, /^-(mcpu|mattr|passes|O0)(=[\w=-]*)?$/);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('knows when llc prints MIR, and how to make it reprint the input', () => {
    assert.equal(printsMir(['-start-before=greedy', '-stop-after=greedy']), true);
    assert.equal(printsMir(['-start-before=greedy']), false);
    assert.deepEqual(reprintFlags(['-mcpu=gfx900', '-enable-new-pm', '-passes=a', '-simplify-mir']), [
      '-mcpu=gfx900',
      '-simplify-mir',
    ]);
  });
});
