import { targetOf } from '../load';
import { NEWEST_RELEASE, type Architecture, type Target } from '../model';
import type { Detection } from '../release/detect';
import { TRUNK, type Releases } from '../release/releases';
import { parseRelease, type NamedRelease } from './directives';
import type { ContextOptions, FileContext, FilePart } from './model';

type ReleaseChoice = Pick<FileContext, 'target' | 'releaseOrigin' | 'trunk' | 'beyondTables'> &
  Pick<FilePart, 'alternatives'>;

/** The first of these decides: the user's own tables, an option, a comment, the checkout, the text. */
export function chooseRelease(
  architecture: Architecture,
  options: ContextOptions,
  comment: NamedRelease | undefined,
  detect: () => Detection,
): ReleaseChoice {
  const custom = options.customTargets?.find((target) => target.architecture === architecture);
  if (custom !== undefined)
    return { target: custom, releaseOrigin: 'custom tables', trunk: false, beyondTables: false, alternatives: 0 };

  const choice = (
    named: NamedRelease,
    releaseOrigin: FileContext['releaseOrigin'],
    alternatives: Releases = 0,
  ): ReleaseChoice => {
    const release = named === 'trunk' ? TRUNK : named;
    const target = targetOf(architecture, release) ?? (targetOf('other', release) as Target);
    return { target, releaseOrigin, trunk: release === TRUNK, beyondTables: release > NEWEST_RELEASE, alternatives };
  };
  const option = parseRelease(options.llvm ?? '');
  if (option !== undefined) return choice(option, 'option');
  if (comment !== undefined) return choice(comment, 'comment');
  const { checkout } = options;
  const checkedOut = checkout && parseRelease(String(checkout.release));
  if (checkedOut !== undefined)
    return choice(checkedOut, 'checkout', checkout?.unreleased && checkedOut !== 'trunk' ? 1 << (checkedOut - 1) : 0);
  const { release, alternatives } = detect();
  return choice(release ?? NEWEST_RELEASE, release === undefined ? 'default' : 'detected', alternatives);
}
