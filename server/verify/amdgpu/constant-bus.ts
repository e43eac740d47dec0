import type { Instruction } from '../../ir/instruction';
import { sharesRegister, type Operand, type RegisterOperand } from '../../ir/operands';
import { constantBusLimit } from '../../target/amdgpu/constant-bus';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { Opcode, Subtarget, Target } from '../../target/model';
import type { Rule, RuleContext } from '../rule';
import { shown } from '../wording';
import { sourceIndices, surelyNeedsLiteral } from './operands';

/** Before this, sources that overlap, such as `$sgpr0` and `$sgpr0_sgpr1`, counted once. */
const OVERLAP_COUNTS_TWICE_SINCE = 12;
const ALL_SCALARS_COUNT_SINCE = 9;
const EARLY_SCALARS = /^(?:sgpr\d.*|vcc|m0|exec|flat_scr)$/;
const WRITELANE_CHECKED_SINCE = 10;
const IMPLICIT_READERS: ReadonlySet<string> = new Set(['vcc', 'vcc_lo', 'vcc_hi', 'm0', 'flat_scr']);

export const constantBus: Rule = {
  code: 'constant-bus',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'A vector ALU instruction reads more scalar registers and literals than the constant bus carries.',
    why: 'The bus carries one value before gfx10, and two from then on except in 64-bit shifts. An implicit `$vcc` or `$m0` counts; inline constants and repeats do not.',
    bad: 'liveins: $sgpr0, $sgpr1\n%0:vgpr_32 = V_AND_B32_e64 $sgpr0, «$sgpr1», implicit $exec',
    good: 'liveins: $sgpr0, $vgpr1\n%0:vgpr_32 = V_AND_B32_e64 $sgpr0, $vgpr1, implicit $exec',
  },
  appliesTo: usesConstantBus,
  checkInstruction(context, instruction) {
    const count = collectReaders(instruction, context.subtarget);
    if (count > 1 && count > constantBusLimit(instruction.opcode, context.subtarget)) {
      reportExcess(context, instruction, readers.slice(0, count) as Operand[]);
    }
    readers.fill(undefined);
  },
};

export function usesConstantBus({ is }: Opcode): boolean {
  return is.VALU && (is.VOP1 || is.VOP2 || is.VOP3 || is.VOPC || is.SDWA || is.VOPD);
}

/** Reused, since the rule runs on most instructions of a file. */
const readers = new Array<Operand | undefined>(6).fill(undefined);

/** Fills `readers`, first with what the opcode forces, so that the blame falls on an operand that can change. */
function collectReaders(instruction: Instruction, subtarget: Subtarget): number {
  const { opcode, operands } = instruction;
  const { release } = subtarget.target;
  const isWriteLane = opcode.canonical === 'V_WRITELANE_B32';
  if (isWriteLane && release < WRITELANE_CHECKED_SINCE) return 0;
  let count = 0;
  const implicit = isWriteLane ? undefined : implicitReader(instruction, release);
  if (implicit !== undefined) readers[count++] = implicit;
  let literal = instruction.operand('imm');
  if (literal !== undefined) readers[count++] = literal;
  const sources = sourceIndices(opcode);
  // One reader is never too many. Where its value is left unread, the verdict holds for any.
  if (count + sources.length < 2) return 0;
  for (const index of sources) {
    const source = operands[index];
    if (source === undefined) continue;
    if (source.kind !== 'register') {
      if (literal === undefined && !isWriteLane && surelyNeedsLiteral(source, subtarget))
        readers[count++] = literal = source;
    } else if (isScalar(source, subtarget.target) && !(isWriteLane && source.physicalRegister?.name === 'm0')) {
      if (!isCounted(source, count, release)) readers[count++] = source;
    }
  }
  return count;
}

/** The first implicit scalar read, unless a source overlaps it. */
function implicitReader(instruction: Instruction, release: number): Operand | undefined {
  const { operands, opcode } = instruction;
  for (let index = instruction.explicitCount; index < operands.length; index++) {
    const operand = operands[index];
    if (operand?.kind !== 'register' || operand.isDef) continue;
    if (operand.register.virtual || !IMPLICIT_READERS.has(operand.register.name)) continue;
    if (release < ALL_SCALARS_COUNT_SINCE && !EARLY_SCALARS.test(operand.register.name)) continue;
    for (const sourceIndex of sourceIndices(opcode)) {
      const source = operands[sourceIndex];
      if (source?.kind === 'register' && sharesRegister(source.register, operand.register)) return undefined;
    }
    return operand;
  }
  return undefined;
}

function isScalar({ register, file, isDef }: RegisterOperand, target: Target): boolean {
  if (file !== 'sgpr' || isDef) return false;
  if (register.virtual) return true;
  if (target.release < ALL_SCALARS_COUNT_SINCE && !EARLY_SCALARS.test(register.name)) return false;
  if (register.name === 'sgpr_null' || register.name === 'sgpr_null64') return false;
  return target.registerClass(register.bits > DWORD_BITS ? 'sreg_64' : 'sreg_32')?.contains(register) === true;
}

function isCounted({ register }: RegisterOperand, count: number, release: number): boolean {
  for (let index = 0; index < count; index++) {
    const reader = readers[index];
    if (reader?.kind !== 'register' || reader.isImplicit) continue;
    if (
      release < OVERLAP_COUNTS_TWICE_SINCE ? sharesRegister(reader.register, register) : reader.register === register
    ) {
      return true;
    }
  }
  return false;
}

function reportExcess(context: RuleContext, instruction: Instruction, all: readonly Operand[]): void {
  const { opcode } = instruction;
  const { guessed } = context.fn.context;
  // On a guessed processor a finding must be the same for every limit.
  const position = guessed ? all.length - 1 : constantBusLimit(opcode, context.subtarget);
  const culprit = all[position] as Operand;
  const earlier = all.slice(0, position);
  const room =
    position > 1
      ? 'at most two scalar registers or literals'
      : `only one scalar register or literal${context.subtarget.generation < 10 && !guessed ? ' before gfx10' : ''}`;
  const name = culprit.slot?.name === undefined ? '' : ` in \`${culprit.slot.name}\``;
  context.report(
    culprit.span,
    `${shown(culprit)}${name} exceeds the constant bus: ${opcode.name} can read ${room}, and already reads ${earlier.map(shown).join(' and ')}`,
    { related: earlier.map((reader) => ({ ...reader.span, message: `${shown(reader)} takes the constant bus here` })) },
  );
}
