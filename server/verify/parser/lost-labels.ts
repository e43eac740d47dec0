// Where a block's label may have been deleted, and the fix that puts it back.
import type { Block, MachineFunction } from '../../ir/function';
import { perFunction } from '../../ir/per-function';
import { referencesOf } from '../../ir/statements';
import { lineBreakOf, lineStart } from '../../syntax/text';
import { writtenSuccessors } from '../machine/blocks/successor-lists';
import { indentAt } from '../machine/fixes';
import type { Fix } from '../rule';

const MAX_PLACES = 8;

/** A line that may have been the first of a block. */
interface Seam {
  /** The block that holds it now. */
  readonly block: Block;
  readonly offset: number;
  /** Whether the line cannot stand, or be reached, where it is. If not, only a blank line or the like is above it. */
  readonly evident: boolean;
}

/** Whether some line can only start a block, and a block number is free for it. */
export function hasLostLabel(fn: MachineFunction): boolean {
  return seamsOf(fn).some((seam) => seam.evident && numbersFor(fn, seam).length > 0);
}

/** For a block that is named but has no label. */
export function labelFixesFor(fn: MachineFunction, number: number): Fix[] {
  const seams = seamsOf(fn).filter((seam) => numbersFor(fn, seam).includes(number));
  const evident = seams.filter((seam) => seam.evident);
  const places = evident.length > 0 ? evident : [...seams, ...emptyBlockSeams(fn, number)];
  return places.length > MAX_PLACES ? [] : places.map((seam) => insertLabel(fn, seam, number, places.length === 1));
}

/** For an error at `offset` that a label above its line would mend. */
export function labelFixesAt(fn: MachineFunction, offset: number): Fix[] {
  const seam = seamsOf(fn).find((each) => each.evident && each.offset === lineStart(fn.document.text, offset));
  if (seam === undefined) return [];
  const numbers = numbersFor(fn, seam);
  return numbers.slice(0, MAX_PLACES).map((number) => insertLabel(fn, seam, number, numbers.length <= MAX_PLACES));
}

/** A block without code leaves no trace but the gap in the numbers. */
function emptyBlockSeams({ blocks, document }: MachineFunction, number: number): Seam[] {
  return blocks.flatMap((block) => {
    const next = blocks[block.index + 1];
    const isBetween = (block.number ?? Infinity) < number && number < (next?.number ?? -1);
    return next && isBetween ? { block, offset: lineStart(document.text, next.offset), evident: false } : [];
  });
}

function insertLabel(fn: MachineFunction, { block, offset, evident }: Seam, number: number, isSole: boolean): Fix {
  const { text } = fn.document;
  const label = `${missingLabels(fn).get(number) ?? `bb.${number}`}:`;
  const labelled = block.label === undefined ? fn.blocks[1] : block;
  const indent = labelled ? indentAt(text, labelled.offset) : indentAt(text, offset).replace(/(?<= ) {2}$/, '');
  const start = offset < block.end ? aboveComments(text, offset, indent) : offset;
  const below = /\S[^\r\n]{0,39}/.exec(text.slice(offset))?.[0] ?? '';
  return {
    title: `Insert the label \`${label}\`${isSole ? '' : ` above \`${below}\``}`,
    safety: 'unsafe',
    restores: evident,
    edits: [{ start, end: start, text: indent + label + lineBreakOf(text) }],
  };
}

/** The comments right above a line belong to its block, if they are indented further than a label. */
function aboveComments(text: string, line: number, labelIndent: string): number {
  let start = line;
  while (start > 0) {
    const above = lineStart(text, start - lineBreakOf(text).length);
    const indent = indentAt(text, above);
    if (above === start || indent.length <= labelIndent.length || text[above + indent.length] !== ';') break;
    start = above;
  }
  return start;
}

/** The blocks that are named but have no label, each as its label would be spelt. */
const missingLabels = perFunction((fn) => {
  const labels = new Map<number, string>();
  for (const { kind, token, start, end } of referencesOf(fn)) {
    if (kind !== 'block' || fn.blocksByNumber.has(token.value)) continue;
    if (token.suffix !== undefined || !labels.has(token.value))
      labels.set(token.value, fn.document.text.slice(start + 1, end));
  }
  return labels;
});

/** The missing numbers that may belong at a seam, or else the one that the labels around it skip. */
function numbersFor(fn: MachineFunction, { block, evident }: Seam): number[] {
  const above = block.number ?? -1;
  const below = fn.blocks[block.index + 1]?.number;
  const missing = [...missingLabels(fn).keys()];
  const inOrder = missing.filter((number) => above < number && number < (below ?? Infinity));
  if (inOrder.length > 0) return inOrder;
  if (missing.length > 0) return evident || missing.some((number) => listsAsSuccessor(block, number)) ? missing : [];
  const isSkipped = block.label === undefined || (below !== undefined && below > above + 1);
  return isSkipped && !fn.blocksByNumber.has(above + 1) ? [above + 1] : [];
}

function listsAsSuccessor(block: Block, number: number): boolean {
  return writtenSuccessors(block).some((successor) => successor.number === number);
}

const seamsOf = perFunction((fn) => fn.blocks.flatMap((block) => seamsIn(fn, block)));

function seamsIn(fn: MachineFunction, block: Block): Seam[] {
  const { text } = fn.document;
  const lists = [...block.successorLists, ...block.liveInLists];
  const lines = [
    ...lists.map(({ statement, offset }) => ({ offset, list: statement.kind, instruction: undefined })),
    ...block.instructions().map((instruction) => ({ offset: instruction.offset, list: undefined, instruction })),
  ]
    .filter(({ instruction }) => instruction?.bundle === undefined)
    .sort((a, b) => a.offset - b.offset);
  return lines.flatMap(({ offset, list, instruction }, index) => {
    const previous = lines[index - 1];
    const seam = (evident: boolean): Seam => ({ block, offset: lineStart(text, offset), evident });
    if (previous === undefined) return block.label === undefined ? seam(true) : [];
    const above = previous.instruction;
    // A broken line may be a label that is being typed.
    if (above?.isBroken === true || instruction?.isBroken === true) return [];
    if (above !== undefined) {
      if (instruction === undefined || (instruction.isPhi && !above.isPhi)) return seam(true);
      const { terminator, barrier } = above.opcode.is;
      if (terminator && (barrier || !instruction.opcode.is.terminator)) return seam(true);
    }
    const isApart = /\n[ \t\r]*\n/.test(text.slice(previous.offset, offset + 1));
    const followsBranch = above?.opcode.is.terminator === true;
    // llc prints `successors:` first, and each list once.
    const repeatsList = list !== undefined && (list === previous.list || list === 'successors');
    return isApart || followsBranch || repeatsList ? seam(false) : [];
  });
}
