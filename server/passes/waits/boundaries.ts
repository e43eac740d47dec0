// What the pass adds where a function begins and ends.
import { isEntryFunction } from '../../analysis/waits/counts';
import { registersOf } from '../../analysis/waits/events';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import { isRegisterMask } from '../../ir/effects';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { hasSplitCounters } from '../../target/amdgpu/counters';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import { isOptnone } from '../pass';
import { insertAt } from './writer';

const DEALLOC_VGPRS = 3;
/** Before this release a header cannot say that it is an entry function. */
const ENTRY_KEY_SINCE = 9;
/** In wave32, the VGPRs with which a SIMD still holds all its waves. */
const VGPRS_AT_FULL_OCCUPANCY = { ordinary: 64, enlarged: 96 };

/** When llc reads a file, only the header makes an entry function; the calling convention does not. */
export function hasCaller(fn: MachineFunction): boolean {
  const headerTells = fn.form === 'mir' && fn.target.release >= ENTRY_KEY_SINCE;
  return headerTells ? fn.info.machine?.isEntryFunction !== true : !isEntryFunction(fn);
}

export function insertEntryWaits(copy: WorkingCopy, block: Block): void {
  const { subtarget } = copy;
  const before = block.instructions().find(({ opcode, isPhi }) => !opcode.is.meta && !isPhi);
  const imageWaits = subtarget.has('image-insts') ? ['S_WAIT_EXPCNT', 'S_WAIT_SAMPLECNT', 'S_WAIT_BVHCNT'] : [];
  const names = hasSplitCounters(subtarget) ? ['S_WAIT_LOADCNT_DSCNT', ...imageWaits, 'S_WAIT_KMCNT'] : ['S_WAITCNT'];
  for (const name of names) insertAt(copy, { block, before }, name, [0], []);
}

/** Scalar stores stay in their cache unless the wave writes it back. */
export function writeBackScalarStores(copy: WorkingCopy): void {
  const { fn, subtarget } = copy;
  if (!subtarget.has('scalar-stores') || !fn.hasOpcode(({ is }) => is.scalarStore)) return;
  for (const block of fn.blocks) {
    let writtenBack = false;
    for (const before of block.instructions()) {
      const { canonical, is } = before.opcode;
      if (canonical === 'S_DCACHE_WB' || is.scalarStore) writtenBack = !is.scalarStore;
      if (!writtenBack && (canonical === 'S_ENDPGM' || canonical === 'SI_RETURN_TO_EPILOG'))
        insertAt(copy, { block, before }, 'S_DCACHE_WB', []);
    }
  }
}

/** Lets another wave have the VGPRs while the last stores finish. `ends` tells for each end whether such stores remain. */
export function releaseVgprs(copy: WorkingCopy, ends: ReadonlyMap<Instruction, boolean>): void {
  const { fn, subtarget } = copy;
  if (isOptnone(fn) || subtarget.generation < 11) return;
  const blockSize = Number(fn.context.irFunction?.attributes.get('amdgpu-dynamic-vgpr-block-size') ?? 0);
  const isWorthIt = blockSize > 0 || isLimitedByVgprs(fn);
  for (const [before, hasStores] of isWorthIt ? ends : []) {
    const place = { block: before.block, before };
    if (blockSize > 0) insertAt(copy, place, 'S_ALLOC_VGPR', [0]);
    if (blockSize > 0 || !hasStores) continue;
    if (!subtarget.has('gfx1250-insts')) insertAt(copy, place, 'S_NOP', [0]);
    insertAt(copy, place, 'S_SENDMSG', [DEALLOC_VGPRS]);
  }
}

function isLimitedByVgprs({ subtarget, info, instructions }: MachineFunction): boolean {
  const inWave32 = VGPRS_AT_FULL_OCCUPANCY[subtarget.has('allocate1_5xvgprs') ? 'enlarged' : 'ordinary'];
  const limit = subtarget.waveSize === 32 ? inWave32 : inWave32 / 2;
  const exceeds = ({ opcode, operands }: Instruction): boolean =>
    !opcode.is.debug &&
    (operands.some(isRegisterMask) ||
      registersOf(operands).some(
        ({ physicalRegister: register }) =>
          register?.file === 'vgpr' && register.hardwareIndex + Math.ceil(register.bits / DWORD_BITS) > limit,
      ));
  return info.frame?.hasCalls === true || instructions.some(exceeds);
}
