import type { Severity } from '../../../shared/settings';
import type { Diagnostic } from '../../ide/diagnostics';

export type Outcome = 'checked' | 'meant to fail' | 'failed';

/** How many findings there are of each severity and code. */
export type Tally = Readonly<Record<Severity, Map<string, number>>>;

export function tallyOf(diagnostics: readonly Diagnostic[]): Tally {
  const tally: Tally = { error: new Map(), warning: new Map(), info: new Map(), hint: new Map() };
  for (const { severity, code } of diagnostics) increase(tally[severity], code, 1);
  return tally;
}

/** What a whole run of `check` came to. */
export class Summary {
  readonly tally = tallyOf([]);
  checked = 0;
  meantToFail = 0;
  /** The paths that could not be read or checked to the end. */
  failures = 0;

  add(outcome: Outcome, tally: Tally): void {
    if (outcome === 'checked') this.checked++;
    else if (outcome === 'failed') this.failures++;
    else this.meantToFail++;
    for (const [severity, counts] of Object.entries(tally)) {
      for (const [code, count] of counts) increase(this.tally[severity as Severity], code, count);
    }
  }

  count(severity: Severity): number {
    return [...this.tally[severity].values()].reduce((sum, count) => sum + count, 0);
  }
}

function increase(counts: Map<string, number>, code: string, by: number): void {
  counts.set(code, (counts.get(code) ?? 0) + by);
}
