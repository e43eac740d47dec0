// Makes llc's output comparable.
import type { Snapshot } from '../../server/ide/snapshot';
import { textOfStatement } from '../../server/syntax/body/parse';

const VIRTUAL_REGISTER =
  /%(?!(?:bb|ir|ir-block|stack|fixed-stack|const|jump-table|subreg)\.)([\w-]+)(\.\w+)?(?::\w+)?/g;
/** How llc prints metadata that has no number. */
const HEAP_ADDRESS = /<0x[\da-f]+>/g;
const LIVENESS_FLAG = /\b(?:killed|dead|renamable) /g;

/**
 * The lines of each function's body, by the function's name. Virtual registers are numbered as they appear. Their
 * classes and the flags `killed`, `dead` and `renamable` are left to the verifier.
 */
export function listingsOf(printed: Snapshot): Map<string, string[]> {
  const listings = new Map<string, string[]>();
  for (const { model } of printed.functions()) {
    const { name, body } = model.document;
    const numbers = new Map<string, number>();
    const renumber = (_: string, register: string, subReg = ''): string => {
      if (!numbers.has(register)) numbers.set(register, numbers.size);
      return `%${numbers.get(register)}${subReg}`;
    };
    const lines = body.statements.map(({ start, end }, index) =>
      textOfStatement(model.document, index)
        .slice(start, end)
        .replace(LIVENESS_FLAG, '')
        .replace(HEAP_ADDRESS, '<>')
        .replace(VIRTUAL_REGISTER, renumber),
    );
    listings.set(name?.text ?? '', lines.filter(Boolean));
  }
  return listings;
}

export function sameListing(a: readonly string[] = [], b: readonly string[] = []): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

/** The lines that only one side has, whatever their registers; if there are none, those that differ in a register. */
export function differingLines(a: readonly string[], b: readonly string[]): string[] {
  const lines = linesOnlyIn(a, b).concat(linesOnlyIn(b, a));
  return lines.length > 0 ? lines : a.filter((line, index) => line !== b[index]);
}

/** A few lines of each side, from the first that differs. */
export function excerpt(theirs: readonly string[], ours: readonly string[]): string[] {
  const first = theirs.findIndex((line, index) => line !== ours[index]);
  const start = first < 0 ? theirs.length : first;
  const show = (label: string, lines: readonly string[]): string[] =>
    lines.slice(start, start + 3).map((line) => `${label} ${line}`);
  return [...show('llc: ', theirs), ...show('ours:', ours)];
}

function linesOnlyIn(listing: readonly string[], other: readonly string[]): string[] {
  const shape = (line: string): string => line.replace(/%\d+/g, '%');
  const unmatched = new Map<string, number>();
  for (const line of other) unmatched.set(shape(line), (unmatched.get(shape(line)) ?? 0) + 1);
  return listing.filter((line) => {
    const left = unmatched.get(shape(line)) ?? 0;
    unmatched.set(shape(line), left - 1);
    return left <= 0;
  });
}
