// Turns the changes of a working copy into text edits, relative to the function's document.
import type { InstructionStatement } from '../../syntax/body/nodes';
import { indexAt, shifted, type Name, type Span, type TextEdit } from '../../syntax/span';
import { lineBreakOf, lineStart } from '../../syntax/text';
import { withoutRuleDirectives } from '../../target/context/directives';
import type { MachineFunction } from '../function';
import { Instruction } from '../instruction';
import { isDef, sameValue, type RegisterOperand } from '../operands';
import { printInstruction, printPieces } from '../print';
import { VirtualRegister } from '../virtual-register';
import { registerListEdits } from './register-edits';
import { statementEdits } from './statement-edits';
import { WorkingCopy } from './working-copy';

/** In a dump, a slot index stands before the indent. */
const INDENT = /(?:\d+B)?([ \t]*)/y;
const COMMENT_LINE = /^([ \t]*;.*)(?:\r\n?|\n)/gm;

/** The edits that `change` amounts to. The function itself ends as it was. */
export function editsOf(fn: MachineFunction, change: (copy: WorkingCopy) => void): TextEdit[] {
  const copy = new WorkingCopy(fn);
  return copy.trial(() => {
    change(copy);
    const registers = [...copy.touched()].filter((subject) => subject instanceof VirtualRegister);
    const homeless = registers.filter((register) => !keepClassStated(copy, register));
    const instructions = new Set([...copy.touched()].filter((subject) => subject instanceof Instruction));
    for (const register of registers) {
      for (const operand of register.mentions()) if (operand.showsClass) instructions.add(operand.parent);
    }
    return joined(registerListEdits(fn, registers, homeless).concat(new BodyDiff(fn, copy).edits(instructions)));
  });
}

/** If the last operand that stated a register's class is gone, another takes over. Says whether the class is safe. */
function keepClassStated(copy: WorkingCopy, register: VirtualRegister): boolean {
  if (register.declaration !== undefined || register.className === undefined) return true;
  const mentions = register.mentions();
  const [first] = mentions;
  if (first === undefined) return !register.isLiveIn;
  if (mentions.some((operand) => operand.showsClass)) return true;
  const stating = copy.replaceOperand(first, first.with()) as RegisterOperand;
  stating.showsClass = stating.showsType = true;
  return true;
}

class BodyDiff {
  private readonly text: string;
  private readonly lineBreak: string;
  private readonly result: TextEdit[] = [];
  /** The made instructions that go at each offset, in order. */
  private readonly made = new Map<number, Instruction[]>();
  /** The comments that made instructions get from erased ones on other lines, in the order of the text. */
  private readonly inherited = new Map<Instruction, Name[]>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly copy: WorkingCopy,
  ) {
    this.text = fn.document.text;
    this.lineBreak = lineBreakOf(this.text);
  }

  edits(touched: ReadonlySet<Instruction>): TextEdit[] {
    for (const instruction of touched) {
      if (isMade(instruction) && instruction.inBlock && !isMade(instruction.previous)) this.collectRun(instruction);
    }
    const rewritten: [InstructionStatement, Instruction, Instruction][] = [];
    for (const instruction of [...touched].sort((a, b) => a.offset - b.offset)) {
      const { syntax } = instruction;
      if (syntax === undefined) continue;
      const successor = instruction.inBlock ? instruction : this.takeSuccessor(instruction, syntax);
      if (successor === undefined) this.remove(syntax, instruction);
      else rewritten.push([syntax, instruction, successor]);
    }
    for (const [offset, instructions] of this.made) {
      const lines = instructions.flatMap((made) => this.linesOf(made));
      // A directive on a line of its own holds for the next statement, so nothing may come between them.
      this.insertLines(offset, lines, instructions[0], this.directivesAbove(offset)[0]?.start);
    }
    for (const [syntax, written, successor] of rewritten) this.rewrite(syntax, written, successor);
    return this.result;
  }

  /** The last comment that it inherits ends its line, and the others stand above it. */
  private linesOf(made: Instruction): string[] {
    const comments = (this.inherited.get(made) ?? []).map(({ text }) => text);
    return [...comments.slice(0, -1), [printInstruction(made, this.fn.target), ...comments.slice(-1)].join(' ')];
  }

  private collectRun(first: Instruction): void {
    for (let made: Instruction | undefined = first; made !== undefined && isMade(made); made = made.next) {
      const run = this.made.get(made.offset) ?? [];
      run.push(made);
      this.made.set(made.offset, run);
    }
  }

  /** Lets a made instruction take over the line of an erased one, which then keeps its spacing and its comment. */
  private takeSuccessor(erased: Instruction, statement: InstructionStatement): Instruction | undefined {
    const end = erased.offset + statement.length;
    const before = this.made.get(erased.offset) ?? [];
    const after = this.made.get(end) ?? [];
    const [result] = erased.operands;
    const heir = this.copy.heirOf(erased);
    const succeeds = (made: Instruction): boolean => {
      const [first] = made.operands;
      return heir ? made === heir : isDef(result) && first !== undefined && sameValue(result, first);
    };
    const alike = before.findIndex(succeeds);
    const index = alike >= 0 || heir ? alike : before.length - 1;
    if (index < 0) return after[0] !== undefined && succeeds(after[0]) ? after.shift() : undefined;
    const [successor, ...following] = before.splice(index);
    this.made.set(end, following.concat(after));
    return successor;
  }

  private rewrite(statement: InstructionStatement, written: Instruction, instruction: Instruction): void {
    const { text, offset } = written;
    const edits = statementEdits(statement, text, printPieces(instruction, this.fn.target));
    const own = commentOf(written);
    const comments = (this.inherited.get(instruction) ?? []).concat(own ?? []).sort((a, b) => a.start - b.start);
    const last = comments.pop();
    const above = operandComments(statement, text, edits).concat(comments.map((comment) => comment.text));
    this.insertLines(offset, above, instruction);
    if (last !== undefined && last !== own) {
      const { comment, end } = statement;
      edits.push(comment ? { ...comment, text: last.text } : { start: end, end, text: ` ${last.text}` });
    }
    for (const edit of edits) this.result.push({ ...shifted(edit, offset), text: edit.text });
  }

  /** Its comment goes to its heir. Without one it stays, less any directive, which would hold for the next statement. */
  private remove(statement: InstructionStatement, erased: Instruction): void {
    const { text, offset } = erased;
    this.result.push(...this.directivesAbove(offset));
    this.insertLines(offset, operandComments(statement, text, [{ start: 0, end: text.length }]), undefined);
    const { start, end, comment } = statement;
    const own = commentOf(erased);
    const heir = this.copy.heirOf(erased);
    if (own && heir) this.inherited.set(heir, [...(this.inherited.get(heir) ?? []), own]);
    const kept = own && !heir ? withoutRuleDirectives(own.text) : '';
    const wholeLine = kept === '' && lineStart(this.text, offset) === offset;
    const span = wholeLine ? { start: 0, end: text.length } : { start, end: comment?.end ?? end };
    this.result.push({ ...shifted(span, offset), text: kept });
  }

  /** The comment lines that set rules for the statement at an offset, each as the edit that takes those out. */
  private directivesAbove(offset: number): TextEdit[] {
    const { statements, starts } = this.fn.document.body;
    const above = indexAt(starts, offset) - 1;
    if (statements[above]?.kind !== 'blank') return [];
    const first = starts[above] as number;
    return [...this.text.slice(first, offset).matchAll(COMMENT_LINE)].flatMap(({ 0: line, 1: written = '', index }) => {
      const kept = withoutRuleDirectives(written);
      const start = first + index;
      return kept === written ? [] : { start, end: start + (kept === '' ? line : written).length, text: kept };
    });
  }

  /** They are indented for `offset`, though they may go at an earlier line's start. */
  private insertLines(offset: number, lines: readonly string[], near: Instruction | undefined, at = offset): void {
    if (lines.length === 0) return;
    const indent = this.indentAt(offset, near);
    const startsLine = lineStart(this.text, offset) === offset;
    const text = startsLine
      ? lines.map((line) => indent + line + this.lineBreak).join('')
      : lines.map((line) => this.lineBreak + indent + line).join('') +
        (offset < this.text.length ? this.lineBreak + indent : '');
    this.result.push({ start: at, end: at, text });
  }

  /** That of the instruction written at the offset or last before it, else a little more than the label's. */
  private indentAt(offset: number, near: Instruction | undefined): string {
    const { statements, starts } = this.fn.document.body;
    let index = indexAt(starts, offset);
    const atOwnBlock = (): boolean =>
      statements[index]?.kind === 'instruction' && (starts[index] as number) < (near?.block.end ?? Infinity);
    if (!atOwnBlock()) index = indexAt(starts, offset - 1);
    while (index > 0 && statements[index]?.kind === 'blank') index--;
    INDENT.lastIndex = lineStart(this.text, starts[index] ?? offset);
    return (INDENT.exec(this.text)?.[1] ?? '') + (statements[index]?.kind === 'label' ? '  ' : '');
  }
}

function isMade(instruction: Instruction | undefined): boolean {
  return instruction !== undefined && instruction.syntax === undefined;
}

function commentOf(instruction: Instruction): Name | undefined {
  const comment = instruction.syntax?.comment;
  return comment && { ...instruction.spanOf(comment), text: instruction.textOf(comment) };
}

/** The comments between operands that would go with the `replaced` text, as comment lines. */
function operandComments(statement: InstructionStatement, text: string, replaced: readonly Span[]): string[] {
  return statement.marks
    .filter(
      (mark) =>
        mark.form === 'operand-comment' && replaced.some((span) => span.start <= mark.start && mark.start < span.end),
    )
    .flatMap((mark) => text.slice(mark.start, mark.end).split(/\r\n?|\n/))
    .map((line) => `; ${line.trim()}`);
}

/** Editors differ on edits that touch, so those become one. */
function joined(edits: readonly TextEdit[]): TextEdit[] {
  const result: TextEdit[] = [];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = result.at(-1);
    if (last?.end === start) result[result.length - 1] = { start: last.start, end, text: last.text + text };
    else result.push({ start, end, text });
  }
  return result;
}
