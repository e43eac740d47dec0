// Compiler output to measure with: llc compiles a generated, fully unrolled kernel.
import { execFileSync } from 'node:child_process';
import { Random } from '../generators/random';

const TARGET = ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx942'];
const STAGES = { early: '-stop-before=si-load-store-opt', finished: '-stop-after=branch-relaxation' } as const;
export type Stage = keyof typeof STAGES;

/** So many of the latest values stay in use, which keeps the allocator busy without spills. */
const LIVE_VALUES = 12;
const INTEGER_OPERATIONS = ['add', 'sub', 'xor', 'and', 'or', 'mul', 'shl', 'lshr'];
const STEPS_PER_BARRIER = 16;

/** A step gives about 30 instructions before allocation. */
export function compiledKernel(llc: string, steps: number, stage: Stage): string {
  const options = { input: kernelIr(steps), encoding: 'utf8', maxBuffer: Infinity } as const;
  return `# RUN: llc ${TARGET.join(' ')} -run-pass=none -o - %s\n${execFileSync(llc, [...TARGET, STAGES[stage], '-o', '-'], options)}`;
}

function kernelIr(steps: number): string {
  const kernel = new KernelBuilder();
  for (let step = 1; step <= steps; step++) {
    kernel.step();
    if (step % STEPS_PER_BARRIER === 0) kernel.lines.push('call void @llvm.amdgcn.s.barrier()');
  }
  return `@tile = internal addrspace(3) global [1024 x float] poison
define amdgpu_kernel void @unrolled(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ${kernel.lines.join('\n  ')}
  ret void
}
`;
}

class KernelBuilder {
  readonly lines: string[] = [];
  private readonly random = new Random(1);
  private readonly integers = ['%id'];
  private readonly floats = ['1.0'];

  /** Loads through computed indices from global memory and LDS, computes, and stores to both. */
  step(): void {
    const { random, floats } = this;
    const global = this.element('ptr addrspace(1) %in', this.index(0xffff));
    const next = this.element(`ptr addrspace(1) ${global}`, '1');
    const local = this.element('ptr addrspace(3) @tile', this.index(0x3ff));
    for (const pointer of [`ptr addrspace(1) ${global}`, `ptr addrspace(1) ${next}`, `ptr addrspace(3) ${local}`]) {
      const product = this.define(
        `fmul contract float ${this.define(`load float, ${pointer}`)}, ${this.recent(floats)}`,
      );
      floats.push(this.define(`fadd contract float ${product}, ${random.between(1, 200)}.5`));
    }
    const isBelow = this.define(`icmp ult i32 ${this.recent(this.integers)}, ${random.between(1, 5000)}`);
    const chosen = this.define(`select i1 ${isBelow}, float ${floats.at(-1)}, float ${floats.at(-2)}`);
    this.integers.push(this.define(`fptoui float ${floats.at(-3)} to i32`));
    const target = random.chance(30)
      ? `ptr addrspace(3) ${local}`
      : `ptr addrspace(1) ${this.element('ptr addrspace(1) %out', this.index(0xffff))}`;
    this.lines.push(`store float ${chosen}, ${target}`);
  }

  private index(mask: number): string {
    const { random, integers } = this;
    const uniform = this.define(`add i32 %n, ${random.between(1, 3000)}`);
    const operation = random.pick(INTEGER_OPERATIONS);
    const mixed = this.define(`${operation} i32 ${this.recent(integers)}, ${uniform}`);
    integers.push(this.define(`add i32 ${mixed}, %id`));
    return this.define(`and i32 ${integers.at(-1)}, ${mask}`);
  }

  private element(base: string, index: string): string {
    return this.define(`getelementptr inbounds float, ${base}, i32 ${index}`);
  }

  private recent(values: readonly string[]): string {
    return this.random.pick(values.slice(-LIVE_VALUES));
  }

  private define(instruction: string): string {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${instruction}`);
    return name;
  }
}
