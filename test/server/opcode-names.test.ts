// Code reaches opcodes by name, so a misspelt one would silently switch a rule or a fold off.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { bundledReleases, targetOf } from '../../server/target/load';
import { DESCRIBED_RELEASE } from '../../server/target/model';
import { TABLED_ARCHITECTURES } from '../../server/target/release-index';

const SOURCE = join(__dirname, '../../server');
const FAMILY = '(?:[SVG]|DS|SI|T?BUFFER|FLAT|GLOBAL|SCRATCH|IMAGE|LDS|EXP|DBG|TENSOR|CLUSTER)';
const OPCODE_WORD = new RegExp(`^${FAMILY}_\\w*$`);
const OPCODE_PATTERN = new RegExp(`^\\^\\(?(?:\\?:)?${FAMILY}[_|]`);
const HARDWARE_REGISTERS = new Set(['LDS_ALLOC', 'FLAT_SCR_LO', 'FLAT_SCR_HI']);
const ALTERNATIVE = /(?<=\(\?:|\(|\|)[A-Za-z0-9_]{2,}(?=[|)])/g;

const NAMES = [
  ...new Set(
    TABLED_ARCHITECTURES.flatMap((architecture) =>
      [...bundledReleases(architecture), DESCRIBED_RELEASE].flatMap((release) =>
        targetOf(architecture, release)!.opcodeNames(),
      ),
    ),
  ),
];
const AS_LINES = `\n${NAMES.join('\n')}\n`;

/** The words of strings, and the regular expressions, that look like opcodes but name none. */
function strayNames(code: string) {
  const strays: string[] = [];
  const visit = (node: ts.Node): void => {
    // A rule's examples are tested as MIR, and some are misspelt on purpose.
    if (ts.isPropertyAssignment(node) && node.name.getText() === 'docs') return;
    if (ts.isStringLiteralLike(node)) strays.push(...strayWords(node));
    else if (ts.isRegularExpressionLiteral(node))
      strays.push(...strayAlternatives(node.text.replace(/^\/|\/\w*$/g, '')));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('code.ts', code, ts.ScriptTarget.Latest, true));
  return strays;
}

/** A word may lack only a suffix of encoding or size, unless it is tested as the start of a name. */
function strayWords({ text, parent }: ts.StringLiteralLike) {
  const isPrefix = ts.isCallExpression(parent) && /\.(?:startsWith|includes)$/.test(parent.expression.getText());
  const names = (word: string) =>
    (isPrefix || word.endsWith('_') ? [''] : ['\n', '_', '0']).some((end) => AS_LINES.includes(`\n${word}${end}`));
  return text.split(/\s+/).filter((word) => OPCODE_WORD.test(word) && !HARDWARE_REGISTERS.has(word) && !names(word));
}

/** Each alternative has to be the way by which some opcode matches. */
function strayAlternatives(source: string) {
  if (!OPCODE_PATTERN.test(source)) return [];
  const pattern = new RegExp(source);
  const matched = NAMES.filter((name) => pattern.test(name));
  if (matched.length === 0) return [source];
  return [...source.matchAll(ALTERNATIVE)].flatMap(({ 0: word, index }) => {
    const marked = new RegExp(`${source.slice(0, index)}(?<alternative>${word})${source.slice(index + word.length)}`);
    return matched.some((name) => marked.exec(name)?.groups?.alternative !== undefined) ? [] : [`${word} in ${source}`];
  });
}

describe('opcode names in the source', () => {
  it('are found when misspelt', () => {
    const code = `const a = 'V_MOV_B33_e32 S_NOP', b = /^S_(?:ADD|SBU)_U32$/; c.startsWith('V_DIV_SCA'); d === 'S_NO';`;
    assert.deepEqual(strayNames(code), ['V_MOV_B33_e32', 'SBU in ^S_(?:ADD|SBU)_U32$', 'S_NO']);
  });

  it('all name an opcode of some table', () => {
    const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
    const strays = files.flatMap((file) =>
      strayNames(readFileSync(join(SOURCE, file), 'utf8')).map((name) => `${file}: ${name}`),
    );
    assert.deepEqual(strays, []);
  });
});
