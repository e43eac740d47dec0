// Which releases read which keys of a function's YAML header, and what each key takes.
import type { Architecture } from '../model';
import type { HeaderKey, MappingKind, RegisterKind, ValueKind } from './header-values';
import { between, EVERY_RELEASE, since, TRUNK, until, type Releases } from './releases';

const BOOLEAN: ValueKind = { kind: 'boolean' };
const TEXT: ValueKind = { kind: 'text' };
const U32: ValueKind = { kind: 'integer', bits: 32 };
const U64: ValueKind = { kind: 'integer', bits: 64 };
const I32: ValueKind = { kind: 'integer', bits: 32, signed: true };
const I64: ValueKind = { kind: 'integer', bits: 64, signed: true };
const POWER_OF_TWO: ValueKind = { kind: 'alignment', zero: false };
const METADATA: ValueKind = { kind: 'metadata' };
const PHYSICAL: RegisterKind = { kind: 'register', takes: 'physical' };
const OPTIONAL_PHYSICAL: RegisterKind = { ...PHYSICAL, optional: true };
const DEBUG_INFO = 'debug-info-variable debug-info-expression debug-info-location';

const schemas = new Map<Architecture, MappingKind>();

/** The top-level keys of a function. Those of `machineFunctionInfo` depend on the architecture. */
export function headerSchema(architecture: Architecture): MappingKind {
  const schema = schemas.get(architecture) ?? functionKeys(architecture);
  schemas.set(architecture, schema);
  return schema;
}

function functionKeys(architecture: Architecture): MappingKind {
  const callSite = required(keys('bb offset', U32));
  return mapping('a function', [
    required(keys('name', TEXT)),
    alignment(),
    keys('exposesReturnsTwice legalized regBankSelected selected failedISel tracksRegLiveness hasWinCFI', BOOLEAN),
    keys('noPhis isSSA noVRegs hasFakeUses', BOOLEAN, since(20)),
    keys('callsEHReturn callsUnwindInit hasEHScopes hasEHFunclets', BOOLEAN, since(15)),
    keys('hasEHCatchret', BOOLEAN, between(15, 20)),
    keys('hasEHContTarget', BOOLEAN, since(21)),
    keys('isOutlined', BOOLEAN, since(17)),
    keys('debugInstrRef', BOOLEAN, since(16)),
    keys('failsVerification tracksDebugUserValues', BOOLEAN, since(14)),
    entries('registers', [
      required(keys('id', U32)),
      required(keys('class', { kind: 'registerClass' })),
      keys('preferred-register', { kind: 'register', takes: 'either', optional: true }),
      keys('flags', list(architecture === 'amdgpu' ? choice(['WWM_REG']) : TEXT), since(20)),
      keys('split-from', { kind: 'register', takes: 'virtual', optional: true }, since(23)),
      keys('assigned-phys', OPTIONAL_PHYSICAL, since(23)),
    ]),
    entries('liveins', [
      required(keys('reg', PHYSICAL)),
      keys('virtual-reg', { kind: 'register', takes: 'virtual', optional: true }),
    ]),
    keys('calleeSavedRegisters', list(PHYSICAL)),
    frameInfo(),
    entries('fixedStack', [
      ...stackObject(architecture),
      keys('type', choice(['default spill-slot'])),
      keys('size', U64),
      unless('type', 'spill-slot', keys('isImmutable isAliased', BOOLEAN)),
    ]),
    entries('stack', [
      ...stackObject(architecture),
      keys('name', { kind: 'allocaName' }),
      keys('type', choice(['default spill-slot variable-sized'])),
      unless('type', 'variable-sized', required(keys('size', U64))),
      keys('local-offset', I64),
    ]),
    entries(
      'entry_values',
      [required(keys('entry-value-register', PHYSICAL)), required(keys(DEBUG_INFO, METADATA))],
      since(17),
    ),
    entries(
      'callSites',
      [
        callSite,
        entries('fwdArgRegs', [required(keys('arg', { kind: 'integer', bits: 16 })), required(keys('reg', PHYSICAL))]),
        keys('calleeTypeIds', list(U64), since(22)),
      ],
      since(9),
    ),
    entries(
      'debugValueSubstitutions',
      [required(keys('srcinst srcop dstinst dstop', U32)), required(keys('subreg', U32, since(13)))],
      since(12),
    ),
    entries('constants', [
      required(keys('id', U32)),
      required(keys('value', { kind: 'constant' })),
      alignment(),
      keys('isTargetSpecific', BOOLEAN),
    ]),
    keys('machineFunctionInfo', functionInfo(architecture), since(9)),
    section('jumpTable', [
      required(
        keys(
          'kind',
          choice(
            ['block-address gp-rel64-block-address gp-rel32-block-address label-difference32 inline custom32'],
            ['label-difference64', since(18)],
          ),
        ),
      ),
      entries('entries', [required(keys('id', U32)), keys('blocks', list({ kind: 'block' }))]),
    ]),
    keys('machineMetadataNodes', list({ kind: 'metadataDefinition' }), between(13, 23)),
    keys('machineMetadataNodes', list(TEXT), since(TRUNK)),
    entries('calledGlobals', [callSite, required(keys('callee', TEXT)), required(keys('flags', U32))], since(20)),
    keys('prefetch-targets', list(TEXT), since(23)),
    keys('body', { kind: 'body' }),
  ]);
}

function frameInfo(): HeaderKey[] {
  const point = mapping('a save or restore point', [
    required(keys('point', { kind: 'block' })),
    keys('registers', list(PHYSICAL)),
  ]);
  return section('frameInfo', [
    keys('isFrameAddressTaken isReturnAddressTaken hasStackMap hasPatchPoint adjustsStack hasCalls', BOOLEAN),
    keys('hasOpaqueSPAdjustment hasVAStart hasMustTailInVarArgFunc', BOOLEAN),
    keys('hasTailCall', BOOLEAN, since(13)),
    keys('isCalleeSavedInfoValid', BOOLEAN, since(19)),
    keys('framePointerPolicy', choice(['none non-leaf all reserved non-leaf-no-reserve']), since(23)),
    keys('stackSize', U64),
    keys('offsetAdjustment', I32),
    keys('maxAlignment maxCallFrameSize cvBytesOfCalleeSavedRegisters localFrameSize', U32),
    keys('stackProtector', { kind: 'stackObject' }),
    keys('functionContext', { kind: 'stackObject' }, since(15)),
    keys('savePoint restorePoint', { kind: 'block', optional: true }, until(21)),
    keys('savePoint restorePoint', list(point), since(22)),
  ]);
}

function stackObject(architecture: Architecture): HeaderKey[][] {
  const scalable: Words[] = [
    ['sve-vec', between(10, 11)],
    ['scalable-vector', since(12)],
  ];
  const predicate: Words = ['scalable-predicate-vector', since(22)];
  const stacks = {
    amdgpu: choice(['default sgpr-spill noalloc']),
    x86: choice(['default noalloc']),
    aarch64: choice(['default noalloc'], ...scalable, predicate),
    riscv: choice(['default scalable-vector']),
    other: choice(['default sgpr-spill noalloc'], ...scalable, predicate, ['wasm-local', since(13)]),
  };
  return [
    required(keys('id', U32)),
    keys('offset', I64),
    alignment(),
    keys('stack-id', { kind: 'integer', bits: 8 }, until(8)),
    keys('stack-id', stacks[architecture], since(9)),
    keys('callee-saved-register', OPTIONAL_PHYSICAL),
    keys('callee-saved-restored', BOOLEAN),
    keys(DEBUG_INFO, METADATA),
  ];
}

function functionInfo(architecture: Architecture): ValueKind {
  const title = '`machineFunctionInfo`';
  switch (architecture) {
    case 'amdgpu':
      return mapping(title, amdgpuFunctionInfo());
    case 'x86':
      return mapping(title, [keys('amxProgModel', choice(['None DirectReg ManagedRA']))]);
    case 'riscv':
      return mapping(title, [keys('varArgsFrameIndex varArgsSaveSize', I32)]);
    default:
      // AArch64 prints only the keys that are set, so llc does not reveal them all.
      return { kind: 'unknown' };
  }
}

function amdgpuFunctionInfo(): HeaderKey[][] {
  const classed = (registerClass: string, placeholder: string): ValueKind => ({
    ...PHYSICAL,
    registerClass,
    placeholder,
  });
  return [
    keys('isEntryFunction memoryBound waveLimiter', BOOLEAN),
    keys('noSignedZerosFPMath', BOOLEAN, until(22)),
    keys('hasNoWWMPoolSGPRSpillFallback', BOOLEAN, since(TRUNK)),
    keys('hasSpilledSGPRs hasSpilledVGPRs', BOOLEAN, since(12)),
    keys('returnsVoid', BOOLEAN, since(15)),
    keys('isChainFunction', BOOLEAN, since(18)),
    keys('hasInitWholeWave', BOOLEAN, since(20)),
    keys('isWholeWaveFunction', BOOLEAN, since(22)),
    keys('explicitKernArgSize', U64),
    keys('maxKernArgAlign', U32, until(14)),
    keys('maxKernArgAlign', POWER_OF_TWO, since(15)),
    keys('dynLDSAlign', POWER_OF_TWO, since(12)),
    keys('ldsSize', U32),
    keys('highBitsOf32BitAddress', U32, since(10)),
    keys('occupancy', U32, since(12)),
    keys('gdsSize bytesInStackArgArea', U32, since(15)),
    keys('psInputAddr psInputEnable', U32, since(17)),
    keys('maxMemoryClusterDWords', U32, since(20)),
    keys('dynamicVGPRBlockSize scratchReservedForDynamicVGPRs', U32, since(21)),
    keys('numWaveDispatchSGPRs numWaveDispatchVGPRs numKernargPreloadSGPRs', U32, since(22)),
    keys('minNumAGPRs', U32, since(23)),
    // Release 9 takes the wider class here and for `privateSegmentBuffer`.
    keys('scratchRSrcReg', classed('sreg_128', 'private_rsrc_reg'), until(9)),
    keys('scratchRSrcReg', classed('sgpr_128', 'private_rsrc_reg'), since(10)),
    keys('scratchWaveOffsetReg', classed('sgpr_32', 'scratch_wave_offset_reg'), until(10)),
    keys('frameOffsetReg', classed('sgpr_32', 'fp_reg')),
    keys('stackPtrOffsetReg', classed('sgpr_32', 'sp_reg')),
    keys('vgprForAGPRCopy', OPTIONAL_PHYSICAL, since(15)),
    keys('sgprForEXECCopy longBranchReservedReg', OPTIONAL_PHYSICAL, since(17)),
    keys('wwmReservedRegs', list(PHYSICAL), since(15)),
    keys('spillPhysVGPRs', list(PHYSICAL), since(20)),
    keys('scavengeFI', { kind: 'frameIndex' }, since(13)),
    section('mode', [
      keys('ieee dx10-clamp', BOOLEAN),
      keys('fp32-denormals fp64-fp16-denormals', BOOLEAN, between(10, 10)),
      keys('fp32-input-denormals fp32-output-denormals', BOOLEAN, since(11)),
      keys('fp64-fp16-input-denormals fp64-fp16-output-denormals', BOOLEAN, since(11)),
    ]),
    section('argumentInfo', [
      keys('privateSegmentBuffer', argument('sreg_128'), until(9)),
      keys('privateSegmentBuffer', argument('sgpr_128'), since(10)),
      keys('dispatchPtr queuePtr kernargSegmentPtr dispatchID flatScratchInit', argument('sreg_64')),
      keys('implicitArgPtr implicitBufferPtr', argument('sreg_64')),
      keys('privateSegmentSize workGroupIDX workGroupIDY workGroupIDZ workGroupInfo', argument('sgpr_32')),
      keys('privateSegmentWaveByteOffset', argument('sgpr_32')),
      keys('LDSKernelId', argument('sgpr_32'), since(15)),
      keys(
        'firstKernArgPreloadReg',
        mapping('this argument', [required(keys('reg', { ...PHYSICAL, registerClass: 'sgpr_32' })), keys('mask', U32)]),
        since(22),
      ),
      keys('workItemIDX workItemIDY workItemIDZ', argument('vgpr_32')),
    ]),
  ];
}

function argument(registerClass: string): MappingKind {
  const fields = [keys('reg', { ...PHYSICAL, registerClass }), keys('offset mask', U32)];
  return { ...mapping('an argument', fields), oneOf: ['reg', 'offset'] };
}

function alignment(): HeaderKey[] {
  return [...keys('alignment', U32, until(10)), ...keys('alignment', { kind: 'alignment', zero: true }, since(11))];
}

function keys(names: string, value: ValueKind, releases = EVERY_RELEASE): HeaderKey[] {
  return names.split(' ').map((name) => ({ name, value, releases }));
}

function required(group: readonly HeaderKey[]): HeaderKey[] {
  return group.map((key) => ({ ...key, required: true }));
}

function unless(sibling: string, value: string, group: readonly HeaderKey[]): HeaderKey[] {
  return group.map((key) => ({ ...key, unless: [sibling, value] }));
}

function mapping(title: string, groups: readonly HeaderKey[][]): MappingKind {
  return { kind: 'mapping', title, keys: groups.flat() };
}

function section(name: string, groups: readonly HeaderKey[][]): HeaderKey[] {
  return keys(name, mapping(`\`${name}\``, groups));
}

function entries(name: string, groups: readonly HeaderKey[][], releases?: Releases): HeaderKey[] {
  return keys(name, list(mapping(`an entry of \`${name}\``, groups)), releases);
}

function list(item: ValueKind): ValueKind {
  return { kind: 'list', item };
}

type Words = readonly [words: string, releases?: Releases];

function choice(...groups: Words[]): ValueKind {
  const words = groups.flatMap(([names, releases = EVERY_RELEASE]) =>
    names.split(' ').map((word) => [word, releases] as const),
  );
  return { kind: 'choice', words: new Map(words) };
}
