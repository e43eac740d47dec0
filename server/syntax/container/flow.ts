// Rewrites what llc allows between brackets, and YAML does not, into YAML.

export interface RegularFlow {
  readonly text: string;
  /** The offsets in `text` of the characters that were added, ascending. All others keep their order and number. */
  readonly added: readonly number[];
  readonly depth: number;
}

const FLOW_TOKEN = /'[^'\n]*'|"[^"\n]*"|(?<=\s)#[^\n]*|[[\]{},:\n]|(?<=\s)-(?=\s)|[^\s[\]{},:'"]+/g;

/**
 * Lines between brackets may have any indent, so they are joined. A key there may have a list of dashes, as llc prints
 * `fwdArgRegs`; it ends at the next comma or closing bracket, and gets brackets of its own.
 */
export function regularFlow(source: string): RegularFlow {
  const added: number[] = [];
  /** For each open bracket, whether a list of dashes is open directly inside it. */
  const open: boolean[] = [];
  let depth = 0;
  let previous = '';
  const text = source.replace(FLOW_TOKEN, (token, offset: number) => {
    if (token === '\n' || token.startsWith('#')) return open.length > 0 ? ' '.repeat(token.length) : token;
    const before = previous;
    const inList = open.at(-1);
    previous = token;
    if (token === '[' || token === '{') depth = Math.max(depth, open.push(false));
    if (inList === undefined) return token;
    if (token === '-' && (inList ? /[\]}'"]$/.test(before) : before === ':')) {
      open[open.length - 1] = true;
      return inList ? ',' : '[';
    }
    if (token === ',') open[open.length - 1] = false;
    else if (token === ']' || token === '}') open.pop();
    else return token;
    if (!inList) return token;
    added.push(offset + added.length);
    return `]${token}`;
  });
  return { text, added, depth };
}
