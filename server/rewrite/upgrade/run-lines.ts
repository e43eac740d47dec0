// Upgrades the flags of llc and FileCheck in RUN lines.
import { allDirectives, readChecks } from '../../syntax/filecheck/checks';
import { UNUSED_PREFIXES_REFUSED_SINCE, type FileCheckCommand } from '../../syntax/filecheck/commands';
import { matchesIn, type Name } from '../../syntax/span';
import type { SourceFile } from '../../syntax/tree';
import { readRunLines, type LlcCommand } from '../../target/context/run-lines';
import type { Target } from '../../target/model';
import { fixedSite, left, MISFIT, siteOf, type Reading, type Site } from './model';

/** The first release without each name, and what took its place, if anything did. */
type Retired = ReadonlyMap<string, readonly [release: number, successor?: string]>;

const PASSES: Retired = new Map([
  ['expand-isel-pseudos', [9, 'finalize-isel']],
  ['si-debugger-insert-nops', [9]],
  ['si-fix-wwm-liveness', [9]],
  ['si-fixup-vector-isel', [12]],
  ['amdgpu-regbanks-reassign', [13]],
  ['si-img-init', [13]],
  ['si-insert-skips', [13]],
  ['si-remove-short-exec-branches', [13]],
  ['simple-register-coalescing', [17, 'register-coalescer']],
  ['amdgpu-insert-single-use-vdst', [20]],
]);

/** A successor stands for the flag without a value. */
const FLAGS: Retired = new Map([
  ['amdgpu-spill-sgpr-to-smem', [10]],
  ['amdgpu-enable-global-sgpr-addr', [12]],
  ['amdgpu-skip-threshold-legacy', [13]],
  ['amdgpu-verify-regbanks-reassign', [13]],
  ['amdgpu-fixed-function-abi', [14]],
  ['amdgpu-reserve-vgpr-for-sgpr-spill', [14]],
  ['amdgpu-disable-power-sched', [15]],
  ['amdgpu-enable-flat-scratch', [15, 'mattr=+enable-flat-scratch']],
  ['amdgpu-igrouplp', [16]],
  ['amdgpu-limit-to-128-vgprs', [16]],
  ['amdgpu-atomic-optimizations', [17]],
  ['amdgpu-use-legacy-divergence-analysis', [17]],
  ['amdgpu-disable-unclustred-high-rp-reschedule', [18, 'amdgpu-disable-unclustered-high-rp-reschedule']],
  ['amdgpu-enable-max-ilp-scheduling-strategy', [20, 'amdgpu-sched-strategy=max-ilp']],
  ['amdgpu-enable-power-sched', [20]],
  ['amdgpu-enable-single-use-vdst', [20]],
  ['amdgpu-late-structurize', [20]],
  ['amdgpu-skip-threshold', [20]],
  ['misched-bottomup', [20, 'misched-prera-direction=bottomup']],
  ['misched-topdown', [20, 'misched-prera-direction=topdown']],
  ['amdgpu-max-exhaustive-hazard-search', [21]],
  ['enable-approx-func-fp-math', [22]],
  ['enable-unsafe-fp-math', [22]],
]);

const RENAMED_FEATURES = new Map([
  ['sram-ecc', 'sramecc'],
  ['gfx11-full-vgprs', 'allocate1_5xvgprs'],
]);
const NAMES_PASS = /^(?:run-pass|(?:start|stop)-(?:before|after))$/;

export function runLineSites(file: SourceFile, to: Target): Site[] {
  const sites = [
    ...readRunLines(file).commands.flatMap(({ flags }) => flags.flatMap((flag) => flagSites(flag, file, to))),
    ...readChecks(file).commands.flatMap((command) => unusedPrefixSites(command, file, to)),
  ];
  // A line with `%if`, or a substitution that several lines use, brings the same words more than once.
  return [...new Map(sites.map((site) => [site.start, site])).values()];
}

function flagSites({ name, value, words: [word] }: LlcCommand['flags'][number], file: SourceFile, to: Target): Site[] {
  const gone = (what: string): Reading => left(`LLVM ${to.release} has no ${what}`);
  const replaced = (old: Name, text: string | undefined, what: string): Reading =>
    // Quotes or a line break may stand inside a word.
    text === undefined || file.text.slice(old.start, old.end) !== old.text
      ? gone(what)
      : { kind: 'rewritten', edits: [{ start: old.start, end: old.end, text }] };

  const [release = Infinity, successor] = FLAGS.get(name) ?? [];
  if (word !== undefined && release <= to.release)
    return [
      fixedSite(word, replaced(word, value === undefined && successor ? `-${successor}` : undefined, `flag -${name}`)),
    ];
  if (value === undefined) return [];
  if (NAMES_PASS.test(name)) {
    return matchesIn(value, /[^,]+/g).flatMap((pass) => {
      const [since = Infinity, renamed] = PASSES.get(pass.text) ?? [];
      return since <= to.release ? fixedSite(pass, replaced(pass, renamed, `pass ${pass.text}`)) : [];
    });
  }
  // llc goes on without a processor or a feature that it does not know, and the test then checks something else.
  const listed = (item: Name, namesIn: (target: Target) => readonly string[], reading: Reading): Site[] =>
    namesIn(to).includes(item.text)
      ? []
      : [siteOf(item, (from) => (namesIn(from).includes(item.text) ? reading : MISFIT))];
  if (name === 'mcpu') return listed(value, (target) => target.processorNames(), gone(`processor ${value.text}`));
  if (name !== 'mattr') return [];
  return matchesIn(value, /[^,+-][^,]*/g).flatMap((feature) => {
    const renamed = to.featureNames().find((each) => each === RENAMED_FEATURES.get(feature.text));
    return listed(feature, (target) => target.featureNames(), replaced(feature, renamed, `feature ${feature.text}`));
  });
}

/** The flag keeps what the command did. Whether the prefix is a slip is for the test's author to say. */
function unusedPrefixSites(
  { checkFile, prefixes, flags, program }: FileCheckCommand,
  file: SourceFile,
  to: Target,
): Site[] {
  const isStrict = ({ release }: Target): boolean => release >= UNUSED_PREFIXES_REFUSED_SINCE;
  if (!isStrict(to) || checkFile !== '%s' || flags.has('allow-unused-prefixes') || !program.inOnePiece) return [];
  const used = prefixes.filter(({ text }) => allDirectives(file).some(({ prefix }) => prefix === text));
  if (used.length === 0 || used.length === prefixes.length) return [];
  const edits = [{ start: program.end, end: program.end, text: ' --allow-unused-prefixes' }];
  return [siteOf(program, (from) => (isStrict(from) ? MISFIT : { kind: 'rewritten', edits, lenient: true }))];
}
