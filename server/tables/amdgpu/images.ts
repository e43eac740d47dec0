import type { ImageFacts } from '../../target/table/format';
import type { DumpedOpcode } from '../dump';

/** LLVM's numbers for encodings change, but the ends of the names do not. Without one of these, it is the oldest. */
const ENCODINGS: readonly (readonly [suffix: RegExp, ImageFacts['encoding']])[] = [
  [/_vi$/, 'gfx8'],
  [/_gfx90a$/, 'gfx90a'],
  [/_nsa_gfx10$/, 'gfx10nsa'],
  [/_gfx10$/, 'gfx10'],
  [/_nsa_gfx11$/, 'gfx11nsa'],
  [/_gfx11$/, 'gfx11'],
  [/_gfx1\d+$/, 'gfx12'],
];

export function imageFacts({ name, image }: DumpedOpcode): ImageFacts | undefined {
  return image && { encoding: ENCODINGS.find(([suffix]) => suffix.test(name))?.[1] ?? 'gfx6', ...image };
}
