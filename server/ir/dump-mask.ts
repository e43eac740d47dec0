// A dump lists the first registers of a call's mask and counts the rest, where a file names the mask.
import type { RegisterListSyntax } from '../syntax/body/nodes';
import { memoize } from '../syntax/memoize';
import type { RegisterMask, Target } from '../target/model';

interface NamedMask {
  readonly name: string;
  readonly mask: RegisterMask;
  /** How many registers it preserves. */
  readonly size: number;
}

const masksOf = memoize((target: Target) => {
  const registers = target.registerNames().flatMap((name) => target.register(name) ?? []);
  const masks = target.registerMaskNames().map((name): NamedMask => {
    const mask = target.registerMask(name) as RegisterMask;
    return { name, mask, size: registers.filter((register) => mask.preserves(register)).length };
  });
  return memoize(({ registers: listed, unlisted = 0 }: RegisterListSyntax) =>
    masks.find(
      ({ mask, size }) =>
        size === listed.length + unlisted &&
        listed.every(({ text }) => mask.preserves(target.register(text) ?? target.noRegister)),
    ),
  );
});

/** The target's mask that has these registers and as many more. A call to a function compiled earlier has its own. */
export function namedMask(node: RegisterListSyntax, target: Target): NamedMask | undefined {
  return masksOf(target)(node);
}
