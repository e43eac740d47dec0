// Short spellings of accesses, since a fixture differs from the next in an offset or a flag.
import { dedent, EXEC } from '../../../support/fixture';

const WIDTHS = ['', '', 'X2', 'X3', 'X4'];
const VGPRS = ['', 'vgpr_32', 'vreg_64', 'vreg_96', 'vreg_128'];

export const lines = (...parts: string[]) => parts.map(dedent).join('\n');

/** A VGPR, a VGPR pair, a buffer resource, an SGPR pair, an image resource and another VGPR. */
const BASES = lines(`
  %0:vgpr_32 = IMPLICIT_DEF
  %1:vreg_64 = IMPLICIT_DEF
  %2:sgpr_128 = IMPLICIT_DEF
  %3:sgpr_64 = IMPLICIT_DEF
  %4:sgpr_256 = IMPLICIT_DEF
  %5:vgpr_32 = IMPLICIT_DEF`);

/** A function with the bases and then these lines. */
export const body = (...parts: string[]) => lines(BASES, ...parts);

export const globalLoad = (
  result: number,
  offset: number,
  { width = 1, cpol = 0, memory = `load (s${32 * width})` } = {},
) => `%${result}:${VGPRS[width]} = GLOBAL_LOAD_DWORD${WIDTHS[width]} %1, ${offset}, ${cpol}, ${EXEC} :: (${memory})`;

export const globalStore = (data: string, offset: number, memory = 'store (s32)') =>
  `GLOBAL_STORE_DWORD %1, ${data}, ${offset}, 0, ${EXEC} :: (${memory})`;

export const dsRead = (result: number, offset: number, { address = '%0', gds = 0 } = {}) =>
  `%${result}:vgpr_32 = DS_READ_B32_gfx9 ${address}, ${offset}, ${gds}, ${EXEC} :: (load (s32))`;

export const dsWrite = (data: string, offset: number) =>
  `DS_WRITE_B32_gfx9 %0, ${data}, ${offset}, 0, ${EXEC} :: (store (s32))`;

export const scalarLoad = (result: number, offset: number, memory = 'load (s32)') =>
  `%${result}:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %3, ${offset}, 0 :: (${memory})`;

export const bufferLoad = (result: number, offset: number, { mode = 'OFFEN', swz = 0 } = {}) =>
  `%${result}:vgpr_32 = BUFFER_LOAD_DWORD_${mode} %0, %2, 0, ${offset}, 0, ${swz}, ${EXEC} :: (load (s32))`;

export const typedLoad = (result: number, offset: number, format: number, cpol = 0) =>
  `%${result}:vgpr_32 = TBUFFER_LOAD_FORMAT_X_OFFSET %2, 0, ${offset}, ${format}, ${cpol}, 0, ${EXEC} :: (load (s8))`;

export const imageLoad = (result: number, dmask: number, { width = 1, unorm = 0, tfe = 0, d16 = 0 } = {}) =>
  `%${result}:${VGPRS[width]} = IMAGE_LOAD_V${width}_V1 %0, %4, ${dmask}, ${unorm}, 0, 0, ${tfe}, 0, 0, ${d16}, ${EXEC} :: (load (s32))`;

/** Defines `%result` as `%1` plus a constant, using the five registers before it. */
export const summedAddress = (result: number, constant: number) => `
  %${result - 5}:sreg_32 = S_MOV_B32 ${constant}
  %${result - 4}:vgpr_32, %${result - 3}:sreg_64_xexec = V_ADD_CO_U32_e64 %1.sub0, %${result - 5}, 0, ${EXEC}
  %${result - 2}:vgpr_32, dead %${result - 1}:sreg_64_xexec = V_ADDC_U32_e64 %1.sub1, 0, killed %${result - 3}, 0, ${EXEC}
  %${result}:vreg_64 = REG_SEQUENCE %${result - 4}, %subreg.sub0, %${result - 2}, %subreg.sub1`;

export const summedLoad = (result: number, constant: number) =>
  lines(summedAddress(result - 1, constant), globalLoad(result, 0).replace('%1,', `%${result - 1},`));

/** Puts the cursor on an instruction's opcode. */
export const cursor = (text: string) => text.replace(/\b[A-Z](?=.*$)/, '‸$&');

/** Marks an instruction's opcode. */
export const marked = (line: string) => line.replace(/\b[A-Z]\w+/, '«$&»');
