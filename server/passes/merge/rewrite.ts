// Writes planned merges into the working copy.
import { implicitOperands, type OperandInput } from '../../ir/edit/operand-lists';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand, sharesRegister, type Operand } from '../../ir/operands';
import type { VirtualRegister } from '../../ir/virtual-register';
import { RegisterFlag } from '../../syntax/body/nodes';
import { DWORD_BYTES, vccRegister } from '../../target/amdgpu/registers';
import type { SubRegIndex } from '../../target/model';
import { Builder, deadDef, lastUse } from './builder';
import { dataOperand, type Candidate, type Merge, type WideData } from './candidate';
import { mergedDebugLocation } from './debug-location';
import type { DsOffsets } from './ds-offsets';
import { write2DataClass } from './pairing';

/** One merge, with the instructions that its two candidates have become. */
interface Site {
  readonly result: Candidate;
  readonly merge: Merge;
  readonly earlier: Instruction;
  readonly later: Instruction;
  readonly builder: Builder;
}

const { Killed, Undef, EarlyClobber } = RegisterFlag;

export class Rewriter {
  private readonly lastUses = new Map<VirtualRegister, readonly RegisterOperand[]>();

  /** llc turns a negative offset into an unsigned number, which encodes the same. A quick fix keeps it as written. */
  constructor(
    private readonly copy: WorkingCopy,
    private readonly offsets: 'unsigned' | 'as-written',
  ) {}

  /** Gives the instruction that a candidate becomes. */
  write(result: Candidate): Instruction {
    const { copy } = this;
    const { merge, shape } = result;
    if (merge === undefined) return result.members[0];
    const earlier = this.write(merge.earlier);
    const later = this.write(merge.later);
    const notes = mergedDebugLocation(earlier, later, copy.fn.context.file.module);
    const site = { result, merge, earlier, later, builder: new Builder(copy, shape.store ? later : earlier, notes) };
    if (!shape.store) return this.writeLoad(site, merge.data as WideData);
    this.keepAlive(dataOperand(result, earlier), later);
    const store = this.writeStore(site);
    copy.erase(earlier, store);
    copy.erase(later, store);
    return store;
  }

  private writeLoad(site: Site, data: WideData): Instruction {
    const { result, merge, earlier, later, builder } = site;
    const wide = builder.register(data.registerClass);
    const def = registerDef(wide, undefined, result.opcode.slots[result.shape.data]?.earlyClobber ? EarlyClobber : 0);
    const load = merge.ds ? this.writeDs(site, merge.ds, { vdst: def }) : this.writeWide(site, def);
    const [first, second] = partsInProgramOrder(merge, data);
    const destination = (old: Instruction): RegisterOperand => without(EarlyClobber, dataOperand(result, old));
    const firstCopy = builder.insert('COPY', [destination(earlier), new RegisterOperand(wide, first)]);
    const secondCopy = builder.insert('COPY', [destination(later), lastUse(wide, second)]);
    this.copy.erase(earlier, firstCopy);
    this.copy.erase(later, secondCopy);
    return load;
  }

  private writeStore(site: Site): Instruction {
    const { result, merge, earlier, later, builder } = site;
    const sources = [dataOperand(result, earlier), dataOperand(result, later)] as const;
    if (merge.ds !== undefined) {
      for (const source of sources) this.narrowToVgprs(source);
      const [data0, data1] = merge.lower === merge.earlier ? sources : sources.toReversed();
      return this.writeDs(site, merge.ds, { data0, data1 });
    }
    const data = merge.data as WideData;
    const [first, second] = partsInProgramOrder(merge, data);
    // A register that is also the address is read once more, by the store.
    const input = (source: RegisterOperand): RegisterOperand =>
      result.shape.address.some((index) => later.register(index)?.register === source.register)
        ? without(Killed, source)
        : source;
    const wide = builder.sequence(data.registerClass, [
      [input(sources[0]), first],
      [input(sources[1]), second],
    ]);
    return this.writeWide(site, lastUse(wide));
  }

  /** The earlier instruction again, with the wider opcode and data. */
  private writeWide(site: Site, data: RegisterOperand): Instruction {
    const { result, merge, earlier, later, builder } = site;
    const { opcode, shape, offset, memory } = result;
    const lower = merge.lower === merge.earlier ? earlier : later;
    const operands = opcode.slots.map(({ name }, index): OperandInput => {
      if (index === shape.data) return data;
      if (name === 'offset' && this.offsets === 'as-written') return lower.operand(name) as Operand;
      if (name === 'offset' || name === 'dmask') return offset;
      return name === 'format' ? (merge.format as number) : addressOperand(site, name ?? index);
    });
    // As in llc, an image keeps its implicit operands after those that the new opcode brings.
    const kept = shape.kind === 'image' ? earlier.operands.slice(earlier.explicitCount) : [];
    return builder.insert(opcode, operands, { memory, implicit: [...implicitOperands(opcode), ...kept] });
  }

  private writeDs(
    site: Site,
    { shift, offset0, offset1 }: DsOffsets,
    data: Record<string, OperandInput | undefined>,
  ): Instruction {
    const { result, merge, builder } = site;
    const address = without(Killed, addressOperand(site, 'addr') as RegisterOperand);
    const addr = shift === 0 ? address : this.rebase(address, shift * merge.lower.width * DWORD_BYTES, builder);
    return builder.insert(result.opcode, { ...data, addr, offset0, offset1 }, { memory: result.memory });
  }

  private rebase(address: RegisterOperand, bytes: number, builder: Builder): RegisterOperand {
    const { subtarget } = this.copy;
    const src0 = builder.constant(bytes);
    const sum = builder.register('vgpr_32');
    const operands = { vdst: registerDef(sum), src0, src1: address };
    if (subtarget.has('add-no-carry-insts')) {
      builder.insert('V_ADD_U32_e64', operands);
    } else {
      // The carry goes to a register of its own, as `$vcc` may be live.
      const carry = builder.register('sreg_64');
      this.copy.setHint(carry, vccRegister(subtarget));
      builder.insert('V_ADD_CO_U32_e64', { ...operands, sdst: deadDef(carry) });
    }
    return lastUse(sum);
  }

  private narrowToVgprs(source: RegisterOperand): void {
    const narrowed = write2DataClass(source, this.copy.subtarget);
    if (narrowed !== undefined && source.register.virtual) this.copy.setClass(source.register, narrowed);
  }

  /** A store's data is now read further down, so no use on the way there is the last. */
  private keepAlive(data: RegisterOperand, later: Instruction): void {
    if (data.has(Killed | Undef)) return;
    const { register, parent: earlier } = data;
    for (const use of register.virtual ? this.lastUsesOf(register) : operandsBetween(earlier, later)) {
      const { block, offset } = use.parent;
      const passed = block === later.block && offset > earlier.offset && offset <= later.offset && use.parent !== later;
      if (passed && sharesRegister(use.register, register))
        this.copy.updateOperand(use, { flags: use.flags & ~Killed });
    }
  }

  private lastUsesOf(register: VirtualRegister): readonly RegisterOperand[] {
    const known = this.lastUses.get(register);
    if (known?.every(({ parent }) => parent.inBlock)) return known;
    const found = register.uses.toArray().filter((use) => use.has(Killed));
    this.lastUses.set(register, found);
    return found;
  }
}

function* operandsBetween(earlier: Instruction, later: Instruction): Generator<RegisterOperand> {
  for (let passed = earlier.next; passed !== undefined && passed !== later; passed = passed.next) {
    for (const operand of passed.operands) if (operand.kind === 'register') yield operand;
  }
}

/** The earlier instruction's operand, which is `undef` only if the later one's is too. */
function addressOperand({ earlier, later }: Site, which: string | number): Operand {
  const operand = earlier.operand(which) as Operand;
  return operand.kind === 'register' && later.register(which)?.has(Undef) !== true ? without(Undef, operand) : operand;
}

function partsInProgramOrder(
  { earlier, lower }: Merge,
  { lowerPart, higherPart }: WideData,
): [SubRegIndex, SubRegIndex] {
  return lower === earlier ? [lowerPart, higherPart] : [higherPart, lowerPart];
}

function without(flag: number, operand: RegisterOperand): RegisterOperand {
  return operand.with({ flags: operand.flags & ~flag });
}
