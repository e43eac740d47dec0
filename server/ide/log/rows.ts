// A dump's instructions as the comparison of two dumps needs them. Most lines are equal, and are never parsed.
import { Lexer } from '../../syntax/body/lexer';
import { RegisterFlag, type InstructionStatement, type RegisterSyntax } from '../../syntax/body/nodes';
import { parseStatement } from '../../syntax/body/statement';
import { withoutForeignText } from '../../syntax/log/dump-text';
import type { Span } from '../../syntax/span';
import { opcodeOf } from '../llc/verifier-output';

const LABEL = /^bb\.(\d+)/;
const NO_INSTRUCTION = /^(?:$|[;}]|successors:|liveins:)/;
/** What tells the encodings and the stages of one operation apart. */
const VARIANT = /_(?:e32|e64|sdwa|dpp8?|term|soft|t16|fake16|gfx\d+\w*|ISEL|PSEUDO|SADDR)(?=_|$)/g;

/** What an instruction says, in parts that passes change independently. */
export interface Facts {
  /** Its explicit registers, such as `%5.sub0` or `$vgpr1`, without flags and classes. */
  readonly defs: readonly string[];
  readonly uses: readonly string[];
  /** The implicit ones. */
  readonly others: readonly string[];
  /** Its operands with a blank for each register, and with no block's number. */
  readonly constants: string;
  readonly memory: string;
  /** What its memory operands point to. */
  readonly pointers: readonly string[];
  readonly location: string;
}

export class Row {
  private parsed: Facts | undefined;
  private name: string | undefined;
  private outline: string | undefined;

  /** `line` counts in the dump's plain text, `index` among its instructions. */
  constructor(
    readonly index: number,
    readonly line: number,
    readonly block: number,
    readonly text: string,
  ) {}

  get opcode(): string {
    return (this.name ??= opcodeOf(this.text.replace(/;.*/, '')) ?? '');
  }

  get family(): string {
    return this.opcode.replace(VARIANT, '');
  }

  get facts(): Facts {
    return (this.parsed ??= factsOf(this.text));
  }

  /** All its registers, in order. */
  get registers(): string[] {
    const { defs, uses, others } = this.facts;
    return defs.concat(uses, others);
  }

  /** Everything but its registers. */
  get shape(): string {
    const { constants, memory, location } = this.facts;
    return (this.outline ??= [this.opcode, constants, memory, location].join(' '));
  }
}

export function rowsOf(plain: string): Row[] {
  const rows: Row[] = [];
  let block: number | undefined;
  for (const [line, written] of withoutForeignText(plain).split('\n').entries()) {
    if (!written.startsWith(' ')) {
      const label = LABEL.exec(written)?.[1];
      if (label !== undefined) block = Number(label);
      continue;
    }
    const text = (written.endsWith(' {') ? written.slice(0, -2) : written).trim();
    if (block !== undefined && !NO_INSTRUCTION.test(text)) rows.push(new Row(rows.length, line, block, text));
  }
  return rows;
}

/** Whether two dumps have the same blocks in the same order, so that a block's number names it in both. */
export function haveSameBlocks(old: readonly Row[], now: readonly Row[]): boolean {
  const order = (rows: readonly Row[]): string =>
    rows
      .filter(({ block, index }) => block !== rows[index - 1]?.block)
      .map(({ block }) => block)
      .join();
  return order(old) === order(now);
}

function factsOf(text: string): Facts {
  const statement = parseStatement(new Lexer(text), 0, true);
  const { operands = [], memory = [], notes = [] } = statement as Partial<InstructionStatement>;
  const written = ({ start, end }: Span): string => text.slice(start, end);
  const [defs, uses, others, constants]: [string[], string[], string[], string[]] = [[], [], [], []];
  for (const operand of operands) {
    if (operand.kind !== 'register') {
      constants.push(operand.kind === 'block' ? '%bb' : written(operand));
    } else if (operand.flags & RegisterFlag.Implicit) {
      others.push(nameOf(operand));
    } else {
      (operand.flags & RegisterFlag.Def ? defs : uses).push(nameOf(operand));
      constants.push('');
    }
  }
  return {
    defs,
    uses,
    others,
    constants: constants.join(),
    memory: memory.map(({ source }) => source.text).join(),
    pointers: memory.flatMap(({ pointer }) =>
      pointer === undefined || pointer.kind === 'unknownAddress' ? [] : pointer.text,
    ),
    location: notes.find(({ keyword }) => keyword.text === 'debug-location')?.text ?? '',
  };
}

function nameOf({ virtual, name, subReg }: RegisterSyntax): string {
  return virtual ? `%${name.text}${subReg === undefined ? '' : `.${subReg.text}`}` : `$${name.text}`;
}

export function isVirtual(register: string): boolean {
  return register.startsWith('%');
}

/** What a register is made of: a virtual one without its index, or the members of a physical tuple. */
export function unitsOf(register: string): string[] {
  if (isVirtual(register)) return [register.replace(/\..*/, '')];
  if (register === '$noreg') return [];
  return register.match(/[sva]gpr\d+/g) ?? [register.replace(/_(?:lo|hi)$/, '')];
}
