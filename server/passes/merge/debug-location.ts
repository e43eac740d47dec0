import type { Instruction, Note } from '../../ir/instruction';
import type { IrModule } from '../../syntax/module/outline';

const KEYWORD = 'debug-location';

/** What the locations of two instructions have in common: their innermost shared scope, and a line if they share it. */
export function mergedDebugLocation(earlier: Instruction, later: Instruction, module: IrModule | undefined): Note[] {
  const [first, second] = [earlier.note(KEYWORD), later.note(KEYWORD)];
  if (first === undefined || second === undefined) return [];
  if (first.text === second.text) return [first];
  const [a, b] = [locationText(first, module), locationText(second, module)];
  const enclosing = scopesOf(b, module);
  const scope = [...scopesOf(a, module)].find((candidate) => enclosing.has(candidate));
  const inlinedAt = field(a, 'inlinedAt');
  if (scope === undefined || inlinedAt !== field(b, 'inlinedAt') || /^!\D/.test(inlinedAt ?? '')) return [first];

  const line = field(a, 'line') === field(b, 'line') ? field(a, 'line') : undefined;
  const column = line !== undefined && field(a, 'column') === field(b, 'column') ? field(a, 'column') : undefined;
  const fields = Object.entries({ line: line ?? '0', column, scope, inlinedAt })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${value}`);
  return [{ keyword: KEYWORD, text: `${KEYWORD} !DILocation(${fields.join(', ')})` }];
}

function locationText({ text }: Note, module: IrModule | undefined): string {
  const id = /!(\d+)$/.exec(text)?.[1];
  return id === undefined ? text : (module?.metadataText(Number(id)) ?? '');
}

/** From the innermost out to the function. */
function scopesOf(location: string, module: IrModule | undefined): Set<string> {
  const scopes = new Set<string>();
  let scope = field(location, 'scope');
  while (scope !== undefined && !scopes.has(scope)) {
    scopes.add(scope);
    const node = module?.metadataText(Number(scope.slice(1))) ?? '';
    scope = node.includes('!DILexicalBlock') ? field(node, 'scope') : undefined;
  }
  return scopes;
}

function field(node: string, name: string): string | undefined {
  return new RegExp(`\\b${name}:\\s*(!?\\w+)`).exec(node)?.[1];
}
