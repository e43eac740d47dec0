import assert from 'node:assert/strict';
import { Snapshot } from '../../../server/ide/snapshot';
import { editsOf } from '../../../server/ir/edit/diff';
import { WorkingCopy } from '../../../server/ir/edit/working-copy';
import type { MachineFunction } from '../../../server/ir/function';
import type { Instruction } from '../../../server/ir/instruction';
import { registerDef } from '../../../server/ir/operands';
import { printInstruction } from '../../../server/ir/print';
import { applyEdits } from '../../../server/syntax/span';
import { loadFunction, unmark, wrap, type FixtureOptions } from '../../support/fixture';

type Change = (copy: WorkingCopy, atCursor: Instruction) => void;

function checkEdit(
  change: Change,
  { before, after, ...options }: FixtureOptions & { before: string; after: string; newHeader?: string },
) {
  const { fn, atCursor } = loadFunction(before, options);
  const result = applyEdits(
    fn.document.text,
    editsOf(fn, (copy) => change(copy, atCursor)),
  );
  assert.equal(result, unmark(wrap(after, { ...options, header: options.newHeader ?? options.header })).text);
}

const nop = (copy: WorkingCopy, count: number) => copy.create(copy.target.opcode('S_NOP')!, [count]);
const erase: Change = (copy, instruction) => copy.erase(instruction);
const stateOf = (fn: MachineFunction) => ({
  text: fn.blocks.flatMap((block) => block.instructions().map((each) => printInstruction(each, fn.target))),
  uses: fn.registers.map((register) => register.mentions().map(({ parent, index }) => `${parent.id}.${index}`)),
});

describe('the working copy', () => {
  const USES = `
    %0:vgpr_32 = IMPLICIT_DEF
    %1:vgpr_32 = IMPLICIT_DEF
    ‸%2:vgpr_32 = V_AND_B32_e32 %0, %1, implicit $exec
    %3:vgpr_32 = V_OR_B32_e32 %0, %1, implicit $exec`;

  it('puts an operand that gets another register at the end of its list', () => {
    const { fn, atCursor } = loadFunction(USES);
    const register = fn.register('1')!;
    new WorkingCopy(fn).updateOperand(atCursor.register('src0')!, { register });
    assert.deepEqual(stateOf(fn).uses[1], ['1.0', '2.2', '3.2', '2.1']);
  });

  it('rolls everything back, the order of uses too', () => {
    const { fn, atCursor } = loadFunction(USES);
    const before = stateOf(fn);
    const copy = new WorkingCopy(fn);
    copy.trial(() => {
      const made = copy.createRegister(copy.target.registerClass('vgpr_32')!);
      copy.insertAfter(atCursor, copy.create(copy.target.opcode('COPY')!, [registerDef(made), atCursor.operands[1]!]));
      copy.replaceOperand(atCursor.operands[1]!, 5);
      copy.replaceRegister(fn.register('1')!, made);
      copy.setClass(made, copy.target.registerClass('av_32')!);
      copy.erase(atCursor);
      assert.notDeepEqual(stateOf(fn), before);
    });
    assert.deepEqual(stateOf(fn), before);
  });

  it('builds by operand name in any release', () => {
    for (const [llvm, expected] of [
      ['22', '$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 8, 5'],
      ['11', '$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 8, 1, 1'],
    ]) {
      const { fn, atCursor } = loadFunction('‸$sgpr0 = COPY $sgpr2_sgpr3', { llvm });
      const [sdst, sbase] = atCursor.operands;
      const made = new WorkingCopy(fn).create(fn.target.canonicalOpcode('S_LOAD_DWORD_IMM')!, {
        sdst,
        sbase,
        offset: 8,
        cpol: 5,
      });
      assert.equal(printInstruction(made, fn.target), expected);
    }
  });
});

describe("the working copy's text edits", () => {
  it('change only the operand', () => {
    checkEdit((copy, instruction) => copy.replaceOperand(instruction.operands[1]!, 7), {
      before: '‸%007:sreg_32   =  S_MOV_B32   1  ; why',
      after: '%007:sreg_32   =  S_MOV_B32   7  ; why',
    });
  });

  it('keep the comments of an erased line', () => {
    checkEdit(erase, { before: '‸S_NOP 0 ; why\nS_NOP 1', after: '; why\nS_NOP 1' });
    checkEdit(erase, { before: '‸S_NOP 0 /* why */\nS_NOP 1', after: '; /* why */\nS_NOP 1' });
  });

  it('give an erased line to its replacement', () => {
    const replace: Change = (copy, instruction) => {
      copy.insertBefore(instruction, nop(copy, 1));
      copy.insertBefore(instruction, nop(copy, 2));
      copy.erase(instruction);
    };
    checkEdit(replace, {
      before: '; above\n‸S_SLEEP 9 ; beside\nS_ENDPGM 0',
      after: '; above\nS_NOP 1\nS_NOP 2 ; beside\nS_ENDPGM 0',
    });
  });

  it('append after a bundle, and to an empty block', () => {
    checkEdit((copy) => copy.fn.blocks.forEach((block) => copy.insertAt(block, undefined, nop(copy, block.index))), {
      before: 'bb.0:\n  BUNDLE {\n    S_SLEEP 1\n  }\nbb.1:\nbb.2:\n  S_SLEEP 2\n  ; last',
      after:
        'bb.0:\n  BUNDLE {\n    S_SLEEP 1\n  }\n  S_NOP 0\nbb.1:\n  S_NOP 1\nbb.2:\n  S_SLEEP 2\n  S_NOP 2\n  ; last',
    });
  });

  it('keep the line ends of the file, and work without a final one', () => {
    const { fn } = loadFunction('---\r\nname: f\r\nbody: |\r\n  bb.0:\r\n    S_SLEEP 1', {
      verbatim: true,
      mtriple: 'amdgcn',
    });
    const edits = editsOf(fn, (copy) => copy.insertBefore(fn.instructions[0]!, nop(copy, 0)));
    assert.deepEqual(
      edits.map(({ text }) => text),
      ['    S_NOP 0\r\n'],
    );
  });

  it('move a class from an erased line to a line that stays', () => {
    checkEdit(erase, { before: '‸%0:vgpr_32 = IMPLICIT_DEF\n%0 = IMPLICIT_DEF', after: '%0:vgpr_32 = IMPLICIT_DEF' });
  });

  it('declare a register that only the header still names', () => {
    const header = "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%0' }";
    checkEdit(erase, {
      before: '‸%0:vgpr_32 = COPY $vgpr0\nS_NOP 0',
      after: 'S_NOP 0',
      header,
      newHeader: `${header}\nregisters: [ { id: 0, class: vgpr_32 } ]`,
    });
  });

  it('change a class and a hint wherever they are written', () => {
    const narrow: Change = (copy) => {
      const register = copy.fn.register('0')!;
      copy.setClass(register, copy.target.registerClass('sreg_64_xexec')!);
      copy.setHint(register, copy.target.register('vcc')!);
    };
    checkEdit(narrow, {
      header: 'registers:\n  - { id: 0, class: sreg_64 }',
      newHeader: "registers:\n  - { id: 0, class: sreg_64_xexec, preferred-register: '$vcc' }",
      before: '%0:sreg_64 = IMPLICIT_DEF\nS_NOP 0, implicit %0:sreg_64, implicit %0',
      after: '%0:sreg_64_xexec = IMPLICIT_DEF\nS_NOP 0, implicit %0:sreg_64_xexec, implicit %0',
    });
    checkEdit(narrow, {
      header: 'registers:\n- id: 0\n  class: sreg_64 # stays\n# and this',
      newHeader: "registers:\n- id: 0\n  class: sreg_64_xexec # stays\n  preferred-register: '$vcc'\n# and this",
      before: '%0 = IMPLICIT_DEF',
      after: '%0 = IMPLICIT_DEF',
    });
  });

  it('add to a list of registers that ends the file with no line break', () => {
    const text = 'name: f\nbody: |\n  bb.0:\n    %1:sreg_64 = IMPLICIT_DEF\nregisters:\n  - { id: 0, class: sreg_64 }';
    const { fn } = new Snapshot(text, { mtriple: 'amdgcn', mcpu: 'gfx900' }).functions()[0]!.model;
    const edits = editsOf(fn, (copy) => copy.setHint(fn.register('1')!, copy.target.register('vcc')!));
    assert.equal(applyEdits(text, edits), `${text}\n  - { id: 1, class: sreg_64, preferred-register: '$vcc' }`);
  });

  it('indent a new line of a dump as the code after its slot indices', () => {
    checkEdit((copy, anchor) => void copy.insertAfter(anchor, nop(copy, 1)), {
      verbatim: true,
      before: '0B\tbb.0:\n16B\t  ‸S_NOP 0',
      after: '0B\tbb.0:\n16B\t  S_NOP 0\n\t  S_NOP 1',
    });
  });
});
