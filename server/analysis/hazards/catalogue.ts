import { memoize } from '../../syntax/memoize';
import type { Subtarget } from '../../target/model';
import type { HazardRow } from './model';
import { clauseRows } from './rows/clauses';
import { coexecutionRows } from './rows/coexecution';
import { exportPriorityRows } from './rows/export-priority';
import { gfx10Rows } from './rows/gfx10';
import { gfx11Rows } from './rows/gfx11';
import { gfx12Rows } from './rows/gfx12';
import { maskWriteRows } from './rows/mask-write';
import { gfx908Rows } from './rows/mfma-gfx908';
import { gfx90aRows } from './rows/mfma-gfx90a';
import { shiftRow } from './rows/shift';
import { waitStateRows } from './rows/wait-states';

/** The rows that a subtarget has. Those with other remedies than `S_NOP` are in the order in which llc mends them. */
export const catalogue = memoize((subtarget: Subtarget): readonly HazardRow[] =>
  [
    ...waitStateRows(subtarget),
    ...clauseRows(subtarget),
    ...gfx908Rows(subtarget),
    ...gfx90aRows(subtarget),
    ...gfx10Rows(subtarget),
    ...gfx11Rows(subtarget),
    ...coexecutionRows(subtarget),
    shiftRow(subtarget),
    ...maskWriteRows(subtarget),
    ...exportPriorityRows(subtarget),
    ...gfx12Rows(subtarget),
  ].filter(({ on }) => on),
);
