// How many waves fit on an execution unit (a SIMD), by each resource alone, as llc 22 counts them.
import { mayUseXnack } from '../../target/amdgpu/features';
import type { Subtarget } from '../../target/model';

export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** What a kernel asks for apart from registers. */
export interface Launch {
  readonly ldsBytes: number;
  /** The LDS that llc knew of before instruction selection, by `amdgpu-lds-size`. */
  readonly declaredLdsBytes: number;
  readonly groupSize: Bounds;
  /** By `amdgpu-waves-per-eu`. */
  readonly requestedWaves: Bounds | undefined;
}

const GCN_WAVES = 10;
/** The most SGPRs for 10 waves, for 9 and so on. More than the last cost one further wave. */
const SGPR_BUDGETS = { gfx6: [48, 56, 64, 72, 80], gfx8: [80, 88, 100] };
const SGPRS_WITH_INIT_BUG = 96;
const TRAP_HANDLER_SGPRS = 16;
const DYNAMIC_VGPR_BLOCKS = 8;
const BARRIERS_PER_CU = 16;
const KIB = 1024;
/** Where the two share a file, the AGPRs start at a multiple of this. */
const AGPR_ALIGNMENT = 4;

export class Hardware {
  readonly maxWaves: number;
  /** Whether AGPRs come out of the VGPRs' file rather than one of their own. */
  readonly hasUnifiedFile: boolean;
  /** What the work-groups that run side by side share. */
  readonly ldsBytes: number;
  private readonly vgprs: number;
  private readonly vgprGranule: number;
  private readonly addressableVgprs: number;
  private readonly executionUnits: number;
  private readonly barriers: number;

  /** `dynamicVgprBlock` is 0 unless the function allocates its VGPRs as it runs. */
  constructor(
    readonly subtarget: Subtarget,
    dynamicVgprBlock: number,
  ) {
    const { generation, waveSize } = subtarget;
    const isRdna = generation >= 10;
    const isGfx1250 = subtarget.has('gfx1250-insts');
    const hasLargeGranule = subtarget.has('gfx10-3-insts');
    const spansTwoCus = isRdna && !isGfx1250 && !subtarget.has('cumode');
    this.hasUnifiedFile = subtarget.has('gfx90a-insts');
    this.maxWaves = this.hasUnifiedFile ? 8 : !isRdna ? GCN_WAVES : hasLargeGranule ? 16 : 20;
    this.executionUnits = isRdna && !isGfx1250 && !spansTwoCus ? 2 : 4;
    this.barriers = BARRIERS_PER_CU * (spansTwoCus ? 2 : 1);
    this.ldsBytes = addressableLds(subtarget) * (spansTwoCus ? 2 : 1);

    const perLane = waveSize === 32 ? 2 : 1;
    const scale = subtarget.has('allocate1_5xvgprs') ? 1.5 : 1;
    this.vgprs = this.hasUnifiedFile ? 512 : isRdna ? 512 * perLane * scale : 256;
    const granule = (hasLargeGranule ? 8 : 4) * perLane * scale;
    this.vgprGranule = this.hasUnifiedFile ? 8 : dynamicVgprBlock || granule;
    const addressable = this.hasUnifiedFile || isGfx1250 ? this.vgprs : 256;
    this.addressableVgprs = dynamicVgprBlock * DYNAMIC_VGPR_BLOCKS || addressable;
  }

  /** The most waves that any kernel gets. */
  get ceiling(): number {
    return this.wavesBySgprs(0);
  }

  /** What a wave takes of the vector file. */
  vectorRegisters(vgprs: number, agprs: number): number {
    return this.hasUnifiedFile && agprs > 0 ? alignUp(vgprs, AGPR_ALIGNMENT) + agprs : Math.max(vgprs, agprs);
  }

  wavesByVgprs(count: number): number {
    const fitting = Math.floor(this.vgprs / alignUp(Math.max(1, count), this.vgprGranule));
    return clamp(fitting, this.maxWaves);
  }

  /** The most vector registers with which this many waves fit. */
  vgprBudget(waves: number): number {
    return alignDown(this.vgprs / waves, this.vgprGranule);
  }

  /** The most VGPRs with which this many waves fit, beside these AGPRs. */
  vgprBudgetBeside(agprs: number, waves: number): number {
    const budget = this.vgprBudget(waves);
    return this.hasUnifiedFile ? alignDown(budget - agprs, AGPR_ALIGNMENT) : budget;
  }

  wavesBySgprs(count: number): number {
    if (this.subtarget.generation >= 10) return this.maxWaves;
    const allocated = this.subtarget.has('sgpr-init-bug') ? SGPRS_WITH_INIT_BUG : count;
    return Math.min(this.maxWaves, GCN_WAVES - this.sgprBudgets.filter((budget) => allocated > budget).length);
  }

  /** The most SGPRs with which this many waves fit; infinite where they are no limit. */
  sgprBudget(waves: number): number {
    return this.sgprBudgets[GCN_WAVES - waves] ?? Infinity;
  }

  /** `$vcc`, the XNACK mask and `$flat_scr` lie above the numbered SGPRs in this order, so the last in use counts. */
  extraSgprs(uses: { readonly vcc: boolean; readonly flatScratch: boolean }): number {
    const { subtarget } = this;
    const forVcc = uses.vcc ? 2 : 0;
    if (subtarget.generation >= 10) return forVcc;
    if (subtarget.generation < 8) return uses.flatScratch ? 4 : forVcc;
    if (uses.flatScratch || subtarget.has('architected-flat-scratch')) return 6;
    return mayUseXnack(subtarget) ? 4 : forVcc;
  }

  /** llc enforces a maximum by claiming more registers than the kernel needs, which may cost further waves. */
  wavesByLaunch(launch: Launch): number {
    const most = this.mostWavesWanted(launch);
    const padded = Math.min(this.wavesByVgprs(this.vgprPadding(most)), this.wavesBySgprs(this.sgprPadding(most)));
    return Math.min(this.wavesByGroups(launch.ldsBytes, launch.groupSize), padded);
  }

  private get sgprBudgets(): readonly number[] {
    const { generation } = this.subtarget;
    return generation >= 10 ? [] : generation >= 8 ? SGPR_BUDGETS.gfx8 : SGPR_BUDGETS.gfx6;
  }

  /** A request that cannot be met is ignored. */
  private mostWavesWanted({ declaredLdsBytes, groupSize, requestedWaves }: Launch): number {
    const most = this.wavesByGroups(declaredLdsBytes, groupSize);
    if (requestedWaves === undefined) return most;
    const { min, max } = requestedWaves;
    const fewest = Math.min(most, Math.ceil(this.wavesInGroup(groupSize.max) / this.executionUnits));
    return min < fewest || min > most || min > max || max > this.maxWaves ? most : Math.min(max, most);
  }

  /** The best that a work-group size within the bounds gives. */
  private wavesByGroups(ldsBytes: number, groupSize: Bounds): number {
    const groupsByLds = Math.floor(this.ldsBytes / Math.max(1, ldsBytes));
    const slots = this.maxWaves * this.executionUnits;
    // A group of one wave needs no barrier.
    const groupsOf = (waves: number): number =>
      Math.min(groupsByLds, Math.floor(slots / waves), waves === 1 ? Infinity : this.barriers);
    const [small, large] = [this.wavesInGroup(groupSize.min), this.wavesInGroup(groupSize.max)];
    const [withSmall, withLarge] = [small * groupsOf(small), large * groupsOf(large)];
    const grown = (): number => groupsOf(small) * Math.min(large, Math.floor(slots / groupsOf(small)));
    return clamp(Math.ceil((withLarge >= withSmall ? withLarge : grown()) / this.executionUnits), this.maxWaves);
  }

  private wavesInGroup(items: number): number {
    return Math.ceil(items / this.subtarget.waveSize);
  }

  /** The fewest vector registers that keep a further wave out. */
  private vgprPadding(mostWaves: number): number {
    const waves = Math.max(mostWaves, this.wavesByVgprs(this.addressableVgprs));
    const budget = this.vgprBudget(waves);
    if (budget === this.vgprBudget(this.maxWaves)) return 0;
    return Math.min(this.addressableVgprs, 1 + Math.min(budget - this.vgprGranule, this.vgprBudget(waves + 1)));
  }

  private sgprPadding(mostWaves: number): number {
    const { subtarget } = this;
    if (mostWaves >= this.maxWaves) return 0;
    const [total, granule] = subtarget.generation >= 8 ? [800, 16] : [512, 8];
    const share = total / (mostWaves + 1) - (subtarget.has('trap-handler') ? TRAP_HANDLER_SGPRS : 0);
    return alignDown(share, granule) + 1;
  }
}

function addressableLds(subtarget: Subtarget): number {
  if (subtarget.has('gfx1250-insts')) return 320 * KIB;
  if (subtarget.has('gfx950-insts')) return 160 * KIB;
  return (subtarget.has('ci-insts') ? 64 : 32) * KIB;
}

function clamp(waves: number, maxWaves: number): number {
  return Math.max(1, Math.min(waves, maxWaves));
}

function alignUp(count: number, granule: number): number {
  return Math.ceil(count / granule) * granule;
}

function alignDown(count: number, granule: number): number {
  return Math.floor(count / granule) * granule;
}
