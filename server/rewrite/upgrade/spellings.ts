// Words that changed while their meaning stayed. They are found in plain text, which serves code and CHECK lines alike.
import { printMemorySize } from '../../ir/print';
import type { TextEdit } from '../../syntax/span';
import type { Target } from '../../target/model';
import { intrinsicOpcodeFor } from '../../verify/generic/intrinsic-opcode';

export interface Speller {
  readonly to: Target;
  /** Whether sizes in bytes become types. Every release reads the former, so only old files need it. */
  readonly sizes: boolean;
  /** Absent where one line is upgraded alone: a class must change at all its mentions or none. */
  readonly classOf?: (name: string, register?: string) => string | undefined;
  /** Whether the IR takes the address of some block. */
  readonly hasBlockAddresses: boolean;
}

type Respelling = readonly [pattern: RegExp, replace: (match: RegExpExecArray, speller: Speller) => string | undefined];

const NOFPEXCEPT_SINCE = 10;
const BASEALIGN_SINCE = 12;
const ADDRESS_TAKEN_SPLIT_IN = 16;

const PREPOSITIONS: Readonly<Record<string, string>> = { load: 'from', store: 'into' };

const MASKS: readonly (readonly [RegExp, string])[] = [
  [/^csr_amdgpu_highregs$/, 'csr_amdgpu'],
  [/^csr_amdgpu_highregs_with_agprs$/, 'csr_amdgpu_gfx90ainsts'],
  [/^csr_amdgpu_si_gfx_with_agprs$/, 'csr_amdgpu_si_gfx_gfx90ainsts'],
  [/^csr_(amdgpu_all\w+)$/, '$1'],
];

/** Each pattern's match ends with its group `word`, which is what gets replaced. */
const RESPELLINGS: readonly Respelling[] = [
  [
    /(?:%([\w-]+)(?:\.\w+)? *: *|\bclass: *'?)(?<word>[a-z]\w*)/g,
    ([, register, name = ''], { classOf }) => classOf?.(name, register),
  ],
  [
    /(?<![\w.@%$&])(?<word>csr_amdgpu_\w+)/g,
    ([name], { to }) => {
      const renamed = MASKS.map((rename) => name.replace(...rename)).find((each) => to.registerMask(each));
      return to.registerMask(name) === undefined ? renamed : undefined;
    },
  ],
  [
    /[( ](?:load|store) +(?:syncscope\("[^"]*"\) +)?(?:[a-z_]+ +){0,2}(?<word>[1-9]\d{0,8})(?=[ ,)])/g,
    ({ groups }, { to, sizes }) => (sizes ? printMemorySize(Number(groups?.word), to) : undefined),
  ],
  [
    // An offset once stood alone where the pointer was not known.
    /[( ](load +store|load|store) +(?:syncscope\("[^"]*"\) +)?(?:[a-z_]+ +){0,2}\d+ (?<word>[+-])(?= \d)/g,
    ([, access = '', sign], { sizes }) =>
      sizes ? `${PREPOSITIONS[access] ?? 'on'} unknown-address ${sign}` : undefined,
  ],
  [
    // `align` once gave the alignment of the pointer before its offset, and must now hold for the access.
    /[+-] +(\d+), *(?<word>align)(?= +(\d+)\b(?!, *basealign))/g,
    ([, offset, , bytes], { to }) =>
      to.release >= BASEALIGN_SINCE && Number(offset) % Number(bytes) > 0 ? 'basealign' : undefined,
  ],
  // What the flag said is now the default.
  [/(?<![\w.@%$&])(?<word>fpexcept +)(?=[a-zA-Z])/g, (_, { to }) => (to.release >= NOFPEXCEPT_SINCE ? '' : undefined)],
  [
    /\b(?<word>G_INTRINSIC(?:_CONVERGENT)?(?:_W_SIDE_EFFECTS)?)(?= +intrinsic\(@([\w.]+)\))/g,
    ([, , name = ''], { to }) => {
      const intrinsic = to.intrinsic(name);
      return intrinsic && intrinsicOpcodeFor(intrinsic, to);
    },
  ],
  [
    /[(,] *(?<word>address-taken)(?= *[,)])/g,
    (_, { to, hasBlockAddresses }) =>
      to.release >= ADDRESS_TAKEN_SPLIT_IN && !hasBlockAddresses ? 'machine-block-address-taken' : undefined,
  ],
];

const NO_CODE = /"[^"\r\n]*"|`[^`\r\n]*`|\/\*.*?\*\//gs;

/** Offsets are relative to `text`. */
export function respell(text: string, speller: Speller): TextEdit[] {
  const code = text.replace(NO_CODE, ({ length }) => `"${' '.repeat(length - 2)}"`);
  const edits: TextEdit[] = [];
  for (const [pattern, replace] of RESPELLINGS) {
    for (const match of code.matchAll(pattern)) {
      const word = match.groups?.word ?? '';
      const end = match.index + match[0].length;
      const replacement = replace(match, speller) ?? word;
      if (replacement !== word) edits.push({ start: end - word.length, end, text: replacement });
    }
  }
  return edits;
}
