// Right after a keystroke, a long function has not been built. A request then builds only the lines that it needs.
import { buildFunction } from '../ir/build';
import type { MachineFunction } from '../ir/function';
import type { Steps } from '../ir/steps';
import { indexAt } from '../syntax/span';
import type { FunctionDocument } from '../syntax/tree';
import type { FunctionModel } from './function-model';

const MAX_MENTIONS = 2000;

/** Takes the indices of statements, in any order. Those outside the body are left out. */
export function buildExcerpt({ document, context }: FunctionModel, indices: readonly number[]): Steps<MachineFunction> {
  const count = document.body.statements.length;
  const statements = [...new Set(indices)].filter((index) => index >= 0 && index < count).sort((a, b) => a - b);
  return buildFunction(document, context, { statements, withHeader: true });
}

export function indicesBetween(first: number, last: number): number[] {
  return Array.from({ length: last - first }, (_, position) => first + position);
}

/**
 * At least the statements that mention a virtual register whose name matches `pattern`, the source of a regular
 * expression. Nothing if there are too many.
 */
export function statementsNaming({ text, body }: FunctionDocument, pattern: string): number[] | undefined {
  const indices: number[] = [];
  for (const { index } of text.matchAll(new RegExp(`%0*${pattern}`, 'g'))) {
    if (indices.push(indexAt(body.starts, index)) > MAX_MENTIONS) return undefined;
  }
  return indices;
}

/** A register's name or the start of one, as a pattern. */
export function namePattern(name: string): string {
  return name.replace(/^0+(?=\d)/, '').replaceAll('$', '\\$');
}
