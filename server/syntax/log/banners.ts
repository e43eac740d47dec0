// The lines that name a pass.
import { detached } from '../text';
import type { Banner } from './model';
import { argumentOf } from './pass-names';

const PRINTER = /^([#;] )?\*\*\* IR Dump (After|Before) (.*) \*\*\*:?$/;
/** The verifier's, and that of `-print-after-isel` and `-print-machineinstrs`. */
const FREE_TEXT = /^# (After|Before) (.*?)[.:]?$/;
const UNCHANGED = /^\*\*\* IR Dump After (.*?\)|.*?) on (.*) omitted because no change \*\*\*$/;
const CHANGED = /^\*\*\* IR Dump After \S+ on (.*) \*\*\*$/;
/** The passes that come last before selection. An earlier dump may number the values differently. */
const LAST_OF_IR = /^(?:; )?\*\*\* IR Dump \w+ (?:\d+-)?(?:Safe Stack|Module Verifier|(?:StackProtector|Verifier)Pass)/;
const WITH_ARGUMENT = /^(.*) \(([\w-]+)\)$/;
const PASS_NUMBER = /^\d+-/;

/** The function in a banner of the new manager's `-print-changed`. */
export function changedFunction(line: string): string | undefined {
  return CHANGED.exec(line)?.[1];
}

export function precedesFinalIr(line: string): boolean {
  return LAST_OF_IR.test(line);
}

/** Reads banners. Equal ones are the same object, as a log repeats a hundred of them for every function. */
export class BannerReader {
  private readonly known = new Map<string, Banner>();

  /** Takes the line before a dump of the function. */
  before(line: string, functionName: string): Banner | undefined {
    const [, mark, when, subject] = PRINTER.exec(line) ?? [];
    if (subject === undefined) {
      const [, freeWhen, name] = FREE_TEXT.exec(line) ?? [];
      return name === undefined ? undefined : this.banner(freeWhen, name, false);
    }
    if (mark === '# ') return this.banner(when, subject, true);
    const suffix = ` on ${functionName}`;
    const pass = subject.endsWith(suffix) ? subject.slice(0, -suffix.length) : subject;
    return this.banner(when, pass.replace(PASS_NUMBER, ''), false);
  }

  /** Takes a line of `-print-changed` that stands for a pass without a dump. */
  unchanged(line: string): { readonly banner: Banner; readonly functionName: string } | undefined {
    const [, pass, functionName] = (line.endsWith(' no change ***') && UNCHANGED.exec(line)) || [];
    if (pass === undefined || functionName === undefined) return undefined;
    return { banner: this.banner('After', pass, false), functionName };
  }

  private banner(when: string | undefined, pass: string, isOldPrinter: boolean): Banner {
    const key = `${when} ${isOldPrinter} ${pass}`;
    let banner = this.known.get(key);
    if (banner === undefined) {
      const [, name = detached(pass), written] = WITH_ARGUMENT.exec(detached(pass)) ?? [];
      const style = written !== undefined ? 'with argument' : isOldPrinter ? 'without argument' : 'other';
      banner = { when: when === 'Before' ? 'before' : 'after', name, argument: written ?? argumentOf(name), style };
      this.known.set(detached(key), banner);
    }
    return banner;
  }
}
