// A result depends on the text and the options alone: not on earlier edits, nor on another line looking alike.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Snapshot } from '../../../server/ide/snapshot';
import { testFile } from '../../../tools/bench/inputs';
import { Random } from '../../../tools/generators/random';
import { PROGRAM, StdioClient } from '../../../tools/stdio-client';
import { diagnosticsOf } from '../../support/checks';
import { fuzzSettings } from '../../support/sample';

const INSTRUCTION = /^ {4}[%$A-Z].*\n/gm;
const ORIGINAL = testFile(4);

/** An edit that leaves the syntax sound, so that the rules behind the parser have something to find. */
function slip(text: string, random: Random) {
  const { 0: line, index } = random.pick([...text.matchAll(INSTRUCTION)]);
  const otherNumber = () => `%${random.below(12)}`;
  const replacement = random.pick([
    '',
    line + line,
    line + line.replace(/%\d+/g, otherNumber),
    line.replace(/%\d+(?=,)/, otherNumber),
    line.replace(/:\w+ =/, `:${random.pick(['vreg_64', 'sreg_32', 'vgpr_32'])} =`),
    line.replace(/ \d+,/, ` ${random.pick([0, 4, 70000])},`),
    line.replace(/ %/, ' killed %').replace(/^ *killed /, '    '),
  ]);
  return { start: index, end: index + line.length, text: replacement };
}

const applied = (text: string, edit: ReturnType<typeof slip>) =>
  text.slice(0, edit.start) + edit.text + text.slice(edit.end);

function findingsOf(snapshot: Snapshot) {
  const { lines } = snapshot;
  const place = (offset: number) => `${lines.lineOf(offset)}:${offset - lines.startOf(lines.lineOf(offset))}`;
  return diagnosticsOf(snapshot).map(
    ({ start, end, code, message }) => `${place(start)}-${place(end)} ${code} ${message}`,
  );
}

describe('findings', () => {
  const { seed, numRuns } = fuzzSettings(60);

  it('are the same after edits as afresh, and with a comment on any line', () => {
    const random = new Random(seed);
    const codes = new Set<string>();
    for (let run = 0; run < numRuns; run++) {
      let snapshot = new Snapshot(ORIGINAL);
      for (let edits = random.between(1, 4); edits > 0; edits--) {
        diagnosticsOf(snapshot);
        snapshot = new Snapshot(applied(snapshot.text, slip(snapshot.text, random)), {}, snapshot);
      }
      const findings = findingsOf(snapshot);
      assert.deepEqual(findings, findingsOf(new Snapshot(snapshot.text)));
      const commented = snapshot.text.replace(INSTRUCTION, (line, offset) =>
        random.chance(70) ? line.replace('\n', ` ; note ${offset}\n`) : line,
      );
      assert.deepEqual(findingsOf(new Snapshot(commented)), findings);
      for (const finding of findings) codes.add(finding.split(' ')[1]!);
    }
    assert.ok(codes.size >= 8, `the slips reach only ${[...codes]}`);
  });

  it("that the editor ends up with are `check`'s", async () => {
    const random = new Random(seed);
    const client = new StdioClient();
    try {
      await client.initialize({ textDocument: { publishDiagnostics: {} } });
      let text = ORIGINAL;
      const document = client.open(text);
      for (let round = 0; round < 4; round++) {
        for (let edits = random.between(1, 6); edits > 0; edits--) {
          const edit = slip(text, random);
          const before = TextDocument.create('', '', 0, text);
          const range = { start: before.positionAt(edit.start), end: before.positionAt(edit.end) };
          client.change(document, [{ range, text: edit.text }]);
          text = applied(text, edit);
          if (random.chance(50)) await client.pushed(document);
        }
        const { stdout } = spawnSync(process.execPath, [PROGRAM, 'check', '--format', 'json', '-'], { input: text });
        const checked = JSON.parse(String(stdout)).map((each: Record<string, unknown>) => [
          each.line,
          each.code,
          each.message,
        ]);

        const shown = await client.pulled(document);
        assert.deepEqual(
          shown.map(({ range, code, message }) => [range.start.line + 1, code, message]),
          checked,
        );
      }
    } finally {
      await client.exit();
    }
  });
});
