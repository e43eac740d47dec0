// Upgrades one instruction. It works on the syntax, since the names in it resolve differently in each release.
import { implicitOperands } from '../../ir/edit/operand-lists';
import { statementEdits } from '../../ir/edit/statement-edits';
import { immediate, type RegisterOperand } from '../../ir/operands';
import { operandName, printRegister } from '../../ir/print';
import {
  RegisterFlag,
  type InstructionStatement,
  type OperandSyntax,
  type RegisterSyntax,
} from '../../syntax/body/nodes';
import { applyEdits, shiftedEdits, type Span, type TextEdit } from '../../syntax/span';
import type { Opcode, PhysicalRegister, Subtarget, Target } from '../../target/model';
import { TAKE_EXTRA_IMMEDIATES } from '../../target/release/fit';
import { includes } from '../../target/release/releases';
import { left, MISFIT, namesOf, UNCHANGED, type Migration, type Reading, type Site } from './model';
import { commentsAgree, renumber, type Written } from './numbers';
import { counterpartOn } from './opcodes';
import { isImmediateSlot, operandPlan, slotLabel, type OperandPlan, type Origin } from './operand-plan';

/** The user's values for new operands, by name. The empty name stands for any. */
export type Fills = ReadonlyMap<string, bigint>;

export interface InstructionGoal {
  readonly to: Target;
  readonly fills: Fills;
  /** Those that the function is for; none if they are only guessed. */
  readonly subtargets: readonly Subtarget[];
}

interface InstructionText {
  readonly statement: InstructionStatement;
  /** What the statement's spans are in, and where that starts in the file. */
  readonly text: string;
  readonly offset: number;
  /** Relative to `text`. */
  readonly respellings: readonly TextEdit[];
  /** Of a CHECK line: its variables stand for any operand, and it may stop before the implicit ones. */
  readonly isPattern?: boolean;
}

/** An operand as it is written, or the text of a new one. */
type Item = OperandSyntax | string;

export class InstructionSite implements Site {
  readonly start: number;
  readonly end: number;
  readonly fitsTarget: boolean;
  readonly respellings: readonly TextEdit[];
  private readonly to: Target;
  private readonly written: Written;
  private readonly implicit: readonly OperandSyntax[];

  constructor(
    private readonly line: InstructionText,
    private readonly goal: InstructionGoal,
  ) {
    const to = (this.to = goal.to);
    const { statement, text, offset } = line;
    const opcode = statement.opcode.text;
    // Among the operands of INLINEASM, an implicit one belongs to a group like any other.
    const isImplicit = (operand: OperandSyntax): boolean =>
      operand.kind === 'register' && (operand.flags & RegisterFlag.Implicit) !== 0 && !opcode.startsWith('INLINEASM');
    this.start = offset + statement.start;
    this.end = offset + statement.end;
    this.respellings = shiftedEdits(line.respellings, offset);
    this.written = { opcode, text, operands: statement.operands.filter((operand) => !isImplicit(operand)) };
    this.implicit = statement.operands.filter(isImplicit);
    const same = to.opcode(opcode);
    this.fitsTarget =
      same !== undefined &&
      this.surplus(same) === 0 &&
      this.missing(same, implicitOperands(same)).length === 0 &&
      !this.implicit.some((operand) => this.isForeignPart(operand)) &&
      commentsAgree(this.written, to);
  }

  read(from: Target): Reading {
    const migration = { from, to: this.to };
    const old = from.opcode(this.written.opcode);
    if (old === undefined) return MISFIT;
    const next = counterpartOn(this.goal.subtargets, old, from, this.to);
    if (next === undefined) return left(`${namesOf(migration).target} has no counterpart of ${old.name}`);
    const plan = operandPlan(old, next, migration);
    const surplus = this.surplus(old);
    const lenient = surplus !== 0;
    if (lenient && !this.hasOnlyIgnoredExtras(old, from, surplus)) {
      if (typeof plan !== 'string' && plan.isIdentity && old.name === next.name) return MISFIT;
      return {
        kind: 'misfit',
        reason: `these are not the operands that ${old.name} has in ${namesOf(migration).source}`,
      };
    }
    if (typeof plan === 'string') return left(plan);

    const renumbered = renumber(this.written, migration);
    if (!(renumbered instanceof Map)) return renumbered;
    const added = this.missing(next, plan.newImplicit);
    const kept = this.implicit.filter((operand) => !this.isLostPart(operand, from));
    const changes = renumbered.size + added.length + this.implicit.length - kept.length;
    if (!lenient && plan.isIdentity && old.name === next.name && changes === 0) return UNCHANGED;
    const explicit = this.explicitItems(old, next, plan, migration);
    if (!Array.isArray(explicit)) return explicit;
    const items = explicit.concat(this.implicitItems(next, kept, added));
    const defCount = plan.isIdentity
      ? this.line.statement.defCount
      : Math.min(this.line.statement.defCount, next.defCount);
    return { kind: 'rewritten', edits: this.editsFor(old, next, items, defCount, renumbered), lenient };
  }

  /** How many explicit operands it has too many; NaN if they are of other kinds than the opcode takes. */
  private surplus({ slots, defCount, is }: Opcode): number {
    const { operands } = this.written;
    const count = operands.length - slots.length;
    if (is.variadic || is.call) return Math.min(count, 0);
    const fits = slots.every((slot, index) => {
      const operand = operands[index];
      if (operand?.kind !== 'register') return index >= defCount;
      const isDef = (operand.flags & RegisterFlag.Def) !== 0;
      return isDef === index < defCount && (!isImmediateSlot(slot) || this.line.isPattern === true);
    });
    return fits ? count : NaN;
  }

  /** Old releases let further immediates through. Any but a 0 may have been meant for a later release. */
  private hasOnlyIgnoredExtras({ slots }: Opcode, from: Target, surplus: number): boolean {
    const extras = this.written.operands.slice(slots.length);
    return (
      surplus > 0 && includes(TAKE_EXTRA_IMMEDIATES, from.release) && extras.every((extra) => valueOf(extra) === 0n)
    );
  }

  private missing({ is }: Opcode, declared: readonly RegisterOperand[]): RegisterOperand[] {
    const { statement, isPattern } = this.line;
    if (is.call || is.variadic || (isPattern === true && this.implicit.length === 0)) return [];
    return declared.filter((wanted) => !statement.operands.some((operand) => spells(operand, wanted)));
  }

  private isForeignPart(operand: OperandSyntax): operand is RegisterSyntax {
    const isPhysical = operand.kind === 'register' && !operand.virtual;
    return this.written.opcode === 'BUNDLE' && isPhysical && this.to.register(operand.name.text) === undefined;
  }

  /** A bundle lists every part of a register beside the whole, so a part that the target lacks can go. */
  private isLostPart(operand: OperandSyntax, from: Target): boolean {
    const part = this.isForeignPart(operand) && from.register(operand.name.text);
    const covers = (other: OperandSyntax): boolean =>
      other.kind === 'register' &&
      (other.flags & RegisterFlag.Def) !== 0 &&
      this.to.register(other.name.text) !== undefined &&
      from.register(other.name.text)?.contains(part as PhysicalRegister) === true;
    return Boolean(part) && this.implicit.some(covers);
  }

  private explicitItems(old: Opcode, next: Opcode, plan: OperandPlan, migration: Migration): Item[] | Reading {
    const { operands } = this.written;
    const inUse = plan.mustBeZero.find((index) => valueOf(operands[index]) !== 0n);
    if (inUse !== undefined)
      return left(`${slotLabel(old, inUse)} is set, and ${next.name} cannot say that in ${namesOf(migration).target}`);
    const items: Item[] = [];
    for (const [position, origin] of plan.origins.entries()) {
      const item = this.itemFrom(origin);
      if (item === undefined) return this.whyNoItem(origin, `${slotLabel(next, position)} of ${next.name}`, migration);
      items.push(item);
    }
    return old.is.variadic || old.is.call ? items.concat(operands.slice(old.slots.length)) : items;
  }

  private itemFrom(origin: Origin): Item | undefined {
    const { operands, text } = this.written;
    const print = (value: bigint | number | undefined): string | undefined =>
      value === undefined ? undefined : operandName(immediate(value));
    switch (origin.kind) {
      case 'kept':
        return operands[origin.index];
      case 'constant':
        return print(origin.value);
      case 'unknown':
        return print(this.goal.fills.get(origin.name ?? '') ?? this.goal.fills.get(''));
      case 'tied': {
        const def = operands[origin.index];
        return def?.kind === 'register' && !def.virtual ? text.slice(def.name.start, def.name.end) : undefined;
      }
      case 'packed': {
        let packed = origin.set;
        for (const [index, bit] of origin.bits) {
          const value = valueOf(operands[index]);
          // llc printed a set flag as 1 or as -1.
          if (value === 1n || value === -1n) packed |= bit;
          else if (value !== 0n) return undefined;
        }
        return print(packed);
      }
    }
  }

  private whyNoItem(origin: Origin, subject: string, migration: Migration): Reading {
    const { source, target } = namesOf(migration);
    if (origin.kind === 'packed') return { kind: 'misfit', reason: `the cache bits must be 0 or 1 in ${source}` };
    if (origin.kind !== 'unknown') return left(`${subject} is new in ${target}, and needs the result's earlier value`);
    const fill = origin.name === undefined ? 'VALUE' : `${origin.name}=VALUE`;
    return left(`${subject} is new in ${target}; give its neutral value with --fill ${fill}`);
  }

  /** Each new one goes where llc prints it: after those that the opcode declares before it. */
  private implicitItems(next: Opcode, kept: readonly OperandSyntax[], added: readonly RegisterOperand[]): Item[] {
    const items: Item[] = [...kept];
    let position = 0;
    for (const declared of implicitOperands(next)) {
      const written = items.findIndex((item) => typeof item !== 'string' && spells(item, declared));
      const isAdded = added.some(({ register, isDef }) => register === declared.register && isDef === declared.isDef);
      if (isAdded) items.splice(position++, 0, printRegister(declared, false));
      else position = Math.max(position, written + 1);
    }
    return items;
  }

  private editsFor(
    old: Opcode,
    next: Opcode,
    items: readonly Item[],
    defCount: number,
    renumbered: ReadonlyMap<OperandSyntax, string>,
  ): TextEdit[] {
    const { statement, text, offset, respellings } = this.line;
    const before = this.written.operands.concat(this.implicit);
    const edits = [...respellings];
    for (const operand of before) {
      if (operand.kind !== 'register' || operand.tiedDef === undefined) continue;
      const { start, end, value } = operand.tiedDef;
      const moved = items.indexOf(before[value] as Item);
      if (moved >= 0) edits.push({ start, end, text: String(moved) });
    }
    const spelled = (span: Span): string =>
      applyEdits(
        text.slice(span.start, span.end),
        shiftedEdits(
          edits.filter((edit) => holds(span, edit)),
          -span.start,
        ),
      );
    const texts = items.map((item) => (typeof item === 'string' ? item : (renumbered.get(item) ?? spelled(item))));
    const { flags, opcode, notes, memory } = statement;
    const flagsText = spelled({ start: (flags[0] ?? opcode).start, end: opcode.start });
    const result = statementEdits(statement, text, {
      defs: texts.slice(0, defCount),
      head: flagsText + (old.name === next.name ? spelled(opcode) : next.name),
      items: texts.slice(defCount).concat(notes.map(spelled)),
      memory: memory.map(({ source }) => spelled(source)),
    });
    const outside = respellings.filter((edit) => !holds(statement, edit));
    return shiftedEdits(result.map((edit) => this.keepingComments(edit)).concat(outside), offset);
  }

  private keepingComments(edit: TextEdit): TextEdit {
    const { statement, text } = this.line;
    const comments = statement.marks
      .filter((mark) => mark.form === 'operand-comment' && holds(edit, mark))
      .map(({ start, end }) => text.slice(start, end))
      .filter((comment) => !edit.text.includes(comment));
    return { ...edit, text: [edit.text, ...comments].join(' ') };
  }
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function valueOf(operand: OperandSyntax | undefined): bigint | undefined {
  return operand?.kind === 'immediate' ? operand.value : undefined;
}

function spells(operand: OperandSyntax, { register, isDef }: RegisterOperand): boolean {
  if (operand.kind !== 'register' || operand.virtual || isDef !== ((operand.flags & RegisterFlag.Def) !== 0))
    return false;
  // In wave32, llc prints `$vcc_lo` where the opcode says `$vcc`.
  return operand.name.text === register.name || (register.name === 'vcc' && operand.name.text === 'vcc_lo');
}
