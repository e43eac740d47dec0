import assert from 'node:assert/strict';
import fc from 'fast-check';
import { textOfStatement } from '../../../server/syntax/body/parse';
import { parseFile } from '../../../server/syntax/parse';
import type { Document, FunctionDocument, SourceFile } from '../../../server/syntax/tree';
import { arbitraryEdit, edited, fuzzSettings, SAMPLE } from '../../support/sample';

/** An outline's methods cannot be compared, and it is made afresh from its text. */
const comparable = (file: SourceFile) => file.documents.map((document) => ({ ...document, outline: undefined }));
const functionsOf = (file: SourceFile) =>
  file.documents.filter((document): document is FunctionDocument => document.kind === 'function');

const printFile = (file: SourceFile) => file.documents.map(printDocument).join('');

function printDocument(document: Document): string {
  if (document.kind !== 'function') return document.text;
  const { text, body } = document;
  const statements = body.statements.map((_, index) => textOfStatement(document, index));
  return text.slice(0, body.start) + statements.join('') + text.slice(body.end);
}

describe('parsing', () => {
  it('restores every byte of any text', () => {
    const anyText = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.array(arbitraryEdit, { maxLength: 30 }).map((edits) => edits.reduce(edited, SAMPLE)),
    );
    fc.assert(
      fc.property(anyText, (text) => printFile(parseFile(text)) === text),
      fuzzSettings(400),
    );
  });

  it('keeps apart lines that differ only in their comments', () => {
    const lines = ['€', '₤', '%1', '%2'].flatMap((note) => [`bb.0: ; ${note}`, `OP :: (load /* ${note} */ (s32))`]);
    const text = `---\nname: f\nbody: |\n${lines.map((line) => `  ${line}\n`).join('')}`;
    const file = parseFile(text);
    assert.equal(printFile(file), text);
    const instructions = functionsOf(file)[0]!.body.statements.filter((each) => each.kind === 'instruction');
    assert.deepEqual(
      instructions.map(({ memory }) => `OP :: ${memory[0]!.source.text}`),
      lines.filter((line) => line.startsWith('OP')),
    );
  });

  for (const [name, original] of [
    ['a file', SAMPLE],
    ['a file with CRLF', SAMPLE.replaceAll('\n', '\r\n')],
    ['a snippet', SAMPLE.slice(SAMPLE.indexOf('  bb.0.entry'), SAMPLE.indexOf('S_ENDPGM'))],
  ] as const) {
    it(`gives the same tree for ${name} after edits as afresh`, () => {
      const property = fc.property(fc.array(arbitraryEdit, { minLength: 1, maxLength: 8 }), (edits) => {
        let file = parseFile(original);
        for (const edit of edits) {
          file = parseFile(edited(file.text, edit), file);
          assert.deepEqual(comparable(file), comparable(parseFile(file.text)));
        }
      });
      fc.assert(property, fuzzSettings(100));
    });
  }

  it('keeps the documents and statements that an edit does not touch', () => {
    const before = parseFile(SAMPLE);
    const after = parseFile(SAMPLE.replace('S_MOV_B32 7', 'S_MOV_B32 77'), before);
    const [oldSum, oldGeneric] = functionsOf(before);
    const [sum, generic] = functionsOf(after);
    assert.equal(generic, oldGeneric);
    const fresh = sum!.body.statements.flatMap((statement, index) =>
      oldSum!.body.statements.includes(statement) ? [] : textOfStatement(sum!, index).trim(),
    );
    assert.deepEqual(fresh, ['%3:sreg_32 = S_MOV_B32 77']);
  });

  it('keeps a function between two that change', () => {
    const text = ['a', 'b', 'c'].map((name) => `---\nname: ${name}\n...\n`).join('');
    const before = parseFile(text);
    const after = parseFile(text.replace('name: a', 'name: x').replace('name: c', 'name: z'), before);
    assert.equal(after.documents[1], before.documents[1]);
  });
});
