// Writes one valid single-block function in LLVM 22's syntax, and keeps track of the values that it can read.
import type { Random } from './random';
import { functionDocument } from './text';

export interface Processor {
  readonly name: string;
  readonly generation: number;
  readonly alignedTuples?: boolean;
}

export const PROCESSORS: readonly Processor[] = [
  { name: 'tahiti', generation: 6 },
  { name: 'bonaire', generation: 7 },
  { name: 'gfx803', generation: 8 },
  { name: 'gfx900', generation: 9 },
  { name: 'gfx90a', generation: 9, alignedTuples: true },
  { name: 'gfx1010', generation: 10 },
  { name: 'gfx1030', generation: 10 },
  { name: 'gfx1100', generation: 11 },
  { name: 'gfx1200', generation: 12 },
];

export const EXEC = 'implicit $exec';
/** How many registers of each file a function is given values in. */
export const INPUT_COUNT = 6;

interface BuilderOptions {
  /** Physical registers only, as after allocation. */
  readonly allocated?: boolean;
  /** Lane masks may be in VCC. */
  readonly usesVcc?: boolean;
}

export class FunctionBuilder {
  readonly generation: number;
  readonly allocated: boolean;
  readonly vcc: string;
  /** Operands that hold a 32-bit value, the newest last. */
  readonly vgprs: string[] = [];
  readonly sgprs: string[] = [];
  /** A call leaves registers undefined that later instructions still read. */
  tracksLiveness = true;
  private readonly masks: string[] = [];
  private readonly inputs: string[] = [];
  private readonly observed = new Set<string>();
  private readonly lines: string[] = [];
  private registerCount = 0;

  constructor(
    readonly random: Random,
    readonly processor: Processor,
    private readonly options: BuilderOptions = {},
  ) {
    this.generation = processor.generation;
    this.allocated = options.allocated === true;
    this.vcc = this.isWave32 ? '$vcc_lo' : '$vcc';
    for (let index = 0; index < (this.allocated ? INPUT_COUNT : 2); index++) {
      this.vgprs.push(this.input('vgpr_32', `$vgpr${index}`));
      this.sgprs.push(this.input('sreg_32', `$sgpr${index}`));
    }
    this.masks.push(this.input(this.maskClass, this.isWave32 ? '$sgpr8' : '$sgpr8_sgpr9'));
    if (options.usesVcc !== true) return;
    this.inputs.push(this.vcc);
    this.observe(this.vcc);
    this.masks.push(this.vcc);
  }

  get isWave32(): boolean {
    return this.generation >= 10;
  }

  get maskClass(): string {
    return this.isWave32 ? 'sreg_32_xm0_xexec' : 'sreg_64_xexec';
  }

  vectorClass(dwords: number): string {
    return dwords === 1 ? 'vgpr_32' : `vreg_${32 * dwords}${this.processor.alignedTuples === true ? '_align2' : ''}`;
  }

  emit(line: string): void {
    this.lines.push(line);
  }

  newRegister(): string {
    return `%${this.registerCount++}`;
  }

  /** Emits the def of a new virtual register, and returns the register. */
  define(className: string, instruction: string): string {
    const register = this.newRegister();
    this.emit(`${register}:${className} = ${instruction}`);
    return register;
  }

  /** The text of a def that later instructions may read. Pick the sources first. */
  result(file: 'vgpr' | 'sgpr', { observed = true } = {}): string {
    const pool = file === 'vgpr' ? this.vgprs : this.sgprs;
    if (this.allocated) return this.random.pick(pool);
    const register = this.newRegister();
    pool.push(register);
    if (observed) this.observe(register);
    return `${register}:${file === 'vgpr' ? 'vgpr_32' : 'sreg_32'}`;
  }

  maskResult(): string {
    if (this.options.usesVcc === true && this.random.chance(65)) return this.vcc;
    if (this.allocated) return this.masks[0] as string;
    const register = this.newRegister();
    this.masks.push(register);
    return `${register}:${this.maskClass}`;
  }

  vgpr(): string {
    return this.recent(this.vgprs);
  }

  sgpr(): string {
    return this.recent(this.sgprs);
  }

  mask(): string {
    return this.recent(this.masks);
  }

  /** Makes the register's final value part of the function's result. */
  observe(register: string): void {
    this.observed.add(register);
  }

  /** Lets later instructions read each dword of a register. */
  addParts(file: 'vgpr' | 'sgpr', register: string, dwords: number): void {
    const pool = file === 'vgpr' ? this.vgprs : this.sgprs;
    for (let dword = 0; dword < dwords; dword++) pool.push(dwords === 1 ? register : `${register}.sub${dword}`);
  }

  /** The function as a YAML document. */
  finish(name: string): string {
    this.emit(['S_ENDPGM 0', ...[...this.observed].map((register) => `implicit ${register}`)].join(', '));
    const body = ['bb.0:', `liveins: ${this.inputs.join(', ')}`, ...this.withKillFlags()];
    return functionDocument(name, [`tracksRegLiveness: ${this.tracksLiveness}`], body);
  }

  private input(className: string, physical: string): string {
    this.inputs.push(physical);
    if (!this.allocated) return this.define(className, `COPY ${physical}`);
    this.observe(physical);
    return physical;
  }

  private recent(pool: readonly string[]): string {
    return this.random.pick(this.allocated || this.random.chance(35) ? pool : pool.slice(-3));
  }

  /** Marks some last uses, so that a rewrite which moves a use past one is caught by the verifier. */
  private withKillFlags(): string[] {
    const seen = new Set<string>();
    const marked = this.lines.toReversed().map((line) => {
      const start = line.indexOf(' = ') + 1;
      for (const [defined] of line.slice(0, start).matchAll(/%\d+/g)) seen.add(defined);
      const uses = line
        .slice(start)
        .replace(/(implicit(?:-def)? )?(%\d+)/g, (whole, implicit: unknown, register: string) => {
          const isLast = !seen.has(register) && implicit === undefined;
          seen.add(register);
          return isLast && this.random.chance(30) ? `killed ${whole}` : whole;
        });
      return line.slice(0, start) + uses;
    });
    return marked.reverse();
  }
}
