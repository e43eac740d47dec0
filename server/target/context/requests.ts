// What the options, the RUN lines and the module ask of llc, before any table is consulted.
import type { TargetOptions } from '../../../shared/settings';
import { memoize } from '../../syntax/memoize';
import type { Span } from '../../syntax/span';
import { flagValue, isUnexpanded, type LlcCommand } from './run-lines';
import { architectureOf, normalisedTriple, readTrunkTriple, withMarch } from './triples';

export interface SubtargetRequest {
  readonly origin: 'option' | 'run line' | 'module';
  /** Empty if nothing names one. */
  readonly triple: string;
  /** Empty for llc's default processor; undefined if no command or option settles it. */
  readonly cpu: string | undefined;
  readonly features: string;
  readonly expectsFailure: boolean;
  /** Whether the triple has a spelling that only trunk reads. */
  readonly trunk: boolean;
  /** Whether `-march` stands in for `-mtriple`, as it did in older tests. */
  readonly usesMarch: boolean;
  readonly tripleSpan: Span | undefined;
  readonly cpuSpan: Span | undefined;
}

type Flags = Pick<TargetOptions, 'mtriple' | 'march' | 'mcpu' | 'mattr'>;

const FLAG_NAMES = ['mtriple', 'march', 'mcpu', 'mattr'] as const;

/** The commands that read a file or, given its name, a `split-file` part. */
export function commandsFor(commands: readonly LlcCommand[], partName: string | undefined): readonly LlcCommand[] {
  return byInput(commands).get(partName ?? '%s') ?? (partName === undefined ? commands : []);
}

/** A part may be in a folder, so a command is listed under every tail of the paths that it reads. */
const byInput = memoize((commands: readonly LlcCommand[]) => {
  const readers = new Map<string, LlcCommand[]>();
  for (const command of commands) {
    const tails = command.inputs.flatMap((path) => path.split('/').map((_, at, steps) => steps.slice(at).join('/')));
    for (const tail of new Set(tails)) {
      const others = readers.get(tail);
      if (others === undefined) readers.set(tail, [command]);
      else others.push(command);
    }
  }
  return readers;
});

/** One request for each command, or a single one if there is no command. */
export function subtargetRequests(
  commands: readonly LlcCommand[],
  options: TargetOptions,
  moduleTriple = '',
): [SubtargetRequest, ...SubtargetRequest[]] {
  const given: Flags = Object.fromEntries(FLAG_NAMES.flatMap((name) => (options[name] ? [[name, options[name]]] : [])));
  const [first, ...others] = overridable(commands, given).map((command) => request(command, given, moduleTriple));
  return first === undefined ? [request(undefined, given, moduleTriple)] : [first, ...others];
}

/** The commands that the options build on: the one that they repeat, else those for their processor, else all. */
function overridable(commands: readonly LlcCommand[], given: Flags): readonly LlcCommand[] {
  const literal = commands.filter(showsItsTarget);
  if (Object.keys(given).length === 0) return literal;
  const repeated = literal.find((command) => FLAG_NAMES.every((name) => flagsOf(command)[name] === given[name]));
  if (repeated !== undefined) return [repeated];
  const triple = tripleOf(given, '');
  const related = literal.filter((command) => {
    const own = tripleOf(flagsOf(command), '');
    return triple === '' || own === '' || architectureOf(own) === architectureOf(triple);
  });
  const sameProcessor = related.filter((command) => given.mcpu !== undefined && flagsOf(command).mcpu === given.mcpu);
  return sameProcessor.length > 0 ? sameProcessor : related;
}

/** Only lit's configuration knows what a substitution that the file does not define stands for. */
function showsItsTarget(command: LlcCommand): boolean {
  const flags = flagsOf(command);
  if (/[%$]/.test(Object.values(flags).join())) return false;
  return flags.mcpu !== undefined || !command.arguments.some(isUnexpanded);
}

function request(command: LlcCommand | undefined, given: Flags, moduleTriple: string): SubtargetRequest {
  const own = command ? flagsOf(command) : {};
  const flags = { ...own, ...(given.mtriple === undefined ? {} : { march: undefined }), ...given };
  const written = tripleOf(flags, moduleTriple);
  const trunk = readTrunkTriple(written);
  const namesTriple = given.mtriple !== undefined || given.march !== undefined;
  const meansDefault = namesTriple || (command !== undefined && written !== '');
  return {
    origin: Object.keys(given).length > 0 ? 'option' : command ? 'run line' : 'module',
    triple: trunk?.triple ?? written,
    cpu: flags.mcpu || trunk?.cpu || (meansDefault ? '' : undefined),
    features: flags.mattr ?? '',
    expectsFailure: command !== undefined && command.expects !== 'success',
    trunk: trunk !== undefined,
    usesMarch: own.march !== undefined && own.mtriple === undefined,
    tripleSpan: command && !namesTriple ? (flagValue(command, 'march') ?? flagValue(command, 'mtriple')) : undefined,
    cpuSpan: command && given.mcpu === undefined ? flagValue(command, 'mcpu') : undefined,
  };
}

function tripleOf(flags: Flags, moduleTriple: string): string {
  const triple = flags.mtriple === undefined ? moduleTriple : normalisedTriple(flags.mtriple);
  return flags.march === undefined ? triple : withMarch(triple, flags.march);
}

function flagsOf(command: LlcCommand): Flags {
  const value = (name: string): string | undefined => flagValue(command, name)?.text || undefined;
  const features = command.flags.flatMap((flag) => (flag.name === 'mattr' && flag.value?.text) || []);
  return { mtriple: value('mtriple'), march: value('march'), mcpu: value('mcpu'), mattr: features.join() || undefined };
}
