// Finds the sites of one function.
import type { InstructionStatement, Statement } from '../../syntax/body/nodes';
import { textOfStatement } from '../../syntax/body/parse';
import { shifted, shiftedEdits, type TextEdit } from '../../syntax/span';
import type { FunctionDocument } from '../../syntax/tree';
import type { Target } from '../../target/model';
import { alignmentSite, headerSites } from './header';
import { InstructionSite, type InstructionGoal } from './instruction';
import { fixedSite, left, plainSite, UNCHANGED, type Site } from './model';
import { counterpartOf } from './opcodes';
import { operandPlan } from './operand-plan';
import { respell, type Speller } from './spellings';

export interface Setting extends Speller, InstructionGoal {
  /** The release that the file is taken for. */
  readonly era: Target;
  /** Whether the function is yet to go through the passes that settle its branches. */
  readonly isUnfinished?: boolean;
  /** The classes that some of the function's registers lose, while others keep them. */
  readonly narrowedFrom?: ReadonlySet<string>;
}

const BLOCK_ALIGNMENT = /(?<=[(,] *align +)[1-9]\d*/;

/** `offset` is the document's. */
export function* functionSites(document: FunctionDocument, offset: number, setting: Setting): Generator<Site> {
  yield* headerSites(document, offset, setting, setting.era.release);
  for (const index of document.body.statements.keys()) {
    const site = statementSite(document, offset, index, setting);
    if (site !== undefined) yield site;
  }
}

export function statementSite(
  document: FunctionDocument,
  base: number,
  index: number,
  setting: Setting,
): Site | undefined {
  const { statements, starts } = document.body;
  const statement = statements[index];
  if (statement?.kind !== 'label' && statement?.kind !== 'instruction') return undefined;
  const { to } = setting;
  const text = textOfStatement(document, index);
  const offset = base + (starts[index] as number);
  const span = shifted(statement, offset);
  const code = text.slice(0, statement.end);
  const respellings = respell(code, setting);
  const plain = plainSite(span, shiftedEdits(respellings, offset));

  if (statement.kind === 'label') {
    const digits = BLOCK_ALIGNMENT.exec(code);
    if (digits === null) return plain;
    const start = offset + digits.index;
    return alignmentSite({ start, end: start + digits[0].length }, Number(digits[0]), to, plain.respellings);
  }
  if (statement.problem !== undefined) return unreadableSite(plain, statement.opcode.text, setting);
  if (statement.opcode.text === 'SI_MASK_BRANCH' && to.opcode('SI_MASK_BRANCH') === undefined) {
    const following = statements.slice(index + 1, index + 3).find(({ kind }) => kind !== 'blank');
    const edit = maskBranchEdit(statement, following, setting);
    if (edit !== undefined) return fixedSite(span, { kind: 'rewritten', edits: shiftedEdits([edit], offset) });
  }
  return new InstructionSite({ statement, text, offset, respellings }, setting);
}

/** Such a line may hold a placeholder that a RUN line replaces, so that no check would find it outdated. */
function unreadableSite(plain: Site, name: string, { to }: Setting): Site {
  return {
    ...plain,
    read(from) {
      const old = from.opcode(name);
      const next = old && counterpartOf(old, to);
      const plan = next && operandPlan(old, next, { from, to });
      const stays = next?.name === name && typeof plan === 'object' && plan.isIdentity && plan.newImplicit.length === 0;
      return old === undefined || stays ? UNCHANGED : left(`${name} has changed, but this line cannot be read`);
    },
  };
}

/**
 * `SI_MASK_BRANCH` emitted no code: it marked a skip that a late pass might insert. Now the skip comes first, and a
 * late pass may remove it. In finished code without the skip, either would change the code or its edges.
 */
function maskBranchEdit(
  marker: InstructionStatement,
  next: Statement | undefined,
  { isUnfinished }: Setting,
): TextEdit | undefined {
  const {
    start,
    length,
    comment,
    opcode,
    operands: [marked],
  } = marker;
  const taken = next?.kind === 'instruction' && next.opcode.text === 'S_CBRANCH_EXECZ' ? next.operands[0] : undefined;
  if (marked?.kind === 'block' && taken?.kind === 'block' && marked.id.value === taken.id.value)
    return comment === undefined ? { start: 0, end: length, text: '' } : { start, end: comment.start, text: '' };
  return isUnfinished === true ? { ...opcode, text: 'S_CBRANCH_EXECZ' } : undefined;
}
