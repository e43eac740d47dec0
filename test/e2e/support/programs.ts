import { findProgram } from '../../../client/llc/find';

/** The path of a program that the test cannot do without. */
export function program(name) {
  const path = findProgram([name], process.env.PATH ?? '');
  if (path === undefined)
    throw new Error(`${name} is not on the PATH. ".ci/run programs editors" installs and uses it.`);
  return path;
}
