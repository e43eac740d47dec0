// Loads and stores on a few bases that lie close together, so that many of them overlap.
import { defineSequence } from './arithmetic';
import { EXEC, type FunctionBuilder } from './builder';

/** Emits one access of `dwords` at `offset` bytes from a base that it was made for. */
export interface Family {
  readonly widths: readonly number[];
  readonly starts: readonly number[];
  /** Distances between neighbours besides their width. */
  readonly strides: readonly number[];
  readonly canStore: boolean;
  access(request: Request): void;
}

interface Request {
  readonly store: boolean;
  readonly dwords: number;
  readonly offset: number;
}

const SIZE_SUFFIX = ['', '', 'X2', 'X3', 'X4'];
const COMPONENTS = ['', 'X', 'XY', 'XYZ', 'XYZW'];
/** The upper half of a flat address that leads into LDS. */
export const SHARED_APERTURE = 0x10000;

/** Defines the bases of one family that the processor has. It must run while all lanes are on. */
export function chooseFamily(builder: FunctionBuilder): Family {
  const withOffsets = builder.generation >= 9 ? [flatFamily, flatFamily, farFamily] : [];
  return builder.random.pick([dsFamily, dsFamily, scalarFamily, bufferFamily, ...withOffsets])(builder);
}

function dsFamily(builder: FunctionBuilder): Family {
  const { random, generation } = builder;
  const [suffix, tail] = generation >= 9 ? ['_gfx9', EXEC] : ['', `implicit $m0, ${EXEC}`];
  if (generation < 9) builder.emit('$m0 = S_MOV_B32 -1');
  const base = random.chance(30) ? `${vectorPointer(builder, 0)}.sub0` : smallVgpr(builder);
  return {
    widths: [1, 1, 2],
    starts: [0, 0, 4, 8, 1016, 1200, 4100],
    strides: [256, 512, 1024],
    canStore: true,
    access(request) {
      const opcode = `DS_${request.store ? 'WRITE' : 'READ'}_B${32 * request.dwords}${suffix}`;
      emitVector(builder, request, 3, (data) => `${opcode} ${list(base, data, request.offset, 0, tail)}`);
    },
  };
}

function scalarFamily(builder: FunctionBuilder): Family {
  const buffered = builder.random.chance(50);
  const base = scalarPointer(builder, buffered ? 'sgpr_128' : 'sgpr_64');
  return {
    widths: [1, 1, 1, 2, 4],
    starts: [0, 4, 8, 16],
    strides: [],
    canStore: false,
    access(request) {
      const { dwords, offset } = request;
      const className = ['sreg_32_xm0_xexec', 'sreg_64_xexec'][dwords - 1] ?? 'sgpr_128';
      const opcode = `S_${buffered ? 'BUFFER_' : ''}LOAD_DWORD${SIZE_SUFFIX[dwords]}_IMM`;
      const operands = list(base, builder.generation < 8 ? offset >> 2 : offset, policy(builder));
      const result = builder.define(className, `${opcode} ${operands}${memoryOperand(builder, request, 1)}`);
      builder.observe(result);
      builder.addParts('sgpr', result, dwords);
    },
  };
}

function bufferFamily(builder: FunctionBuilder): Family {
  const { random, generation } = builder;
  const resource = scalarPointer(builder, 'sgpr_128');
  const address = random.chance(50) ? smallVgpr(builder) : undefined;
  const mode = `${generation >= 12 ? 'VBUFFER_' : ''}${address === undefined ? 'OFFSET' : 'OFFEN'}`;
  const scalarOffset = random.chance(30) ? smallSgpr(builder) : generation >= 12 ? '$sgpr_null' : '0';
  // One 32-bit float per component.
  const format = random.chance(30) ? (generation >= 10 ? 22 : 116) : undefined;
  return {
    widths: [1, 1, 1, 2],
    starts: [0, 4, 8, 16],
    strides: [],
    canStore: true,
    access(request) {
      const { store, dwords, offset } = request;
      const verb = `BUFFER_${store ? 'STORE' : 'LOAD'}`;
      const stem =
        format === undefined ? `${verb}_DWORD${SIZE_SUFFIX[dwords]}` : `T${verb}_FORMAT_${COMPONENTS[dwords]}`;
      const rest = list(address, resource, scalarOffset, offset, format, policy(builder), 0, EXEC);
      emitVector(builder, request, 1, (data) => `${stem}_${mode} ${list(data, rest)}`);
    },
  };
}

function flatFamily(builder: FunctionBuilder): Family {
  const { random } = builder;
  const kind = random.pick(['flat', 'global', 'global', 'saddr']);
  const scalarBase = kind === 'saddr' ? scalarPointer(builder, 'sreg_64_xexec_xnull') : undefined;
  const intoLds = kind === 'flat' && random.chance(40);
  const base = kind === 'saddr' ? smallVgpr(builder) : vectorPointer(builder, intoLds ? SHARED_APERTURE : 0);
  return {
    widths: [1, 1, 1, 2, 3],
    starts: kind === 'flat' ? [0, 4, 8] : [0, 4, 8, -8, -16],
    strides: [],
    canStore: true,
    access: (request) => emitFlat(builder, request, { flat: kind === 'flat', base, scalarBase }),
  };
}

/** Global accesses whose offsets are added to the base, too far for the offset field. */
function farFamily(builder: FunctionBuilder): Family {
  const pointer = vectorPointer(builder, 0);
  return {
    widths: [1, 2],
    starts: [4096, 8192, 16384],
    strides: [1024, 2048, 2048],
    canStore: true,
    access(request) {
      const distance = builder.define('sreg_32', `S_MOV_B32 ${request.offset}`);
      const [low, carry, high, unused] = [0, 1, 2, 3].map(() => builder.newRegister());
      const mask = builder.maskClass;
      builder.emit(`${low}:vgpr_32, ${carry}:${mask} = V_ADD_CO_U32_e64 ${pointer}.sub0, ${distance}, 0, ${EXEC}`);
      builder.emit(`${high}:vgpr_32, dead ${unused}:${mask} = V_ADDC_U32_e64 ${pointer}.sub1, 0, ${carry}, 0, ${EXEC}`);
      const base = defineSequence(builder, builder.vectorClass(2), [low, high] as string[]);
      emitFlat(builder, { ...request, offset: 0 }, { flat: false, base });
    },
  };
}

function emitFlat(
  builder: FunctionBuilder,
  request: Request,
  { flat, base, scalarBase }: { flat: boolean; base: string; scalarBase?: string },
): void {
  const { store, dwords, offset } = request;
  const stem = `${flat ? 'FLAT' : 'GLOBAL'}_${store ? 'STORE' : 'LOAD'}_DWORD${SIZE_SUFFIX[dwords]}`;
  const rest = list(offset, policy(builder), EXEC, flat ? 'implicit $flat_scr' : undefined);
  emitVector(builder, request, flat ? 0 : 1, (data) => {
    const operands = store ? list(base, data, scalarBase, rest) : list(scalarBase, base, rest);
    return `${stem}${scalarBase === undefined ? '' : '_SADDR'} ${operands}`;
  });
}

/** `instruction` is given the data operand of a store. */
function emitVector(
  builder: FunctionBuilder,
  request: Request,
  addressSpace: number,
  instruction: (data?: string) => string,
): void {
  const { store, dwords } = request;
  const className = builder.vectorClass(dwords);
  const memory = memoryOperand(builder, request, addressSpace);
  if (store) {
    const parts = Array.from({ length: dwords }, () => builder.vgpr());
    return builder.emit(instruction(dwords === 1 ? parts[0] : defineSequence(builder, className, parts)) + memory);
  }
  const result = builder.define(className, instruction() + memory);
  builder.observe(result);
  builder.addParts('vgpr', result, dwords);
}

function memoryOperand({ random }: FunctionBuilder, { store, dwords }: Request, addressSpace: number): string {
  if (random.chance(2)) return '';
  const verb = `${random.chance(2) ? 'volatile ' : ''}${store ? 'store' : 'load'}`;
  return ` :: (${verb} (s${32 * dwords}), align 4${addressSpace === 0 ? '' : `, addrspace ${addressSpace}`})`;
}

function policy({ random }: FunctionBuilder): number {
  return Number(random.chance(3));
}

/** 0, 4, 8 or 12, as the function's input has it. */
function smallVgpr(builder: FunctionBuilder): string {
  return builder.define('vgpr_32', `V_AND_B32_e32 12, ${builder.vgpr()}, ${EXEC}`);
}

function smallSgpr(builder: FunctionBuilder): string {
  return builder.define('sreg_32_xm0_xexec', `S_AND_B32 ${builder.sgpr()}, 12, implicit-def dead $scc`);
}

function vectorPointer(builder: FunctionBuilder, upperHalf: number): string {
  const parts = [smallVgpr(builder), builder.define('vgpr_32', `V_MOV_B32_e32 ${upperHalf}, ${EXEC}`)];
  return defineSequence(builder, builder.vectorClass(2), parts);
}

function scalarPointer(builder: FunctionBuilder, className: string): string {
  const [low, zero] = [smallSgpr(builder), builder.define('sreg_32', 'S_MOV_B32 0')];
  return defineSequence(builder, className, className === 'sgpr_128' ? [low, zero, zero, zero] : [low, zero]);
}

function list(...operands: (string | number | undefined)[]): string {
  return operands.filter((operand) => operand !== undefined).join(', ');
}
