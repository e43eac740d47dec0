import { isAbsolute, relative, sep } from 'node:path';
import { CommandError } from './arguments';

const TOKEN = /\*\*\/|\*\*|\[!?[^\]]+\]|\{[^{}]*\}|./gs;
const WILDCARDS = new Map([
  ['**/', '(?:.*/)?'],
  ['**', '.*'],
  ['*', '[^/]*'],
  ['?', '[^/]'],
]);

/** Tells whether a glob matches one or more whole steps of a path, as it is seen from the working folder. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => {
    const steps = (isAbsolute(glob) ? fromHere(glob) : glob).replace(/^\.\/|\/$/g, '');
    try {
      return new RegExp(`(?:^|/)${patternOf(steps)}(?:/|$)`, 's');
    } catch {
      throw new CommandError(`'${glob}' is not a valid glob`);
    }
  });
  return (path) => patterns.some((pattern) => pattern.test(fromHere(path) || '.'));
}

/** A path from the working folder, with `/` between its steps. */
export function fromHere(path: string): string {
  return relative('', path).replaceAll(sep, '/');
}

function patternOf(glob: string): string {
  return glob.replace(TOKEN, (token) => {
    const wildcard = WILDCARDS.get(token);
    if (wildcard !== undefined) return wildcard;
    if (token.length === 1) return token.replace(/[$()+.[\\\]^{|}]/, '\\$&');
    if (token.startsWith('[')) return token.replace(/^\[!/, '[^/');
    return `(?:${token.slice(1, -1).split(',').map(patternOf).join('|')})`;
  });
}
