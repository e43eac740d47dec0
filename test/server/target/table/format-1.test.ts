// `format-1.table.br` is a table of LLVM 10 as the first version made it. It stands for those that users keep: never remake it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { signatureOf } from '../../../../server/target/describe';
import { Container } from '../../../../server/target/table/container';
import { TableTarget } from '../../../../server/target/table/target';
import { checkClean, checkPass, checkRule } from '../../../support/checks';

describe('a table of format 1', () => {
  const bytes = brotliDecompressSync(readFileSync(join(__dirname, 'format-1.table.br')));
  const target = new TableTarget(new Container(bytes, 'format-1.table'));
  const options = { customTargets: [target] };

  it('opens whole', () => {
    const subtarget = target.subtarget('amdgcn', 'gfx908', '');
    assert.equal(bytes.readUInt32LE(8), 1);
    assert.equal(new Set(target.opcodeNames().map((name) => signatureOf(target.opcode(name)!, subtarget))).size, 15286);
    assert.equal(target.registerNames().filter((name) => target.register(name)!.name === name).length, 3666);
    assert.equal(target.registerClasses().filter((each) => each.members().length === each.memberCount).length, 114);
    assert.ok(target.intrinsicNames().every((name) => target.intrinsic(name)!.name === name));
    assert.equal(subtarget.supports(target.opcode('V_MFMA_F32_4X4X1F32')!), true);
  });

  it('serves the checks and the passes', () => {
    checkRule('wrong-class', '«$vgpr0» = S_MOV_B32 0', { options });
    const mfma =
      '$agpr0_agpr1_agpr2_agpr3 = V_MFMA_F32_4X4X1F32 undef $vgpr0, undef $vgpr1, 0, 0, 0, 0, implicit $exec';
    checkClean(mfma, { cpu: 'gfx908', options: { ...options, stage: 'finished' } });
    checkPass('si-shrink-instructions', {
      options,
      before: '$vgpr0 = V_AND_B32_e64 1, undef $vgpr1, implicit $exec',
      after: '$vgpr0 = V_AND_B32_e32 1, undef $vgpr1, implicit $exec',
    });
  });
});
