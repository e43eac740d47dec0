// A RUN line is input from the file, and llc has flags that write files and load code. So flags are allowed one by
// one, by name and by the shape of their value, and no value can be a path.

interface VettedFlags {
  /** Each as one word, `-name` or `-name=value`, so that llc cannot read a value as a flag or a response file. */
  readonly allowed: readonly string[];
  /** As written. */
  readonly refused: readonly string[];
}

const WORD = /^\w[\w.-]*$/;
const FEATURES = /^[\w.,+-]*$/;
const PIPELINE = /^\w[\w,;=<>()-]*$/;
const NO_PATH = /^(?![.]{2}$)[\w.*(+][\w.,;=<>()*+|-]*$/;
const NUMBER_OR_BOOLEAN = /^(\d+|true|false)$/;
/** Passes that write graphs, notes or profiles, read profiles, or start a viewer. */
const PASS_WITH_SIDE_EFFECTS = /\b(dot|view|gcov|pgo|memprof|profile(?!-summary)|ctx)\b/;

const names = (text: string): string[] => text.trim().split(/\s+/);

const PASS_FLAGS = names('run-pass passes start-before start-after stop-before stop-after');
const WORD_FLAGS = names(`
  mtriple march mcpu target-abi code-model relocation-model float-abi fp-contract frame-pointer denormal-fp-math
  denormal-fp-math-f32 regalloc sgpr-regalloc vgpr-regalloc wwm-regalloc misched misched-prera-direction
  misched-postra-direction amdgpu-sched-strategy global-isel-abort amdhsa-code-object-version stress-regalloc
  amdgpu-hard-clause-length-limit amdgpu-s-branch-bits amdgpu-skip-threshold amdgpu-snop-padding
  amdgpu-mfma-padding-ratio amdgpu-nsa-threshold amdgpu-max-memory-clause tail-dup-size tail-dup-placement-threshold
  regalloc-enable-priority-advisor misched-only-block amdgpu-sgpr-hazard-mem-wait-cull-threshold`);

/** Flags that take a value, after `=` or as the next word. */
const VALUE_SHAPES = new Map<string, RegExp>([
  ['mattr', FEATURES],
  ...names('debug-only debug-counter pass-remarks pass-remarks-missed pass-remarks-analysis').map(
    (name) => [name, NO_PATH] as const,
  ),
  ...PASS_FLAGS.map((name) => [name, PIPELINE] as const),
  ...WORD_FLAGS.map((name) => [name, WORD] as const),
]);

/** Flags that stand alone or take a number or a boolean after `=`. */
const SWITCHES = new Set(
  names(`
    O0 O1 O2 O3 global-isel fast-isel simplify-mir asm-verbose show-mc-encoding enable-new-pm early-live-intervals
    verify-machineinstrs verify-misched verify-coalescing verify-regalloc verify-each verify-machine-dom-info
    verify-cfiinstrs regbankselect-fast regbankselect-greedy new-reg-bank-select disable-gisel-legality-check
    allow-ginsert-as-artifact enable-misched enable-post-misched misched-cluster enable-tail-merge
    enable-subreg-liveness enable-unsafe-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math
    disable-copyprop sink-insts-to-avoid-spills mir-vreg-namer-use-stable-hash debugify-and-strip-all-safe
    experimental-debug-variable-locations greedy-regclass-priority-trumps-globalness amdgpu-global-isel-new-legality
    amdgpu-spill-vgpr-to-agpr amdgpu-spill-sgpr-to-vgpr amdgpu-prealloc-sgpr-spill-vgprs amdgpu-vgpr-index-mode
    amdgpu-enable-rewrite-partial-reg-uses amdgpu-disable-unclustered-high-rp-reschedule amdgpu-remove-redundant-endcf
    amdgpu-use-amdgpu-trackers amdgpu-waitcnt-forcezero amdgpu-enable-merge-m0 amdgpu-dce-in-ra
    amdgpu-enable-delay-alu amdgpu-enable-vopd amdgpu-sdwa-peephole amdgpu-dpp-combine
    amdgpu-print-rp-downward amdgpu-igrouplp-exact-solver amdgpu-sgpr-hazard-boundary-cull
    amdgpu-sgpr-hazard-mem-wait-cull schedmodel debug stats`),
);

/** What says where input and output go. We set those ourselves, so leaving them out is not worth a word. */
const REPLACED_FLAGS = new Set(names('o x filetype'));
const INPUT = /^(?:-|%s|%t\S*)$/;

/** `further` names the flags that the user has allowed besides. */
export function vetFlags(words: readonly string[], further: readonly string[] = []): VettedFlags {
  const allowed: string[] = [];
  const refused: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (INPUT.test(word)) continue;

    const [, name = '', joined] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const isFurther = further.some((flag) => flag.replace(/^--?/, '') === name) && name !== '';
    const hasValue =
      VALUE_SHAPES.has(name) || REPLACED_FLAGS.has(name) || (isFurther && /^\w/.test(words[index + 1] ?? ''));
    const takesNext = joined === undefined && hasValue;
    const value = takesNext ? words[++index] : joined;
    if (REPLACED_FLAGS.has(name)) continue;

    if (isAllowed(name, value) || (isFurther && (value === undefined || NO_PATH.test(value))))
      allowed.push(value === undefined ? `-${name}` : `-${name}=${value}`);
    else refused.push(takesNext && value !== undefined ? `${word} ${value}` : word);
  }
  return { allowed, refused };
}

/** Of allowed flags, those under which llc reads and prints the file the same way but runs none of its passes. */
export function reprintFlags(flags: readonly string[]): string[] {
  const passFlags = passFlagsOf(flags);
  // The new pass manager does not take `-run-pass`.
  return flags.filter((flag) => !passFlags.includes(flag) && !flag.startsWith('-enable-new-pm'));
}

/** Of allowed flags, those that say which passes run. */
export function passFlagsOf(flags: readonly string[]): string[] {
  return flags.filter((flag) => PASS_FLAGS.some((name) => flag.startsWith(`-${name}=`)));
}

/** To allowed flags, adds those that log every pass. A run that starts midway also logs its input. */
export function loggingFlags(flags: readonly string[]): string[] {
  const first = flags.flatMap((flag) => /^-(?:run-pass|passes|start-before)=([\w-]+)/.exec(flag)?.[1] ?? [])[0];
  return [...flags, '-print-after-all', ...(first === undefined ? [] : [`-print-before=${first}`])];
}

/** Whether llc prints MIR rather than assembly when given these allowed flags. */
export function printsMir(flags: readonly string[]): boolean {
  return passFlagsOf(flags).some((flag) => !flag.startsWith('-start-'));
}

function isAllowed(name: string, value: string | undefined): boolean {
  if (SWITCHES.has(name)) return value === undefined || NUMBER_OR_BOOLEAN.test(value);
  if (value === undefined || VALUE_SHAPES.get(name)?.test(value) !== true) return false;
  return !(PASS_FLAGS.includes(name) && PASS_WITH_SIDE_EFFECTS.test(value));
}
