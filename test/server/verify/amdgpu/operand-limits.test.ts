import assert from 'node:assert/strict';
import { diagnosticsOf } from '../../../support/checks';
import { load, type FixtureOptions } from '../../../support/fixture';

const FP = 'implicit $mode, implicit $exec';
const HI = '$src_flat_scratch_base_hi';
const dpp = (source: string) => `$vgpr0 = V_MUL_F32_e64_dpp $vgpr0, 0, $vgpr1, 0, ${source}, 0, 0, 1, 15, 15, 0, ${FP}`;
const mul = (modifiers: string) => `$vgpr0 = V_MUL_F32_e64 ${modifiers}, $vgpr0, 0, $vgpr1, 0, 0, ${FP}`;
const header = 'tracksRegLiveness: false\nstack: [ { id: 0, size: 4 } ]';

describe('operands that the encoding cannot hold', () => {
  const cases: [line: string, options: FixtureOptions, finding?: string][] = [
    [mul('$vgpr2'), {}, 'warning wrong-operand-kind $vgpr2'],
    [mul('%stack.0'), {}, 'warning wrong-operand-kind %stack.0'],
    [dpp('4'), { cpu: 'gfx1100' }, 'warning wrong-operand-kind 4'],
    [dpp('$sgpr0'), { cpu: 'gfx1100' }, 'warning unsupported-scalar-source $sgpr0'],
    [dpp('4'), { cpu: 'gfx1150' }],
    [dpp('$sgpr0'), { cpu: 'gfx1200' }],
    [`$vcc = S_BFM_B64 1, ${HI}`, { cpu: 'gfx1250' }, `error unsupported-scalar-source ${HI}`],
    [`S_BITCMP0_B64 $vcc, ${HI}, implicit-def $scc`, { cpu: 'gfx1250' }, `error unsupported-scalar-source ${HI}`],
    [`$sgpr0 = S_BFM_B32 1, ${HI}`, { cpu: 'gfx1250' }],
    ['$vcc = S_BFM_B64 1, $src_flat_scratch_base_lo', { cpu: 'gfx1250' }],
  ];
  for (const [line, options, finding] of cases) {
    it(`${line} on ${options.cpu ?? 'gfx900'}`, () => {
      const { text, snapshot } = load(line, { header, ...options });
      const found = diagnosticsOf(snapshot)
        .filter(({ severity }) => severity === 'error' || severity === 'warning')
        .map(({ severity, code, start, end }) => `${severity} ${code} ${text.slice(start, end)}`);
      assert.deepEqual(found, finding === undefined ? [] : [finding]);
    });
  }
});
