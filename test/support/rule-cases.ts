import { checkRule } from './checks';
import type { FixtureOptions } from './fixture';

type Options = FixtureOptions & { message?: RegExp };

/** Lets a fixture read registers that it never defines. */
export const NO_LIVENESS = { header: 'tracksRegLiveness: false' };

/** A test of one rule for each case, without liveness. A fixture with no marked range must be left alone. */
export function ruleCases(code: string, cases: [title: string, fixture: string, options?: Options][]) {
  describe(code, () => {
    for (const [title, fixture, options] of cases) {
      it(title, () => void checkRule(code, fixture, { ...NO_LIVENESS, ...options }));
    }
  });
}
