// What the passes of a file's RUN lines read of a function, beyond its instructions.
import { readLitTest } from '../../syntax/lit/test';
import { wordSet } from '../../syntax/text';
import type { SourceFile } from '../../syntax/tree';
import { readRunLines, type LlcCommand } from '../../target/context/run-lines';
import type { Architecture } from '../../target/model';

export interface PassNeeds {
  /** A pass that may read the IR behind memory operands, blocks and stack objects, such as "`machine-sink`". */
  readonly ir: string | undefined;
  /** One whose result may rest on the order in which llc makes the registers. */
  readonly registerOrder: string | undefined;
  /** The built-in passes with which each command starts. What they need is found by running them. */
  readonly builtIn: readonly (readonly string[])[];
  /** Whether llc does more than read and print the file. */
  readonly namesPass: boolean;
  /** Whether it runs built-in passes, and no others. */
  readonly onlyBuiltIn: boolean;
}

/** Any pass that is in neither list is taken to need both. */
const NEEDS_NEITHER =
  wordSet(`machineverifier verify si-fix-sgpr-copies si-i1-copies finalize-isel early-tailduplication
  opt-phis localstackalloc dead-mi-elimination machine-cse peephole-opt si-fold-operands gcn-dpp-combine
  si-peephole-sdwa si-shrink-instructions detect-dead-lanes processimpdefs unreachable-mbb-elimination livevars
  phi-node-elimination si-lower-control-flow twoaddressinstruction si-optimize-exec-masking-pre-ra machine-cp
  si-fix-vgpr-copies si-optimize-exec-masking postra-machine-sink prologepilog machine-latecleanup tailduplication
  postrapseudos gcn-create-vopd si-memory-legalizer si-mode-register
  si-late-branch-lowering si-pre-emit-peephole post-RA-hazard-rec amdgpu-wait-sgpr-hazards amdgpu-insert-delay-alu
  branch-relaxation`);
const NEEDS_ONLY_IR = wordSet(`amdgpu-prelegalizer-combiner legalizer amdgpu-postlegalizer-combiner regbankselect
  amdgpu-regbankselect amdgpu-regbanklegalize amdgpu-regbank-combiner instruction-select stack-coloring
  early-machinelicm machinelicm machine-sink si-load-store-opt shrink-wrap branch-folder postmisched block-placement
  si-post-ra-bundler si-insert-waitcnts si-insert-hard-clauses`);
const PIPELINE = "llc's pipeline";

export function passNeeds(file: SourceFile, architecture: Architecture, builtInNames: readonly string[]): PassNeeds {
  const { commands } = readRunLines(file);
  const lists = commands.length === 0 && readLitTest(file).runs.length > 0 ? [[PIPELINE]] : commands.map(passesOf);
  const isAmdgpu = architecture === 'amdgpu';
  const builtIn = new Map<string, string[]>();
  const others: string[] = [];
  for (const passes of lists) {
    const firstOther = passes.findIndex((pass) => !isAmdgpu || !builtInNames.includes(pass));
    const leading = passes.slice(0, firstOther < 0 ? undefined : firstOther);
    if (leading.length > 0) builtIn.set(leading.join(), leading);
    others.push(...passes.slice(leading.length));
  }
  const firstBut = (...known: ReadonlySet<string>[]): string | undefined => {
    const pass = others.find((name) => !isAmdgpu || !known.some((names) => names.has(name)));
    return pass === undefined || pass === PIPELINE ? pass : `\`${pass}\``;
  };
  return {
    ir: firstBut(NEEDS_NEITHER),
    registerOrder: firstBut(NEEDS_NEITHER, NEEDS_ONLY_IR),
    builtIn: [...builtIn.values()],
    namesPass: builtIn.size + others.length > 0,
    onlyBuiltIn: builtIn.size > 0 && others.length === 0,
  };
}

/** Whether llc goes on to write assembly. */
export function writesAssembly({ flags }: LlcCommand): boolean {
  return !flags.some(({ name }) => /^(?:run-pass|passes|stop-(?:before|after))$/.test(name));
}

function passesOf({ flags }: LlcCommand): string[] {
  const lists = flags.filter(({ name }) => name === 'run-pass' || name === 'passes');
  if (lists.length === 0) return [PIPELINE];
  return lists.flatMap(({ value }) => value?.text.split(',') ?? []).filter((pass) => pass !== 'none');
}
