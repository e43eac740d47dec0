// Lit's configuration decides its features. Only those that llc itself shows are known here.
import type { TestScript } from '../../shared/lit';
import type { Llc } from '../llc/find';

const REGISTERED = /^(\w+)-registered-target$/;
/** The back ends that llc lists under another name than lit does. */
const LISTED_AS: Readonly<Record<string, string>> = {
  amdgpu: 'amdgcn',
  riscv: 'riscv64',
  powerpc: 'ppc64',
  nvptx: 'nvptx64',
  webassembly: 'wasm32',
  loongarch: 'loongarch64',
};

/** The value of an expression without parentheses, or nothing if it cannot be known. */
export function holds(expression: string, llc: Llc): boolean | undefined {
  if (/[()]/.test(expression)) return undefined;
  const terms = expression.split('||').map((term) =>
    fold(
      term.split('&&').map((each) => valueOf(each.trim(), llc)),
      false,
    ),
  );
  return fold(terms, true);
}

/** Why lit would not run the test with this llc, or why that cannot be told. */
export function whyUnsupported({ requires, unsupported, xfail, refusal }: TestScript, llc: Llc): string | undefined {
  if (refusal !== undefined) return refusal;
  // Not knowing whether the test is meant to fail, a pass could be what lit calls a failure.
  const expected = xfail.map((expression) => holds(expression, llc));
  if (fold(expected, true) === undefined) return undecided(`XFAIL: ${xfail[expected.indexOf(undefined)]}`);
  const demands = [
    ...requires.map((expression) => ({ line: `REQUIRES: ${expression}`, value: holds(expression, llc), wanted: true })),
    ...unsupported.map((expression) => ({
      line: `UNSUPPORTED: ${expression}`,
      value: holds(expression, llc),
      wanted: false,
    })),
  ];
  const unmet = demands.find(({ value, wanted }) => value !== wanted);
  if (unmet === undefined) return undefined;
  return unmet.value === undefined ? undecided(unmet.line) : `\`${unmet.line}\` rules this llc out`;
}

function undecided(line: string): string {
  return `only lit's configuration can decide \`${line}\``;
}

function valueOf(feature: string, llc: Llc): boolean | undefined {
  if (feature.startsWith('!')) {
    const value = valueOf(feature.slice(1).trim(), llc);
    return value === undefined ? undefined : !value;
  }
  if (feature === '*' || feature === 'true') return true;
  if (feature === 'asserts') return llc.hasAssertions;
  const target = REGISTERED.exec(feature)?.[1];
  return target === undefined ? undefined : llc.targets.some((each) => each === target || each === LISTED_AS[target]);
}

/** One `decisive` value settles `||` or `&&`, whatever is unknown. */
function fold(values: readonly (boolean | undefined)[], decisive: boolean): boolean | undefined {
  if (values.includes(decisive)) return decisive;
  return values.includes(undefined) ? undefined : !decisive;
}
