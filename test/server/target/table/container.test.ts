import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Container, FORMAT_VERSION, MAGIC } from '../../../../server/target/table/container';
import { flagsFromRuns, fromRuns, toRuns } from '../../../../server/target/table/runs';
import { ContainerWriter } from '../../../../server/tables/container-writer';

const SEEDED = { seed: 1, numRuns: 100 };

function written(write) {
  const writer = new ContainerWriter();
  write(writer);
  return writer.finish();
}

const reopened = (write) => new Container(written(write), 'test.table');

describe('the table container', () => {
  it('lays out a header, a directory and aligned sections', () => {
    const bytes = written((writer) => {
      writer.json('a', 7);
      writer.numbers('b', [1, 258]);
    });
    assert.equal(bytes.toString('latin1'), 'MIRTABLE\x01\0\0\0\x18\0\0\0{"a":[0,1],"b":[4,4]}   7\0\0\0\x01\0\x02\x01');
  });

  it('reads and finds any sorted lines', () => {
    fc.assert(
      fc.property(fc.uniqueArray(fc.stringMatching(/^[A-Ca_0]{1,4}$/), { maxLength: 70, size: 'max' }), (names) => {
        const listed = names.slice(3).sort();
        const lines = reopened((writer) => writer.lines('names', listed)).lines('names');
        assert.deepEqual(lines.all(), listed);
        for (const name of ['', '~', ...names]) assert.equal(lines.find(name), listed.indexOf(name));
      }),
      SEEDED,
    );
  });

  it('decodes equal rows of a column once', () => {
    const rowOf = reopened((writer) => writer.column('rows', [[1], ['é'], [1]])).column('rows', (row) => ({ row }));
    assert.deepEqual(rowOf(1), { row: ['é'] });
    assert.equal(rowOf(0), rowOf(2));
  });

  it('refuses to write a number that does not fit', () => {
    assert.throws(() => written((writer) => writer.numbers('wide', [65536])), /"wide" overflows/);
  });

  it('refuses another file, another format and a file cut short', () => {
    const bytes = written((writer) => writer.json('a', 'some text'));
    const later = Buffer.from(bytes);
    later.writeUInt32LE(FORMAT_VERSION + 1, MAGIC.length);
    assert.throws(() => new Container(Buffer.from('name: a function in MIR'), 'x'), /x is not a table/);
    assert.throws(() => new Container(later, 'x'), /x has table format 2, but .* reads format 1/);
    assert.throws(() => new Container(bytes.subarray(0, 20), 'x'), /x is cut short/);
    assert.throws(() => new Container(bytes.subarray(0, -4), 'x'), /x is cut short/);
  });
});

describe('runs', () => {
  it('are gaps and lengths', () => {
    assert.deepEqual(toRuns([0, 1, 2, 7, 8, 4]), [0, 3, 4, 2, -5, 1]);
  });

  it('keep any list and its order', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(12)), (numbers) => {
        assert.deepEqual(fromRuns(toRuns(numbers)), numbers);
        for (const [number, flag] of flagsFromRuns(toRuns(numbers), 13).entries())
          assert.equal(flag === 1, numbers.includes(number));
      }),
      SEEDED,
    );
  });
});
