export interface ImageDimension {
  /** As the assembler writes it, after `SQ_RSRC_IMG_`. */
  readonly name: string;
  readonly coordinates: number;
  readonly gradients: number;
}

/** By the value of the `dim` operand. */
export const IMAGE_DIMENSIONS: readonly ImageDimension[] = [
  { name: '1D', coordinates: 1, gradients: 2 },
  { name: '2D', coordinates: 2, gradients: 4 },
  { name: '3D', coordinates: 3, gradients: 6 },
  { name: 'CUBE', coordinates: 3, gradients: 4 },
  { name: '1D_ARRAY', coordinates: 2, gradients: 2 },
  { name: '2D_ARRAY', coordinates: 3, gradients: 4 },
  { name: '2D_MSAA', coordinates: 3, gradients: 4 },
  { name: '2D_MSAA_ARRAY', coordinates: 4, gradients: 4 },
];
