import assert from 'node:assert/strict';
import { sourceActions } from '../../../server/ide/actions';
import { capped } from '../../../server/ide/cap';
import type { Diagnostic } from '../../../server/ide/diagnostics';
import { interimDiagnostics } from '../../../server/ide/interim';
import { MAX_FILE_LENGTH } from '../../../server/ide/limits';
import { Snapshot } from '../../../server/ide/snapshot';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { setFaultLog } from '../../../server/verify/faults';
import { RuleSet } from '../../../server/verify/rule-set';
import { RULES } from '../../../server/lint/rules';
import { checkRule, diagnosticsOf, errorsOf } from '../../support/checks';
import { failOnFaults, load, loadFunction, wrap } from '../../support/fixture';
import { SAMPLE } from '../../support/sample';

const shown = (snapshot: Snapshot, diagnostics: readonly Diagnostic[] = diagnosticsOf(snapshot)) =>
  diagnostics.map(
    ({ start, end, code, severity }) =>
      `${snapshot.lines.lineOf(start)} ${severity} ${code} ${snapshot.text.slice(start, end)}`,
  );

describe('diagnostics', () => {
  const clean = shown(new Snapshot(SAMPLE));

  it('of the sample are opportunities alone', () => {
    assert.deepEqual([...new Set(clean.map((line) => line.split(' ')[2]))].sort(), [
      'missed-fold',
      'missed-merge',
      'missed-shrink',
      'missed-swap',
    ]);
  });

  for (const [name, text] of Object.entries({
    CRLF: SAMPLE.replaceAll('\n', '\r\n'),
    'lone CRs': SAMPLE.replaceAll('\n', '\r'),
    'a byte order mark': `\uFEFF${SAMPLE}`,
    'no final newline': SAMPLE.trimEnd(),
    'no final marker': SAMPLE.replace(/\n\.\.\.\n$/, ''),
    'tabs before comments': SAMPLE.replace(' ; second', '\t;\tsecond'),
  })) {
    it(`are the same with ${name}`, () => assert.deepEqual(shown(new Snapshot(text)), clean));
  }

  it('are none for an empty file', () => assert.deepEqual(errorsOf(new Snapshot('')), []));

  it('are one refusal for a binary or an oversized file', () => {
    assert.match(diagnosticsOf(new Snapshot('\x7fELF\0\0'))[0]!.message, /not UTF-8 text/);
    assert.deepEqual(
      diagnosticsOf(new Snapshot('a'.repeat(MAX_FILE_LENGTH + 1))).map(({ code }) => code),
      ['input-refused'],
    );
  });

  it('says once that a file is LLVM IR', () => {
    const ir = '; RUN: llc < %s\n\ndefine void @f() {\nentry:\n  ret void\n}\n';
    for (const text of [ir, `\uFEFF${ir.replaceAll('\n', '\r\n')}`]) {
      assert.deepEqual(
        diagnosticsOf(new Snapshot(text)).map(({ code }) => code),
        ['input-refused'],
      );
    }
    assert.equal(new Snapshot(`--- |\n${ir}...\n`).refusal, undefined);
  });

  it('are one refusal for a file of too many lines', () => {
    assert.match(diagnosticsOf(new Snapshot(SAMPLE + '\n'.repeat(500_000)))[0]!.message, /limit of 500000 lines/);
  });

  it('of other functions are kept across an edit, but not across a change of context', () => {
    const before = new Snapshot(SAMPLE);
    const modelOf = (snapshot: Snapshot) => snapshot.functions()[1]!.model;
    const model = modelOf(before);
    assert.equal(modelOf(new Snapshot(SAMPLE.replace('S_NOP 1', 'S_NOP 2'), {}, before)), model);
    assert.notEqual(modelOf(new Snapshot(SAMPLE.replace('gfx900', 'gfx906'), {}, before)), model);
  });

  it('take their level from a comment, else from the settings', () => {
    const fixture = 'S_MOVE\nS_MOVE ; mir-lsp: disable=unknown-opcode\n; mir-lsp: unknown-opcode=hint\nS_MOVE';
    const { snapshot } = load(fixture, { options: { rules: { 'unknown-opcode': 'warning' } } });
    assert.deepEqual(
      diagnosticsOf(snapshot).map(({ severity }) => severity),
      ['warning', 'hint'],
    );
  });

  it('name the subtarget that they hold for, unless it is meant to fail', () => {
    const file = (run: string, literal: string) =>
      `# RUN: llc -mtriple=amdgcn -mcpu=gfx1010 %s\n# RUN: ${run} -mtriple=amdgcn -mcpu=gfx900 %s\n${wrap(`$vgpr0 = V_MUL_LO_U32_e64 ${literal}, undef $vgpr0, implicit $exec`)}`;
    assert.match(errorsOf(load(file('llc', '1234')).snapshot)[0]!.message, /\(for gfx900\)$/);
    assert.deepEqual(errorsOf(load(file('not llc', '1234')).snapshot), []);
  });

  it('rest on no guessed subtarget', () => {
    const guessed = (line: string) => errorsOf(load(wrap(line), { verbatim: true }).snapshot).length;
    assert.equal(guessed('$vgpr0 = V_MUL_LO_U32_e64 1234, undef $vgpr0, implicit $exec'), 0);
    assert.equal(guessed('$sgpr0 = V_MOV_B32_e32 0, implicit $exec'), 1);
  });

  it('warn of a comment that names no rule', () => {
    checkRule('unknown-rule', 'S_NOP 0 ; mir-lsp: disable=«missed-merg»');
  });

  it('survive a rule that throws', () => {
    const logged: string[] = [];
    const faulty = {
      ...RULES[0]!,
      code: 'faulty',
      stage: 'parser' as const,
      checkInstruction: () => assert.fail('bug'),
    };
    setFaultLog((message) => logged.push(message));
    try {
      const findings = finish(new RuleSet([faulty, ...RULES]).check(loadFunction('S_MOVE\nS_MOVE').fn));
      assert.deepEqual([findings.length, logged.length], [2, 1]);
    } finally {
      failOnFaults();
    }
  });
});

describe('interim diagnostics', () => {
  it('check the edited line and move the others', () => {
    const before = new Snapshot(SAMPLE);
    const after = new Snapshot(SAMPLE.replace('    %3:sreg_32', '    S_NOPE 0\n    %3:sreg_32'), {}, before);
    const earlier = shown(before).map((line) =>
      line.replace(/^\d+/, (number) => String(Number(number) + Number(Number(number) >= 32))),
    );
    const interim = shown(after, interimDiagnostics(after, SAMPLE, diagnosticsOf(before)).diagnostics);
    assert.deepEqual(interim, earlier.toSpliced(1, 0, '32 error unknown-opcode S_NOPE'));
  });

  it('drop an error as soon as it is mended', () => {
    const before = new Snapshot(SAMPLE.replace('S_NOP 1', 'S_NOPE 1'));
    const after = new Snapshot(SAMPLE, {}, before);
    assert.deepEqual(interimDiagnostics(after, before.text, errorsOf(before)).diagnostics, []);
  });
});

describe('the cap on diagnostics', () => {
  it('keeps those near the focus and says what it cut', () => {
    const { snapshot } = load(Array.from({ length: 10 }, (_, index) => `%${index}:sreg_32 = S_MOV_B32 0`).join('\n'));
    const kept = capped(diagnosticsOf(snapshot), { opportunities: 2, others: 50 }, snapshot.text.indexOf('%7'));
    assert.match(kept[0]!.message, /only 2 of 10 `dead-move`/);
    assert.deepEqual(
      kept.slice(1).map(({ start }) => snapshot.text.slice(start, start + 2)),
      ['%6', '%7'],
    );
  });
});

describe('fixing all', () => {
  it('applies the safe fixes and runs no pass', () => {
    const lines = (vcc: string) =>
      `%0:sreg_32 = S_MOV_B32 0\n${`V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def ${vcc}, implicit $exec\n`.repeat(2)}`;
    const { text, snapshot } = load(lines('$vcc_lo'), { cpu: 'gfx1030' });
    const fixAll = finish(sourceActions(snapshot, 0)).find(({ kind }) => kind.startsWith('source.fixAll'))!;
    assert.equal(applyEdits(text, finish(fixAll.edits())), wrap(lines('$vcc')));
  });
});
