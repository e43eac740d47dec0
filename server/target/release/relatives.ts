// Which processor of the tables stands in for one that came after them.

/** Such as `gfx90a`, `gfx1250-strict` or `gfx11-7-generic`. A triple's `amdgpu12.50s` gives `gfx1250s`. */
const PROCESSOR = /^gfx(9|1[0-5])(?:([\da-f])([\da-f])(?:s|-strict)?|(?:-(\d))?-generic)$/;
const PLAIN_PROCESSOR = /^gfx(?:9|1\d)[\da-f]{2}$/;
/** A new generation follows this rather than gfx1251, which has one wave size and wants its tuples aligned. */
const NEWEST_MAINSTREAM = 'gfx1201';

/** Whether the name continues the families that are still growing. */
export function mayBeNewProcessor(cpu: string): boolean {
  return (versionOf(cpu) ?? 0) >= (versionOf('gfx1100') as number);
}

/** The newest processor of its generation that it follows. Undefined for a name that is not a processor's. */
export function nearestRelative(cpu: string, processors: readonly string[]): string | undefined {
  const version = versionOf(cpu);
  if (version === undefined) return undefined;
  const earlier = processors
    .filter((name) => PLAIN_PROCESSOR.test(name))
    .map((name) => ({ name, version: versionOf(name) as number }))
    .filter((other) => other.version >> 8 === version >> 8 && other.version <= version);
  return earlier.sort((a, b) => b.version - a.version)[0]?.name ?? NEWEST_MAINSTREAM;
}

/** Generation, minor version and stepping as the digits of one hexadecimal number. */
function versionOf(cpu: string): number | undefined {
  const [, major, minor, stepping = '0', familyMinor = '0'] = PROCESSOR.exec(cpu) ?? [];
  return major === undefined ? undefined : parseInt(`${major}${minor ?? familyMinor}${stepping}`, 16);
}
