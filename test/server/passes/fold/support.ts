import { checkPass } from '../../../support/checks';
import { dedent, type FixtureOptions } from '../../../support/fixture';

/** Splits a listing whose lines start with `-` if they go, and with `+` if they come. */
export function sides(diff: string) {
  const lines = dedent(diff).split('\n');
  const side = (drop: string) =>
    lines
      .filter((line) => !line.startsWith(drop))
      .map((line) => line.slice(2))
      .join('\n');
  return { before: side('+'), after: side('-') };
}

export function checkFold(diff: string, options: FixtureOptions = {}) {
  checkPass('si-fold-operands', { ...options, ...sides(diff) });
}

export function checkUnchanged(before: string, options: FixtureOptions = {}) {
  checkPass('si-fold-operands', { ...options, before });
}

export const STACK = `
  stack: [ { id: 0, size: 4, alignment: 4 } ]
  machineFunctionInfo: { scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3' }`;
