import assert from 'node:assert/strict';
import { Snapshot } from '../../../../server/ide/snapshot';
import { parseFile } from '../../../../server/syntax/parse';
import { readDirectives, ruleDirectives } from '../../../../server/target/context/directives';
import { errorsOf } from '../../../support/checks';

const inBody = (...lines: string[]) =>
  `---\nname: f\nbody: |\n  bb.0:\n${lines.map((l) => `    ${l}\n`).join('')}...\n`;
const scopes = (text: string) =>
  ruleDirectives(parseFile(text)).map(({ scope }) => text.slice(scope.start, scope.end).trim());
const errorCodes = (text: string) => errorsOf(new Snapshot(text)).map(({ code }) => code);

describe('directives', () => {
  it('may share a comment, and end at a reason', () => {
    const text = '# mir-lsp: llvm=11, disable=one,two, three four=error, five = hint -- six=off';
    const { releases, rules, faults } = readDirectives(parseFile(text));
    assert.deepEqual([releases[0]!.release, faults], [11, []]);
    assert.deepEqual(
      rules.map(({ span, level }) => `${text.slice(span.start, span.end)} ${level}`),
      ['one off', 'two off', 'three off', 'four error', 'five hint'],
    );
  });

  it('report what they cannot read', () => {
    const text = '# mir-lsp: llvm=7 one=loud two';
    const { faults } = readDirectives(parseFile(text));
    assert.deepEqual(
      faults.map(({ start, end }) => text.slice(start, end)),
      ['llvm=7', 'loud', 'two'],
    );
  });

  it('hold for their line after code, and else for the next statement', () => {
    assert.deepEqual(scopes(inBody('S_NOP 1 ; mir-lsp: a=off', 'S_NOP 2')), ['S_NOP 1 ; mir-lsp: a=off']);
    assert.deepEqual(scopes(inBody('; mir-lsp: a=off', '', '; why', 'S_NOP 1', 'S_NOP 2')), ['S_NOP 1']);
  });

  it('hold for their `split-file` part, or before the first for all', () => {
    const second = '#--- b.mir\n# mir-lsp: b=off';
    const text = `# RUN: split-file %s %t\n# mir-lsp: a=off\n#--- a.mir\n${inBody()}${second}`;
    assert.deepEqual(scopes(text), [text, second]);
  });

  it('let the narrowest win', () => {
    const body = inBody('S_NOPE 0', 'S_NOPE 1 ; mir-lsp: unknown-opcode=error', '$sgpr0 = S_MOV_B32 0');
    assert.deepEqual(errorCodes(`${body}# mir-lsp: disable=unknown-opcode\n`), ['unknown-opcode']);
  });

  it('silence the lines that `sed` rewrites, and no others', () => {
    const head = "# RUN: sed 's/AMOUNT/7/g' %s | llc -x mir -mtriple=amdgcn -mcpu=fiji\n";
    assert.deepEqual(errorCodes(head + inBody('S_NOP AMOUNT', 'S_NOPE 0')), ['unknown-opcode']);
  });
});
