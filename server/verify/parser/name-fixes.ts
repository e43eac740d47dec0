// What may be meant by an opcode, a class or a register that the target lacks.
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { memoize } from '../../syntax/memoize';
import type { Span } from '../../syntax/span';
import { bundledTarget } from '../../target/load';
import type { Opcode, Target } from '../../target/model';
import { opcodeShapes } from '../../target/release-index';
import { newestOf } from '../../target/release/releases';
import { mayFill } from '../machine/operands/count-fixes';
import type { Fix } from '../rule';
import { closestNames, editDistance, nameFixes, NameRank, spellingFixes, typoFixes } from '../suggest';

/** The letter of an AMDGPU class's register file, and its size. */
const CLASS_NAME = /^([sva])(?:gpr|reg)_?(\d+)?/i;
/** A register or a tuple much as the assembler writes it: `v0`, `s4_s5`, `vgpr0_1`. */
const SHORT_REGISTER = /^([sva])(?:gpr)?_?\d+(?:_(?:\1(?:gpr)?)?\d+)*$/i;
/** The opcodes that are made for one processor's encoding, which MIR before the assembler never has. */
const ENCODED = /_(?:si|ci|vi|gfx\d+\w*)$/;
/** In an opcode's name, such as `U32`. */
const INTEGER_TYPE = /^[BIU](?=\d+$)/;
/** Two types in a row, of which the second may narrow the first, as in `V_MUL_U32_U24`. */
const TWO_TYPES = /_[BIUF]\d+_[BIUF]\d+/;
/** What the assembler adds to a name: `v_add_nc_u32` is `V_ADD_U32`, and `v_max_num_f32` is `V_MAX_F32`. */
const ASSEMBLER_WORD = /_NC(?=_)|_?NUM(?=_)/;

const opcodeWords = memoize((target: Target) => new Set(target.opcodeNames().flatMap(wordsOf)));

export function opcodeFixes(target: Target, instruction: Instruction): Fix[] {
  const { opcodeSpan, opcode } = instruction;
  const inOtherCase = target.opcodeNames().filter((name) => name.toUpperCase() === opcode.name.toUpperCase());
  if (inOtherCase.length > 0) return nameFixes(opcodeSpan, inOtherCase, NameRank.Renamed);
  const stem = `${opcode.name.toUpperCase()}_`;
  const suffixed = target
    .opcodeNames()
    .filter((name) => name.toUpperCase().startsWith(stem) && takesOperands(target.opcode(name), instruction));
  const plain = suffixed.filter((name) => !ENCODED.test(name) || target.opcode(name)?.is.pseudo === true);
  const isShort = (name: string): boolean => !name.includes('_', stem.length);
  const completed = plain.some(isShort) ? plain.filter(isShort) : plain;
  const addsType = (name: string): boolean => TWO_TYPES.test(name) && !TWO_TYPES.test(stem);
  const unassembled = target.canonicalOpcode(opcode.name.replace(ASSEMBLER_WORD, ''));
  const renamed = renamedOpcodes(target, opcode.name) ?? (unassembled && [unassembled.name]);
  return [
    ...nameFixes(opcodeSpan, renamed ?? [], NameRank.Renamed),
    ...nameFixes(opcodeSpan, completed, NameRank.Suffixed).map((fix, index) =>
      addsType(completed[index] as string) ? { ...fix, restores: false } : fix,
    ),
    // Another release's opcode is no misspelling, and one that looks like it does something else.
    ...(renamed ? [] : misspeltOpcodeFixes(target, instruction)),
  ];
}

export function classFixes(target: Target, span: Span, name: string): Fix[] {
  const allocatable = target.registerClasses().filter((each) => each.allocatable);
  const names = [...allocatable, ...target.banks()].map((each) => each.name);
  const [, letter, bits] = (target.architecture === 'amdgpu' ? CLASS_NAME.exec(name.toLowerCase()) : null) ?? [];
  if (letter === undefined) return spellingFixes(span, name, names);
  const inFile = names.filter((each) => each.startsWith(letter));
  const spelt = spellingFixes(span, name, inFile);
  const twins = [`${letter}gpr_${bits}`, `${letter}reg_${bits}`].filter((each) => inFile.includes(each));
  const [twin] = twins;
  if (twin === undefined || twins.length > 1 || !/^[a-z]+_?\d+$/i.test(name)) return spelt;
  const aligned = inFile.filter((each) => each === `${twin}_align2`);
  return [...nameFixes(span, twins, NameRank.Renamed), ...nameFixes(span, aligned, NameRank.Suffixed)];
}

export function registerFixes(target: Target, span: Span, name: string): Fix[] {
  const isAmdgpu = target.architecture === 'amdgpu';
  const special = isAmdgpu ? specialNamesFor(name).filter((each) => target.register(each) !== undefined) : [];
  if (special.length > 0) return nameFixes(span, special, NameRank.Renamed, '$');
  const letter = isAmdgpu ? SHORT_REGISTER.exec(name)?.[1]?.toLowerCase() : undefined;
  if (letter === undefined) return spellingFixes(span, name, target.registerNames(), '$');
  const inFull = (name.match(/\d+/g) ?? []).map((number) => `${letter}gpr${number}`).join('_');
  if (target.register(inFull) !== undefined) return nameFixes(span, [inFull], NameRank.Renamed, '$');
  const inFile = target.registerNames().filter((each) => each.startsWith(`${letter}gpr`));
  return spellingFixes(span, inFull, inFile, '$');
}

/** What MIR may call a special register that the assembler writes as `null`, `vccz` or `flat_scratch`. */
function specialNamesFor(name: string): string[] {
  if (name === 'null') return ['sgpr_null', 'sgpr_null64'];
  return [`src_${name}`, name.replace(/^flat_scratch/, 'flat_scr')];
}

/**
 * Opcodes lie close together, so a name is compared word by word. One that other opcodes have is meant: `V_NAND_B32_e32`
 * is no slip for `V_AND_B32_e32`. Only an integer type may be the wrong one of its width, and then the user decides.
 */
function misspeltOpcodeFixes(target: Target, instruction: Instruction): Fix[] {
  const { opcodeSpan, opcode } = instruction;
  const typed = wordsOf(opcode.name);
  // A lone letter says nothing, unless it is the unit that leads the name.
  const isMeant = (word: string): boolean => opcodeWords(target).has(word) && (word.length > 1 || word === typed[0]);
  const mayBeFor = (word: string, other = ''): boolean => {
    if (isMeant(word)) return word.replace(INTEGER_TYPE, 'I') === other.replace(INTEGER_TYPE, 'I');
    const limit = Math.max(1, Math.floor(other.length / 3));
    return editDistance(word, other, limit) <= limit;
  };
  const isAlike = (words: readonly string[]): boolean => {
    // An underscore may be misplaced, or stand for a letter, or a letter for it.
    const slips = words.length === typed.length || typed.every(isMeant) ? 0 : 1;
    if (editDistance(typed.join(''), words.join(''), slips) <= slips) return true;
    // The typed name may have a suffix too many or too few.
    return typed.slice(0, words.length).every((word, index) => mayBeFor(word, words[index]));
  };
  const names = closestNames(opcode.name, target.opcodeNames()).filter(
    (name) => isAlike(wordsOf(name)) && takesOperands(target.opcode(name), instruction),
  );
  return typoFixes(opcodeSpan, opcode.name, names).map((fix, index) => {
    const words = wordsOf(names[index] as string);
    const mayBeMeant = typed.every(isMeant) || typed.some((word, at) => hasAffix(word, words[at] ?? ''));
    return mayBeMeant ? { ...fix, restores: false } : fix;
  });
}

/** A letter before or after a word often names another operation, as in `RSQRT` or `ANDN`. A doubled one does not. */
function hasAffix(typed: string, word: string): boolean {
  if (!/^[A-Z]{3,}$/.test(typed)) return false;
  return (
    (typed.slice(1) === word && typed[0] !== word[0]) || (typed.slice(0, -1) === word && typed.at(-1) !== word.at(-1))
  );
}

function wordsOf(opcodeName: string): string[] {
  return opcodeName.toUpperCase().split('_');
}

/** What the target calls an opcode of another release, if anything. Undefined if no release has the name. */
function renamedOpcodes(target: Target, name: string): string[] | undefined {
  const releases = opcodeShapes(target.architecture, name).reduce((all, shape) => all | shape.releases, 0);
  if (releases === 0) return undefined;
  const canonical = bundledTarget(target.architecture, newestOf(releases))?.opcode(name)?.canonical;
  const renamed = canonical === undefined ? undefined : target.canonicalOpcode(canonical);
  return renamed === undefined ? [] : [renamed.name];
}

/** A quick look, which saves the trial of most candidates. */
function takesOperands(opcode: Opcode | undefined, { operands, explicitCount }: Instruction): boolean {
  if (opcode === undefined) return false;
  const { slots, is } = opcode;
  return (
    is.variadic ||
    is.call ||
    (explicitCount === slots.length && slots.every((slot, index) => mayFill(operands[index] as Operand, slot)))
  );
}
