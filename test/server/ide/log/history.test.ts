import assert from 'node:assert/strict';
import fc from 'fast-check';
import { hoverAt } from '../../../../server/ide/hover/index';
import { lineEdits } from '../../../../server/ide/log/diff';
import { historyAt } from '../../../../server/ide/log/history';
import { historyLine } from '../../../../server/ide/log/history-text';
import { figuresOf } from '../../../../server/ide/log/pipeline';
import { finish } from '../../../../server/ir/steps';
import { passOf } from '../../../../server/syntax/log/model';
import { applyEdits } from '../../../../server/syntax/span';
import { dedent } from '../../../support/fixture';
import { after, loadLog } from '../../../support/logs';

const logOf = (dumps: Record<string, string>) =>
  Object.entries(dumps)
    .map(([pass, lines]) => after(pass, lines, { properties: 'TracksLiveness' }))
    .join('');

/** The history of the instruction at the cursor. Each step's line must hold the instruction that it names. */
function history(dumps: Record<string, string>) {
  const { log, snapshot, line } = loadLog(logOf(dumps));
  return finish(historyAt(log, snapshot.lines, line))!.map((step) => {
    assert.ok(snapshot.lines.textOf(step.line).includes(step.text));
    const others = step.others.length > 0 ? ` (${step.others.length})` : '';
    return `${passOf(step.dump)} ${step.change}${step.uncertain ? '?' : ''}${others}: ${step.text}`.trimEnd();
  });
}

describe("an instruction's history", () => {
  const TRAIL = {
    'amdgpu-isel': '%1 = S_MOV_B32 7\n%2 = V_ADD_U32_e64 %1, %0\n%3 = V_ADD_U32_e64 %1, %2\nS_NOP 0',
    fold: '%2 = V_ADD_U32_e64 7, %0\n%3 = V_ADD_U32_e64 7, %2\nS_NOP 0',
    schedule: 'S_NOP 0\n%2 = V_ADD_U32_e64 7, %0\n%3 = V_ADD_U32_e64 7, %2',
    renumber: 'S_NOP 0\n%8 = V_ADD_U32_e64 7, %5\n%9 = V_ADD_U32_e64 7, %8',
    allocate: 'S_NOP 0\n$vgpr1 = V_ADD_U32_e64 7, $vgpr0\n$vgpr1 = V_ADD_U32_e64 7, $vgpr1',
    kill: 'S_NOP 0\n$vgpr1 = V_ADD_U32_e64 7, $vgpr0\n$vgpr1 = V_ADD_U32_e64 7, killed $vgpr1',
    shrink: 'S_NOP 0\n$vgpr1 = V_ADD_U32_e32 7, $vgpr0\n$vgpr1 = V_ADD_U32_e32 7, killed $vgpr1',
  };
  const STEPS = [
    'amdgpu-isel made: %3 = V_ADD_U32_e64 %1, %2',
    'fold operands: %3 = V_ADD_U32_e64 7, %2',
    'renumber registers: %9 = V_ADD_U32_e64 7, %8',
    'allocate registers: $vgpr1 = V_ADD_U32_e64 7, $vgpr1',
    'kill flags: $vgpr1 = V_ADD_U32_e64 7, killed $vgpr1',
    'shrink opcode: $vgpr1 = V_ADD_U32_e32 7, killed $vgpr1',
  ];

  it('is the same from either end, through scheduling, renumbering, allocation and a new opcode', () => {
    assert.deepEqual(history({ ...TRAIL, shrink: `${TRAIL.shrink}‸` }), STEPS);
    assert.deepEqual(history({ ...TRAIL, 'amdgpu-isel': TRAIL['amdgpu-isel'].replace('%3', '‸%3') }), STEPS);
  });

  it('names the pass that removed it', () => {
    assert.deepEqual(history({ ...TRAIL, 'amdgpu-isel': `‸${TRAIL['amdgpu-isel']}` }), [
      'amdgpu-isel made: %1 = S_MOV_B32 7',
      'fold removed:',
    ]);
  });

  it('is a line of the hover, without the changes of flags', () => {
    const { snapshot, cursor } = loadLog(
      logOf({ ...TRAIL, shrink: TRAIL.shrink.replace(/V_ADD(?=.*killed)/, 'V_‸ADD') }),
    );
    assert.match(
      finish(hoverAt(snapshot, cursor))!.markdown,
      /\*\*History:\*\* made after `amdgpu-isel` \(line 7\); new operands after `fold` .*`allocate` \(line \d+\); new opcode after `shrink`/,
    );
  });

  it('tells allocated copies apart by what their registers have become', () => {
    const steps = history({
      a: '%1 = S_MOV_B32 1\n%2 = S_MOV_B32 2\n%3 = COPY %1\n%4 = COPY %2\nS_NOP 0, %3, %4',
      b: '$sgpr1 = S_MOV_B32 1\n$sgpr2 = S_MOV_B32 2\n‸$sgpr5 = COPY $sgpr2\nS_NOP 0, $sgpr1, $sgpr5',
    });
    assert.deepEqual(steps, ['a present: %4 = COPY %2', 'b registers: $sgpr5 = COPY $sgpr2']);
  });

  it('follows a copy that becomes a move, and a move to the vector unit', () => {
    assert.deepEqual(
      history({ a: '$vgpr0 = COPY $sgpr1', b: '‸$vgpr0 = V_MOV_B32_e32 $sgpr1' })[1],
      'b opcode: $vgpr0 = V_MOV_B32_e32 $sgpr1',
    );
    const steps = history({ a: '%1 = S_ADD_I32 %0, 1\nS_NOP 0, %1', b: '‸%7 = V_ADD_U32_e64 %0, 1, 0\nS_NOP 0, %7' });
    assert.equal(steps[0], 'a present: %1 = S_ADD_I32 %0, 1');
  });

  it('sees a move to another block, but none in new block numbers', () => {
    const blocks = (first, second, [a, b] = [0, 1]) =>
      `bb.${a}:\n  S_NOP 1\n${first}  S_NOP 2\n\nbb.${b}:\n${second}  S_NOP 3\n  S_NOP 4`;
    const move = '  %1 = S_MOV_B32 0\n';
    assert.deepEqual(
      history({ a: blocks(move.replace('%', '‸%'), ''), sink: blocks('', move), number: blocks('', move, [1, 0]) }),
      ['a present: %1 = S_MOV_B32 0', 'sink moved: %1 = S_MOV_B32 0'],
    );
  });

  it('ends at a merge of loads, from both sides', () => {
    const load = (id, offset) => `%${id} = DS_READ_B32 %0, ${offset} :: (load (s32))`;
    const merged = '%5 = DS_READ2_B32 %0, 0, 1 :: (load (s64))';
    const copies = '\n%1 = COPY %5.sub0\n%2 = COPY %5.sub1';
    assert.deepEqual(history({ a: `${load(1, 0)}\n${load(2, 4)}`, merge: `‸${merged}${copies}` }), [
      `merge merged (2): ${merged}`,
    ]);
    assert.deepEqual(
      history({ a: `${load(1, 0)}\n‸${load(2, 4)}`, merge: merged + copies, later: 'S_NOP 0' }).slice(1),
      [`merge merged (1): ${merged}`],
    );
  });

  it('ends at a merge of stores, each with its own', () => {
    const store = (value) => `DS_WRITE_B32 %0, %${value}, ${4 * value} :: (store (s32))`;
    const pair = (a, b) => `DS_WRITE2_B32 %0, %${a}, %${b}, ${a}, ${b} :: (store (s64))`;
    assert.deepEqual(history({ a: [1, 2, 3, 4].map(store).join('\n'), merge: `${pair(1, 2)}\n‸${pair(3, 4)}` }), [
      `merge merged (2): ${pair(3, 4)}`,
    ]);
  });

  it('ends at a split, of a virtual or a physical register', () => {
    const halves =
      '%2 = S_ADD_U32 %0.sub0, 1\n‸%3 = S_ADDC_U32 %0.sub1, 0\n%1 = REG_SEQUENCE %2, %subreg.sub0, %3, %subreg.sub1';
    assert.deepEqual(history({ a: '%1 = S_ADD_U64_PSEUDO %0, 1', expand: halves }), [
      'expand split (1): %3 = S_ADDC_U32 %0.sub1, 0',
    ]);
    const moves = '$vgpr0 = V_MOV_B32_e32 $sgpr4\n$vgpr1 = V_MOV_B32_e32 $sgpr5';
    assert.match(history({ a: '‸$vgpr0_vgpr1 = COPY $sgpr4_sgpr5', expand: moves })[1], /^expand split \(2\)/);
  });

  it('is uncertain where several instructions fit', () => {
    assert.deepEqual(history({ a: 'S_NOP 0\nS_NOP 0\nS_ENDPGM 0', b: '‸S_NOP 0\nS_ENDPGM 0' }), [
      'b uncertain (2): S_NOP 0',
    ]);
  });

  it('marks a split as uncertain in the summary too', () => {
    const moves = '$vgpr0 = V_MOV_B32_e32 $sgpr4\n$vgpr1 = V_MOV_B32_e32 $sgpr5';
    const { log, snapshot, line } = loadLog(logOf({ a: '‸$vgpr0_vgpr1 = COPY $sgpr4_sgpr5', expand: moves }));
    const split = finish(historyAt(log, snapshot.lines, line))![1];
    assert.equal(
      historyLine([{ ...split, uncertain: true }]),
      `**History:** split into 2 instructions after \`expand\` (line ${split.line + 1}), where the trail ends (uncertain).`,
    );
  });

  it('does not take a new instruction for an unrelated one that is gone', () => {
    const steps = history({ a: '$sgpr0 = S_MOV_B32 1\nS_NOP 0', b: '‸$sgpr7 = S_MOV_B32 9\nS_NOP 0' });
    assert.deepEqual(steps, ['b made: $sgpr7 = S_MOV_B32 9']);
  });

  it('counts the lines of a diff as the log has them', () => {
    const diff = dedent(`
      *** IR Dump After B (b) on f ***
       # Machine code for function f: TracksLiveness
       bb.0:
      -  %1 = S_MOV_B32 1
      +  ‸%1 = S_MOV_B32 2
       # End machine code for function f.`);
    const { log, snapshot, line } = loadLog(logOf({ a: '%1 = S_MOV_B32 1' }) + diff);
    assert.deepEqual(
      finish(historyAt(log, snapshot.lines, line))!.map((step) => step.line),
      [4, line],
    );
    assert.equal(finish(historyAt(log, snapshot.lines, line - 1)), undefined);
  });
});

describe('two dumps compared', () => {
  it('have counts of instructions, and peaks', () => {
    const wide = '%1:vreg_64 = IMPLICIT_DEF\nS_ENDPGM 0, implicit %1:vreg_64';
    const { log } = loadLog(
      logOf({ a: 'S_NOP 0\nS_NOP 1\nS_ENDPGM 0', same: 'S_NOP 0\nS_NOP 1\nS_ENDPGM 0', b: wide }),
    );
    assert.deepEqual(finish(figuresOf(log, log.index.pipelines[0])).slice(1), [
      { dump: 2, instructions: 2, counts: { added: 1, removed: 2, changed: 1 }, peaks: { sgpr: 0, vgpr: 2, agpr: 0 } },
    ]);
  });

  it('have no counts where the log does not show what was before', () => {
    const countsAfter = (pass) => {
      const { log } = loadLog(logOf({ [pass]: 'S_ENDPGM 0' }));
      return finish(figuresOf(log, log.index.pipelines[0]))[0].counts;
    };
    assert.deepEqual(countsAfter('amdgpu-isel'), { added: 1, removed: 0, changed: 0 });
    assert.equal(countsAfter('greedy'), undefined);
  });

  it('give edits that turn one into the other', () => {
    const text = fc
      .array(fc.constantFrom('a\n', 'b\n', 'c\n', 'd\n', '\n'), { maxLength: 30 })
      .map((lines) => lines.join(''));
    fc.assert(
      fc.property(text, text, (before, after) => applyEdits(before, lineEdits(before, after)) === after),
      { seed: 1 },
    );
    assert.deepEqual(lineEdits('a\nb\na\n', 'a\nc\na\n'), [{ start: 2, end: 4, text: 'c\n' }]);
  });
});
