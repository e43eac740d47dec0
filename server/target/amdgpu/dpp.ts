import type { Subtarget } from '../model';

/** A run of `dpp_ctrl` values that move data between lanes in one way. */
interface DppControl {
  /** As the assembler writes it. */
  readonly name: string;
  readonly first: number;
  readonly last: number;
  /** The number that the assembler writes for `first`, if any. */
  readonly argument: number | undefined;
  readonly processors: 'all' | 'before gfx10' | 'from gfx10' | 'on gfx90a';
}

const CONTROLS: readonly DppControl[] = (
  [
    ['quad_perm', 0x000, 0x0ff, 0, 'all'],
    ['row_shl', 0x101, 0x10f, 1, 'all'],
    ['row_shr', 0x111, 0x11f, 1, 'all'],
    ['row_ror', 0x121, 0x12f, 1, 'all'],
    ['wave_shl', 0x130, 0x130, 1, 'before gfx10'],
    ['wave_rol', 0x134, 0x134, 1, 'before gfx10'],
    ['wave_shr', 0x138, 0x138, 1, 'before gfx10'],
    ['wave_ror', 0x13c, 0x13c, 1, 'before gfx10'],
    ['row_mirror', 0x140, 0x140, undefined, 'all'],
    ['row_half_mirror', 0x141, 0x141, undefined, 'all'],
    ['row_bcast', 0x142, 0x142, 15, 'before gfx10'],
    ['row_bcast', 0x143, 0x143, 31, 'before gfx10'],
    ['row_share', 0x150, 0x15f, 0, 'from gfx10'],
    ['row_newbcast', 0x150, 0x15f, 0, 'on gfx90a'],
    ['row_xmask', 0x160, 0x16f, 0, 'from gfx10'],
  ] as const
).map(([name, first, last, argument, processors]) => ({ name, first, last, argument, processors }));

/** What `value` means on the subtarget, or failing that on other processors. */
export function dppControl(value: number, subtarget: Subtarget): DppControl | undefined {
  let elsewhere: DppControl | undefined;
  for (const control of CONTROLS) {
    if (value < control.first || value > control.last) continue;
    if (hasDppControl(control, subtarget)) return control;
    elsewhere ??= control;
  }
  return elsewhere;
}

export function hasDppControl({ processors }: DppControl, subtarget: Subtarget): boolean {
  if (processors === 'on gfx90a') return subtarget.has('gfx90a-insts');
  return processors === 'all' || subtarget.generation >= 10 === (processors === 'from gfx10');
}
