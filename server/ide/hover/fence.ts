import type { ImmediateOperand } from '../../ir/operands';
import { scopeInFile } from '../../target/amdgpu/decode/fence';
import { code } from './markdown';
import type { Scene } from './scene';

/** A comment, which names nothing, or a scope. */
const SCOPE = /^[ \t]*#.*|;.*|\bsyncscope\("([^"\n]*)"\)/gm;

/** The scope of an `ATOMIC_FENCE` whose number is not the same in every module. */
export function fenceScopeSection(
  { snapshot, placed, fn }: Scene,
  { parent, slot, value }: ImmediateOperand,
): string[] {
  if (parent.opcode.canonical !== 'ATOMIC_FENCE' || slot?.name !== 'scope') return [];
  if (fn.form !== 'mir')
    return ['A scope that its module names. Each module numbers its own, in the order of first use.'];
  const { text, starts } = snapshot.file;
  const own = text.slice(starts[placed.part.first], starts[placed.part.last]);
  const named = Array.from(own.matchAll(SCOPE)).flatMap(([, name]) => name ?? []);
  const scope = scopeInFile(Number(value), named, fn.target.release);
  if (scope === undefined) return ['No scope has this number in this file.'];
  return [`${code(scope)}, as llc reads this file: it numbers scopes in the order of first use.`];
}
